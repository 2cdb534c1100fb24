"""Tables for the scoring benchmarks."""

from collections.abc import Iterable
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

SIZES = [2, 5, 20, 100, 1000]


def standard(rows: int, seed: int = 0) -> pa.Table:
    """A binary target, 20 doubles (uniform, skewed, heavy-tailed and narrow; 3 % NULL), 15 integers
    and 15 strings.
    """
    random = np.random.default_rng(seed)
    y = (random.random(rows) < 0.25).astype("int32")
    shapes = [
        lambda: random.random(rows) + 0.02 * y,
        lambda: random.lognormal(0.1 * y, 1.5),
        lambda: random.standard_cauchy(rows),
        lambda: 48.85 + random.normal(0.001 * y, 0.01),
    ]
    columns = {
        f"d{index}": pa.array(shapes[index % 4](), mask=random.random(rows) < 0.03) for index in range(20)
    }
    for index in range(15):
        size = SIZES[index % 5]
        columns[f"i{index}"] = pa.array(random.integers(0, size, rows))
        columns[f"s{index}"] = pa.array([f"level_{level}" for level in range(size)]).take(
            random.integers(0, size, rows)
        )
    return pa.table(columns | {"y": y})


def repeated(rows: int, times: int) -> pa.Table:
    """Several standard tables side by side."""
    tables = [standard(rows, seed) for seed in range(times)]
    columns = {f"{name}_{seed}": t[name] for seed, t in enumerate(tables) for name in t.column_names[:-1]}
    return pa.table(columns | {"y": tables[0]["y"]})


def awkward(rows: int, seed: int = 1) -> pa.Table:
    """What real tables add: keys, sorted times, mostly-zero amounts, sentinels and a text target."""
    random = np.random.default_rng(seed)
    columns = {
        "row_number": pa.array(np.arange(rows)),
        "account": pa.array(random.permutation(rows)),
        "token": pa.array(np.char.add("u", random.permutation(rows).astype(str))),
        "created": pa.array(np.sort(random.integers(1.6e9, 1.7e9, rows)).astype("datetime64[s]")),
    }
    for index in range(5):
        columns[f"spend{index}"] = pa.array(
            np.round(random.lognormal(3, 1, rows) * (random.random(rows) < 0.2), 2)
        )
        columns[f"score{index}"] = pa.array(
            np.where(random.random(rows) < 0.1, -9999, random.normal(600, 50, rows))
        )
        columns[f"visits{index}"] = pa.array(random.geometric(0.1, rows))
        columns[f"town{index}"] = pa.array(
            np.char.add("t", np.minimum(random.zipf(1.3, rows), 20_000).astype(str))
        )
    return pa.table(columns | {"y": pa.array(np.where(random.random(rows) < 0.1, "yes", "no"))})


def wide(rows: int, columns: int, seed: int = 2) -> pa.Table:
    random = np.random.default_rng(seed)
    values = {
        f"c{index}": random.normal(size=rows) if index % 2 else random.integers(0, 20, rows)
        for index in range(columns)
    }
    return pa.table(values | {"y": random.integers(0, 2, rows)})


def store(folder: Path, name: str, parts: Iterable[pa.Table]) -> tuple[Path, Path]:
    """The same rows as a Parquet file and as the table `t` of a DuckDB file."""
    parquet, database = folder / f"{name}.parquet", folder / f"{name}.duckdb"
    with duckdb.connect(database) as connection:
        connection.execute("SET enable_progress_bar = false")
        for index, part in enumerate(parts):
            connection.register("part", part)
            connection.execute("INSERT INTO t FROM part" if index else "CREATE TABLE t AS FROM part")
        connection.execute(f"COPY t TO '{parquet}'")
    return parquet, database
