"""What every engine can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import pandas as pd
import pyarrow as pa

from warehouse_fs.engines.address import Address
from warehouse_fs.errors import InputError
from warehouse_fs.job import Job
from warehouse_fs.render import Macros, macros
lazy from warehouse_fs.engines.duckdb import DuckDB

type Finish[T] = Callable[[Engine, Job, str], T]
"""Takes a local engine, a job for some of the columns, and the name of their fine counts there."""

TEMPORARY_PREFIX = "wfs_temporary_"


def temporary_name() -> str:
    return TEMPORARY_PREFIX + uuid4().hex


def to_frame(table: pa.Table) -> pd.DataFrame:
    """Whole numbers with NULLs among them must not pass through doubles, which would change large IDs."""
    nullable = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype(), pa.int32(): pd.Int32Dtype()}
    return signed_codes(table).to_pandas(types_mapper=nullable.get)


def signed_codes(table: pa.Table) -> pa.Table:
    """An ENUM's codes are unsigned, which pandas cannot take from older releases of Arrow."""
    for place, field in enumerate(table.schema):
        if pa.types.is_dictionary(field.type):
            signed = pa.dictionary(pa.int32(), field.type.value_type, field.type.ordered)
            table = table.set_column(place, field.name, table[place].cast(signed))
    return table


class Engine(ABC):
    dialect: str
    title: str
    """What to call it when talking to the user."""
    is_lazy: bool
    """Whether its users expect frames and views to be computed only when they ask, and never to be stored."""
    is_steady = True
    """Whether each statement is sure to see the same rows."""
    stores_results = True
    """Whether `keep` computes a SELECT once. If not, each statement that reads it computes it again."""
    most_parts = 1
    """Into how many parts to split a grouping that may not fit in memory. A cluster splits it by itself."""
    quotes_hint = " Text goes in single quotes, and names in double ones."
    """What to tell a user whose condition fails, and holds double quotes."""

    def __init__(self) -> None:
        self.cleanup = ExitStack()

    @classmethod
    def is_database(cls, source: Any) -> bool:
        """Whether an object of this engine's library is a connection or session, with named tables."""
        return False

    @classmethod
    def is_frame(cls, source: Any) -> bool:
        """Whether such an object is a table that stays in this engine, for `name_frame`."""
        return False

    @classmethod
    def borrow(cls, source: Any) -> Engine:
        """The engine behind a caller's database or frame."""
        raise NotImplementedError

    @classmethod
    def connect(cls, address: Address) -> Engine:
        """The engine behind a URL, on a connection of its own."""
        raise NotImplementedError

    def name_frame(self, frame: Any) -> str:
        """Name a caller's frame until the engine closes."""
        raise NotImplementedError

    @property
    def file_engine(self) -> DuckDB | None:
        """Itself, if it reads and writes this machine's files. Other engines are handed Arrow tables."""
        return None

    def attach(self, path: Path) -> None:
        """Make a database file the current one."""
        raise InputError(f"{path.name} is a DuckDB database. Name it alone, as SOURCE, on this disk.")

    def enum_of(self, levels: list[str]) -> str | None:
        """A type for these levels in this order, if the engine has such types and may be given one."""
        return None

    def is_view(self, relation: str) -> bool:
        """Whether a table that `find_table` gave should be computed once, before it is scanned often."""
        return False

    def may_be_collated(self, relation: str) -> bool:
        """Whether such a table is worth asking for its `collations`."""
        return False

    def collations(self, relation: str, types: dict[str, str]) -> dict[str, list[str]]:
        """The columns that compare text in a way of their own, each with its rules for the macro `folded`."""
        return {}

    @property
    def macros(self) -> Macros:
        return macros(self.dialect)

    @property
    @abstractmethod
    def local(self) -> Engine:
        """The DuckDB in which fine counts are binned and measured."""

    @abstractmethod
    def count_finely[T](self, job: Job, finish: Finish[T]) -> list[T]:
        """Count the job's columns in batches, and `finish` each while its fine counts last.

        The macros in counting/contract.sql say what those hold.
        """

    def scanning[T](self, work: Callable[[], T]) -> T:
        """The result of a work that reads a whole table, and may be tried twice."""
        return work()

    def each[T](self, works: list[Callable[[Engine], T]]) -> Iterator[T]:
        """The result of each work, given an engine that sees the same tables as this one."""
        return (work(self) for work in works)

    @abstractmethod
    def fetch(self, select: str) -> pa.Table:
        """The result of a SELECT."""

    def fetch_small(self, select: str) -> pa.Table:
        """As `fetch`, for a result so small that planning the query costs more than copying it."""
        return self.fetch(select)

    @abstractmethod
    def frame(self, select: str) -> Any:
        """A SELECT that may be large, as the data frame that this engine's users expect.

        It outlives the engine.
        """

    def streaming(self, select: str) -> AbstractContextManager[pa.RecordBatchReader]:
        """A SELECT's rows in batches, so that they need not fit in memory. Not for an engine that is lazy."""
        raise NotImplementedError

    @abstractmethod
    def types(self, relation: str) -> dict[str, str]:
        """The columns of a relation, with their SQL types."""

    @abstractmethod
    def find_table(self, name: str | None) -> tuple[str, str]:
        """The name and the SQL of the table that a user named, or of the only one."""

    @abstractmethod
    def keep(self, select: str) -> str:
        """Name a SELECT's result, inside the engine, until the engine closes."""

    def keep_locally(self, select: str) -> str:
        """As `keep`, for a small result, which the `local` engine then holds."""
        return self.keep(select) if self.local is self else self.local.register(self.fetch(select))

    @abstractmethod
    def zone_of(self, sql_type: str) -> str | None:
        """The time zone in which values of this type fall into days, if they have one."""

    @abstractmethod
    def drop(self, name: str) -> None:
        """Free a result that was kept."""

    @contextmanager
    def keeping(self, select: str) -> Iterator[str]:
        name = self.keep(select)
        try:
            yield name
        finally:
            self.drop(name)

    @abstractmethod
    def register(self, table: Any) -> str:
        """Name an Arrow table until the engine closes."""

    def close(self) -> None:
        """Drop all that was kept or registered."""
        self.cleanup.close()
