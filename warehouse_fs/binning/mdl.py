"""Fayyad and Irani's rule for cutting a number by the target, as Weka's Discretize filter has it."""

import math

import numpy as np
lazy from scipy.stats import entropy

from warehouse_fs.binning.merging import Floats


def mdl_cuts(lowest: Floats, highest: Floats, weights: Floats) -> list[float]:
    """Cut points for sorted groups of values, given each group's range and its weight in each class.

    A cut lies midway between two groups, or at the end of the first if the next one's start is unknown (NaN).
    """
    cuts = []
    pending = [(0, len(weights))]
    while pending:
        start, stop = pending.pop()
        if (left_groups := _best_split(weights[start:stop])) is not None:
            split = start + left_groups
            below, above = float(highest[split - 1]), float(lowest[split])
            middle = below / 2 + above / 2
            cuts.append(middle if below <= middle < above else below)
            pending += [(start, split), (split, stop)]
    return sorted(cuts)


def _best_split(weights: Floats) -> int | None:
    """How many groups go left, or None if no cut saves more bits than it takes to describe."""
    if len(weights) < 2:
        return None
    whole = weights.sum(axis=0)
    left = weights.cumsum(axis=0)[:-1]
    right = weights[::-1].cumsum(axis=0)[-2::-1]
    remaining = np.add(*(side.sum(axis=1) * entropy(side, base=2, axis=1) for side in (left, right)))
    best = int(np.argmin(np.round(remaining, 9)))
    saved_bits = whole.sum() * entropy(whole, base=2) - remaining[best]

    def described(part: Floats) -> float:
        return float(np.count_nonzero(part) * entropy(part, base=2))

    table_bits = (
        math.log2(3 ** int(np.count_nonzero(whole)) - 2)
        - described(whole)
        + described(left[best])
        + described(right[best])
    )
    candidates = max(whole.sum() - 1, 1)  # Weka charges for a cut between any two rows, equal or not.
    return best + 1 if saved_bits > max(math.log2(candidates) + table_bits, 1e-9) else None
