"""The rows of totals and averages that a spreadsheet leaves under its data."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.sources.text.kinds import TextColumn

_SUM = re.compile(r"((grand )?totals?|sum) ?:?", re.IGNORECASE)
_MEAN = re.compile(r"(average|avg|mean) ?:?", re.IGNORECASE)
_MAYBE_SUM = re.compile(r"(grand )?totals?\b.*", re.IGNORECASE)
"""Total for March, or a shop named Total Wine."""

_LAST_ROWS = 3
_COLUMNS_TRIED = 30
_FEWEST_TERMS = 2
"""A sum of fewer values than this, zeros aside, is no evidence."""
_FEWEST_UNLABELLED_TERMS = 5
# What rounding for display can do to a sum and to an average.
_SUM_SLACK = 2e-3
_MEAN_SLACK = 1e-2

Row = dict[str, Any]


@dataclass(frozen=True)
class Totals:
    column: str
    """The name of the column that holds the labels."""
    labels: tuple[str, ...]


def labelled_totals(
    engine: DuckDB, table: str, rows: list[Row], columns: list[TextColumn], files: int
) -> Totals | None:
    """The last rows, if each says "total" or "average", once a file, and its numbers bear that out."""
    for column in columns:
        if column.type != "VARCHAR":
            continue
        labels = list(takewhile(_is_label, (row[column.name] for row in rows)))
        if not labels:
            continue
        is_labelled = {
            label: f"{engine.macros.quote(column.name)} = {engine.macros.text(label)}" for label in labels
        }
        is_summary = f"coalesce({' OR '.join(is_labelled.values())}, false)"
        summaries = engine.fetch(f"SELECT count(*) FROM {table} WHERE {is_summary}")[0][0].as_py()
        if summaries <= files * len(is_labelled) and all(
            _bears_out(label, _evidence(engine, table, _filled(columns, row), is_labelled[label], is_summary))
            for label, row in zip(labels, rows, strict=False)
        ):
            return Totals(column.name, tuple(reversed(labels)))
    return None


def drop_unlabelled_totals(engine: DuckDB, table: str, row: Row, columns: list[TextColumn]) -> bool:
    """Delete the last row if it holds nothing but sums of the others, and perhaps averages."""
    if any(row[column.name] is not None for column in columns if not column.is_number):
        return False
    is_last = f"rowid = {_last_rowid(engine, table)}"
    found = _evidence(engine, table, _filled(columns, row), is_last, is_last, _FEWEST_UNLABELLED_TERMS)
    sums_needed = 1 if None in row.values() else 2
    if "other" in found or found.count("sum") < sums_needed:
        return False
    engine.execute(f"DELETE FROM {table} WHERE {is_last}")
    return True


def _last_rowid(engine: DuckDB, table: str) -> int:
    return engine.fetch(f"SELECT coalesce(max(rowid), 0) FROM {table}")[0][0].as_py()


def last_rows(engine: DuckDB, table: str) -> list[Row]:
    """The last comes first."""
    before = _last_rowid(engine, table) - _LAST_ROWS
    return engine.fetch_small(f"FROM {table} WHERE rowid > {before} ORDER BY rowid DESC").to_pylist()


def _is_label(value: str | None) -> bool:
    return any(pattern.fullmatch(value or "") for pattern in (_SUM, _MEAN, _MAYBE_SUM))


def _filled(columns: list[TextColumn], row: Row) -> list[str]:
    return [c.name for c in columns if c.is_number and row[c.name] is not None][:_COLUMNS_TRIED]


def _evidence(
    engine: DuckDB, table: str, names: list[str], is_row: str, is_summary: str, terms: int = _FEWEST_TERMS
) -> list[str]:
    """For each column that can tell, what the row holds of the data: its "sum", its "mean" or "other"."""
    if not names:
        return []
    questions = []
    for name in map(engine.macros.quote, names):
        data = f"CASE WHEN NOT {is_summary} THEN {name}::double END"
        own = f"sum(CASE WHEN {is_row} THEN {name}::double END)"
        questions.append(f"[{own}, sum({data}), avg({data}), count(nullif({data}, 0))]")
    found = []
    for answer in engine.fetch(f"SELECT {', '.join(questions)} FROM {table}").columns:
        own, total, mean, nonzero = answer[0].as_py()
        if nonzero >= terms:
            is_sum = abs(own - total) < _SUM_SLACK * abs(total)
            is_mean = abs(own - mean) < _MEAN_SLACK * max(abs(mean), 0.5)
            found.append("sum" if is_sum else "mean" if is_mean else "other")
    return found


def _bears_out(label: str, found: list[str]) -> bool:
    if _MEAN.fullmatch(label):
        return found.count("mean") > found.count("other")
    if _SUM.fullmatch(label):
        return "sum" in found
    return "sum" in found and found.count("other") < len(found) / 2
