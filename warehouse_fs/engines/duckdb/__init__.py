"""DuckDB: on a caller's connection, or as a database of our own."""

from warehouse_fs.engines.duckdb.engine import DuckDB
from warehouse_fs.engines.duckdb.errors import OutOfMemory, plain_errors
from warehouse_fs.engines.duckdb.private import PrivateDuckDB

__all__ = ["DuckDB", "OutOfMemory", "PrivateDuckDB", "plain_errors"]
