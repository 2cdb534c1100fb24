"""Which engine works on a source. A new engine is one module, and one line in ENGINES."""

import re
from pkgutil import resolve_name
from typing import Any, NamedTuple

from warehouse_fs.engines.address import Address
from warehouse_fs.engines.base import Engine
from warehouse_fs.engines.duckdb import PrivateDuckDB
from warehouse_fs.errors import InputError


class Listing(NamedTuple):
    name: str
    """Of its module, and of the extra that installs its driver."""
    class_name: str
    driver: str
    """The package that its connections and frames come from."""
    schemes: tuple[str, ...] = ()

    def load(self) -> type[Engine]:
        """An engine is imported only when a source needs it."""
        try:
            return resolve_name(f"warehouse_fs.engines.{self.name}:{self.class_name}")
        except ImportError as error:
            raise InputError(
                f"{self.class_name} needs the package {self.driver}. Install it with "
                f'pip install "warehouse-fs[{self.name}]", or in a clone with pip install ".[{self.name}]".'
            ) from error


ENGINES = [
    Listing("duckdb", "DuckDB", "duckdb"),
    Listing("spark", "Spark", "pyspark"),
    Listing("postgres", "PostgreSQL", "psycopg", ("postgresql", "postgres")),
    Listing("trino", "Trino", "trino", ("trino",)),
    Listing("clickhouse", "ClickHouse", "clickhouse_connect", ("clickhouse",)),
]


def owner_of(source: Any) -> type[Engine] | None:
    """The engine whose connection, session or frame this is. None for a source that we read ourselves."""
    packages = {kind.__module__.split(".")[0].strip("_") for kind in type(source).__mro__}
    for listing in ENGINES:
        if listing.driver in packages:
            engine = listing.load()
            return engine if engine.is_database(source) or engine.is_frame(source) else None
    return None


def names_a_database(source: Any) -> bool:
    """Whether it is a warehouse's URL, a connection or a session, whose tables go by their names."""
    owner = owner_of(source)
    return owner.is_database(source) if owner else _listing_for_url(source) is not None


def dialect_of(place: Any) -> str:
    """That of the SQL which runs on a path or a URL."""
    return listing.name if (listing := _listing_for_url(place)) else "duckdb"


def engine_for(source: Any, memory_limit: str | None = None, threads: int | None = None) -> Engine:
    owner, listing = owner_of(source), _listing_for_url(source)
    if (owner or listing) and (memory_limit or threads):
        raise InputError(
            "Your connection or session keeps its settings. Set memory and threads on it instead."
        )
    if listing:
        return listing.load().connect(Address.of(source))
    return owner.borrow(source) if owner else PrivateDuckDB(memory_limit, threads)


def _listing_for_url(source: Any) -> Listing | None:
    """SQLAlchemy's URLs name a driver too, as in postgresql+psycopg://."""
    scheme = re.match(r"(\w+)(\+\w+)?://", source) if isinstance(source, str) else None
    return next((listing for listing in ENGINES if scheme and scheme[1].lower() in listing.schemes), None)
