"""Files whose first row is data, and files in which a later row is not."""

import re
from collections.abc import Iterator
from itertools import pairwise

from warehouse_fs.sources.text.spellings import MISSING

_FEWEST_ROWS = 5
"""Fewer rows say too little about what their columns hold."""
_FEWEST_RISING = 5
_MOST_EXTRA_HEADERS = 2
_MOST_TELLING_CELLS = 10
_FIGURES = re.compile(r"[-+($€£]*[.,]?[0-9][-+0-9.,/:% eE)$€£]*")
"""A number or a date."""
_MISSING = re.compile(MISSING)


def seems_data(cells: tuple[str, ...], rows: list[list[str]]) -> bool:
    """Whether a supposed header is like the rows under it: figures over figures, levels over themselves."""
    if len(rows) < _FEWEST_ROWS:
        return False
    alike, figures = 0, []
    for cell, values in zip(cells, _columns(rows), strict=True):
        if _MISSING.fullmatch(cell):
            continue
        if not _are_figures(values):
            alike += 1 if cell in values else -1 if len(set(values)) <= len(values) / 2 else 0
        elif _FIGURES.fullmatch(cell):
            alike += 1
            figures.append(cell)
        else:
            return False
    return alike > len(cells) / 3 and not _are_names(figures)


def extra_headers(rows: list[list[str]]) -> int:
    """How many of the first rows have words where all the later ones have figures, as names or units do."""
    if not rows or all(_FIGURES.fullmatch(cell) or _MISSING.fullmatch(cell) for cell in rows[0]):
        return 0
    for count in range(_MOST_EXTRA_HEADERS, 0, -1):
        if len(rows) >= count + _FEWEST_ROWS:
            below = list(_columns(rows[count:]))
            if all(_is_heading(row, below) for row in rows[:count]):
                return count
    return 0


def telling_cells(header: tuple[str, ...]) -> dict[int, str]:
    """By place, the names by which a repeat of the header can be told, as `cat` leaves them.

    A header with figures or twins in it might be a row of data, so it has none.
    """
    named = {place: cell for place, cell in enumerate(header[:_MOST_TELLING_CELLS]) if cell}
    is_telling = 1 < len(named) == len(set(named.values())) and not any(
        map(_FIGURES.fullmatch, named.values())
    )
    return named if is_telling else {}


def _is_heading(row: list[str], below: list[list[str]]) -> bool:
    """It has words over the figures, and none of the levels that come later."""
    cells = [(cell.strip(), values) for cell, values in zip(row, below, strict=True)]
    over_figures = [cell for cell, values in cells if _are_figures(values)]
    return _are_words(over_figures) and not any(cell in values for cell, values in cells)


def _columns(rows: list[list[str]]) -> Iterator[list[str]]:
    return ([v.strip() for v in values if not _MISSING.fullmatch(v)] for values in zip(*rows, strict=True))


def _are_figures(values: list[str]) -> bool:
    return bool(values) and all(map(_FIGURES.fullmatch, values))


def _are_words(cells: list[str]) -> bool:
    """One word throughout, such as "unknown", is more likely to be a row of data."""
    words = [cell for cell in cells if not _MISSING.fullmatch(cell)]
    return len(set(words)) > 1 and len(words) > len(cells) / 2 and not any(map(_FIGURES.fullmatch, words))


def _are_names(figures: list[str]) -> bool:
    """Columns may be named 0, 1, 2, by years or months, or by rising wavelengths."""
    if len(figures) > 1 and all(re.fullmatch(r"\d{4}-\d\d(-\d\d)?", cell) for cell in figures):
        return all(one < other for one, other in pairwise(figures))
    try:
        steps = [float(other) - float(one) for one, other in pairwise(figures)]
    except ValueError:
        return False
    return set(steps) == {1} or (len(figures) >= _FEWEST_RISING and min(steps) > 0)
