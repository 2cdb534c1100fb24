"""PostgreSQL, through psycopg. A run is one read-only transaction, or a savepoint in the caller's."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row

from warehouse_fs.engines.address import Address
from warehouse_fs.engines.base import Finish, temporary_name
from warehouse_fs.engines.server import Blocks, Listed, ServerEngine, blocks_of
from warehouse_fs.engines.troubles import Trouble, trouble_in
from warehouse_fs.errors import InputError
from warehouse_fs.job import Job

CONNECT_SECONDS = "15"
COST_OF_A_CELL = 0.1
"""PostgreSQL's own cost of passing one tuple from a worker."""

_SETTINGS = {
    "transaction_read_only": "on",
    "extra_float_digits": "1",  # Doubles as text lose no digit.
    "client_encoding": "UTF8",
    "DateStyle": "ISO",
    "enable_sort": "off",  # The planner cannot tell how few groups there are.
    "jit": "off",  # Compiling an expression of many columns takes longer than it saves.
}
"""They end with our transaction or savepoint."""

_BY_STATE = {
    "^28": Trouble.LOGIN,
    "^3D": Trouble.DATABASE,
    "42501": Trouble.PRIVILEGE,
    "^54": Trouble.TOO_LARGE,
    "57014|55P03|25P03": Trouble.TIMEOUT,
    "^08|^57P|40001": Trouble.DROPPED,
}
_BY_WORDS = {"password": Trouble.LOGIN, "role ": Trouble.LOGIN, 'database "': Trouble.DATABASE}
"""An error in connecting has no state."""


class PostgreSQL(ServerEngine):
    dialect = "postgres"
    title = "PostgreSQL"
    password_variable = "PGPASSWORD or ~/.pgpass"
    driver_errors = (psycopg.Error,)

    def __init__(self, connection: psycopg.Connection[Any], is_ours: bool) -> None:
        super().__init__()
        self.connection = connection
        status = connection.info.transaction_status
        if status == TransactionStatus.INERROR:
            raise InputError("The open transaction on your connection has failed. Roll it back first.")
        with self.cleanup as cleanup, self.plain_errors():
            if is_ours:
                cleanup.callback(connection.close)
            cleanup.enter_context(self._transaction())
            if status == TransactionStatus.IDLE:
                self._rows("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            for name, value in _SETTINGS.items():
                self._rows(f"SET LOCAL {name} = {value}")
            kept = cleanup.pop_all()
        self.cleanup = kept

    @classmethod
    def is_database(cls, source: Any) -> bool:
        return isinstance(source, psycopg.Connection)

    @classmethod
    def borrow(cls, source: Any) -> PostgreSQL:
        return cls(source, is_ours=False)

    @classmethod
    def connect(cls, address: Address) -> PostgreSQL:
        """libpq reads the environment and ~/.pgpass, and knows every setting."""
        url = f"postgresql://{address.server}/{quote('/'.join(address.path))}"
        given = {"user": address.user, "password": address.password, **address.settings}
        defaults = {"connect_timeout": CONNECT_SECONDS, "fallback_application_name": "warehouse-fs"}
        settings: dict[str, Any] = defaults | given
        with cls.plain_errors():
            return cls(psycopg.connect(url, **settings), is_ours=True)

    def count_finely[T](self, job: Job, finish: Finish[T]) -> list[T]:
        """The planner takes a row's cells for one tuple. Told their cost, each worker counts its own."""
        cost = COST_OF_A_CELL * min(len(job.columns), self.most_columns)
        with self.plain_errors():
            self._rows(f"SET LOCAL parallel_tuple_cost = {cost}")
        return super().count_finely(job, finish)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        transaction = self.connection.transaction(force_rollback=True)
        transaction.__enter__()
        try:
            yield
        finally:
            with suppress(psycopg.Error):  # A connection that was lost has nothing left to undo.
                transaction.__exit__(None, None, None)

    def _rows(self, statement: str) -> list[tuple[Any, ...]]:
        with psycopg.Cursor(self.connection, row_factory=tuple_row) as cursor:
            cursor.execute(statement.encode(self.connection.info.encoding), prepare=False)
            return cursor.fetchall() if cursor.description else []

    @contextmanager
    def _running(self, select: str, is_large: bool) -> Iterator[tuple[dict[str, str], Blocks]]:
        """A cursor on the server streams its rows, but gets no parallel workers."""
        cursor: Any = psycopg.Cursor(self.connection, row_factory=tuple_row)
        if is_large:
            cursor = psycopg.ServerCursor(self.connection, temporary_name(), row_factory=tuple_row)
        with cursor:
            cursor.execute(select, **({} if is_large else {"prepare": False}))
            yield self._types_of(cursor), blocks_of(cursor)

    def _types_of(self, cursor: Any) -> dict[str, str]:
        result, names = cursor.pgresult, [column.name for column in cursor.description]
        listed = [[at, at, result.ftype(at), result.fmod(at)] for at in range(len(names))]
        rows = self.macros.literal_rows(["place", "name", "type", "size"], listed)
        return {names[at]: type for at, type in self._rows(self.macros.postgres_types(f"({rows})"))}

    def _tables(self, within: list[str]) -> list[Listed]:
        with self.plain_errors():
            rows = self._rows("""
                SELECT current_database(), n.nspname, c.relname, pg_table_is_visible(c.oid)
                FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT pg_is_other_temp_schema(n.oid)
                    AND n.nspname NOT IN ('pg_catalog', 'information_schema')
                ORDER BY 2, 3
            """)
        return [Listed(parts, is_near) for *parts, is_near in rows]

    def zone_of(self, sql_type: str) -> str | None:
        return self.connection.info.parameter_status("TimeZone") if self._has_zone(sql_type) else None

    @classmethod
    def _diagnose(cls, error: Exception) -> tuple[str, Trouble]:
        assert isinstance(error, psycopg.Error)
        cause = error.diag.message_primary or str(error).splitlines()[0]
        if error.sqlstate:
            return cause, trouble_in(error.sqlstate, _BY_STATE)
        if not isinstance(error, psycopg.OperationalError):
            return cause, Trouble.OTHER
        if not cause.startswith(
            ("connection failed", "connection is bad", "connection timeout", "failed to resolve")
        ):
            return cause, Trouble.DROPPED
        return cause, trouble_in(cause, _BY_WORDS, Trouble.CONNECTING)
