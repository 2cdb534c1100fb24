"""DuckDB, on a connection of our own or on the caller's."""

import re
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self
from uuid import uuid4

import duckdb
import pandas as pd
import pyarrow as pa

from warehouse_fs.engines import Engine, to_frame
from warehouse_fs.errors import InputError, not_found, some

_SCAN_BYTES = 500_000_000


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn DuckDB's errors into one message, without its excerpt of our SQL."""
    try:
        yield
    except duckdb.InterruptException as error:
        raise KeyboardInterrupt from error
    except duckdb.OutOfMemoryException as error:
        raise InputError("DuckDB ran out of memory. Raise --memory-limit, or lower --threads.") from error
    except (duckdb.Error, pa.ArrowException) as error:
        cause = " ".join(re.split(r"\n\s*LINE \d+:", str(error))[0].split())
        raise InputError(f"DuckDB: {cause}") from error


class DuckDB(Engine):
    dialect = "duckdb"

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        """Borrow a connection. Its settings stay as they are."""
        self.connection = connection
        self.cleanup = ExitStack()
        self._chooses_memory = False
        self._reads_large_file = False

    @classmethod
    def start(cls, memory_limit: str | None = None, threads: int | None = None) -> Self:
        """A private database in memory, which spills to a folder that is removed on closing."""
        settings = {"memory_limit": memory_limit, "threads": threads}
        with ExitStack() as cleanup, plain_errors():
            config: dict[str, Any] = {name: value for name, value in settings.items() if value is not None}
            config["temp_directory"] = cleanup.enter_context(TemporaryDirectory(prefix="warehouse-fs-"))
            config["autoinstall_known_extensions"] = False
            engine = cls(cleanup.enter_context(duckdb.connect(config=config)))
            engine.execute("SET enable_progress_bar = false; SET parquet_metadata_cache = true")
            engine.execute("SET enable_external_file_cache = false; SET TimeZone = 'UTC'")
            # These passes find nothing in a statement with a branch per column, and take long to look.
            engine.execute("SET disabled_optimizers = 'common_subplan,projection_pullup,limit_pushdown'")
            engine.cleanup = cleanup.pop_all()
            engine._chooses_memory = memory_limit is None
        return engine

    def attach(self, path: Path) -> None:
        """Make a database file the current one, read-only and under the name that its views expect."""
        alias = self.macros.quote(path.name.lstrip(".").split(".")[0] or "source")
        if alias.lower() in ('"main"', '"temp"', '"system"', '"memory"'):
            alias = alias[:-1] + '_db"'
        self._reads_large_file = path.stat().st_size > _SCAN_BYTES
        # Mapping a file saves copying its blocks, but all that was read then counts as our memory.
        options = "TYPE duckdb, READ_ONLY" + ("" if self._reads_large_file else ", IO_MODE 'mmap'")
        try:
            self.execute(f"ATTACH {self.macros.text(str(path))} AS {alias} ({options})")
        except InputError as error:
            if "lock" in str(error).lower() or "already attached" in str(error):
                raise InputError(
                    f"{path} is locked: another program or connection has it open for writing. "
                    "Close that one, pass its connection as the source, or score a copy."
                ) from error
            raise
        self.execute(f"USE {alias}")
        self.__dict__.pop("_tables", None)

    def execute(self, statement: str) -> None:
        self._interruptibly(lambda: self.connection.execute(statement))

    def fetch(self, select: str) -> pa.Table:
        return self._interruptibly(lambda: self.connection.sql(select).to_arrow_table())

    def fetch_small(self, select: str) -> pa.Table:
        # A relation binds its query twice. A cursor binds it once, but copies the rows, and warns of that.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return self._interruptibly(lambda: self.connection.execute(select).to_arrow_table())

    def _interruptibly(self, work: Callable[[], Any]) -> Any:
        """DuckDB sees Ctrl-C only between its tasks, so it runs on another thread while this one listens."""
        with ThreadPoolExecutor(1) as pool, plain_errors():
            running = pool.submit(work)
            try:
                return running.result()
            except KeyboardInterrupt:
                while not running.done():
                    self.connection.interrupt()
                    wait([running], timeout=0.05)
                raise

    def frame(self, select: str) -> pd.DataFrame:
        return to_frame(self.fetch(select))

    def stream(self, select: str) -> Iterator[pa.Table]:
        """A large result in pieces, of which there is at least one."""
        with plain_errors():
            reader = self.connection.sql(select).to_arrow_reader(100_000)
            yield reader.schema.empty_table()
            yield from (pa.Table.from_batches([batch]) for batch in reader)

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
        name = into or f"wfs_temporary_{uuid4().hex}"
        self.execute(f"INSERT INTO {name} {select}" if into else f"CREATE TEMPORARY TABLE {name} AS {select}")
        if not into:
            self.cleanup.callback(self.drop, name)
        return name

    def keep_streaming(self, select: str) -> str:
        """As `keep`, for a scan that reads each block once.

        Left alone, DuckDB would cache all of a large file.
        """
        if not (self._chooses_memory and self._reads_large_file):
            return self.keep(select)
        threads = self.fetch("SELECT current_setting('threads') AS threads")["threads"][0].as_py()
        try:
            self.execute(f"SET memory_limit = '{_SCAN_BYTES + threads * 50_000_000}B'")
            return self.keep(select)
        except InputError as error:
            if not isinstance(error.__cause__, duckdb.OutOfMemoryException):
                raise
        finally:
            self.execute("RESET memory_limit")
        return self.keep(select)

    def drop(self, name: str) -> None:
        # After an error, a caller's transaction takes no statement until it is rolled back, table and all.
        with suppress(duckdb.Error):
            self.connection.execute(f"DROP TABLE IF EXISTS temp.{name}")

    def register(self, table: Any) -> str:
        name = f"wfs_temporary_{uuid4().hex}"
        with plain_errors():
            self.connection.register(name, table)
        self.cleanup.callback(self._unregister, name)
        return name

    def _unregister(self, name: str) -> None:
        with suppress(duckdb.Error):
            self.connection.unregister(name)

    def close(self) -> None:
        self.cleanup.close()
