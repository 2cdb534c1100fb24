"""The two ways to a lake table's rows: DuckDB on its live files, or its own library."""

from typing import Any

import pyarrow as pa

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.sources import parquet
from warehouse_fs.sources.partitions import by_file


def in_place(
    engine: DuckDB,
    schema: pa.Schema,
    paths: list[str],
    partitions: dict[str, pa.ChunkedArray],
    stored_as: dict[str, str],
) -> str | None:
    """SQL for whole files, or None if their types are not the table's.

    `stored_as` has the files' names for the columns that they do not hold under their own.
    """
    if not paths:
        return None
    rows = parquet.scan(engine, paths, parquet.WITH_FILE) if partitions else parquet.scan(engine, paths)
    stored, values = engine.types(rows), []
    for name, type in engine.types(engine.register(schema.empty_table())).items():
        stored_name = stored_as.get(name, name)
        value, quoted = engine.macros.quote(stored_name), engine.macros.quote(name)
        if name in partitions:
            if type == "BLOB":
                return None
            value = (
                f"CAST({by_file(engine, paths, partitions[name].cast(pa.string()).to_pylist())} AS {type})"
            )
        elif (stored.get(stored_name), type) == ("TIMESTAMP", "TIMESTAMP WITH TIME ZONE"):
            value = f"timezone('UTC', {value})"  # Spark's INT96 names no zone.
        elif stored.get(stored_name) != type:
            return None
        values.append(f"{value} AS {quoted}")
    return f"(SELECT {', '.join(values)} FROM {rows})"


def streamed(engine: DuckDB, batches: Any) -> str:
    """The library's rows, pulled once into a temporary table, which can spill to disk."""
    return engine.keep(f"FROM {engine.register(pa.RecordBatchReader.from_stream(batches))}")
