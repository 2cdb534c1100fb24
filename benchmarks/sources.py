"""Scoring the same rows from each kind of source: python -m benchmarks.sources [ROWS]

It needs the `lakes` dependency group. Times are for the function, in a process that has imported everything.
"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, write_deltalake
from pyiceberg.catalog.sql import SqlCatalog

import warehouse_fs as wfs
from benchmarks.timing import race

ROWS = 2_000_000


def mixed_rows(rows: int) -> pa.Table:
    """20 doubles with 3 % NULL, 15 whole numbers, 15 columns of levels, and a target."""

    def draw(seed: int) -> str:
        return f"((hash(i * 1009 + {seed}) % 1000003 + 0.5) / 1000003)"

    columns = [
        f"CASE WHEN {draw(100 + k)} > 0.03 THEN -ln({draw(k)}) * {10 ** (k % 4)} END AS d{k}"
        for k in range(20)
    ]
    for k in range(15):
        values = (3, 8, 20, 90, 400)[k % 5]
        columns.append(f"floor({draw(20 + k)} ** 2 * {values})::int AS i{k}")
        columns.append(f"'level_' || floor({draw(40 + k)} ** 2 * {values})::int AS s{k}")
    columns.append(f"({draw(99)} < 0.03 + 0.15 * {draw(0)} + 0.1 * {draw(41)})::int AS y")
    return pa.table(quiet().sql(f"SELECT {', '.join(columns)} FROM range({rows}) AS numbers (i)"))


def quiet() -> duckdb.DuckDBPyConnection:
    return duckdb.connect().execute("SET enable_progress_bar = false")


def write_all(rows: pa.Table, folder: Path) -> None:
    """Each lake table has stale files too."""
    pq.write_table(rows, folder / "snappy.parquet")
    pq.write_table(rows, folder / "zstd.parquet", compression="zstd")
    quiet().from_arrow(rows).write_csv(str(folder / "t.csv"))
    for name, features in {"delta": {}, "mapped": {"delta.columnMapping.mode": "name"}}.items():
        write_deltalake(folder / name, rows[:1000], configuration=features)
        write_deltalake(DeltaTable(folder / name), rows, mode="overwrite")
    catalog = SqlCatalog("benchmark", uri=f"sqlite:///{folder}/catalog.db", warehouse=folder.as_uri())
    catalog.create_namespace("lake")
    for name in ("iceberg", "renamed"):
        table = catalog.create_table(f"lake.{name}", rows.schema, location=(folder / name).as_uri())
        table.append(rows[:1000])
        table.overwrite(rows)
    table.update_schema().rename_column("d0", "amount").commit()


def main(rows: int) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_all(mixed_rows(rows), folder)

        def score(source: str) -> partial:
            return partial(wfs.score, folder / source, target="y")

        delta = {
            "Parquet, Snappy": "snappy.parquet",
            "Delta": "delta",
            "Delta with mapped columns": "mapped",
        }
        iceberg = {
            "Parquet, zstd": "zstd.parquet",
            "Iceberg": "iceberg",
            "Iceberg with a renamed column": "renamed",
        }
        for title, sources in {"Delta": delta, "Iceberg": iceberg}.items():
            race(f"{title}, {rows:,} rows by 50", {label: score(source) for label, source in sources.items()})
        load = f"CREATE TABLE t AS FROM '{folder / 't.csv'}'"
        race(
            f"CSV, {rows:,} rows by 50",
            {"DuckDB loading it": lambda: quiet().execute(load), "score": score("t.csv")},
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else ROWS)
