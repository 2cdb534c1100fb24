"""Engines run SQL. They are the only holders of connections."""

from abc import ABC, abstractmethod
from typing import Any

import pandas as pd
import pyarrow as pa

from warehouse_fs.render import Macros, macros


def to_frame(table: pa.Table) -> pd.DataFrame:
    """Whole numbers with NULLs among them must not pass through doubles, which would change large IDs."""
    nullable = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype(), pa.int32(): pd.Int32Dtype()}
    return table.to_pandas(types_mapper=nullable.get)


class Engine(ABC):
    dialect: str

    @property
    def macros(self) -> Macros:
        return macros(self.dialect)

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

    @abstractmethod
    def types(self, relation: str) -> dict[str, str]:
        """The columns of a relation, with their SQL types."""

    @abstractmethod
    def find_table(self, name: str | None) -> tuple[str, str]:
        """The name and the SQL of the table that a user named, or of the only one."""

    @abstractmethod
    def keep(self, select: str) -> str:
        """Compute a SELECT once, inside the engine, and name the result until the engine closes."""

    @abstractmethod
    def register(self, table: pa.Table) -> str:
        """Name a table from Python until the engine closes."""

    @abstractmethod
    def close(self) -> None:
        """Drop all that was kept or registered."""
