"""The settings of the binners `monotone` and `optimal`, checked against a job's target."""

from dataclasses import replace

from warehouse_fs.binning import MERGING_BINNERS
from warehouse_fs.errors import InputError, check_number
from warehouse_fs.job import Job, Merging
from warehouse_fs.scoring.arguments import Scoring
from warehouse_fs.scoring.by_hand import directions_of
from warehouse_fs.sources import Table

MIN_BIN = 0.05


def with_merging(table: Table, job: Job, options: Scoring) -> Job:
    """`job` has been surveyed."""
    min_bin, direction = options.get("min_bin"), options.get("direction")
    if job.binner not in MERGING_BINNERS:
        if min_bin is not None or direction:
            raise InputError("--min-bin and --direction need --binning monotone or --binning optimal.")
        return job
    min_bin = MIN_BIN if min_bin is None else min_bin
    check_number("The least bin", min_bin, lambda share: 0 <= share <= 0.5, "a share from 0 to 0.5")
    directions = directions_of(direction, None if job.long else table.types)
    if both := [name for name in directions if name in job.cuts]:
        raise InputError(f"{both[0]!r} has your own cuts, so it takes no direction.")
    return replace(job, merging=Merging(float(min_bin), directions, _outcomes(table, job)))


def _outcomes(table: Table, job: Job) -> dict[str, tuple[float, float]]:
    assert job.target is not None
    if job.event is not None:
        return {label: (float(label == job.event),) * 2 for label in job.surveyed.classes or ()}
    if job.target.kind not in ("numeric", "temporal"):
        raise InputError(
            f"--binning {job.binner} needs two classes or an amount, and {job.target.name!r} has more. "
            "Use --binning mdl, or merge them with --query."
        )
    rows = table.engine.fetch_small(table.engine.macros.class_moments_query(job)).to_pylist()
    # Measured from the mean nearest to 0, the squares of dates and the like lose no digits in later sums.
    origin = min((row["mean"] for row in rows if row["class"] is not None), key=abs)
    return {
        row["class"]: (
            row["mean"] - origin,
            max(row["mean_square"] - row["mean"] ** 2, 0) + (row["mean"] - origin) ** 2,
        )
        for row in rows
        if row["class"] is not None
    }
