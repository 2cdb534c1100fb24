"""Parquet files, which DuckDB reads in place."""

from collections.abc import Sequence
from glob import escape
from pathlib import Path

import pyarrow as pa
lazy import pyarrow.parquet as pq

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.sources.categories import Levels, are_words, as_level, levels_of
from warehouse_fs.sources.listing import File, partitions_of
from warehouse_fs.sources.partitions import FILE_COLUMN, partition_values, with_partitions

_ROWS_SEEN = 2_000
WITH_FILE = f"hive_partitioning = false, filename = '{FILE_COLUMN}'"


def scan(engine: DuckDB, paths: Sequence[str | Path], options: str = "hive_partitioning = false") -> str:
    listed = engine.macros.text_array([escape(str(path)) for path in paths])
    # Most writers leave NaN out of a column's statistics, by which DuckDB would settle comparisons.
    return f"read_parquet({listed}, can_have_nan = true, union_by_name = {len(paths) > 1}, {options})"


def read_parquet(engine: DuckDB, files: list[File]) -> str:
    paths = [file.path for file in files]
    stored = scan(engine, paths)
    if not any(file.partitions for file in files):
        return stored
    keys = list(partition_values(files, engine.types(stored)))
    # DuckDB's own partitions let --where skip files, but it takes them from the whole path,
    # lets them replace stored columns and, in 1.4, reads the name for NULL as text.
    has_null = any(None in file.partitions.values() for file in files)
    if not has_null and all(list(partitions_of(path)) == keys for path in paths):
        return scan(engine, paths, "hive_partitioning = true")
    return with_partitions(engine, scan(engine, paths, WITH_FILE), files)


def declared_levels(engine: DuckDB, rows: str, paths: list[Path]) -> Levels:
    """The levels of the columns that the first file declares as categories, in the way of Arrow or pandas."""
    try:
        schema = pq.read_schema(paths[0])
    except pa.ArrowException, OSError:
        return {}  # DuckDB judges whether the file can be read.
    noted = (schema.pandas_metadata or {}).get("columns", ())
    categories = {column.get("field_name") for column in noted if column.get("pandas_type") == "categorical"}
    declared = [field for field in schema if pa.types.is_dictionary(field.type) or field.name in categories]
    types = engine.types(rows) if declared else {}
    worded = _unordered_words(engine, rows, [field for field in declared if field.name in types])
    levels = {}
    for field in (field for field in declared if field.name not in worded):
        if field.name not in types or engine.macros.type_family(types[field.name]) not in (
            "text",
            "integer",
            "float",
        ):
            continue
        # Parquet keeps the order of text only. Numbers take their own.
        name = engine.macros.quote(field.name)
        value = as_level(name, types[field.name])
        found = engine.fetch(f"SELECT {value} FROM (SELECT DISTINCT {name} FROM {rows}) ORDER BY {name}")[0]
        is_ordered = pa.types.is_dictionary(field.type) and field.type.ordered
        order = [level for path in paths for level in _dictionary(path, field.name)] if is_ordered else []
        levels[field.name] = [level for level in (*order, *found.to_pylist()) if level is not None]
    return levels


def _unordered_words(engine: DuckDB, rows: str, declared: list[pa.Field]) -> list[str]:
    """The columns that need no ENUM, going by their first rows."""
    names = [f.name for f in declared if pa.types.is_dictionary(f.type) and not f.type.ordered]
    if not names:
        return []
    texts = ", ".join(f"CAST({engine.macros.quote(name)} AS varchar)" for name in names)
    first = engine.fetch(f"SELECT {texts} FROM {rows} LIMIT {_ROWS_SEEN}").columns
    return [
        n for n, seen in zip(names, first, strict=True) if are_words(seen.unique().drop_null().to_pylist())
    ]


def _dictionary(path: Path, name: str) -> list[str]:
    """Arrow's writer repeats a column's whole dictionary in each row group."""
    with pq.ParquetFile(path) as file:
        if not file.metadata.num_rows or name not in file.schema_arrow.names:
            return []
        return levels_of(file.read_row_group(0, [name])[name]) or []
