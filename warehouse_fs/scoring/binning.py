"""Cut points that are settled before the count: saved ones, and those that the target helps to choose."""

from collections.abc import Iterator

import pandas as pd

from warehouse_fs import progress
from warehouse_fs.columns import Names
from warehouse_fs.errors import InputError, not_found
from warehouse_fs.scoring.counting import count
from warehouse_fs.scoring.frozen import FrozenBins
from warehouse_fs.scoring.job import Job, Scoring, plan, revised
from warehouse_fs.scoring.mdl import mdl_cuts
from warehouse_fs.sources import Table

BINNINGS = ("quantile", "mdl")
FINE_BINS = 256


def plan_with_bins(
    table: Table, target: str | None, options: Scoring, by: Names = None, **extra: object
) -> Job:
    """As `plan`, and with the bins that `use_bins` or `binning` ask for."""
    binning, path = options.get("binning", "quantile"), options.get("use_bins")
    if binning not in BINNINGS:
        raise not_found("binning", binning, BINNINGS)
    if binning == "mdl" and (path or target is None):
        raise InputError("--binning mdl needs a --target, and cannot be combined with --use-bins.")
    frozen = FrozenBins.load(path) if path else None
    job = plan(table, target, options, by, **extra)
    if frozen:
        changes = frozen.job_arguments(job["arguments"], table.types, options)
        if (
            options.get("event") is None
            and frozen.event in (job["known"].get("classes") or ())
            and job["event"] != frozen.event
        ):
            table.notes.append(
                f"The saved bins take {frozen.event!r} as the event. Pass it as --event to compare WoE."
            )
        return revised(
            table.engine.macros, job, **changes | {"cuts": changes["cuts"] | target_cuts(table, job)}
        )
    return _with_mdl_cuts(table, job) if binning == "mdl" else job


def target_cuts(table: Table, job: Job) -> dict[str, list[float]]:
    """A target that needs bins needs its own cut points once the features' are frozen."""
    if not job["bins_target"]:
        return {}
    name = job["target"]["name"]
    alone = revised(
        table.engine.macros, job, target=None, features=[name], exclude=[], long=None, by=[], reference=False
    )
    cuts = table.engine.fetch(
        f"SELECT upper_cut FROM {count(table.engine, alone)} WHERE upper_cut IS NOT NULL"
    )
    return {name: sorted(cuts["upper_cut"].to_pylist())}


def _with_mdl_cuts(table: Table, job: Job) -> Job:
    engine, macros = table.engine, table.engine.macros
    class_cuts = target_cuts(table, job)
    whole = revised(macros, job, by=[], reference=False)
    fine = count(engine, revised(macros, whole, bins=FINE_BINS) if not class_cuts else whole)
    kinds = engine.fetch(f"SELECT DISTINCT feature, kind, key_values FROM {fine}").to_pylist()
    numbers = [row["feature"] for row in kinds if row["kind"] in ("numeric", "temporal")]
    cuts: dict[str, list[float]] = {name: [] for name in numbers}
    for done, (name, groups) in enumerate(_fine_counts(table, whole, fine, numbers)):
        progress.report("Cutting", done, len(numbers))
        weights = groups.pivot_table(
            index="place", columns="class", values="weight", aggfunc="sum", fill_value=0.0
        )
        ranges = groups.groupby("place").agg({"lowest": "min", "highest": "max"})
        cuts[name] = mdl_cuts(
            ranges["lowest"].to_numpy(), ranges["highest"].to_numpy(), weights.to_numpy(float)
        )
    keys = {row["feature"]: row["key_values"] for row in kinds if row["key_values"] is not None}
    levelled = [row["feature"] for row in kinds if row["feature"] not in cuts]
    return revised(
        macros,
        job,
        cuts=cuts | class_cuts,
        supervised=True,
        known=job["known"] | {"keys": keys, "levelled": levelled},
    )


def _fine_counts(table: Table, job: Job, fine: str, numbers: list[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """For each number: every distinct value of a small table, or else the fine bins, with weights in rows."""
    engine, macros = table.engine, table.engine.macros
    if numbers and job["known"]["rows"] <= macros.exact_rows() and not job["bins_target"]:
        narrowed = revised(macros, job, features=numbers)
        frames = (
            engine.fetch(macros.value_counts_query(batch)).to_pandas()
            for batch in macros.column_batches(narrowed)
        )
        frames = (
            frame.assign(place=frame["number"], lowest=frame["number"], highest=frame["number"])
            for frame in frames
        )
    else:
        select = (
            "SELECT feature, CAST(bin AS int) AS place, lowest, highest, class, weight, "
            f"squares FROM {fine} WHERE highest IS NOT NULL"
        )
        frames = (frame for frame in [engine.fetch(select).to_pandas()])
    for frame in frames:
        for name, groups in frame[frame["feature"].isin(numbers)].groupby("feature"):
            yield (
                name,
                groups.assign(weight=groups["weight"] * groups["weight"].sum() / groups["squares"].sum()),
            )
