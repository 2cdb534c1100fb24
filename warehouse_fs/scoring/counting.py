"""From a job to its counts: the engine counts finely, a binner fits bins, and the fine counts merge."""

from collections.abc import Collection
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


def count_unnamed(engine: Engine, job: Job) -> Counts:
    """As `count`, for a caller who will ask `with_names` for the features that it needs.

    DuckDB takes many times as long to keep every ID's name. Other engines would rather not count twice.
    """
    may_condense = engine is engine.local and not (job.merging or job.long)
    return count(engine, replace(job, named_levels=0) if may_condense else job)


def with_names(engine: Engine, counts: Counts, features: Collection[str]) -> Counts:
    """The same counts, in which those features that lost levels' names are counted again."""
    local, job = counts.engine, counts.job
    if job.named_levels != 0:
        return counts
    condensed = set(local.fetch_small(local.macros.condensed_features_query(counts.relation))[0].to_pylist())
    if not (again := [column for column in job.columns if column.name in condensed.intersection(features)]):
        return counts
    named = count(engine, replace(job, columns=again, named_levels=local.macros.most_levels()))
    others = [name for name in counts.binning.columns if name not in named.binning.columns]
    relation = local.macros.stacked([local.macros.counts_of(counts.relation, others), named.relation])
    return replace(counts, relation=relation, plain=relation)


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
