"""DuckDB, on any connection."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa

from warehouse_fs import progress
from warehouse_fs.engines.base import TEMPORARY_PREFIX, Engine, Finish, temporary_name, to_frame
from warehouse_fs.engines.duckdb import counting
from warehouse_fs.engines.duckdb.dates import within_calendar
from warehouse_fs.engines.duckdb.errors import interruptibly, plain_errors
from warehouse_fs.errors import InputError, not_found, some
from warehouse_fs.job import Job

_ROWS_PER_BATCH = 100_000
_EQUAL_UNDER = {"nocase": ("a", "A"), "noaccent": ("e", "\u00e9"), "nfc": ("\u00e9", "e\u0301")}


class DuckDB(Engine):
    dialect = "duckdb"
    title = "DuckDB"
    is_lazy = False
    most_parts = 16
    keeps_temporary = True
    """Whether only this connection can see what it keeps."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        """Borrow a connection. Its settings stay as they are."""
        super().__init__()
        self.connection = connection
        self.registered: dict[str, Any] = {}

    @classmethod
    def is_database(cls, source: Any) -> bool:
        return isinstance(source, duckdb.DuckDBPyConnection)

    @classmethod
    def borrow(cls, source: Any) -> Engine:
        engine = cls(source)
        if engine.fetch_small("SELECT current_setting('default_order') ILIKE 'desc%'")[0][0].as_py():
            raise InputError(
                "Your connection sorts in descending order by default. Run RESET default_order on it."
            )
        return engine

    @property
    def file_engine(self) -> DuckDB:
        return self

    @property
    def local(self) -> Engine:
        return self

    def count_finely[T](self, job: Job, finish: Finish[T]) -> list[T]:
        batches, results = counting.batches(job), []
        works = self.each([partial(counting.count_to_fit, batch, finish) for batch in batches])
        for done, finished in enumerate(works, 1):
            results += finished
            progress.report("Counting", done, len(batches))
        return results

    def execute(self, statement: str) -> None:
        self._interruptibly(lambda: self.connection.execute(statement))

    def fetch(self, select: str) -> pa.Table:
        return within_calendar(self._interruptibly(lambda: self.connection.sql(select).to_arrow_table()))

    def fetch_small(self, select: str) -> pa.Table:
        # A relation binds its query twice. A cursor binds it once, but copies the rows, and warns of that.
        warnings.filterwarnings("ignore", "Arrow output on a DB-API result", module=__name__)
        return within_calendar(self._interruptibly(lambda: self.connection.execute(select).to_arrow_table()))

    def _interruptibly[T](self, work: Callable[[], T]) -> T:
        [result] = interruptibly([self], [lambda _: work()])
        return result

    def frame(self, select: str) -> pd.DataFrame:
        return to_frame(self.fetch(select))

    @contextmanager
    def streaming(self, select: str) -> Iterator[pa.RecordBatchReader]:
        with plain_errors(), self.connection.sql(select).to_arrow_reader(_ROWS_PER_BATCH) as reader:
            yield reader

    def types(self, relation: str) -> dict[str, str]:
        with plain_errors():
            described = self.connection.execute(f"DESCRIBE FROM {relation}").fetchall()
        # Version 1 describes an Arrow column that has no type as integers.
        fields = self.registered[relation].schema if relation in self.registered else ()
        untyped = {field.name for field in fields if pa.types.is_null(field.type)}
        return {name: '"NULL"' if name in untyped else type for name, type, *_ in described}

    def collations(self, relation: str, types: dict[str, str]) -> dict[str, list[str]]:
        """DESCRIBE leaves them out, so each column lends its collation to some comparisons."""
        texts = {name: self.macros.quote(name) for name, type in types.items() if type == "VARCHAR"}
        if not texts:
            return {}
        tests = [
            f"coalesce({column}, '{one}') = '{other}'"
            for column in texts.values()
            for one, other in _EQUAL_UNDER.values()
        ]
        no_rows = f"(SELECT {', '.join(texts.values())} FROM {relation} LIMIT 0)"
        select = f"SELECT [{', '.join(tests)}] FROM (VALUES (1)) AS one (wfs_one) LEFT JOIN {no_rows} ON true"
        answers = iter(self.fetch_small(select)[0][0].as_py())
        found = {name: [rule for rule in _EQUAL_UNDER if next(answers)] for name in texts}
        return {name: rules for name, rules in found.items() if rules}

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

    def zone_of(self, sql_type: str) -> str | None:
        if sql_type != "TIMESTAMP WITH TIME ZONE":
            return None
        return self.fetch_small("SELECT current_setting('TimeZone')")[0][0].as_py()

    def is_view(self, relation: str) -> bool:
        return any(table["sql"] == relation and table["is_view"] for table in self._tables)

    def may_be_collated(self, relation: str) -> bool:
        return any(t["sql"] == relation and (t["is_view"] or t["is_collated"]) for t in self._tables)

    @cached_property
    def _tables(self) -> list[dict[str, Any]]:
        """Every table and view, under each name that a user may give it.

        Temporary ones come first, as in SQL.
        """
        tables = self.fetch_small(f"""
            SELECT [table_catalog, table_schema, table_name] AS parts, is_view,
                sql ILIKE '%collate%' AS is_collated,
                table_name AS bare, table_schema || '.' || bare AS in_schema,
                table_catalog || '.' || bare AS in_database, table_catalog || '.' || in_schema AS "full",
                CASE WHEN table_catalog = 'temp' THEN bare
                     WHEN table_catalog <> current_database() THEN "full"
                     WHEN table_schema = current_schema() THEN bare ELSE in_schema END AS short
            FROM (
                SELECT database_name, schema_name, table_name, false, internal, sql FROM duckdb_tables()
                UNION ALL SELECT database_name, schema_name, view_name, true, internal, '' FROM duckdb_views()
            ) AS listed (table_catalog, table_schema, table_name, is_view, internal, sql)
            WHERE NOT internal AND NOT starts_with(table_name, '{TEMPORARY_PREFIX}')
            ORDER BY table_catalog <> 'temp', "full"
        """).to_pylist()
        return [table | {"sql": ".".join(map(self.macros.quote, table["parts"]))} for table in tables]

    def keep(self, select: str) -> str:
        kind, schema = ("TEMPORARY TABLE", "temp.main") if self.keeps_temporary else ("TABLE", "memory.main")
        name = f"{schema}.{temporary_name()}"
        self.cleanup.callback(self.drop, name)
        self.execute(f"CREATE {kind} {name} AS {select}")
        return name

    def drop(self, name: str) -> None:
        # After an error, a caller's transaction takes no statement until it is rolled back, table and all.
        with suppress(duckdb.Error):
            self.connection.execute(f"DROP TABLE IF EXISTS {name}")

    def register(self, table: Any) -> str:
        name = temporary_name()
        with plain_errors():
            self.connection.register(name, table)
        self.registered[name] = table
        self.cleanup.callback(self._unregister, name)
        return name

    def _unregister(self, name: str) -> None:
        with suppress(duckdb.Error):
            self.connection.unregister(name)
