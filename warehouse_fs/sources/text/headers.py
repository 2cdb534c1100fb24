"""Which row of a file names its columns, and with which delimiter.

DuckDB's sniffer will not do: it takes a padded title for the header, may take rows for comments, and
spends seconds on a wide file.
"""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from warehouse_fs.errors import InputError

DELIMITERS = (",", ";", "\t", "|", "\x01")
ROWS_SEARCHED = 100

_QUOTED_NAMES = re.compile(r'"[^"]*"(?: "[^"]*")+\s*')
"""A header as R's write.table leaves it by default."""
_NUMBER = re.compile(r"[-+]?[0-9][0-9.,]*")


@dataclass(frozen=True)
class Header:
    delimiter: str
    cells: tuple[str, ...]
    first_line: int
    last_line: int
    """Lines count from 1. A quoted name may run over several. Both are 0 if there is no header."""


def split_rows(lines: list[str], delimiter: str) -> Iterator[tuple[range, list[str]]]:
    """Each row that holds something, after the numbers of its lines."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 1
    with suppress(csv.Error):  # A very long value ends the preview, and DuckDB judges it.
        for row in reader:
            if any(map(str.strip, row)):
                yield range(start, reader.line_num + 1), row
            start = reader.line_num + 1


def find_header(
    lines: list[str], target: str | None, delimiter: str | None, line: int | None
) -> Header | None:
    """The header under the delimiter that makes the best table of the first lines. None if they are empty."""
    wanted = _tidy(target).casefold() if target else None
    ranked = []
    present = [mark for mark in DELIMITERS if any(mark in text for text in lines)]
    if lines and _QUOTED_NAMES.fullmatch(lines[0]):
        present.append(" ")
    for mark in [delimiter] if delimiter else present or [","]:
        from_line = (found for found in split_rows(lines, mark) if found[0].start >= (line or 1))
        if not (numbered := [*islice(from_line, ROWS_SEARCHED)]):
            continue
        rows = [row for _, row in numbered]
        if line == 0:
            numbered.insert(0, (range(1), [""] * len(rows[0])))
        elif _has_row_names(rows, lines[numbered[0][0].start - 1]):
            rows[0].insert(0, "")
        position = _header_position(rows, wanted) if line is None else 0
        span, cells = numbered[position]
        header = Header(mark, tuple(map(_tidy, cells)), span[0], span[-1])
        aligned = sum(len(row) == len(cells) for row in rows[position:])
        names_target = any(cell.casefold() == wanted for cell in header.cells)
        ranked.append(((names_target, len(cells) > 1, aligned, len(cells)), header))
    if line and not ranked:
        raise InputError(f"The file holds nothing from line {line:,} on. Check --header-row.")
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _has_row_names(rows: list[list[str]], first_line: str) -> bool:
    """R's write.table starts each row with its name or number, and leaves that column out of the header."""
    header, *data = rows
    if len(data) < 2 or any(len(row) != len(header) + 1 for row in data) or not any(row[-1] for row in data):
        return False
    if len(header) < 2 or not all(header) or not any(_NUMBER.fullmatch(cell) for cell in data[0]):
        return False  # A title, above the header.
    names = [row[0] for row in data]
    is_numbered = names == [str(number) for number in range(1, len(names) + 1)]
    return is_numbered or (first_line.startswith('"') and len(set(names)) == len(names))


def _header_position(rows: list[list[str]], target: str | None) -> int:
    """The row that names the target, or else the first that is too full to be a title."""
    filled = [sum(map(bool, map(str.strip, row))) for row in rows]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    full = max(count for count, row in zip(filled, rows, strict=True) if len(row) == width)
    # Titles and export details fill a row from the left. A gap suggests a header with a blank name.
    has_gap = [not all(row[:count]) for row, count in zip(rows, filled, strict=True)]
    first = next(
        position
        for position, count in enumerate(filled)
        if count >= full or (count > full / 2 and count > 2) or (count == full - 1 and has_gap[position])
    )
    naming = [p for p, row in enumerate(rows) if target and target in map(str.casefold, map(str.strip, row))]
    if first in naming:
        return first
    above = [p for p in naming if p < first and filled[p] > 1 and len(rows[p]) == width]
    # Further down, the target's name may be a mere value: then it recurs, or stands beside numbers.
    below = [p for p in naming if p > first]
    if len(below) == 1 and not any(_NUMBER.fullmatch(cell) for cell in rows[below[0]]):
        return below[0]
    return above[-1] if above else first


def _tidy(cell: str) -> str:
    return re.sub(r"\s*\n\s*", " ", unicodedata.normalize("NFC", cell).strip())


def column_names(cells: tuple[str, ...]) -> list[str]:
    """Names that SQL can tell apart: column3 for a blank third cell, and age_2 for a second age."""
    written = {cell.casefold() for cell in cells}
    names: dict[str, str] = {}
    for position, cell in enumerate(cells, 1):
        name = stem = cell or f"column{position}"
        copy = 1
        while name.casefold() in names or (name != cell and name.casefold() in written):
            copy += 1
            name = f"{stem}_{copy}"
        names[name.casefold()] = name
    return list(names.values())
