"""The exact best merge of ordered pieces into bins whose mean outcome keeps to a shape.

A dynamic programme. Its state is the last bin, because the next one must differ from that beyond chance.
Many columns are solved at once, since each alone would spend its time in calls to NumPy.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Shape = tuple[int, ...]
"""The directions that the bins' means take in turn: (1,) rises, and (1, -1) has a peak."""
type Worth = Callable[[Floats, Floats], Floats]
"""What bins are worth, from their weights and their outcomes. The first axis is the column's."""

STANDARD_ERRORS = 1.959964
"""Neighbours must differ by this many: a two-sided test at 5 %."""
ROUNDING = 1e-9


@dataclass(frozen=True)
class Pieces:
    """One column's, in order. A unit of weight is one independent row."""

    weight: Floats
    outcome: Floats
    """The sum of weight times the target."""
    square: Floats
    """The sum of weight times its square."""
    least_weight: float


@dataclass(frozen=True)
class Merge:
    worth: float
    """Above that of one bin. Minus infinity if no merge has the shape."""
    ends: list[int]
    """After how many pieces each bin but the last ends."""


def best_merges(columns: Sequence[Pieces], shapes: Sequence[Shape], worth: Worth) -> list[dict[Shape, Merge]]:
    """For each column, the best merge of each shape. A shape with a turn needs its first part listed too."""
    size = max(len(column.weight) for column in columns)
    weight, outcome, square = (
        _spans([getattr(c, n) for c in columns], size) for n in ("weight", "outcome", "square")
    )
    least = np.array([column.least_weight for column in columns])[:, None, None]
    is_allowed = (weight > 0) & (weight >= least * (1 - ROUNDING))
    is_allowed[:, 0, size] = True
    with np.errstate(divide="ignore", invalid="ignore"):
        worths = np.where(is_allowed, worth(weight, outcome), -np.inf)
        mean = outcome / weight

        # best[shape][column, start, stop] is the most that bins up to `stop` are worth, given the last.
        best = {shape: np.full(weight.shape, -np.inf) for shape in shapes}
        for shape in shapes:
            best[shape][:, 0] = worths[:, 0] if len(shape) == 1 else -np.inf
        earlier = {shape: np.zeros(weight.shape, np.intp) for shape in shapes}
        for end in range(1, size):
            starts, stops = (
                np.flatnonzero(is_allowed[:, :, end].any(0)),
                np.flatnonzero(is_allowed[:, end].any(0)),
            )
            if not (len(starts) and len(stops)):
                continue
            left, right = slice(0, starts[-1] + 1), slice(stops[0], None)
            # Axes: column, the next bin's stop, the last bin's start.
            rise = mean[:, end, right, None] - mean[:, None, left, end]
            both = (sums[:, left, right].swapaxes(1, 2) for sums in (weight, mean, square))
            margin = _margin(weight[:, None, left, end], weight[:, end, right, None], *both)
            differs = {1: rise > margin, -1: rise < -margin}
            for shape in shapes:
                before = np.maximum(best[shape][:, left, end], best[shape[:1]][:, left, end])
                options = np.where(differs[shape[-1]], before[:, None], -np.inf)
                start = earlier[shape][:, end, right] = options.argmax(axis=2)
                reached = np.take_along_axis(options, start[:, :, None], 2)[:, :, 0]
                best[shape][:, end, right] = reached + worths[:, end, right]
    return [{shape: _traced(best, earlier, at, shape) for shape in shapes} for at in range(len(columns))]


def _spans(amounts: list[Floats], size: int) -> Floats:
    """For each column, start and stop, the sum of those pieces. Shorter columns end in empty pieces."""
    running = np.zeros((len(amounts), size + 1))
    for row, amount in zip(running, amounts, strict=True):
        row[1 : len(amount) + 1] = amount
    running = running.cumsum(axis=1)
    return running[:, None, :] - running[:, :, None]


def _margin(left: Floats, right: Floats, weight: Floats, mean: Floats, square: Floats) -> Floats:
    """By how much two bins' means may differ by chance. The last three are of both bins together."""
    variance = np.maximum(square - weight * mean * mean, ROUNDING * square)
    return STANDARD_ERRORS * np.sqrt(variance / (left * right))


def _traced(
    best: dict[Shape, Floats], earlier: dict[Shape, NDArray[np.intp]], at: int, shape: Shape
) -> Merge:
    stop = best[shape].shape[2] - 1
    start = int(best[shape][at, :, stop].argmax())
    worth, ends = float(best[shape][at, start, stop] - best[shape[:1]][at, 0, stop]), []
    while start:
        ends.append(start)
        start, stop = int(earlier[shape][at, start, stop]), start
        if best[shape[:1]][at, start, stop] >= best[shape][at, start, stop]:
            shape = shape[:1]
    return Merge(worth, ends[::-1])
