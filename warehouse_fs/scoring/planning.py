"""From a live table and the user's options to a job that is ready to count."""

from dataclasses import replace
from typing import Any

from warehouse_fs.binning import BINNERS, SavedBins
from warehouse_fs.columns import Names
from warehouse_fs.errors import InputError, not_found, some
from warehouse_fs.job import Job
from warehouse_fs.scoring.arguments import Scoring, new_job, used_columns
from warehouse_fs.scoring.merging import with_merging
from warehouse_fs.scoring.misfits import check_job_fits
from warehouse_fs.scoring.segments import with_segments
from warehouse_fs.scoring.target import with_survey
from warehouse_fs.sources import Table
from warehouse_fs.sources.collations import spelt_as


def plan(
    table: Table,
    target: str | None,
    options: Scoring,
    by: Names = None,
    period: str | None = None,
    baseline: Any = None,
) -> Job:
    """A job whose target and segments have been checked. With a `period`, it is one for drift."""
    binner, path = options.get("binning", "quantile"), options.get("use_bins")
    if binner not in BINNERS:
        raise not_found("binning", binner, BINNERS)
    if binner != "quantile" and (path or target is None):
        raise InputError(f"--binning {binner} needs a --target, and cannot be combined with --use-bins.")
    saved = SavedBins.load(path) if path else None
    macros = table.engine.macros
    job = new_job(macros, table.sql, table.types, target, options, by, period, saved)
    table = table.settled(used_columns(job))
    if job.binning:
        table = spelt_as(table, {name: bins.levels for name, bins in job.binning.columns.items()})
    job = with_survey(
        table, replace(job, relation=table.sql, binner=binner, named_levels=macros.most_levels())
    )
    job = with_merging(table, job, options)
    if job.segments:
        job = with_segments(table, replace(job, baseline=baseline))
    if saved:
        _note_differences(table, job, saved, options)
    return job


def _note_differences(table: Table, job: Job, saved: SavedBins, options: Scoring) -> None:
    is_other_class = saved.event != job.event and saved.event in (job.surveyed.classes or ())
    if is_other_class and options.get("event") is None:
        table.notes.append(
            f"The saved bins take {saved.event!r} as the event. Pass it as --event to compare WoE."
        )
    if (edited := [column.name for column in saved.columns if column.is_edited]) and not options.get(
        "save_bins"
    ):
        table.notes.append(
            f"The bins of {some(edited)} were edited, so they have no Gini or PSI until you refit them: "
            "add --save-bins NEW.json."
        )
    check_job_fits(table, job, saved.columns)
