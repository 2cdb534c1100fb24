"""A table inside an engine."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from warehouse_fs.engines import Engine
from warehouse_fs.sources.classes import Spellings, respelt, spellings_of


@dataclass(frozen=True)
class Table:
    engine: Engine
    sql: str
    """The table as it would follow FROM, with the user's `where` applied. Do not add an alias to it."""
    types: dict[str, str]
    """Each column's SQL type, in the table's order."""
    name: str = "the table"
    """What to call it when talking to the user."""
    is_computed: bool = False
    """Each scan runs a query again, which may be slow or give other rows."""
    notes: list[str] = field(default_factory=list)
    """What the user should know about the result. Methods add theirs, and return all in `attrs["notes"]`."""
    target: str | None = None
    """Of a computed table, the column whose classes will get one spelling each once it is settled."""
    may_be_collated: bool = False
    """Files and frames have no collations, but a database's tables and queries may."""
    collations: dict[str, list[str]] = field(default_factory=dict)
    """The rules by which some columns' texts are equal. `sql` gives those columns as plain text."""
    classed: str | None = None
    """The column whose classes have one spelling each already."""
    spellings: Spellings | None = None
    """That column's counts, if none had to be merged. They may spare the survey a scan."""

    def settled(self, columns: Iterable[str]) -> Self:
        """The same table, safe to scan many times. A computed one is kept once, with these columns only."""
        if not self.is_computed:
            return self
        types = {name: self.types[name] for name in columns}
        select = f"SELECT {', '.join(map(self.engine.macros.quote, types))} FROM {self.sql}"
        kept = replace(self, sql=self.engine.keep(select), types=types, is_computed=False, target=None)
        return kept.with_classes(self.target)

    def with_classes(self, target: str | None) -> Self:
        """The same table, in which Yes, yes and YES are one class of the target."""
        if target == self.classed:
            return self
        if self.is_computed:
            return replace(self, target=target)
        found = spellings_of(self.engine, self.sql, self.types, target)
        if found and (sql := respelt(self.engine, found, self.types, self.notes)):
            return replace(self, sql=sql, types=self.engine.types(sql), classed=target)
        return replace(self, classed=target, spellings=found)

    def fewest_values(self, column: str) -> float:
        """How many it surely has, in fixed memory: a third of an estimate that is seldom off by a third."""
        select = self.engine.macros.distinct_estimate_query(self.sql, column)
        return self.engine.fetch_small(select)[0][0].as_py() / 3
