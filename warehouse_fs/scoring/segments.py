"""A look at the segments, to refuse bad ones before counting, and at drift's periods."""

from dataclasses import replace

import pandas as pd

from warehouse_fs.errors import InputError, some
from warehouse_fs.job import Job
from warehouse_fs.labels import month_label
from warehouse_fs.privacy import is_small, quoting
from warehouse_fs.sources import Table

MOST_SEGMENTS = 5_000


def with_segments(table: Table, job: Job) -> Job:
    """The job, with its periods listed if it is one for drift."""
    engine = table.engine
    [found] = engine.fetch_small(engine.macros.segments_query(job)).to_pylist()
    names = some(segment.name for segment in job.segments)
    if found["segments"] > MOST_SEGMENTS:
        raise InputError(
            f"--by {names} makes {found['segments']:,} segments, and the limit is {MOST_SEGMENTS:,}. "
            "Choose a column with fewer values, or group them with --query."
        )
    if not job.period:
        return job
    if found["segments"] - bool(found["rows_in_none"]) < 2:
        raise InputError(
            f"Drift needs two periods or more, and {names} has fewer. "
            "Choose another column or a shorter --period."
        )
    periods = engine.keep_locally(engine.macros.periods_query(job))
    listed = engine.local.fetch_small(engine.local.macros.period_labels_query(periods)).to_pandas()
    is_withheld = listed["period_rows"].map(is_small) & (job.segments[0].kind != "temporal")
    discreet = listed.assign(label=listed["label"].mask(is_withheld, "(a small period)"))
    notes = (_period_notes(table, job, periods) for periods in (listed, discreet))
    table.notes.extend(map(quoting, *notes, strict=True))
    if found["rows_in_none"]:
        table.notes.append(f"{found['rows_in_none']:,} rows with no {names} were left out.")
    return replace(job, periods=periods)


def _period_notes(table: Table, job: Job, periods: pd.DataFrame) -> list[str]:
    baseline, [segment] = periods[periods["is_baseline"]], job.segments
    if baseline.empty:
        raise InputError(
            f"--baseline {job.baseline} is not a period of {segment.name!r}, or a run of them from the "
            f"earlier to the later. Its periods are {some(periods['label'])}."
        )
    if segment.kind == "temporal" and job.period == "month":
        periods = periods.assign(label=periods["label"].map(month_label))
    labels = list(periods.loc[baseline.index, "label"])
    named = labels[0] if len(labels) == 1 else f"{labels[0]} to {labels[-1]}"
    notes = [
        f"Each period is compared with {'the first, ' if periods['is_baseline'].iloc[0] else ''}{named}."
    ]
    if job.baseline is None and (stubs := periods["label"][: baseline.index[0]].tolist()):
        notes[0] += f" Too few rows came before it, in {some(stubs, most=3)}. --baseline chooses another."
    if (rows := baseline["period_rows"].sum()) < table.engine.macros.fewest_period_rows():
        notes.append(f"It has only {rows:.0f} rows, too few to judge by. Choose more with --baseline A..B.")
    if zone := table.engine.zone_of(segment.sql_type):
        notes.append(
            f"{segment.name!r} is grouped in the time zone {zone}. Convert it with --query for another."
        )
    if segment.type == "text":
        is_alphabetical = periods["label"].is_monotonic_increasing
        order = "alphabetical order" if is_alphabetical else "this order"
        notes.append(
            f"{segment.name!r} is text, so each value is a period, in {order}: {some(periods['label'], 4)}."
        )
    return notes
