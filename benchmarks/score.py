"""`score` on DuckDB beside its peers. Run: python -m benchmarks.score [peers doors shapes features scale]"""

import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

import warehouse_fs as wfs
from benchmarks import score_data, score_peers
from benchmarks.dbt_model import duckdb_model
from benchmarks.score_polars import tuned_polars
from benchmarks.timing import alone, command, python, race

ROWS = 2_000_000


def score(source: object, **options: object) -> Callable[[], pd.DataFrame]:
    return partial(wfs.score, source, target="y", **options)


def rendered(database: Path) -> Callable[[], object]:
    statement = wfs.sql(database, target="y")

    def run() -> object:
        with duckdb.connect(database, read_only=True) as connection:
            return connection.execute("SET enable_progress_bar = false").execute(statement).fetchall()

    return run


def peers(folder: Path, parquet: Path, database: Path) -> None:
    ours, theirs = score(parquet)().set_index("feature")["gain"], pd.Series(tuned_polars(parquet))
    print(
        "Largest difference from Polars in the gain of a double or a string: "
        f"{(ours - theirs).filter(regex='^[ds]').abs().max():.1e}"
    )
    for name, make in score_data.FAMILY.items():
        path, stored = score_data.store(folder, f"{name}_table", [make(ROWS)])
        contenders = {
            "tuned Polars, Parquet": partial(tuned_polars, path),
            "score, DuckDB file": score(stored),
            "score, Parquet": score(path),
        }
        race(f"The {name} table: 2 million rows, warm", contenders, rounds=7)
    slow = [
        score_peers.cube_plan,
        score_peers.pandas_sklearn,
        *([score_peers.optbinning] if find_spec("optbinning") else []),
    ]
    race(
        "The slower peers, all from Parquet",
        {"score": score(parquet)} | {peer.__name__: partial(peer, parquet) for peer in slow},
        rounds=2,
    )


def doors(folder: Path, parquet: Path, database: Path) -> None:
    small = Path(__file__).parents[1] / "fixtures" / "customers.csv"
    frame, csv = pd.read_parquet(parquet), folder / "standard.csv"
    duckdb.connect().execute(f"SET enable_progress_bar = false; COPY (FROM '{parquet}') TO '{csv}'")

    contenders = {
        "function, DuckDB file": score(database),
        "rendered SQL": rendered(database),
        "command": partial(command, "score", database, "--target", "y"),
        "Polars as a process": partial(
            python, "-c", f"from benchmarks.score_polars import *; tuned_polars('{parquet}')"
        ),
        "function, pandas DataFrame": score(frame),
        "function, CSV": score(csv),
        "DuckDB loading that CSV": lambda: duckdb.connect().execute(
            f"SET enable_progress_bar = false; CREATE TABLE t AS FROM '{csv}'"
        ),
    }
    race("The same table through each interface", contenders)
    if find_spec("dbt"):
        run = duckdb_model(folder / "project", database)
        print(f"  {'dbt model':<46}{min(run() for _ in range(3)):8.2f} s")
    contenders = {
        "import duckdb, pandas": partial(python, "-c", "import duckdb, pandas"),
        "command": partial(command, "score", small, "--target", "churn"),
    }
    race("A small file", contenders, rounds=5)


def shapes(folder: Path, parquet: Path, database: Path) -> None:
    for rows in (45_000, 200_000, 1_000_000):
        path, stored = score_data.store(folder, f"rows{rows}", [score_data.repeated(rows, 6)])
        contenders: dict[str, Callable[[], object]] = {
            "score": score(path),
            "score, DuckDB file": score(stored),
            "rendered SQL, DuckDB file": rendered(stored),
            "tuned Polars": partial(tuned_polars, path),
        }
        race(f"{rows:,} rows x 300", contenders, rounds=3)
    wide, _ = score_data.store(folder, "wide", [score_data.wide(10_000, 2_000)])
    race(
        "10,000 rows x 2,000",
        {"score": score(wide), "pandas + scikit-learn": partial(score_peers.pandas_sklearn, wide)},
        rounds=2,
    )
    connection = duckdb.connect()
    connection.execute(f"""
        SET enable_progress_bar = false;
        CREATE TABLE samples AS UNPIVOT (SELECT COLUMNS('^[is]')::text, y AS is_lost FROM '{parquet}'
        LIMIT 1000000)
        ON COLUMNS(* EXCLUDE is_lost) INTO NAME feature_name VALUE feature_value""")
    contenders = {
        "score": partial(wfs.score, connection, target="is_lost", long=True),
        "the CUBE plan": lambda: connection.sql(score_peers.CUBE_PLAN).df(),
    }
    race("A long table of 30 million rows", contenders)


def features(folder: Path, parquet: Path, database: Path) -> None:
    random = np.random.default_rng(3)
    months = np.datetime64("2024-01-01") + np.sort(random.integers(0, 365, ROWS)).astype("timedelta64[D]")
    table = score_data.mixed(ROWS).append_column("day", pa.array(months))
    table = table.append_column(
        "region", pa.array(np.char.add("r", random.integers(0, 12, ROWS).astype(str)))
    )
    _, dated = score_data.store(folder, "dated", [table])
    contenders = {
        "score": score(dated, exclude="day,region"),
        "score --by, 12 segments": score(dated, exclude="day", by="region"),
        "drift, 12 months": partial(wfs.drift, dated, by="day", exclude="region,y"),
        "drift, 12 months, with a target": partial(wfs.drift, dated, by="day", target="y", exclude="region"),
        "bins --save-bins": partial(wfs.bins, database, target="y", save_bins=folder / "bins.json"),
        "score --use-bins": score(database, use_bins=folder / "bins.json"),
        "score --binning mdl": score(database, binning="mdl"),
        "score, numeric target": partial(wfs.score, database, target="d0"),
        "apply --woe": partial(wfs.apply, folder / "bins.json", database, woe=True),
    }
    race("Beside a plain score", contenders)


def score_file(path: Path, memory_limit: str | None = None) -> None:
    wfs.score(path, target="y", memory_limit=memory_limit)


def scale(folder: Path, parquet: Path, database: Path) -> None:
    print("\nTen times the rows, each in a fresh process")
    large = score_data.store(folder, "large", (score_data.mixed(ROWS, seed) for seed in range(10)))
    for paths in zip((parquet, database), large, strict=True):
        for path in paths:
            alone(path.name, score_file, path)
    keyed = folder / "ids.parquet"
    ids = (
        f"SELECT i AS row_number, 'u' || hash(i) AS token, hash(i) % 2 AS y FROM range({10 * ROWS}) AS r (i)"
    )
    duckdb.connect().execute(f"SET enable_progress_bar = false; COPY ({ids}) TO '{keyed}'")
    alone("20 million IDs, --memory-limit 500MB", score_file, keyed, "500MB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (peers, doors, shapes, features, scale)}
    with TemporaryDirectory() as name:
        stored = score_data.store(Path(name), "standard", [score_data.mixed(ROWS)])
        for chosen in sys.argv[1:] or parts:
            parts[chosen](Path(name), *stored)
