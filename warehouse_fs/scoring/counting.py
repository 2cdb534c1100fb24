"""From a job to its counts: the engine counts finely, a binner fits bins, and the fine counts merge."""

from dataclasses import dataclass, replace

from warehouse_fs import progress
from warehouse_fs.binning import BINNERS
from warehouse_fs.engines import Engine
from warehouse_fs.job import Binning, Job


@dataclass(frozen=True)
class Counts:
    engine: Engine
    """The local engine, which holds them."""
    relation: str
    """With the columns that binning/placing.sql lists."""
    job: Job
    binning: Binning
    """The bins that they were taken under."""

    @property
    def binned_job(self) -> Job:
        return replace(self.job, binning=self.binning)


def count(engine: Engine, job: Job) -> Counts:
    progress.report("Counting")
    parts = engine.count_finely(job, _merge)
    binning = replace(
        parts[0].binning,
        columns={name: bins for part in parts for name, bins in part.binning.columns.items()},
        findings={name: found for part in parts for name, found in part.binning.findings.items()},
    )
    relation = engine.local.macros.stacked([part.relation for part in parts])
    return Counts(engine.local, relation, job, binning)


def _merge(local: Engine, job: Job, fine: str) -> Counts:
    binning = job.binning or BINNERS[job.binner](local, job, fine)
    return Counts(
        local, local.keep(local.macros.merge_query(replace(job, binning=binning), fine)), job, binning
    )
