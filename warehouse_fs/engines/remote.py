"""An engine that only counts. Its fine counts are small, and a DuckDB of our own does the rest.

counting/portable/live.sql holds the statements.
"""

from collections.abc import Collection
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from math import ceil
from typing import Any

from warehouse_fs import progress
from warehouse_fs.columns import MOST_COLUMNS
from warehouse_fs.engines.base import Engine, Finish
from warehouse_fs.engines.duckdb import PrivateDuckDB
from warehouse_fs.errors import table_changed
from warehouse_fs.job import Job

MOST_CELLS_AT_ONCE = 5_000_000
"""A small table's fine counts hold every value, so a wide one is fetched in batches of columns."""

MOST_SPLITS = 12
"""Each narrows a bucket some hundred times, so this many reach any double."""


class RemoteEngine(Engine):
    is_steady = False
    most_columns = MOST_COLUMNS
    """How many one statement may count."""

    @cached_property
    def local(self) -> Engine:
        return self.cleanup.enter_context(closing(PrivateDuckDB()))

    def count_finely[T](self, job: Job, finish: Finish[T]) -> list[T]:
        cells = job.surveyed.rows * len(job.columns) if self.macros.is_small(job) else 1
        batches = ceil(max(cells / MOST_CELLS_AT_ONCE, len(job.columns) / self.most_columns))
        results = []
        for start in range(batches):
            batch = replace(job, columns=job.columns[start::batches])
            fine = self._fine_counts(batch)
            self._check_classes(job, fine)
            results.append(finish(self.local, batch, fine))
            progress.report("Counting", start + 1, batches)
        return results

    def _fine_counts(self, job: Job) -> str:
        """Passes that saw different rows do not add up. Such columns are counted again, in one statement."""
        if job.binning:
            return self.keep_locally(self.macros.binned_pass_query(job))
        local, first = self.local, self.keep_locally(self.macros.first_pass_query(job))
        fine = self._with_spelt_numbers(job, self._settled(job, first))
        if fine == first or not (changed := self._features("local_changes_query", job, first, fine)):
            return fine
        again = self.keep_locally(self.macros.one_scan_query(self._only(job, changed, is_number=None)))
        return local.keep(local.macros.local_replaced_query(fine, again, changed))

    def _features(self, macro: str, *arguments: Any) -> list[str]:
        return self.local.fetch(getattr(self.local.macros, macro)(*arguments))["feature"].to_pylist()

    def _check_classes(self, job: Job, fine: str) -> None:
        """The event, and what was said of the target, hold only for the classes that the survey saw."""
        if not (job.target and job.surveyed.classes):
            return
        counted = self.local.fetch(self.local.macros.local_classes_query(fine))["class"].to_pylist()
        if not set(counted) <= set(job.surveyed.classes):
            raise table_changed()

    def _with_spelt_numbers(self, job: Job, fine: str) -> str:
        if not (spelt := self._features("local_spelt_numbers_query", job, fine)):
            return fine
        as_numbers = self._only(job, spelt)
        numbers = self._settled(as_numbers, self.keep_locally(self.macros.first_pass_query(as_numbers)))
        return self.local.keep(self.local.macros.local_respelt_query(fine, numbers, spelt))

    def _settled(self, job: Job, fine: str) -> str:
        local = self.local
        for _ in range(MOST_SPLITS):
            buckets = local.fetch(local.macros.local_splits_query(job, fine)).to_pylist()
            if not (splits := [bucket for bucket in buckets if bucket["shift"] is not None]):
                return self._with_census(
                    job, fine, {bucket["feature"]: bucket["is_vast"] for bucket in buckets}
                )
            coarse = self._only(job, {split["feature"] for split in splits})
            parts = self.keep_locally(self.macros.split_pass_query(coarse, splits))
            fine = local.keep(local.macros.local_split_query(job, fine, parts))
        raise table_changed()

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
        return local.keep(
            local.macros.local_replaced_query(fine, local.macros.local_categorical(levels), codes)
        )

    def _only(self, job: Job, features: Collection[str], is_number: bool | None = True) -> Job:
        """The job that counts just these features: as numbers, by level or, with None, as it would have."""
        columns = [column for column in job.columns if job.long or column.name in features]
        if is_number is not None:
            columns = [replace(column, is_number=is_number) for column in columns]
        where = self.macros.is_among(self.macros.long_name(job), sorted(features)) if job.long else job.where
        return replace(job, columns=columns, where=where)
