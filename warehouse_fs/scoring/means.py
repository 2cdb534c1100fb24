"""The mean of a numeric target in each bin. The table is counted again, with the target as the weight."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from warehouse_fs.columns import unused_name
from warehouse_fs.scoring.counting import Counts, count
from warehouse_fs.sources import Table

AMOUNT = "wfs_amount"
LARGEST = 1e50
MOST_CANCELLED = 1e9
"""An origin this many times further from 0 than the usual values would leave their means few digits."""


@dataclass(frozen=True)
class Amounts:
    counts: Counts
    origin: float
    """Weights must be above 0, so the target is measured from here."""

    def mean(self, summed: float, weight: float) -> float:
        """From a bin's weight in these counts, and in the first."""
        return self.origin + summed / weight


def amounts_of(table: Table, counts: Counts, features: Collection[str]) -> Amounts | None:
    """None unless the target holds finite numbers or dates."""
    engine, job = table.engine, counts.binned_job
    if job.target is None or job.target.kind not in ("numeric", "temporal") or not features:
        return None
    [ends] = engine.fetch_small(engine.macros.target_range_query(job)).to_pylist()
    origin = ends["lowest"] - min(abs(ends["lowest"]) or 1, ends["highest"] - ends["lowest"])
    typical = max(map(abs, job.target_cuts or [ends["highest"]])) or 1
    if not (ends["highest"] < LARGEST and -origin < MOST_CANCELLED * typical):
        return None
    name = unused_name(AMOUNT, table.types)
    relation = engine.macros.with_column(job.relation, engine.macros.amount_above(job, origin), name)
    columns = job.columns if job.long else [column for column in job.columns if column.name in features]
    weighted = replace(job, relation=relation, columns=columns, weight=name, segments=[], cuts={})
    return Amounts(count(engine, weighted), origin)
