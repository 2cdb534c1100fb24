"""Runs the counting stage, and keeps the counts inside the engine."""

from collections.abc import Iterator

from warehouse_fs import progress
from warehouse_fs.engines import Engine
from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.scoring.job import Job

COLUMNS_AT_ONCE = 64
"""DuckDB holds a hash table for each column of a statement, so wide tables go in batches."""


def count(engine: Engine, job: Job) -> str:
    """The name of a relation with the job's counts."""
    progress.report("Counting")
    if not isinstance(engine, DuckDB):
        return engine.keep(engine.macros.counts_query(job))
    counts = None
    for done, batch in enumerate(batches(job)):
        progress.report("Counting", done * COLUMNS_AT_ONCE, len(job["columns"]))
        counts = _count_batch(engine, batch, counts)
    assert counts
    return counts


def batches(job: Job) -> Iterator[Job]:
    for start in range(0, len(job["columns"]), COLUMNS_AT_ONCE):
        batch = job["columns"][start : start + COLUMNS_AT_ONCE]
        yield job | {"columns": [column | {"index": index} for index, column in enumerate(batch, 1)]}


def _count_batch(engine: DuckDB, job: Job, into: str | None) -> str:
    """The steps of duckdb_cells.sql one by one, so that each is planned with what the last one found."""
    macros = engine.macros
    if not macros.gridded_columns(job):
        return engine.keep(macros.counts_query(job), into)

    known = dict(job["known"], grids={})
    job = job | {"known": known}
    if known["rows"] > macros.exact_rows():
        grids = engine.fetch(macros.duckdb_grids_query(job)).to_pylist()
        known["grids"] = {grid["feature"]: grid for grid in grids}
    known["buckets"] = engine.keep(macros.duckdb_buckets_query(job))
    recounts = engine.fetch(macros.duckdb_recounts_query(job)).to_pylist()[0]
    known["recounts"] = {name: columns for name, columns in recounts.items() if columns}
    counts = engine.keep(macros.counts_query(job), into)
    engine.drop(known["buckets"])
    return counts
