"""`score`, `bins` and `drift`. docs/reference.md lists their options and result columns."""

import json
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import pandas as pd

from warehouse_fs import progress
from warehouse_fs.atomic import check_destination
from warehouse_fs.binning import MERGING_BINNERS
from warehouse_fs.binning.special import proposal
from warehouse_fs.columns import Names
from warehouse_fs.engines import Engine, signed_codes
from warehouse_fs.errors import InputError, some
from warehouse_fs.job import Job
from warehouse_fs.scoring.arguments import ANY_PERIOD, Scoring
from warehouse_fs.scoring.counting import Counts, count
from warehouse_fs.scoring.planning import plan
from warehouse_fs.scoring.saving import saved_bins
from warehouse_fs.sources import Source, Table, check_options, open_table

JUDGEMENTS = ("verdict", "reason", "held_out_gain", "ranking_gain")
"""The columns of `score` that go by the plain counts, whichever way the bins were merged."""


def score(
    source: Source, table: str | None = None, *, target: str, by: Names = None, **options: Unpack[Scoring]
) -> pd.DataFrame:
    """One row per column, best first, with a verdict and its reason; with `by`, in each segment too.

    `attrs["notes"]` says how the table was read, and `attrs["event"]` names the event class.
    """
    check_scoring(source, options)
    with open_table(source, table, options, target=target) as opened:
        job = plan(opened, target, options, by)
        needs_levels = options.get("save_bins") or job.merging
        counts = count(opened.engine, job if needs_levels else replace(job, named_levels=0))
        note_likely_special(opened, counts)
        return score_and_save(opened, counts, options)


def bins(
    source: Source, table: str | None = None, *, target: str, **options: Unpack[Scoring]
) -> pd.DataFrame:
    """One row per bin of each column, with its rows, events and weight of evidence."""
    check_scoring(source, options)
    with open_table(source, table, options, target=target) as opened:
        counts = count(opened.engine, plan(opened, target, options))
        note_likely_special(opened, counts)
        if options.get("save_bins") or counts.job.merging:
            score_and_save(opened, counts, options)
        return bins_of(opened, counts)


def drift(
    source: Source,
    table: str | None = None,
    *,
    by: str,
    target: str | None = None,
    period: str = ANY_PERIOD,
    baseline: Any = None,
    **options: Unpack[Scoring],
) -> pd.DataFrame:
    """PSI of each column in each period, against a baseline; with a target, each period's gain and Gini.

    `attrs["notes"]` names the baseline.
    """
    check_scoring(source, options)
    if options.get("binning") in MERGING_BINNERS:
        raise InputError(
            "Merged bins can hide a shift, so drift takes none. Drop --binning, or --use-bins saved ones."
        )
    if options.get("save_bins"):
        raise InputError("drift does not save bins. Use `bins --save-bins`, with --where for the baseline.")
    with open_table(source, table, options, target=target) as opened:
        job = plan(opened, target, options, by, period or ANY_PERIOD, baseline)
        return drift_of(opened, count(opened.engine, job))


def check_scoring(source: Source, options: Scoring) -> None:
    check_options(options, Scoring)
    if path := options.get("save_bins"):
        check_destination(path, source, options.get("use_bins"))


def score_and_save(table: Table, counts: Counts, options: Scoring) -> pd.DataFrame:
    """As `scores_of`. If the options ask for it, the bins are saved, without those of identifiers."""
    scores = scores_of(table, counts)
    if counts.job.merging:
        _note_merges(table, counts, overall(scores))
    if path := options.get("save_bins"):
        totals = overall(scores)
        identifiers = list(totals.loc[totals["verdict"] == "identifier", "feature"])
        saved_bins(counts, without=identifiers).save(path)
        table.notes.append(
            f"Saved the bins to {path}" + (f", without {some(identifiers)}." if identifiers else ".")
        )
    return scores


def scores_of(table: Table, counts: Counts) -> pd.DataFrame:
    progress.report("Scoring")
    macros, job = counts.engine.macros, counts.binned_job
    measuring = macros.score_query(job, counts.relation)
    if counts.plain == counts.relation:
        return _as_frame(table, counts, measuring)
    judging = macros.score_query(replace(job, binning=None), counts.plain)
    judged, measured = counts.engine.each(
        [partial(_as_frame, table, counts, s) for s in (judging, measuring)]
    )
    keys = list(judged.columns[: judged.columns.get_loc("feature") + 1])
    aligned = judged[keys].merge(measured, how="left", on=keys)
    for name in judged.columns.difference([*keys, *JUDGEMENTS]):
        judged[name] = aligned[name]
    return judged


def scores_alone(table: Table, job: Job) -> pd.DataFrame:
    """As `scores_of`, and quicker, for a job whose counts are of no other use."""
    return scores_of(table, count(table.engine, replace(job, named_levels=0)))


def overall(scores: pd.DataFrame) -> pd.DataFrame:
    """The rows of `score` that sum over all segments, which come first."""
    return scores[scores["rolled_up"] == scores["rolled_up"].iloc[0]] if "rolled_up" in scores else scores


def bins_of(table: Table, counts: Counts) -> pd.DataFrame:
    """With other than two classes, a column `rows_<class>` holds each class's count."""
    frame = _as_frame(table, counts, counts.engine.macros.bins_query(counts.job, counts.relation))
    class_rows = frame.pop("class_rows")
    frame.attrs["whole_numbers"] = sorted(whole_numbers(counts))
    groups = {
        (n, label): g for n, b in counts.binning.columns.items() for label, g in (b.groups or {}).items()
    }
    if groups:
        frame["levels"] = [
            json.dumps(groups[bin], ensure_ascii=False) if bin in groups else None
            for bin in zip(frame["feature"], frame["bin"], strict=True)
        ]
    if counts.job.event is not None:
        return frame
    by_class = pd.DataFrame([json.loads(row, strict=False) for row in class_rows]).fillna(0).astype("int64")
    labels = sorted(by_class, key=lambda label: (len(label) if label.isdigit() else 0, label))
    widened = frame.join(by_class[labels].add_prefix("rows_"))
    widened.attrs = frame.attrs
    return widened


def whole_numbers(counts: Counts) -> frozenset[str]:
    """The columns of numbers that hold no fractions."""
    seen = counts.engine.fetch_small(counts.engine.macros.whole_numbers_query(counts.relation))[0].to_pylist()
    return frozenset([*seen, *(column.name for column in counts.job.columns if column.type == "integer")])


def drift_of(table: Table, counts: Counts) -> pd.DataFrame:
    frame = _as_frame(table, counts, counts.engine.macros.drift_query(counts.job, counts.relation))
    frame.attrs["period"] = counts.job.period if counts.job.segments[0].kind == "temporal" else None
    return frame


def note_likely_special(table: Table, counts: Counts) -> None:
    found = {name: f.likely_special for name, f in counts.binning.findings.items() if f.likely_special}
    if found:
        table.notes.append(proposal(found))


def _note_merges(table: Table, counts: Counts, scores: pd.DataFrame) -> None:
    """The best of many merges makes even noise look orderly, and the constraints may flatten an effect."""
    uncut = [name for name, bins in counts.binning.columns.items() if bins.cuts is not None and not bins.cuts]
    is_split = ~scores["feature"].isin(uncut) & (scores["bins"] - (scores["missing"] > 0) > 1)
    verdict = scores["verdict"]
    if len(noise := scores.loc[is_split & (verdict == "noise"), "feature"]):
        table.notes.append(f"The bins of {some(noise)} may differ by chance alone: `score` calls them noise.")
    if len(flat := scores.loc[~is_split & verdict.isin(["useful", "suspicious"]), "feature"]):
        table.notes.append(
            f"The values of {some(flat)} merged into one bin, though they tell of the target. "
            "Check --direction, lower --min-bin, or use --binning optimal."
        )


def _as_frame(table: Table, counts: Counts, select: str, engine: Engine | None = None) -> pd.DataFrame:
    result = signed_codes((engine or counts.engine).fetch_small(select))
    frame = result.to_pandas()
    for name in {segment.name for segment in counts.job.segments} & set(frame):
        # A subtotal's NULL must not turn 1 into 1.0.
        frame[name] = result[name].to_pandas(integer_object_nulls=True)
    frame.attrs |= {"notes": table.notes, "event": counts.job.event}
    return frame
