"""Runs the counting stage, and keeps the counts inside the engine."""

from functools import partial
from math import ceil

from warehouse_fs import progress
from warehouse_fs.engines import Engine
from warehouse_fs.engines.duckdb import DuckDB, OutOfMemory
from warehouse_fs.scoring.job import Job


def count(engine: Engine, job: Job) -> str:
    """The name of a relation with the job's counts."""
    progress.report("Counting")
    if isinstance(engine, DuckDB):
        return engine.scan(partial(_count_in_batches, engine, job))
    return engine.keep(engine.macros.counts_query(job))


def _count_in_batches(engine: DuckDB, job: Job) -> str:
    macros = engine.macros
    is_small = job["known"]["rows"] <= macros.exact_rows() and job["cuts"] is None and not job["long"]
    batches = macros.column_batches(job, 256) if is_small else macros.column_batches(job)
    parts: list[str] = []
    for done, kept in enumerate(
        engine.each([partial(_count_to_fit, batch, is_small) for batch in batches]), 1
    ):
        parts += kept
        progress.report("Counting", done, len(batches))
    return parts[0] if len(parts) == 1 else f"({' UNION ALL '.join(f'FROM {part}' for part in parts)})"


def _count_to_fit(job: Job, is_small: bool, engine: DuckDB) -> list[str]:
    """Each column of a statement holds some memory that cannot spill, so fewer at a time may still fit."""
    try:
        return [_count_batch(job, is_small, engine)]
    except OutOfMemory:
        if len(job["columns"]) == 1:
            raise
    batches = engine.macros.column_batches(job, ceil(len(job["columns"]) / 4))
    return [part for batch in batches for part in _count_to_fit(batch, is_small, engine)]


def _count_batch(job: Job, is_small: bool, engine: DuckDB) -> str:
    """The steps of duckdb_cells.sql one by one, so that each is planned with what the last one found."""
    macros = engine.macros
    has_numbers = bool(macros.gridded_columns(job))
    known = dict(job["known"], grids={})
    job = job | {"known": known}
    if is_small:
        known |= {"buckets": engine.keep(macros.duckdb_small_buckets_query(job)), "coarse": []}
    else:
        if has_numbers:
            grids = engine.fetch_small(macros.duckdb_grids_query(job)).to_pylist()
            known["grids"] = {grid["feature"]: grid for grid in grids if not grid["is_raw"]}
            known["spans"] = {grid["feature"]: grid["span"] for grid in grids if grid["is_raw"]}
        known["buckets"] = engine.keep(macros.duckdb_buckets_query(job))
    try:
        if has_numbers:
            known |= engine.fetch_small(macros.duckdb_recounts_query(job)).to_pylist()[0]
        return engine.keep(macros.counts_query(job))
    finally:
        engine.drop(known["buckets"])
