"""Other ways to get a gain per column, over ten quantile bins, from a Parquet file whose target is `y`."""

from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

CUBE_PLAN = (Path(__file__).parents[1] / "tests" / "support" / "cube_plan.sql").read_text()


def cube_plan(path: Path) -> pd.DataFrame:
    """Exact quantiles, an unpivot, and the CUBE over raw rows."""
    connection = duckdb.connect()
    connection.execute(f"SET enable_progress_bar = false; CREATE VIEW t AS FROM '{path}'")
    types = {row[0]: row[1] for row in connection.execute("DESCRIBE t").fetchall() if row[0] != "y"}
    numbers = [name for name, sql_type in types.items() if sql_type != "VARCHAR"]
    deciles = ", ".join(f"quantile_disc({name}, {[step / 10 for step in range(1, 10)]})" for name in numbers)
    values = {name: name for name in types}
    for name, cuts in zip(numbers, connection.execute(f"SELECT {deciles} FROM t").fetchall()[0], strict=True):
        branches = " ".join(f"WHEN {name} <= {cut:.17e} THEN '{place}'" for place, cut in enumerate(cuts))
        values[name] = f"CASE {branches} WHEN {name} IS NOT NULL THEN 'top' END"
    selected = ", ".join(f"coalesce({value}, 'missing') AS {name}" for name, value in values.items())
    connection.execute(f"""
        CREATE VIEW samples AS UNPIVOT (SELECT {selected}, y AS is_lost FROM t)
        ON COLUMNS(* EXCLUDE is_lost) INTO NAME feature_name VALUE feature_value""")
    return connection.sql(CUBE_PLAN).df()


def pandas_sklearn(path: Path) -> dict[str, float]:
    return gains_of(pd.read_parquet(path))


def gains_of(frame: pd.DataFrame) -> dict[str, float]:
    from sklearn.metrics import mutual_info_score

    y = frame.pop("y")
    gains = {}
    for name, values in frame.items():
        if pd.api.types.is_numeric_dtype(values):
            values = pd.qcut(values, 10, labels=False, duplicates="drop")
        gains[name] = mutual_info_score(pd.factorize(values)[0], y) / np.log(2)
    return gains


def optbinning(path: Path) -> pd.DataFrame:
    """It also optimises the bins, so it does more."""
    from optbinning import BinningProcess

    frame = pd.read_parquet(path)
    y = frame.pop("y")
    levels = [name for name in frame if not pd.api.types.is_numeric_dtype(frame[name])]
    process = BinningProcess(list(frame), categorical_variables=levels, max_n_bins=10)
    return process.fit(frame.astype(dict.fromkeys(levels, object)), y).summary()
