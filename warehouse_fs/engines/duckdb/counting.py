"""The steps of the macros in counting/duckdb/ one by one, each planned with what the last one found."""

from dataclasses import dataclass, replace
from math import ceil

from warehouse_fs.engines.base import Engine, Finish
from warehouse_fs.engines.duckdb.errors import OutOfMemory
from warehouse_fs.job import Job
from warehouse_fs.render import macros

SMALL_TABLE_BATCH = 160
"""Columns of a small table in one statement, which has no branch for each."""
FEWEST_TO_HALVE = 16
"""With this many columns, two batches that overlap save more than a second set of statements costs."""


@dataclass(frozen=True)
class Grid:
    """A row of the macro `duckdb_grids`, which explains it."""

    feature: str
    is_raw: bool
    has_heavy_value: bool
    span: float | None
    shift: float
    factor: float


def batches(job: Job) -> list[Job]:
    """Numbers and levels go apart, so that the levels are counted while the numbers are being cut."""
    if _unpivots(job):
        count = max(ceil(len(job.columns) / SMALL_TABLE_BATCH), 1 + (len(job.columns) >= FEWEST_TO_HALVE))
        return [replace(job, columns=job.columns[start::count]) for start in range(count)]
    numbers = [column for column in job.columns if column.is_number]
    levels = [column for column in job.columns if not column.is_number]
    size = macros("duckdb").duckdb_batch_size()
    return [batch for columns in (numbers, levels) for batch in _split(replace(job, columns=columns), size)]


def _split(job: Job, size: int) -> list[Job]:
    return [replace(job, columns=job.columns[at : at + size]) for at in range(0, len(job.columns), size)]


def _unpivots(job: Job) -> bool:
    return macros("duckdb").is_small(job) and not job.binning and not job.long


def count_to_fit[T](job: Job, finish: Finish[T], engine: Engine) -> list[T]:
    """Each column of a statement holds some memory that cannot spill, so fewer at a time may still fit."""
    try:
        return [_count(job, finish, engine)]
    except OutOfMemory:
        if len(job.columns) == 1:
            raise
    quarters = _split(job, ceil(len(job.columns) / 4))
    return [result for quarter in quarters for result in count_to_fit(quarter, finish, engine)]


def _count[T](job: Job, finish: Finish[T], engine: Engine) -> T:
    grids = _grids(job, engine)
    if _unpivots(job):
        needs_every_value = job.count or job.period or job.special or job.binner != "quantile"
        gridded = [column for column in job.columns if column.name in grids and not grids[column.name].is_raw]
        select = engine.macros.duckdb_small_query(job, [] if needs_every_value else gridded)
    else:
        select = engine.macros.duckdb_buckets_query(job, grids)
    with engine.keeping(select) as buckets:
        if not (settled := grids and _settled_query(job, buckets, grids, engine)):
            return finish(engine, job, buckets)
        with engine.keeping(settled) as fine:
            return finish(engine, job, fine)


def _grids(job: Job, engine: Engine) -> dict[str, Grid]:
    """A column whose first rows are all missing is counted by value."""
    numbers = engine.macros.gridded_columns(job)
    seen = engine.fetch_small(engine.macros.duckdb_grids_query(job)).to_pylist() if numbers else []
    unseen = {column.name: Grid(column.name, True, False, None, 0, 1) for column in numbers}
    return unseen | {row["feature"]: Grid(**row) for row in seen}


def _settled_query(job: Job, buckets: str, grids: dict[str, Grid], engine: Engine) -> str | None:
    [found] = engine.fetch_small(engine.macros.duckdb_unsettled_query(job, buckets)).to_pylist()
    coarse, keys = ([c for c in job.columns if c.name in found[what]] for what in ("coarse", "keys"))
    return engine.macros.duckdb_settled_query(job, buckets, grids, coarse, keys) if coarse or keys else None
