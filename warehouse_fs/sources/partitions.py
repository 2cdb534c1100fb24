"""Columns whose values belong to whole files, as those of key=value folders do."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime
from pathlib import Path

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.sources.listing import File

FILE_COLUMN = "wfs_file"
"""The column in which a reader gives each row's path."""

_PATTERNS = {
    "BIGINT": r"-?(0|[1-9]\d{0,17})",
    "DATE": r"\d{4}-\d\d-\d\d",
    "TIMESTAMP": r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?",
}


def by_file(engine: DuckDB, paths: Sequence[str | Path], values: Sequence[str | None]) -> str:
    """SQL for the text that belongs to a row's file."""
    texts = ", ".join("NULL" if value is None else engine.macros.text(value) for value in values)
    listed = engine.macros.text_array([str(path) for path in paths])
    return f"([{texts}]::varchar[])[list_position({listed}, {FILE_COLUMN})]"


def partition_values(files: list[File], stored: Collection[str]) -> dict[str, list[str | None]]:
    """Each file's value for each key that is not also a stored column."""
    taken = {name.casefold() for name in stored}
    keys = dict.fromkeys(key for file in files for key in file.partitions if key.casefold() not in taken)
    return {key: [file.partitions.get(key) for file in files] for key in keys}


def with_partitions(engine: DuckDB, rows: str, files: list[File]) -> str:
    """SQL for rows that have FILE_COLUMN, with the partitions in its place."""
    paths = [file.path for file in files]
    added = "".join(
        f", CAST({by_file(engine, paths, values)} AS {_type_of(values)}) AS {engine.macros.quote(key)}"
        for key, values in partition_values(files, engine.types(rows)).items()
    )
    return f"(SELECT * EXCLUDE ({FILE_COLUMN}){added} FROM {rows})"


def _type_of(values: list[str | None]) -> str:
    texts = {value for value in values if value is not None}
    for type, pattern in _PATTERNS.items():
        if all(re.fullmatch(pattern, text) and (type == "BIGINT" or _is_date(text)) for text in texts):
            return type
    return "VARCHAR"


def _is_date(text: str) -> bool:
    try:
        datetime.fromisoformat(text)
    except ValueError:
        return False
    return True
