"""A look at whether a table still fits saved bins. If not, its rows would share one WoE without a word."""

from collections.abc import Mapping
from typing import Any

from warehouse_fs.binning import SavedColumn
from warehouse_fs.errors import InputError, some
from warehouse_fs.job import Job
from warehouse_fs.privacy import quoting_part
from warehouse_fs.sources import Table

Look = dict[str, Any]
"""A row of the macro `misfits_query`."""

ROWS_SEEN = 2_000
LONG_ROWS_SEEN = 200_000
FEWEST_TO_JUDGE = 20
MOST_NEW_WORDS = 0.05
"""The share of a column of numbers that may have turned into text."""
CROWDED = 0.9
"""The share of a column's numbers that is too many for an end bin, if that held under half before."""


def check_job_fits(table: Table, job: Job, saved: list[SavedColumn]) -> None:
    """`job` counts under these bins."""
    by_name = {column.name.strip().casefold(): column for column in saved}
    if not job.long:
        columns = {column.name: by_name[column.name.strip().casefold()] for column in job.columns}
        check_fit(table, {name: column.for_type(table.types[name]) for name, column in columns.items()})
        return
    chosen = table.engine.macros.chosen_rows(job)
    rows = f"(SELECT * FROM {table.sql} WHERE {' AND '.join(chosen)}) AS named" if chosen else table.sql
    long = job.long.name_column, job.columns[0].name
    _judge(table, rows, {column.name: column for column in saved}, LONG_ROWS_SEEN, long)


def check_fit(table: Table, columns: Mapping[str, SavedColumn]) -> None:
    """Refuse numbers that cannot be read, and note what has only moved. `columns` go by the table's names."""
    _judge(table, table.sql, columns, ROWS_SEEN, None)


def _judge(
    table: Table, rows: str, columns: Mapping[str, SavedColumn], first: int, long: tuple[str, str] | None
) -> None:
    looks = _looks(table, rows, columns, first, long)
    # The first rows of a sorted table are unlike the rest, so what they suggest is checked on all.
    suspects = {name: columns[name] for name, look in looks.items() if _misfit(columns[name], look)}
    looks = _looks(table, rows, suspects, None, long)
    found = {name: _misfit(columns[name], look) for name, look in looks.items()}
    unread, wordy, recoded, moved = (
        [name for name in found if found[name] == how] for how in ("unread", "wordy", "recoded", "moved")
    )

    def example(names: list[str]) -> str:
        return f", such as {looks[names[0]]['example'][:40]!r}"

    if unread:
        raise InputError(
            f"The saved bins of {some(unread)} are for numbers, but the table has text there"
            f"{example(unread)}. Turn it into numbers with --query, or save the bins again."
        )
    if wordy:
        start = f"More values of {some(wordy)} are words than when the bins were saved"
        table.notes.append(quoting_part(start, example(wordy), ". Correct them, if they stand for numbers."))
    if recoded:
        start = f"Most values of {some(recoded)} were not saved"
        end = ", and count as (other). If they were spelt otherwise before, mend them with --query."
        table.notes.append(quoting_part(start, example(recoded), end))
    if moved:
        table.notes.append(
            f"Nearly all values of {some(moved)} now fall in the first or the last bin. "
            "If their unit has changed, convert them with --query."
        )


def _looks(
    table: Table,
    rows: str,
    columns: Mapping[str, SavedColumn],
    first: int | None,
    long: tuple[str, str] | None,
) -> dict[str, Look]:
    if not columns:
        return {}
    macros, names = table.engine.macros, list(columns)
    name_column, value_column = long or (None, None)
    described = [
        macros.column(value_column or name, table.types[value_column or name])
        | vars(column.bins)
        | {"special": column.special}
        for name, column in columns.items()
    ]
    select = macros.misfits_query(rows, described, first, name_column, names if long else [])
    found = sorted(table.engine.fetch_small(select).to_pylist(), key=lambda look: look["place"])
    return {names[look["place"] - 1]: look for look in found}


def _misfit(column: SavedColumn, look: Look) -> str | None:
    before = column.shares
    if column.bins.cuts is None:
        # Where (other) was large already, most of the rest must have joined it.
        other = before.get("other", 0) / (1 - before.get("missing", 0) or 1)
        is_recoded = look["unseen"] * 2 > look["present"] * (1 + other)
        return "recoded" if is_recoded and column.bins.levels else None
    # Only a column that was text can have had words, which had bins or else were missing.
    may_have_had = column.type == "text" and column.missing_woe is not None
    words_before = before.get("words") or (before.get("missing", CROWDED) if may_have_had else 0)
    if look["words"] > look["cells"] * (words_before + MOST_NEW_WORDS):
        is_spelt = look["spelt"] > look["cells"] * MOST_NEW_WORDS
        return "unread" if is_spelt or look["words"] > max(look["numbers"], FEWEST_TO_JUDGE) else "wordy"
    if look["numbers"] < FEWEST_TO_JUDGE or not column.bins.cuts:
        return None
    even_share = 1 / (len(column.bins.cuts) + 1)
    is_crowded = (
        look[end] >= look["numbers"] * CROWDED and before.get(end, even_share) * 2 < 1
        for end in ("first_bin", "last_bin")
    )
    return "moved" if any(is_crowded) else None
