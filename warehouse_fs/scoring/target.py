"""A look at the target and the segments, to refuse bad ones before counting and to say how they were read."""

from typing import Any

from warehouse_fs import progress
from warehouse_fs.errors import InputError, some
from warehouse_fs.sources import Table

MOST_SEGMENTS = 5_000


def check_target(table: Table, job: dict[str, Any]) -> dict[str, Any]:
    """Returns what was learnt, as arguments for the `job` macro."""
    progress.report("Checking the target")
    macros = table.engine.macros
    rows = table.engine.fetch_small(macros.target_query(job)).to_pylist()
    if not rows or not rows[0]["stored_rows"]:
        raise InputError(
            f"There are no rows to score in {table.name}. Check the source, and any filter on it."
        )
    total, *classes = rows
    if total["invalid_rows"]:
        columns = " or ".join(repr(job[role]) for role in ("weight", "count") if job[role])
        raise InputError(
            f"{columns} is negative, missing{', fractional' if job['count'] else ''} or infinite in "
            f"{total['invalid_rows']:,} rows. Correct them, or leave them out with --where."
        )
    known = {
        "rows": total["stored_rows"] - (0 if job["reference"] else total["unlabelled_rows"]),
        "all_labelled": not total["unlabelled_rows"],
    }
    if not job["target"]:
        return {"known": known}

    name, labels = job["target"]["name"], [row["class"] for row in classes]
    is_binned = job["bins_target"] and total["classes"] > macros.most_numeric_classes()
    _refuse_unusable(name, total, labels, is_binned, job["target"]["kind"])
    if total["classes"] > macros.most_classes() and not is_binned:
        raise InputError(
            f"The target {name!r} has {total['classes']:,} classes, "
            f"and the limit is {macros.most_classes():,}. "
            "Merge the rare ones with --query, or name it in --numeric if it holds amounts."
        )
    summary = f"{total['row_count']:,.0f} rows. Target {name!r}"
    event = None
    if is_binned:
        summary += f" has {total['classes']:,} distinct values, so it was cut into up to {job['bins']} bins."
    elif len(labels) == 2:
        event = _event(table, classes, job["event"])
        share = classes[labels.index(event)]["weight"] / sum(row["weight"] for row in classes)
        summary += f": the event is {event!r} ({share:.1%})."
    else:
        summary += f" has {len(labels)} classes: {some(labels, most=6)}."
    if event is None and job["event"] is not None:
        raise InputError(
            f"An event needs a target with two classes, and {name!r} has {total['classes']:,}. Drop --event."
        )
    table.notes.append(summary)
    if total["unlabelled_rows"]:
        table.notes.append(
            f"{total['unlabelled_rows']:,} rows with no target were left out{' of gain' * job['reference']}."
        )
    return {"known": known | {"classes": None if is_binned else labels}, "event": event}


def _refuse_unusable(
    name: str, total: dict[str, Any], labels: list[str], is_binned: bool, kind: str | None
) -> None:
    count, rows = total["classes"], total["row_count"]
    if count == 0:
        raise InputError(
            f"The target {name!r} is missing, or has no weight, in every row. Choose a column with outcomes."
        )
    if count == 1:
        raise InputError(
            f"The target {name!r} has one class only ({labels[0]!r}), so nothing can predict it. "
            "Choose another target, or widen the filter."
        )
    is_key = (
        total["is_counter"] and count >= 10
        if kind == "numeric"
        else not is_binned and count > max(rows / 2, 9)
    )
    if is_key:
        raise InputError(
            f"The target {name!r} looks like an identifier: {count:,} distinct values in {rows:,.0f} rows. "
            "Choose the column that holds the "
            f"outcome{'' if kind else ', or name it in --numeric if it holds amounts'}."
        )


def _event(table: Table, classes: list[dict[str, Any]], asked: Any) -> str:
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


def check_segments(table: Table, job: dict[str, Any]) -> None:
    found = table.engine.fetch_small(table.engine.macros.segments_query(job)).to_pylist()[0]
    names = some(segment["name"] for segment in job["segments"])
    if found["segments"] > MOST_SEGMENTS:
        raise InputError(
            f"--by {names} makes {found['segments']:,} segments, and the limit is {MOST_SEGMENTS:,}. "
            "Choose a column with fewer values, or group them with --query."
        )
    if not job["reference"]:
        return
    if found["segments"] - bool(found["rows_in_none"]) < 2:
        raise InputError(
            f"Drift needs two periods or more, and {names} has fewer. "
            "Choose another column or a shorter --period."
        )
    table.notes.append(f"Each period is compared with the first, {found['first_segment']}.")
    if found["rows_in_none"]:
        table.notes.append(f"{found['rows_in_none']:,} rows with no {names} were left out.")
