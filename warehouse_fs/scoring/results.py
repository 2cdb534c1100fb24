"""`score` and `bins`."""

import json
from typing import Unpack

import pandas as pd

from warehouse_fs import progress
from warehouse_fs.columns import Names
from warehouse_fs.scoring.counting import count
from warehouse_fs.scoring.job import Job, Scoring, plan
from warehouse_fs.sources import Source, Table, check_options, open_table


def score(
    source: Source, table: str | None = None, *, target: str, by: Names = None, **options: Unpack[Scoring]
) -> pd.DataFrame:
    """One row per column, best first, with a verdict and its reason.

    `attrs["notes"]` says how the table was read, and `attrs["event"]` names the event class.
    docs/reference.md lists the options.
    """
    check_options(options, Scoring)
    with open_table(source, table, options, target=target) as opened:
        job = plan(opened, target, options, by)
        is_read_once = opened.engine.dialect == "spark"
        return scores_of(opened, job, None if is_read_once else count(opened.engine, job))


def bins(
    source: Source, table: str | None = None, *, target: str, **options: Unpack[Scoring]
) -> pd.DataFrame:
    """One row per bin of each column, with its rows, events and weight of evidence."""
    check_options(options, Scoring)
    with open_table(source, table, options, target=target) as opened:
        job = plan(opened, target, options)
        return bins_of(opened, job, count(opened.engine, job))


def scores_of(table: Table, job: Job, counts: str | None) -> pd.DataFrame:
    progress.report("Scoring")
    return as_frame(table, job, table.engine.macros.score_query(job, counts))


def bins_of(table: Table, job: Job, counts: str) -> pd.DataFrame:
    frame = as_frame(table, job, table.engine.macros.bins_query(job, counts))
    class_rows = frame.pop("class_rows")
    if job["event"] is None:
        by_class = (
            pd.DataFrame([json.loads(row, strict=False) for row in class_rows]).fillna(0).astype("int64")
        )
        for label in sorted(by_class, key=lambda label: (len(label) if label.isdigit() else 0, label)):
            frame[f"rows_{label}"] = by_class[label]
    return frame


def as_frame(table: Table, job: Job, select: str) -> pd.DataFrame:
    frame = table.engine.fetch(select).to_pandas()
    frame.attrs |= {"notes": table.notes, "event": job["event"]}
    return frame
