"""`score`, `bins` and `drift`. docs/reference.md lists their options and result columns."""

import json
import os
from typing import Unpack

import pandas as pd

from warehouse_fs import progress
from warehouse_fs.atomic import check_destination
from warehouse_fs.columns import Names
from warehouse_fs.errors import InputError, some
from warehouse_fs.scoring.arguments import ANY_PERIOD, Scoring
from warehouse_fs.scoring.counting import count
from warehouse_fs.scoring.frozen import FrozenBins
from warehouse_fs.scoring.job import Job, revised
from warehouse_fs.scoring.planning import plan_with_bins
from warehouse_fs.sources import Source, Table, check_options, open_table


def score(
    source: Source, table: str | None = None, *, target: str, by: Names = None, **options: Unpack[Scoring]
) -> pd.DataFrame:
    """One row per column, best first, with a verdict and its reason; with `by`, in each segment too.

    `attrs["notes"]` says how the table was read, and `attrs["event"]` names the event class.
    """
    check_scoring(source, options)
    with open_table(source, table, options, target=target) as opened:
        job = plan_with_bins(opened, target, options, by)
        if options.get("save_bins"):
            return scores_of(opened, job, count_and_save(opened, job, options))
        return scores_alone(opened, job)


def bins(
    source: Source, table: str | None = None, *, target: str, **options: Unpack[Scoring]
) -> pd.DataFrame:
    """One row per bin of each column, with its rows, events and weight of evidence."""
    check_scoring(source, options)
    with open_table(source, table, options, target=target) as opened:
        job = plan_with_bins(opened, target, options)
        return bins_of(opened, job, count_and_save(opened, job, options))


def drift(
    source: Source,
    table: str | None = None,
    *,
    by: str,
    target: str | None = None,
    period: str = ANY_PERIOD,
    **options: Unpack[Scoring],
) -> pd.DataFrame:
    """PSI of each column in each period, against the first. Dates in `by` are grouped by `period`.

    That is day, week or month, which is the default.
    """
    check_scoring(source, options)
    if options.get("save_bins"):
        raise InputError(
            "drift does not save bins. Use `bins --save-bins`, with --where for the first period."
        )
    with open_table(source, table, options, target=target) as opened:
        return drift_of(opened, plan_with_bins(opened, target, options, by, period))


def check_scoring(source: Source, options: Scoring) -> None:
    check_options(options, Scoring)
    if path := options.get("save_bins"):
        check_destination(path, source, options.get("use_bins"))


def count_and_save(table: Table, job: Job, options: Scoring) -> str:
    counts = count(table.engine, job)
    if path := options.get("save_bins"):
        _save_bins(table, job, counts, path)
    return counts


def scores_of(table: Table, job: Job, counts: str | None) -> pd.DataFrame:
    progress.report("Scoring")
    return _as_frame(table, job, table.engine.macros.score_query(job, counts))


def scores_alone(table: Table, job: Job) -> pd.DataFrame:
    """As `scores_of`, and quicker, for a job whose counts are of no other use."""
    job = revised(table.engine.macros, job, anonymous=True)
    return scores_of(table, job, count(table.engine, job) if table.engine.dialect == "duckdb" else None)


def bins_of(table: Table, job: Job, counts: str) -> pd.DataFrame:
    """With other than two classes, a column `rows_<class>` holds each class's count."""
    frame = _as_frame(table, job, table.engine.macros.bins_query(job, counts))
    class_rows = frame.pop("class_rows")
    if job["event"] is not None:
        return frame
    by_class = pd.DataFrame([json.loads(row, strict=False) for row in class_rows]).fillna(0).astype("int64")
    labels = sorted(by_class, key=lambda label: (len(label) if label.isdigit() else 0, label))
    widened = frame.join(by_class[labels].add_prefix("rows_"))
    widened.attrs = frame.attrs
    return widened


def drift_of(table: Table, job: Job) -> pd.DataFrame:
    return _as_frame(table, job, table.engine.macros.drift_query(job, count(table.engine, job)))


def _as_frame(table: Table, job: Job, select: str) -> pd.DataFrame:
    result = table.engine.fetch_small(select)
    frame = result.to_pandas()
    for name in {segment["name"] for segment in job["segments"]} & set(frame):
        # A subtotal's NULL must not turn 1 into 1.0.
        frame[name] = result[name].to_pandas(integer_object_nulls=True)
    frame.attrs |= {"notes": table.notes, "event": job["event"]}
    return frame


def _save_bins(table: Table, job: Job, counts: str, path: str | os.PathLike[str]) -> None:
    """An identifier's levels are of no use on other rows, and are not ours to copy into a file."""
    scores = scores_of(table, job, counts)
    if job["segments"]:
        scores = scores[scores["rolled_up"] == scores["rolled_up"].iloc[0]]
    identifiers = scores.loc[scores["verdict"] == "identifier", "feature"]
    listed = bins_of(table, job, counts)
    FrozenBins.of(listed[~listed["feature"].isin(identifiers)], job).save(path)
    table.notes.append(
        f"Saved the bins to {path}" + (f", without {some(identifiers)}." if len(identifiers) else ".")
    )
