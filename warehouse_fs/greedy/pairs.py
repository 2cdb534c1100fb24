"""What the picking needs from the engine: measures of each candidate beside a picked feature."""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from warehouse_fs import progress
from warehouse_fs.engines import Engine
from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.scoring import FrozenBins, Job, bins_of
from warehouse_fs.sources import Table

COLUMNS_AT_ONCE = 64
"""DuckDB holds a hash table for each GROUP BY of a statement, so a pass goes in batches."""

MOST_LISTED_LEVELS = 64
"""Small codes are the quickest to count, but past this many levels a hash is quicker to make."""


@dataclass(frozen=True)
class Pairs:
    engine: Engine
    job: Job
    columns: dict[str, dict[str, Any]]
    codes: str
    """A relation with each row's bin in each of the columns."""
    by_class: bool

    @classmethod
    def of(cls, table: Table, job: Job, counts: str, scores: pd.DataFrame, by_class: bool) -> Self:
        """For the features in `scores`, under the bins that gave `counts`."""
        progress.report("Binning")
        engine = table.engine
        is_listed = (scores["kind"] != "categorical") | (scores["bins"] <= MOST_LISTED_LEVELS)
        listed = bins_of(table, job, engine.macros.counts_of(counts, list(scores.index[is_listed])))
        binned = {
            column.name: {"cuts": column.cuts, "levels": column.levels}
            for column in FrozenBins.of(listed, job).columns
        }
        columns = {
            name: column | binned.get(name, {"cuts": None, "levels": job["levels"].get(name)})
            for column in job["columns"]
            if (name := column["name"]) in scores.index
        }
        codes = engine.keep(engine.macros.codes_query(job, list(columns.values())))
        return cls(engine, job, columns, codes, by_class)

    def measure(self, candidates: list[str], picked: str) -> pd.DataFrame:
        """One pass over the codes. The result has a row for each candidate, in their order."""
        if not candidates:
            return pd.DataFrame(columns=["symmetric_uncertainty", "bits"], dtype=float)
        engine, columns = self.engine, [self.columns[name] for name in candidates]
        pairs = self._count(columns, self.columns[picked])
        select = engine.macros.pair_measures_query(self.job, pairs, self.by_class)
        measures = engine.fetch_small(select).to_pandas()
        if isinstance(engine, DuckDB):
            engine.drop(pairs)
        return measures.set_index("feature").loc[[column["index"] for column in columns]].set_axis(candidates)

    def _count(self, columns: list[dict[str, Any]], picked: dict[str, Any]) -> str:
        def query(batch: list[dict[str, Any]]) -> str:
            return self.engine.macros.pair_counts_query(self.job, self.codes, batch, picked, self.by_class)

        if not isinstance(self.engine, DuckDB):
            return self.engine.keep(query(columns))
        pairs = self.engine.keep(query(columns[:COLUMNS_AT_ONCE]))
        for start in range(COLUMNS_AT_ONCE, len(columns), COLUMNS_AT_ONCE):
            self.engine.keep(query(columns[start : start + COLUMNS_AT_ONCE]), pairs)
        return pairs
