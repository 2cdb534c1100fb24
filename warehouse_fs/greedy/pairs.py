"""What the picking needs from the engine: measures of each candidate beside a picked feature."""

from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Any, Self

import pandas as pd
import pyarrow as pa

from warehouse_fs import progress
from warehouse_fs.engines import Engine
from warehouse_fs.job import Job
from warehouse_fs.scoring import Counts, saved_bins
from warehouse_fs.scoring.counting import with_names

type Column = dict[str, Any]
"""One of the job's columns, with its `index` among them and its `bins`."""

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
    def of(cls, engine: Engine, counts: Counts, scores: pd.DataFrame, by_class: bool) -> Self:
        """For the features in `scores`, under the bins that gave `counts`."""
        progress.report("Binning")
        is_listed = (scores["kind"] == "categorical") & (scores["bins"] <= MOST_LISTED_LEVELS)
        counts = with_names(engine, counts, scores.index[is_listed])
        unlisted = counts.binning.columns.keys() - set(scores.index[is_listed])
        listed = saved_bins(counts, without=unlisted, names_rare=True)
        bins = {**counts.binning.columns, **{column.name: column.bins for column in listed.columns}}
        columns = {
            column.name: dict(column, index=index, bins=bins[column.name])
            for index, column in enumerate(counts.job.columns)
            if column.name in scores.index
        }
        codes = engine.scanning(
            partial(engine.keep, engine.macros.codes_query(counts.job, [*columns.values()]))
        )
        return cls(engine, counts.job, columns, codes, by_class)

    def measure(self, candidates: list[str], picked: str) -> pd.DataFrame:
        """One pass over the codes. The result has a row for each candidate, in their order."""
        if not candidates:
            return pd.DataFrame(columns=["symmetric_uncertainty", "bits"], dtype=float)
        columns = [self.columns[name] for name in candidates]
        # At least two batches, so that one is counted while the other is planned.
        wanted = min(COLUMNS_AT_ONCE, max(FEW_COLUMNS, ceil(len(columns) / 2)))
        count = ceil(len(columns) / self.engine.macros.columns_at_once(wanted, len(columns)))
        parts = self.engine.each([partial(self._measure, columns[at::count], picked) for at in range(count)])
        measures = pa.concat_tables(parts).to_pandas().set_index("feature")
        return measures.loc[[column["index"] for column in columns]].set_axis(candidates)

    def _measure(self, columns: list[Column], picked: str, engine: Engine) -> pa.Table:
        return engine.fetch_small(
            engine.macros.pair_measures_query(
                self.job, self.codes, columns, self.columns[picked], self.by_class
            )
        )
