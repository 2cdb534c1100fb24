"""DuckDB, on any connection."""

import re
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from typing import Any, TypeVar
from uuid import uuid4

import duckdb
import pandas as pd
import pyarrow as pa

from warehouse_fs.engines import Engine, to_frame
from warehouse_fs.errors import InputError, not_found, some

T = TypeVar("T")


class OutOfMemory(InputError):
    """A way that takes less memory may still work."""


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn DuckDB's errors into one message, without its excerpt of our SQL."""
    try:
        yield
    except duckdb.InterruptException as error:
        raise KeyboardInterrupt from error
    except duckdb.OutOfMemoryException as error:
        raise OutOfMemory("DuckDB ran out of memory. Raise --memory-limit, or lower --threads.") from error
    except (duckdb.Error, pa.ArrowException) as error:
        cause = " ".join(re.split(r"\n\s*LINE \d+:", str(error))[0].split())
        raise InputError(f"DuckDB: {cause}") from error


def interruptibly(
    works: list[tuple[duckdb.DuckDBPyConnection, Callable[[], T]]], at_once: int = 1
) -> Iterator[T]:
    """The result of each work on its connection.

    DuckDB sees Ctrl-C only between its tasks, so the works run on other threads while this one listens.
    """
    with ThreadPoolExecutor(at_once) as pool, plain_errors():
        running = [pool.submit(work) for _, work in works]
        try:
            yield from (future.result() for future in running)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            while busy := [place for place, future in enumerate(running) if not future.done()]:
                for place in busy:
                    works[place][0].interrupt()
                wait([running[place] for place in busy], timeout=0.05)


class DuckDB(Engine):
    dialect = "duckdb"
    keeps_in = "temp.main."

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        """Borrow a connection. Its settings stay as they are."""
        self.connection = connection
        self.cleanup = ExitStack()
        self.registered: dict[str, Any] = {}

    def execute(self, statement: str) -> None:
        self._interruptibly(lambda: self.connection.execute(statement))

    def fetch(self, select: str) -> pa.Table:
        return self._interruptibly(lambda: self.connection.sql(select).to_arrow_table())

    def fetch_small(self, select: str) -> pa.Table:
        # A relation binds its query twice. A cursor binds it once, but copies the rows, and warns of that.
        warnings.filterwarnings("ignore", "Arrow output on a DB-API result", module=__name__)
        return self._interruptibly(lambda: self.connection.execute(select).to_arrow_table())

    def _interruptibly(self, work: Callable[[], T]) -> T:
        [result] = interruptibly([(self.connection, work)])
        return result

    def each(self, works: list[Callable[["DuckDB"], T]]) -> Iterator[T]:
        """The result of each work, given an engine that sees the same tables as this one."""
        return (work(self) for work in works)

    def frame(self, select: str) -> pd.DataFrame:
        return to_frame(self.fetch(select))

    @contextmanager
    def streaming(self, select: str) -> Iterator[pa.RecordBatchReader]:
        with plain_errors(), self.connection.sql(select).to_arrow_reader(100_000) as reader:
            yield reader

    def types(self, relation: str) -> dict[str, str]:
        with plain_errors():
            return {row[0]: row[1] for row in self.connection.execute(f"DESCRIBE FROM {relation}").fetchall()}

    def find_table(self, name: str | None) -> tuple[str, str]:
        tables = self._tables
        if name is None:
            if len(tables) == 1:
                return tables[0]["short"], tables[0]["sql"]
            if not tables:
                raise InputError("The database holds no tables. Point at one that does.")
            raise InputError(f"Name the table to read: {some(table['short'] for table in tables)}.")
        wanted = name.replace('"', "").casefold()
        for spelling in ("short", "in_schema", "in_database", "full", "bare"):
            found = [table for table in tables if table[spelling].replace('"', "").casefold() == wanted]
            if len(found) > 1 and spelling == "bare":
                raise InputError(f"Several tables are named {name!r}: {some(t['short'] for t in found)}.")
            if found:
                return found[0]["short"], found[0]["sql"]
        raise not_found("table", name, (table["short"] for table in tables))

    def is_view(self, relation: str) -> bool:
        return any(table["sql"] == relation and table["is_view"] for table in self._tables)

    @cached_property
    def _tables(self) -> list[dict[str, Any]]:
        """Every table and view, under each name that a user may give it.

        Temporary ones come first, as in SQL.
        """
        tables = self.fetch_small("""
            SELECT [table_catalog, table_schema, table_name] AS parts, is_view,
                table_name AS bare, table_schema || '.' || bare AS in_schema,
                table_catalog || '.' || bare AS in_database, table_catalog || '.' || in_schema AS "full",
                CASE WHEN table_catalog = 'temp' THEN bare
                     WHEN table_catalog <> current_database() THEN "full"
                     WHEN table_schema = current_schema() THEN bare ELSE in_schema END AS short
            FROM (
                SELECT database_name, schema_name, table_name, false, internal FROM duckdb_tables() UNION ALL
                SELECT database_name, schema_name, view_name, true, internal FROM duckdb_views()
            ) AS listed (table_catalog, table_schema, table_name, is_view, internal)
            WHERE NOT internal AND NOT starts_with(table_name, 'wfs_temporary_')
            ORDER BY table_catalog <> 'temp', "full"
        """).to_pylist()
        return [table | {"sql": ".".join(map(self.macros.quote, table["parts"]))} for table in tables]

    def keep(self, select: str, into: str | None = None) -> str:
        """As on any engine; or add the rows to those already kept under the name `into`."""
        if into:
            self.execute(f"INSERT INTO {into} {select}")
            return into
        name = f"{self.keeps_in}wfs_temporary_{uuid4().hex}"
        self.cleanup.callback(self.drop, name)
        self.execute(f"CREATE {'TEMPORARY ' * name.startswith('temp.')}TABLE {name} AS {select}")
        return name

    def scan(self, work: Callable[[], T]) -> T:
        """The result of work that reads each block of a table about once, and is safe to repeat."""
        return work()

    def drop(self, name: str) -> None:
        # After an error, a caller's transaction takes no statement until it is rolled back, table and all.
        with suppress(duckdb.Error):
            self.connection.execute(f"DROP TABLE IF EXISTS {name}")

    def register(self, table: Any) -> str:
        name = f"wfs_temporary_{uuid4().hex}"
        with plain_errors():
            self.connection.register(name, table)
        self.registered[name] = table
        self.cleanup.callback(self._unregister, name)
        return name

    def _unregister(self, name: str) -> None:
        with suppress(duckdb.Error):
            self.connection.unregister(name)

    def close(self) -> None:
        self.cleanup.close()
