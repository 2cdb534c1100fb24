"""The options that every function takes about its source."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, TypedDict

from warehouse_fs.errors import not_found

type Source = Any
"""A path, glob or folder, here or on S3; a warehouse's URL or connection; a DuckDB relation;
a pandas, Polars or Arrow table; a Spark DataFrame or session.
"""


class Reading(TypedDict, total=False):
    where: str | None
    query: str | None
    encoding: str | None
    delimiter: str | None
    header_row: int | None
    decimal: str | None
    date_order: str | None
    memory_limit: str | None
    threads: int | None


@dataclass(frozen=True)
class Purpose:
    """What the caller will do with the table, as far as that bears on reading it."""

    target: str | None = None
    """The column whose classes are each given one spelling."""
    heading: str | None = None
    """A column's name, which helps to find a file's header."""
    inputs: Collection[str] | None = None
    """If given, the other columns only pass through, and must not change."""
    is_rendered: bool = False
    """The table's SQL may be run elsewhere, so it should name nothing of ours."""
    kept: Collection[str] | None = None
    """If given, the names and patterns of the only columns that pass through."""


def check_options(options: Mapping[str, Any], allowed: Any) -> None:
    """Refuse a keyword that the TypedDict `allowed` lacks, as Python would for a plain parameter."""
    for name in options:
        if name not in allowed.__annotations__:
            raise TypeError(str(not_found("option", name, allowed.__annotations__)))
