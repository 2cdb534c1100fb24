"""A DuckDB database of our own, in memory, whose settings and connections are ours to choose."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pyarrow as pa

from warehouse_fs.engines.base import Engine, Finish, temporary_name
from warehouse_fs.engines.duckdb.engine import DuckDB
from warehouse_fs.engines.duckdb.errors import OutOfMemory, interruptibly, plain_errors
from warehouse_fs.errors import InputError
from warehouse_fs.job import Job

_SCAN_BYTES = 500_000_000
_BYTES_PER_THREAD = 50_000_000
_SETTINGS = {
    "enable_progress_bar": False,
    "TimeZone": "UTC",
    "parquet_metadata_cache": True,
    "enable_external_file_cache": False,
    "autoinstall_known_extensions": False,
    # These passes find nothing in a statement with a branch per column, and take long to look.
    "disabled_optimizers": "common_subplan,projection_pullup,limit_pushdown",
}


class _Session(DuckDB):
    """One connection to our database. What it keeps, the others can read."""

    keeps_temporary = False


class PrivateDuckDB(_Session):
    def __init__(self, memory_limit: str | None = None, threads: int | None = None) -> None:
        """It spills to a folder that is removed on closing."""
        asked = {"memory_limit": memory_limit, "threads": threads}
        self._limits = {name: value for name, value in asked.items() if value is not None}
        self._reads_large_file = False
        self._session = "; ".join(f"SET {name} = {value!r}" for name, value in _SETTINGS.items())
        with ExitStack() as cleanup, plain_errors():
            folder = cleanup.enter_context(TemporaryDirectory(prefix="warehouse-fs-"))
            config: dict[str, Any] = self._limits | {"temp_directory": folder}
            super().__init__(cleanup.enter_context(duckdb.connect(config=config)))
            self.execute(self._session)
            self.cleanup = cleanup.pop_all()

    def attach(self, path: Path) -> None:
        """Make a database file the current one, read-only and under the name that its views expect."""
        alias = self.macros.quote(path.name.lstrip(".").split(".")[0] or "source")
        if alias.lower() in ('"main"', '"temp"', '"system"', '"memory"'):
            alias = alias[:-1] + '_db"'
        self._reads_large_file = path.stat().st_size > _SCAN_BYTES
        # Mapping a file saves copying its blocks, but all that was read then counts as our memory.
        options = "TYPE duckdb, READ_ONLY" + ("" if self._reads_large_file else ", IO_MODE 'mmap'")
        try:
            self.execute(f"ATTACH {self.macros.text(str(path))} AS {alias} ({options}); USE {alias}")
        except InputError as error:
            if re.search(r"(?i)\block|already attached", str(error)):
                raise InputError(
                    f"{path} is locked: another program or connection has it open for writing. "
                    "Close that one, pass its connection as the source, or score a copy."
                ) from error
            raise
        self._session += f"; USE {alias}"
        self.__dict__.pop("_tables", None)

    def enum_of(self, levels: list[str]) -> str:
        """A named type is parsed once, however many statements read the table."""
        name = f"memory.main.{temporary_name()}"
        listed = self.register(
            pa.table({"level": pa.array(levels, pa.string()), "place": range(len(levels))})
        )
        self.execute(f"CREATE TYPE {name} AS ENUM (SELECT level FROM {listed} ORDER BY place)")
        return name

    def count_finely[T](self, job: Job, finish: Finish[T]) -> list[T]:
        return self.scanning(partial(super().count_finely, job, finish))

    def scanning[T](self, work: Callable[[], T]) -> T:
        """Left alone, DuckDB would cache all of a large file. So it first tries with little memory."""
        if "memory_limit" not in self._limits and self._reads_large_file:
            threads = self.fetch_small("SELECT current_setting('threads')")[0][0].as_py()
            try:
                self.execute(f"SET memory_limit = '{_SCAN_BYTES + threads * _BYTES_PER_THREAD}B'")
                with suppress(OutOfMemory):
                    return work()
            finally:
                self.execute("RESET memory_limit")
        return work()

    def each[T](self, works: list[Callable[[Engine], T]]) -> Iterator[T]:
        """Two at a time, so that one keeps the cores busy while the other is being planned.

        That takes more memory and one thread more, so not where the user has limited either.
        """
        if len(works) == 1 or self._limits:
            yield from super().each(works)
            return
        with ExitStack() as cursors:
            sessions = [self._session_on(cursors.enter_context(self.connection.cursor())) for _ in range(2)]
            yield from interruptibly(sessions, works)

    def _session_on(self, cursor: duckdb.DuckDBPyConnection) -> DuckDB:
        session = _Session(cursor)
        session.execute(self._session)
        for name, table in self.registered.items():
            cursor.register(name, table)
        return session
