"""From a job to its counts: the engine counts finely, a binner fits bins, and the fine counts merge."""

from dataclasses import dataclass, replace

from warehouse_fs import progress
from warehouse_fs.binning import BINNERS, quantile
from warehouse_fs.engines import Engine
from warehouse_fs.job import Binning, Column, ColumnBins, Job


@dataclass(frozen=True)
class Counts:
    engine: Engine
    """The local engine, which holds them."""
    relation: str
    """With the columns that binning/placing.sql lists."""
    job: Job
    binning: Binning
    """The bins that they were taken under."""
    plain: str
    """The counts that verdicts go by. Merged bins may hide a leak or flatter noise, so these are unmerged."""

    @property
    def binned_job(self) -> Job:
        return replace(self.job, binning=self.binning)


def count(engine: Engine, job: Job) -> Counts:
    progress.report("Counting")
    parts = [part for one in _by_hand_and_not(engine, job) for part in engine.count_finely(one, _merge)]
    binning = replace(
        parts[0].binning,
        columns={name: bins for part in parts for name, bins in part.binning.columns.items()},
        findings={name: found for part in parts for name, found in part.binning.findings.items()},
    )
    stacked = engine.local.macros.stacked
    relation, plain = stacked([part.relation for part in parts]), stacked([part.plain for part in parts])
    return Counts(engine.local, relation, job, binning, plain)


def _by_hand_and_not(engine: Engine, job: Job) -> list[Job]:
    """The features whose bins are to be fitted, and then those that the user cut."""
    if not job.cuts:
        return [job]
    by_hand = Binning({name: ColumnBins(cuts) for name, cuts in job.cuts.items()})
    jobs = []
    for binning in (None, by_hand):
        fields = engine.macros.hand_cut_fields(job, binning is not None)
        if columns := [Column(**column) for column in fields["columns"]]:
            jobs.append(replace(job, columns=columns, where=fields["where"], binning=binning, cuts={}))
    return jobs


def _merge(local: Engine, job: Job, fine: str) -> Counts:
    def counted(binning: Binning) -> str:
        return local.keep(local.macros.merge_query(replace(job, binning=binning), fine))

    plain = job.binning or quantile(local, job, fine)
    binning = job.binning or BINNERS[job.binner](local, job, fine, plain)
    relation = counted(binning)
    return Counts(
        local, relation, job, binning, counted(plain) if job.merging and not job.binning else relation
    )
