"""What the picking needs from the engine: measures of each candidate beside a picked feature."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self, TypeAlias

import pandas as pd
import pyarrow as pa

from warehouse_fs import progress
from warehouse_fs.engines import Engine
from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.scoring import FrozenBins, Job, bins_of
from warehouse_fs.sources import Table

Column: TypeAlias = dict[str, Any]
"""One of the job's columns, with its `cuts` or `levels`."""

FEW_COLUMNS = 32
"""Up to here, a second statement would cost more than it saves."""

COLUMNS_AT_ONCE = 100
"""DuckDB holds a hash table for each GROUP BY of a statement, so a pass goes in batches."""

MOST_LISTED_LEVELS = 64
"""Small codes are the quickest to count, but past this many levels a hash is quicker to make."""


@dataclass(frozen=True)
class Pairs:
    engine: Engine
    job: Job
    columns: dict[str, Column]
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
        if isinstance(engine, DuckDB):
            # In halves, so that one is counted while the other is planned.
            halves = [columns[::2], columns[1::2]] if len(columns) > FEW_COLUMNS else [columns]
            parts = list(engine.each([partial(self._measure_in_batches, half, picked) for half in halves]))
        else:
            parts = [self._measure(engine, engine.keep(self._counts_query(columns, picked)))]
        measures = pa.concat_tables(parts).to_pandas().set_index("feature")
        return measures.loc[[column["index"] for column in columns]].set_axis(candidates)

    def _measure_in_batches(self, columns: list[Column], picked: str, engine: Engine) -> pa.Table:
        batches = (columns[at : at + COLUMNS_AT_ONCE] for at in range(0, len(columns), COLUMNS_AT_ONCE))
        return pa.concat_tables(
            self._measure(engine, f"({self._counts_query(batch, picked)})") for batch in batches
        )

    def _counts_query(self, columns: list[Column], picked: str) -> str:
        return self.engine.macros.pair_counts_query(
            self.job, self.codes, columns, self.columns[picked], self.by_class
        )

    def _measure(self, engine: Engine, pairs: str) -> pa.Table:
        return engine.fetch_small(engine.macros.pair_measures_query(self.job, pairs, self.by_class))
