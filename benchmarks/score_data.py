"""Tables for the scoring benchmarks."""

from collections.abc import Iterable
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

WHOLE_SIZES = [2, 5, 9, 90, 1000]
LEVEL_SIZES = [3, 8, 20, 60, 400]


def _labels(prefix: str, codes: np.ndarray) -> pa.Array:
    return pa.array([f"{prefix}{code}" for code in range(codes.max() + 1)]).take(codes)


def mixed(rows: int, seed: int = 0) -> pa.Table:
    """20 doubles (even, skewed, narrow and heavy-tailed; 3 % NULL), 15 integers, 15 strings and a target."""
    random = np.random.default_rng(seed)
    shapes = [lambda u: u * 100, lambda u: -np.log(u) * 5000, lambda u: 40.7 + u / 10, lambda u: 1 / u]
    columns = {
        f"d{index}": pa.array(shapes[index % 4](1 - random.random(rows)), mask=random.random(rows) < 0.03)
        for index in range(20)
    }
    for index in range(15):
        whole, level = random.random((2, rows)) ** 2
        columns[f"i{index}"] = pa.array((whole * WHOLE_SIZES[index % 5]).astype("int32"))
        columns[f"s{index}"] = _labels("level_", (level * LEVEL_SIZES[index % 5]).astype(int))
    risk = 0.05 + columns["d0"].fill_null(50).to_numpy() / 600 + columns["i1"].to_numpy() / 40
    return pa.table(columns | {"y": (random.random(rows) < risk).astype("int32")})


def dated(rows: int, seed: int = 5) -> pa.Table:
    """Sorted by time, with amounts that are mostly 0, coordinates, sentinels, flags and long labels."""
    random = np.random.default_rng(seed)
    columns = {"created": pa.array(np.sort(random.integers(1.6e9, 1.7e9, rows)).astype("datetime64[s]"))}
    for index in range(7):
        spend = random.lognormal(3, 1, rows) * (random.random(rows) < 0.2)
        score = np.where(random.random(rows) < 0.1, -9999, random.normal(600, 50, rows))
        columns |= {
            f"spend{index}": pa.array(spend.round(2)),
            f"latitude{index}": pa.array(random.normal(48.85, 0.02, rows)),
            f"score{index}": pa.array(score),
            f"visits{index}": pa.array(random.geometric(0.1, rows)),
            f"flag{index}": pa.array(random.random(rows) < 0.3),
            f"bit{index}": pa.array((random.random(rows) < 0.1).astype("int8")),
            f"plan{index}": _labels("a rather long name for a plan, number ", random.integers(0, 30, rows)),
        }
    return pa.table(columns | {"y": pa.array(np.where(random.random(rows) < 0.1, "yes", "no"))})


def keyed(rows: int, seed: int = 1) -> pa.Table:
    """The mixed table with a row number, a shuffled account number, a text ID and thousands of towns."""
    random = np.random.default_rng(seed)
    keys = {
        "row_number": pa.array(np.arange(rows)),
        "account": pa.array(random.permutation(rows)),
        "token": pa.array(np.char.add("u", random.permutation(rows).astype(str))),
        "town": _labels("t", np.minimum(random.zipf(1.3, rows), 20_000)),
    }
    table = mixed(rows, seed)
    return pa.table(keys | dict(zip(table.column_names, table.columns, strict=True)))


FAMILY = {"mixed": mixed, "dated": dated, "keyed": keyed}


def repeated(rows: int, times: int, first_seed: int = 0) -> pa.Table:
    """Several mixed tables side by side."""
    tables = [mixed(rows, first_seed + seed) for seed in range(times)]
    columns = {f"{name}_{seed}": t[name] for seed, t in enumerate(tables) for name in t.column_names[:-1]}
    return pa.table(columns | {"y": tables[0]["y"]})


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
