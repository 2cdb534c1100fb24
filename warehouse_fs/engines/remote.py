"""An engine that only counts. Its fine counts are small, and a DuckDB of our own does the rest."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from math import ceil
from typing import TypeVar

from warehouse_fs import progress
from warehouse_fs.engines.base import Engine, Finish
from warehouse_fs.engines.duckdb import PrivateDuckDB
from warehouse_fs.job import Job

T = TypeVar("T")

MOST_CELLS_AT_ONCE = 5_000_000
"""A small table's fine counts hold every value, so a wide one is fetched in batches of columns."""


class RemoteEngine(Engine):
    @cached_property
    def local(self) -> Engine:
        return self.cleanup.enter_context(closing(PrivateDuckDB()))

    def count_finely(self, job: Job, finish: Finish[T]) -> list[T]:
        cells = job.surveyed.rows * len(job.columns) if self.macros.is_small(job) else 0
        count = max(ceil(cells / MOST_CELLS_AT_ONCE), 1)
        results = []
        for batch in self._batches(job, count):
            with self.local.keeping(self._fine_query(batch)) as fine:
                results.append(finish(self.local, batch, fine))
            progress.report("Counting", len(results), count)
        return results

    def _batches(self, job: Job, count: int) -> Iterator[Job]:
        return (replace(job, columns=job.columns[start::count]) for start in range(count))

    def _fine_query(self, job: Job) -> str:
        """A local SELECT of the job's fine counts. counting/portable/live.sql explains the passes."""
        local = self.local.macros
        if job.binning:
            return local.all_rows(self._pull(self.macros.binned_pass_query(job)))
        first = self._pull(self.macros.first_pass_query(job))
        unsettled = self.local.fetch(local.unsettled_query(job, first))["feature"].to_pylist()
        if not unsettled:
            return local.all_rows(first)
        second = self._pull(self.macros.second_pass_query(self._numbers_of(job, unsettled)))
        return local.both_passes_query(first, second, unsettled)

    def _pull(self, select: str) -> str:
        return self.local.register(self.fetch(select))

    def _numbers_of(self, job: Job, features: list[str]) -> Job:
        """The job that counts just these features, as numbers."""
        columns = [replace(c, is_number=True) for c in job.columns if job.long or c.name in features]
        where = self.macros.is_among(self.macros.long_name(job), features) if job.long else job.where
        return replace(job, columns=columns, where=where)
