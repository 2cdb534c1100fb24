"""Levels that share a bin: which ones pool before they are merged, and what their bins are called."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from warehouse_fs.binning.merging import Floats, Pieces
from warehouse_fs.errors import InputError
from warehouse_fs.job import ColumnBins
from warehouse_fs.privacy import is_small
from warehouse_fs.render import macros

MOST_POOLS = 100
LONGEST_LABEL = 48
"""Past this many characters, a label counts the rest of its levels."""
CAUTION = 2
"""By how many standard errors the levels' spread is taken to be less than it looks."""


def ordered_pools(levels: NDArray, rows: Floats, pieces: Pieces) -> tuple[Pieces, list[list[str]]]:
    """Pieces in the order of their mean outcomes, and the levels of each.

    A level whose own mean is more chance than truth joins (other) first, unless it could fill a bin.
    """
    other, sums = macros("duckdb").other_level(), np.array([pieces.weight, pieces.outcome, pieces.square])
    is_large = pieces.weight >= max(pieces.least_weight, pieces.weight.sum() / MOST_POOLS)
    is_named = (is_large | (pieces.weight >= _weight_to_trust(pieces))) & (levels != other)
    is_named &= ~np.array(list(map(is_small, rows)))  # It may be a key, which a filter has made common.
    is_named[np.argsort(-pieces.weight, kind="stable")[macros("duckdb").most_levels() :]] = False
    names, pooled = levels[is_named], sums[:, is_named]
    if not is_named.all():
        names, pooled = np.append(names, other), np.column_stack([pooled, sums[:, ~is_named].sum(axis=1)])

    order = np.argsort((pooled[1] / pooled[0]).round(12), kind="stable")
    names, pooled = names[order], pooled[:, order]
    middles = (pooled[0].cumsum() - pooled[0] / 2) / pooled[0].sum()
    slices = np.arange(len(names)) if len(names) <= MOST_POOLS else (middles * MOST_POOLS).astype(int)
    starts = np.unique(slices, return_index=True)[1]
    weight, outcome, square = np.add.reduceat(pooled, starts, axis=1)
    contents = [part.tolist() for part in np.split(names, starts[1:])]
    return Pieces(weight, outcome, square, pieces.least_weight), contents


def _weight_to_trust(pieces: Pieces) -> float:
    """The weight at which chance moves a level's mean as much as levels truly differ (by their moments)."""
    weight, total, freedom = pieces.weight, pieces.weight.sum(), len(pieces.weight) - 1
    overall = pieces.outcome.sum() / total
    variance = pieces.square.sum() / total - overall**2
    between = (weight * (pieces.outcome / weight - overall) ** 2).sum()
    excess = between - variance * (freedom + CAUTION * np.sqrt(2 * freedom))
    return float(variance * (total - (weight**2).sum() / total) / excess) if excess > 0 else np.inf


def grouped_bins(feature: str, groups: Sequence[Sequence[str]]) -> ColumnBins:
    other, sizes = macros("duckdb").other_level(), Counter(chain.from_iterable(groups))
    if repeated := [level for level, size in sizes.items() if size > 1]:
        raise InputError(f"The level {repeated[0]!r} of {feature!r} is in two groups. Keep it in one.")
    labelled: dict[str, Sequence[str]] = {}
    for group in filter(None, groups):
        label = _label(sorted(group, key=lambda level: level == other))
        while label in labelled or (label == other and other not in group):
            label += "'"
        labelled[label] = list(group)
    return ColumnBins(levels=[level for level in sizes if level != other], groups=labelled)


def _label(levels: list[str]) -> str:
    shown = 1
    while shown < len(levels) and len(" | ".join(levels[: shown + 1])) <= LONGEST_LABEL:
        shown += 1
    return " | ".join(levels[:shown]) + (f" and {len(levels) - shown:,} more" if levels[shown:] else "")
