"""The rows of totals and averages that a spreadsheet leaves under its data."""

import re
from itertools import dropwhile, takewhile
from typing import Any, NamedTuple

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.sources.text.kinds import FILE_NUMBER, TextColumn

_SUM = re.compile(r"((grand )?totals?|sum) ?:?", re.IGNORECASE)
_MEAN = re.compile(r"(average|avg|mean) ?:?", re.IGNORECASE)
_MAYBE_SUM = re.compile(r"(grand )?totals?\b.*", re.IGNORECASE)
"""Total for March, or a shop named Total Wine."""

_LAST_ROWS = 5
_COLUMNS_TRIED = 30
_FEWEST_TERMS = 2
"""A sum of fewer values than this, zeros aside, is no evidence."""
_FEWEST_UNLABELLED_TERMS = 5
# What rounding for display can do to a sum and to an average.
_SUM_SLACK = 2e-3
_MEAN_SLACK = 1e-2

_ROW_NUMBER = "wfs_row"

Row = dict[str, Any]
Tails = dict[int, list[Row]]
"""The last rows of each file, by its number. The very last comes first."""


class Mark(NamedTuple):
    """The text by which a row that is not data can be told."""

    column: str
    text: str


def last_rows(engine: DuckDB, table: str) -> Tails:
    ends = engine.fetch_small(f"SELECT max(rowid) FROM {table} GROUP BY {FILE_NUMBER}")[0].to_pylist()
    if not ends:
        return {}
    wanted = ", ".join(str(end - back) for end in ends for back in range(_LAST_ROWS))
    select = f"SELECT *, rowid AS {_ROW_NUMBER} FROM {table} WHERE rowid IN ({wanted}) ORDER BY rowid DESC"
    tails: Tails = {}
    for row in engine.fetch_small(select).to_pylist():
        tails.setdefault(row[FILE_NUMBER], []).append(row)
    return tails


def labelled_totals(engine: DuckDB, table: str, tails: Tails, columns: list[TextColumn]) -> list[Mark]:
    """The marks of the rows that end a file with "total" or "average", and of any footer under them.

    Their numbers must bear that out in some file, and no other row may have such a mark.
    """
    endings = {file: ending for file, rows in tails.items() if (ending := _ending(rows, columns))}
    summaries = {file: [row for _, row in ending] for file, ending in endings.items()}
    evidence = _evidence(engine, table, summaries, columns, _FEWEST_TERMS)
    marks: list[Mark] = []
    for file, ending in endings.items():
        judged = zip((mark.text for mark, _ in ending), evidence[file], strict=True)
        if all(_bears_out(text, found) for text, found in judged if is_label(text)):
            marks += [mark for mark, _ in reversed(ending) if mark not in marks]
    if not marks:
        return []
    stored = {column.name: engine.macros.quote(column.stored) for column in columns}
    is_marked = " OR ".join(f"{stored[mark.column]} = {engine.macros.text(mark.text)}" for mark in marks)
    marked = engine.fetch(f"SELECT count(*) FROM {table} WHERE {is_marked}")[0][0].as_py()
    return marks if marked == sum(mark in marks for ending in endings.values() for mark, _ in ending) else []


def drop_unlabelled_totals(engine: DuckDB, table: str, tails: Tails, columns: list[TextColumn]) -> bool:
    """Delete each file's last row if it holds nothing but sums of the others, and perhaps averages."""
    words = [column.stored for column in columns if not column.is_number]
    last = {file: rows[:1] for file, rows in tails.items() if all(rows[0][name] is None for name in words)}
    totals = []
    for file, [found] in _evidence(engine, table, last, columns, _FEWEST_UNLABELLED_TERMS).items():
        [row] = last[file]
        if "other" not in found and found.count("sum") >= (1 if None in row.values() else 2):
            totals.append(str(row[_ROW_NUMBER]))
    if totals:
        engine.execute(f"DELETE FROM {table} WHERE rowid IN ({', '.join(totals)})")
    return bool(totals)


def is_label(value: str | None) -> bool:
    return any(pattern.fullmatch(value or "") for pattern in (_SUM, _MEAN, _MAYBE_SUM))


def _ending(rows: list[Row], columns: list[TextColumn]) -> list[tuple[Mark, Row]]:
    """Of a file's last rows, those with a label, and the footers under them: a text alone in its row."""
    texts = [column for column in columns if column.type == "VARCHAR"]

    def marks(row: Row) -> list[Mark]:
        return [Mark(column.name, row[column.stored]) for column in texts if row[column.stored] is not None]

    def label(row: Row) -> Mark | None:
        return next((mark for mark in marks(row) if is_label(mark.text)), None)

    def is_footer(row: Row) -> bool:
        filled = sum(row[column.stored] is not None for column in columns)
        return filled == len(marks(row)) == 1 and not label(row)

    summaries = list(takewhile(label, dropwhile(is_footer, rows)))
    ending = [*takewhile(is_footer, rows), *summaries] if summaries else []
    return [(label(row) or marks(row)[0], row) for row in ending]


def _evidence(
    engine: DuckDB, table: str, summaries: Tails, columns: list[TextColumn], terms: int
) -> dict[int, list[list[str]]]:
    """For each of the rows, and each column that can tell, what it holds of the other rows of its file:
    their "sum", their "mean" or "other".
    """
    rows = [row for own in summaries.values() for row in own]
    numbers = [c.stored for c in columns if c.is_number and any(row[c.stored] is not None for row in rows)]
    if not (numbers := numbers[:_COLUMNS_TRIED]):
        return {file: [[] for _ in own] for file, own in summaries.items()}
    values = [f"{engine.macros.quote(name)}::double" for name in numbers]
    facts = ", ".join(f"[sum({value}), avg({value}), count(nullif({value}, 0))]" for value in values)
    answers = engine.fetch_small(
        f"SELECT {FILE_NUMBER}, [{facts}] AS facts FROM {table} "
        f"WHERE rowid NOT IN ({', '.join(str(row[_ROW_NUMBER]) for row in rows)}) GROUP BY 1"
    )
    data = dict(zip(*answers.to_pydict().values(), strict=True))
    return {
        file: [
            [
                _holding(row[name], total, mean)
                for name, (total, mean, nonzero) in zip(numbers, data.get(file, ()), strict=False)
                if row[name] is not None and nonzero >= terms
            ]
            for row in own
        ]
        for file, own in summaries.items()
    }


def _holding(value: float, total: float, mean: float) -> str:
    if abs(value - total) < _SUM_SLACK * abs(total):
        return "sum"
    return "mean" if abs(value - mean) < _MEAN_SLACK * max(abs(mean), 0.5) else "other"


def _bears_out(label: str, found: list[str]) -> bool:
    if _MEAN.fullmatch(label):
        return found.count("mean") > found.count("other")
    if _SUM.fullmatch(label):
        return "sum" in found
    return "sum" in found and found.count("other") < len(found) / 2
