"""An engine that only counts. Its fine counts are small, and a DuckDB of our own does the rest.

counting/portable/live.sql holds the statements.
"""

from collections.abc import Collection
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from math import ceil
from typing import TypeVar

from warehouse_fs import progress
from warehouse_fs.engines.base import Engine, Finish
from warehouse_fs.engines.duckdb import PrivateDuckDB
from warehouse_fs.errors import InputError
from warehouse_fs.job import Job

T = TypeVar("T")

MOST_CELLS_AT_ONCE = 5_000_000
"""A small table's fine counts hold every value, so a wide one is fetched in batches of columns."""

MOST_SPLITS = 12
"""Each narrows a bucket some hundred times, so this many reach any double."""


class RemoteEngine(Engine):
    @cached_property
    def local(self) -> Engine:
        return self.cleanup.enter_context(closing(PrivateDuckDB()))

    def count_finely(self, job: Job, finish: Finish[T]) -> list[T]:
        cells = job.surveyed.rows * len(job.columns) if self.macros.is_small(job) else 1
        batches = ceil(cells / MOST_CELLS_AT_ONCE)
        results = []
        for start in range(batches):
            batch = replace(job, columns=job.columns[start::batches])
            results.append(finish(self.local, batch, self._fine_counts(batch)))
            progress.report("Counting", start + 1, batches)
        return results

    def _fine_counts(self, job: Job) -> str:
        if job.binning:
            return self.keep_locally(self.macros.binned_pass_query(job))
        local, fine = self.local, self._settled_counts(job)
        spelt = local.fetch(local.macros.local_spelt_numbers_query(job, fine))["feature"].to_pylist()
        if not spelt:
            return fine
        numbers = self._settled_counts(self._only(job, spelt))
        return local.keep(local.macros.local_respelt_query(fine, numbers, spelt))

    def _settled_counts(self, job: Job) -> str:
        local, fine = self.local, self.keep_locally(self.macros.first_pass_query(job))
        for _ in range(MOST_SPLITS):
            buckets = local.fetch(local.macros.local_splits_query(job, fine)).to_pylist()
            if not (splits := [bucket for bucket in buckets if bucket["shift"] is not None]):
                return self._with_census(
                    job, fine, {bucket["feature"]: bucket["is_vast"] for bucket in buckets}
                )
            coarse = self._only(job, {split["feature"] for split in splits})
            parts = self.keep_locally(self.macros.split_pass_query(coarse, splits))
            fine = local.keep(local.macros.local_split_query(job, fine, parts))
        raise InputError("The table's numbers change from one scan to the next. Store it, and score that.")

    def _with_census(self, job: Job, fine: str, is_vast: dict[str, bool]) -> str:
        """Possible keys get their distinct values. If those are few and vast, they are counted by level."""
        if not is_vast:
            return fine
        local, census = self.local, self.fetch(self.macros.census_query(self._only(job, is_vast)))
        fine = local.keep(local.macros.local_census_query(job, fine, local.register(census)))
        most = min(local.macros.most_codes(), job.surveyed.rows / 2)
        codes = [
            r["feature"] for r in census.to_pylist() if is_vast[r["feature"]] and r["distinct_values"] <= most
        ]
        if not codes:
            return fine
        levels = self.keep_locally(self.macros.first_pass_query(self._only(job, codes, is_number=False)))
        return local.keep(local.macros.local_levelled_query(fine, levels, codes))

    def _only(self, job: Job, features: Collection[str], is_number: bool = True) -> Job:
        """The job that counts just these features, as numbers or else by level."""
        columns = [replace(c, is_number=is_number) for c in job.columns if job.long or c.name in features]
        where = self.macros.is_among(self.macros.long_name(job), sorted(features)) if job.long else job.where
        return replace(job, columns=columns, where=where)
