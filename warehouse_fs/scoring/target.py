"""A look at the target, to refuse a bad one before counting and to say how it was read."""

from dataclasses import replace
from typing import Any

import numpy as np

from warehouse_fs import progress
from warehouse_fs.engines import Engine
from warehouse_fs.errors import InputError, some
from warehouse_fs.job import Column, Job, Survey
from warehouse_fs.privacy import naming_classes
from warehouse_fs.scoring.counting import count
from warehouse_fs.scoring.known_classes import known_summary
from warehouse_fs.sources import Table

Row = dict[str, Any]

FEWEST_KEY_CLASSES = 10


def with_survey(table: Table, job: Job) -> Job:
    """The job with its survey, its event and, if the target needs bins, their cuts."""
    progress.report("Checking the target")
    engine, target = table.engine, job.target
    most_values = engine.macros.most_numeric_classes()
    may_need_bins = target is not None and target.kind in ("numeric", "temporal") and job.target_cuts is None
    # Listing a million amounts as classes would take longer than scoring them.
    needs_bins = may_need_bins and _starts_with_many_values(engine, job)
    total, *classes = _summary(table, replace(job, target_cuts=[]) if needs_bins else job)
    unlabelled = total["unlabelled_rows"]
    rows = total["stored_rows"] - (0 if job.period else unlabelled)
    labels, sizes = ([row[field] for row in classes] for field in ("class", "row_count"))
    survey = Survey(rows, engine.is_steady and not unlabelled, labels, sizes)
    if target is None:
        return replace(job, survey=survey)

    event, cuts = None, job.target_cuts
    summary = f"{total['row_count']:,.0f} rows. Target {target.name!r}"
    if needs_bins or may_need_bins and total["classes"] > most_values:
        cuts, survey = _cuts(engine, job, target, total), replace(survey, classes=None)
        summary += f" has over {most_values} values, so it was cut into {len(cuts) + 1} bins"
        summary += f", at {some((_edge(cut, target) for cut in cuts), most=19)}."
    else:
        _refuse_unusable(target, total, labels, engine.macros.most_classes())
        if len(labels) == 2:
            event = _event(engine.local, classes, job.event)
            share = classes[labels.index(event)]["weight"] / sum(row["weight"] for row in classes)
            summary += f": the event is {event!r} ({share:.1%})."
        else:
            summary += f" has {len(labels)} classes: {some(labels, most=6)}."
            summary = naming_classes(summary, dict(zip(labels, sizes, strict=True)), most=6)
    if event is None and job.event is not None:
        raise InputError(
            f"An event needs a target with two classes, and {target.name!r} has more. Drop --event."
        )
    table.notes.append(summary)
    if unlabelled:
        table.notes.append(
            f"{unlabelled:,} rows with no target were left out{' of gain' if job.period else ''}."
        )
    return replace(job, survey=survey, event=event, target_cuts=cuts)


def _starts_with_many_values(engine: Engine, job: Job) -> bool:
    """Where each statement is slow to start, this one would cost every target more than it saves a few."""
    return engine is engine.local and engine.fetch_small(engine.macros.many_values_query(job))[0][0].as_py()


def _summary(table: Table, job: Job) -> list[Row]:
    """A row for the whole table, then one for each class."""
    engine = table.engine
    rows = known_summary(table, job) or engine.fetch_small(engine.macros.target_query(job)).to_pylist()
    if not rows or not rows[0]["stored_rows"]:
        raise InputError(
            f"There are no rows to score in {table.name}. Check the source, and any filter on it."
        )
    if invalid := rows[0]["invalid_rows"]:
        columns = " or ".join(repr(name) for name in (job.weight, job.count) if name)
        raise InputError(
            f"{columns} is negative, missing{', fractional' if job.count else ''} or infinite in "
            f"{invalid:,} rows. Correct them, or leave them out with --where."
        )
    return rows


def _cuts(engine: Engine, job: Job, target: Column, total: Row) -> list[float]:
    """The target's cut points, from counting it as if it were a feature."""
    survey = Survey(total["stored_rows"] - total["unlabelled_rows"], is_all_labelled=True, classes=None)
    binning = count(engine, replace(Job.of(engine.macros.target_job(job)), survey=survey)).binning
    [(name, bins)] = binning.columns.items()
    if target.kind == "numeric" and (values := binning.findings[name].key_values or 0) > 0:
        raise _identifier(target, values, total["row_count"])
    return list(bins.cuts or ())


def _edge(cut: float, target: Column) -> float | str:
    if target.kind == "temporal" and abs(cut) < 1e13:
        return str(np.datetime64(int(cut), "s")).removesuffix("T00:00:00")
    return float(f"{cut:.6g}")


def _refuse_unusable(target: Column, total: Row, labels: list[str], most: int) -> None:
    name, classes, rows = target.name, total["classes"], total["row_count"]
    if classes == 0:
        raise InputError(
            f"The target {name!r} is missing, or has no weight, in every row. Choose a column with outcomes."
        )
    if classes == 1:
        raise InputError(
            f"The target {name!r} has one class only ({labels[0]!r}), so nothing can predict it. "
            "Choose another target, or widen the filter."
        )
    if classes >= FEWEST_KEY_CLASSES and (
        total["is_counter"] if target.kind == "numeric" else classes > rows / 2
    ):
        raise _identifier(target, classes, rows)
    if classes > most:
        raise InputError(
            f"The target {name!r} has {classes:,} classes, and the limit is {most:,}. "
            "Merge the rare ones with --query, or name it in --numeric if it holds amounts."
        )


def _identifier(target: Column, values: int, rows: float) -> InputError:
    or_else = "" if target.kind else ", or name it in --numeric if it holds amounts"
    return InputError(
        f"The target {target.name!r} looks like an identifier: {values:,} distinct values in "
        f"{rows:,.0f} rows. Choose the column that holds the outcome{or_else}."
    )


def _event(engine: Engine, classes: list[Row], asked: Any) -> str:
    """The label of the event class. The rule for it is in the macros, which need it too."""
    labels = [row["class"] for row in classes]
    if asked is not None:
        asked = str(asked)
        spellings = {asked.strip().casefold(), asked.removesuffix(".0")}
        matches = [asked] if asked in labels else [label for label in labels if label.casefold() in spellings]
        if len(matches) != 1:
            raise InputError(
                f"The event {asked!r} is not a class of the target. Choose from: {some(labels)}."
            )
        return matches[0]
    query = engine.macros.event_query([(row["class"], row["weight"]) for row in classes])
    return engine.fetch_small(query)["class"][0].as_py()
