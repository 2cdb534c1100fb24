"""The options that every function takes about its source."""

from collections.abc import Mapping
from typing import Any, TypeAlias, TypedDict

from warehouse_fs.errors import not_found

Source: TypeAlias = Any
"""A path, glob or folder; a DuckDB connection or relation; a pandas, Polars or Arrow table; a Spark
DataFrame or session.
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


def check_options(options: Mapping[str, Any], allowed: Any) -> None:
    """Refuse a keyword that the TypedDict `allowed` lacks, as Python would for a plain parameter."""
    for name in options:
        if name not in allowed.__annotations__:
            raise TypeError(str(not_found("option", name, allowed.__annotations__)))
