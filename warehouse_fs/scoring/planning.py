"""From a live table and the user's options to a job that is ready to count."""

from dataclasses import replace

from warehouse_fs.columns import Names
from warehouse_fs.errors import InputError, not_found
from warehouse_fs.scoring.arguments import Counting, Scoring, job_arguments, used_columns
from warehouse_fs.scoring.frozen import FrozenBins
from warehouse_fs.scoring.job import Job, new_job, revised
from warehouse_fs.scoring.segments import check_segments
from warehouse_fs.scoring.supervised import with_mdl_cuts
from warehouse_fs.scoring.target import check_target
from warehouse_fs.scoring.unseen import note_unseen_levels
from warehouse_fs.sources import Table

BINNINGS = ("quantile", "mdl")


def plan(
    table: Table, target: str | None, options: Counting, by: Names = None, period: str | None = None
) -> Job:
    """A job whose target and segments have been checked. With a `period`, it is one for drift."""
    macros = table.engine.macros
    arguments = job_arguments(macros, table.types, target, options, by, period)
    table = table.settled(used_columns(arguments))
    job = new_job(macros, relation=table.sql, types=table.types, **arguments)
    job = revised(macros, job, **check_target(table, job))
    if job["segments"]:
        check_segments(table, job)
    return job


def plan_with_bins(
    table: Table, target: str | None, options: Scoring, by: Names = None, period: str | None = None
) -> Job:
    """As `plan`, and with the bins that `use_bins` or `binning` ask for."""
    binning, path = options.get("binning", "quantile"), options.get("use_bins")
    if binning not in BINNINGS:
        raise not_found("binning", binning, BINNINGS)
    if binning == "mdl" and (path or target is None):
        raise InputError("--binning mdl needs a --target, and cannot be combined with --use-bins.")
    frozen = FrozenBins.load(path) if path else None
    job = plan(table, target, options, by, period)
    if frozen:
        return _with_saved_bins(table, job, frozen, options)
    return with_mdl_cuts(table.engine, job) if binning == "mdl" else job


def _with_saved_bins(table: Table, job: Job, frozen: FrozenBins, options: Scoring) -> Job:
    changes = frozen.job_arguments(job["arguments"], table.types, options)
    is_other_class = frozen.event != job["event"] and frozen.event in (job["known"].get("classes") or ())
    if is_other_class and options.get("event") is None:
        table.notes.append(
            f"The saved bins take {frozen.event!r} as the event. Pass it as --event to compare WoE."
        )
    if not job["long"]:
        levels = {name: saved for name, saved in changes["levels"].items() if name in changes["features"]}
        note_unseen_levels(replace(table, sql=job["relation"]), levels)
    return revised(table.engine.macros, job, **changes)
