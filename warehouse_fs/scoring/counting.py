"""Runs the counting stage, and keeps the counts inside the engine."""

from warehouse_fs import progress
from warehouse_fs.engines import Engine
from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.scoring.job import Job


def count(engine: Engine, job: Job) -> str:
    """The name of a relation with the job's counts."""
    progress.report("Counting")
    if not isinstance(engine, DuckDB):
        return engine.keep(engine.macros.counts_query(job))
    counts, batches = None, engine.macros.column_batches(job)
    for done, batch in enumerate(batches):
        progress.report("Counting", done, len(batches))
        counts = _count_batch(engine, batch, counts)
    assert counts
    return counts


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
