"""An engine behind a driver, in which we create nothing. What it keeps is a step of each later statement."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from warehouse_fs.columns import name_parts
from warehouse_fs.engines.base import temporary_name, to_frame
from warehouse_fs.engines.remote import RemoteEngine
from warehouse_fs.engines.rows import arrow_type, as_batch
from warehouse_fs.engines.troubles import Trouble, explained
from warehouse_fs.errors import InputError, not_found, some

type Blocks = Iterator[Sequence[Sequence[Any]]]
"""Some rows at a time, as a list of columns."""

ROWS_PER_BLOCK = 20_000
MOST_LISTED_ROWS = 200_000

_OPENING = re.compile(r"(?:\s|--.*\n)*WITH\b")


class Listed(NamedTuple):
    parts: list[str]
    """A table's whole name."""
    is_near: bool
    """Whether its last part alone would find it."""


class ServerEngine(RemoteEngine):
    is_lazy = False
    stores_results = False
    most_columns = 400
    password_variable: str
    driver_errors: tuple[type[Exception], ...]

    def __init__(self) -> None:
        super().__init__()
        self._steps: dict[str, str] = {}

    @abstractmethod
    def _running(self, select: str, is_large: bool) -> AbstractContextManager[tuple[dict[str, str], Blocks]]:
        """A statement's columns with their types, and its rows. Leaving early cancels it on the server."""

    @abstractmethod
    def _tables(self, within: list[str]) -> list[Listed]:
        """Those that a name which starts with these parts may mean."""

    @classmethod
    @abstractmethod
    def _diagnose(cls, error: Exception) -> tuple[str, Trouble]:
        """The cause of one of the `driver_errors`, in the server's words."""

    def _has_zone(self, sql_type: str) -> bool:
        """Whether a type of timestamps holds instants, by standard SQL's name for it."""
        return sql_type.startswith("timestamp") and sql_type.endswith("with time zone")

    @classmethod
    @contextmanager
    def plain_errors(cls) -> Iterator[None]:
        """One message. The driver's error is not chained to it, since that may hold a request's headers."""
        try:
            yield
        except cls.driver_errors as error:
            cause, trouble = cls._diagnose(error)
            raise explained(cls.title, cause, trouble, cls.password_variable) from None

    def fetch(self, select: str) -> pa.Table:
        with self._batches(select, is_large=False) as (schema, batches):
            return pa.Table.from_batches(list(batches), schema)

    def frame(self, select: str) -> pd.DataFrame:
        with self._batches(select, is_large=True) as (schema, batches):
            return to_frame(pa.Table.from_batches(list(batches), schema))

    @contextmanager
    def streaming(self, select: str) -> Iterator[pa.RecordBatchReader]:
        failures: list[Exception] = []

        def watched(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            try:
                yield from batches
            except self.driver_errors as error:
                failures.append(error)
                raise

        with self._batches(select, is_large=True) as (schema, batches):
            try:
                yield pa.RecordBatchReader.from_batches(schema, watched(batches))
            finally:
                if failures:  # Whatever read the batches has wrapped it in an error of its own.
                    raise failures[0]

    @contextmanager
    def _batches(self, select: str, is_large: bool) -> Iterator[tuple[pa.Schema, Iterator[pa.RecordBatch]]]:
        with self.plain_errors(), self._running(self.whole(select), is_large) as (types, blocks):
            by_type = {t: arrow_type(self.macros, t, self._has_zone(t)) for t in set(types.values())}
            schema = pa.schema({name: by_type[sql_type] for name, sql_type in types.items()})
            yield schema, (as_batch(block, schema) for block in blocks)

    def whole(self, select: str) -> str:
        """The statement, after the steps that it reads."""
        steps: list[str] = []
        for name, step in reversed(self._steps.items()):
            if any(name in reader for reader in (select, *steps)):
                steps.insert(0, f"{name} AS (\n{step}\n)")
        if not steps:
            return select
        opening = _OPENING.match(select)
        return "WITH " + ",\n".join(steps) + (f",{select[opening.end() :]}" if opening else f"\n{select}")

    def types(self, relation: str) -> dict[str, str]:
        select = self.whole(f"SELECT * FROM {relation} LIMIT 0")
        with self.plain_errors(), self._running(select, is_large=False) as (types, blocks):
            list(blocks)
        return types

    def find_table(self, name: str | None) -> tuple[str, str]:
        wanted = name_parts(name) if name is not None else []
        tables = self._tables(wanted[:-1])
        names = [".".join(table.parts[-1 if table.is_near else -2 :]) for table in tables]
        if name is None and len(tables) != 1:
            listed = f": {some(names)}" if names else ". This user sees none, so check the URL's path"
            raise InputError(f"Name the table to read, after the database{listed}.")
        found = tables if name is None else _meant(wanted, tables)
        if len(found) > 1:
            raise InputError(f"Several tables are named {name!r}: {some('.'.join(t.parts) for t in found)}.")
        if not found:
            error = not_found("table", str(name), names)
            raise InputError(f"{error} If it exists, ask for the right to SELECT from it.")
        return names[tables.index(found[0])], ".".join(map(self.macros.quote, found[0].parts))

    def keep(self, select: str) -> str:
        name = temporary_name()
        self._steps[name] = select
        return name

    def drop(self, name: str) -> None:
        del self._steps[name]

    def register(self, table: pa.Table) -> str:
        if table.num_rows > MOST_LISTED_ROWS:
            raise InputError(
                f"{table.num_rows:,} rows are more than the {MOST_LISTED_ROWS:,} that can be sent to "
                f"{self.title} in a statement. Load them into a table there, and name that."
            )
        types = self.local.types(self.local.register(table))
        families = {name: self.macros.type_family(sql_type) for name, sql_type in types.items()}
        rows = [list(row.values()) for row in table.to_pylist()]
        return self.keep(self.macros.given_rows_query(families, rows))


def blocks_of(cursor: Any) -> Blocks:
    """The rows of a DB-API cursor."""
    while rows := cursor.fetchmany(ROWS_PER_BLOCK):
        yield list(zip(*rows, strict=True))


def _meant(wanted: list[str], tables: list[Listed]) -> list[Listed]:
    """The tables whose names end so. The nearest go first, and then those in the same letter case."""

    def distance(table: Listed) -> tuple[bool, bool]:
        return not table.is_near, table.parts[-len(wanted) :] != wanted

    folded = [part.casefold() for part in wanted]
    found = [t for t in tables if [part.casefold() for part in t.parts[-len(wanted) :]] == folded]
    return [table for table in found if distance(table) == min(map(distance, found))]
