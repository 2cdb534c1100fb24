"""A look at the target, to refuse a bad one before counting and to say how it was read."""

from typing import Any

import numpy as np

from warehouse_fs import progress
from warehouse_fs.engines import Engine
from warehouse_fs.errors import InputError, some
from warehouse_fs.scoring.counting import count
from warehouse_fs.scoring.job import Job, new_job, revised
from warehouse_fs.sources import Table

Row = dict[str, Any]


def check_target(table: Table, job: Job) -> dict[str, Any]:
    """Returns what was learnt, as arguments for the `job` macro."""
    progress.report("Checking the target")
    engine, macros = table.engine, table.engine.macros
    # Listing a million amounts as classes would take longer than scoring them.
    is_binned = job["bins_target"] and _starts_with_many_values(engine, job)
    total, *classes = _summary(table, revised(macros, job, target_cuts=[]) if is_binned else job)
    known = {
        "rows": total["stored_rows"] - (0 if job["reference"] else total["unlabelled_rows"]),
        "all_labelled": not total["unlabelled_rows"],
    }
    if not job["target"]:
        return {"known": known | {"classes": [row["class"] for row in classes]}}

    name, event, cuts, labels = job["target"]["name"], None, None, None
    summary = f"{total['row_count']:,.0f} rows. Target {name!r}"
    if is_binned or job["bins_target"] and total["classes"] > macros.most_numeric_classes():
        cuts = _cuts(engine, job, total)
        summary += (
            f" has over {macros.most_numeric_classes()} values, so it was cut into {len(cuts) + 1} bins"
        )
        summary += f", at {some((_edge(cut, job['target']) for cut in cuts), most=19)}."
    else:
        labels = [row["class"] for row in classes]
        _refuse_unusable(job["target"], total, labels, macros.most_classes())
        if len(labels) == 2:
            event = _event(table, classes, job["event"])
            share = classes[labels.index(event)]["weight"] / sum(row["weight"] for row in classes)
            summary += f": the event is {event!r} ({share:.1%})."
        else:
            summary += f" has {len(labels)} classes: {some(labels, most=6)}."
    if event is None and job["event"] is not None:
        raise InputError(f"An event needs a target with two classes, and {name!r} has more. Drop --event.")
    table.notes.append(summary)
    if total["unlabelled_rows"]:
        table.notes.append(
            f"{total['unlabelled_rows']:,} rows with no target were left out{' of gain' * job['reference']}."
        )
    return {"known": known | {"classes": labels}, "event": event, "target_cuts": cuts}


def _starts_with_many_values(engine: Engine, job: Job) -> bool:
    """On a cluster, the extra query would cost every target more than it saves a few."""
    return (
        engine.dialect == "duckdb" and engine.fetch_small(engine.macros.many_values_query(job))[0][0].as_py()
    )


def _summary(table: Table, job: Job) -> list[Row]:
    """A row for the whole table, then one for each class."""
    rows = table.engine.fetch_small(table.engine.macros.target_query(job)).to_pylist()
    if not rows or not rows[0]["stored_rows"]:
        raise InputError(
            f"There are no rows to score in {table.name}. Check the source, and any filter on it."
        )
    if invalid := rows[0]["invalid_rows"]:
        columns = " or ".join(repr(job[role]) for role in ("weight", "count") if job[role])
        raise InputError(
            f"{columns} is negative, missing{', fractional' if job['count'] else ''} or infinite in "
            f"{invalid:,} rows. Correct them, or leave them out with --where."
        )
    return rows


def _cuts(engine: Engine, job: Job, total: Row) -> list[float]:
    """The target's cut points, from counting it as if it were a feature."""
    alone = new_job(
        engine.macros,
        relation=f"({engine.macros.source_rows(job | {'columns': []})}) AS scored",
        types={"class": "bigint" if job["target"]["type"] == "integer" else "double"},
        features=["class"],
        count=job["count"] and "row_count",
        bins=job["bins"],
        known={"rows": total["stored_rows"] - total["unlabelled_rows"]},
    )
    bins = engine.fetch_small(f"SELECT upper_cut, key_values FROM {count(engine, alone)}").to_pydict()
    if job["target"]["kind"] == "numeric" and (values := bins["key_values"][0]):
        raise _identifier(job["target"], values, total["row_count"])
    return sorted(cut for cut in bins["upper_cut"] if cut is not None)


def _edge(cut: float, target: Row) -> float | str:
    if target["kind"] == "temporal" and abs(cut) < 1e13:
        return str(np.datetime64(int(cut), "s")).removesuffix("T00:00:00")
    return float(f"{cut:.6g}")


def _refuse_unusable(target: Row, total: Row, labels: list[str], most: int) -> None:
    name, classes, rows = target["name"], total["classes"], total["row_count"]
    if classes == 0:
        raise InputError(
            f"The target {name!r} is missing, or has no weight, in every row. Choose a column with outcomes."
        )
    if classes == 1:
        raise InputError(
            f"The target {name!r} has one class only ({labels[0]!r}), so nothing can predict it. "
            "Choose another target, or widen the filter."
        )
    if classes >= 10 and (total["is_counter"] if target["kind"] == "numeric" else classes > rows / 2):
        raise _identifier(target, classes, rows)
    if classes > most:
        raise InputError(
            f"The target {name!r} has {classes:,} classes, and the limit is {most:,}. "
            "Merge the rare ones with --query, or name it in --numeric if it holds amounts."
        )


def _identifier(target: Row, values: int, rows: float) -> InputError:
    or_else = "" if target["kind"] else ", or name it in --numeric if it holds amounts"
    return InputError(
        f"The target {target['name']!r} looks like an identifier: {values:,} distinct values in "
        f"{rows:,.0f} rows. Choose the column that holds the outcome{or_else}."
    )


def _event(table: Table, classes: list[Row], asked: Any) -> str:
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
    query = table.engine.macros.event_query([(row["class"], row["weight"]) for row in classes], None)
    return table.engine.fetch_small(query)["class"][0].as_py()
