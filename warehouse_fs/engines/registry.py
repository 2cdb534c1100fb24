"""Which engine works on a source. A new engine is one module, and one line in ENGINES."""

from pkgutil import resolve_name
from typing import Any

from warehouse_fs.engines.base import Engine
from warehouse_fs.engines.duckdb import PrivateDuckDB
from warehouse_fs.errors import InputError

ENGINES = {
    "duckdb": "warehouse_fs.engines.duckdb:DuckDB",
    "pyspark": "warehouse_fs.engines.spark:Spark",
}
"""By the package that a source's class comes from. An engine is imported only when a source needs it."""


def owner_of(source: Any) -> type[Engine] | None:
    """The engine whose connection, session or frame this is. None for a source that we read ourselves."""
    for kind in type(source).__mro__:
        if name := ENGINES.get(kind.__module__.split(".")[0].strip("_")):
            engine: type[Engine] = resolve_name(name)
            return engine if engine.is_database(source) or engine.is_frame(source) else None
    return None


def engine_for(source: Any, memory_limit: str | None = None, threads: int | None = None) -> Engine:
    owner = owner_of(source)
    if owner is None:
        return PrivateDuckDB(memory_limit, threads)
    if memory_limit or threads:
        raise InputError(
            "Your connection or session keeps its settings. Set memory and threads on it instead."
        )
    return owner.borrow(source)
