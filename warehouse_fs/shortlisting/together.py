"""Pairs of columns that act only together. Trees miss them, since neither is worth a first split."""

import numpy as np

from warehouse_fs.learning.skill import spread
from warehouse_fs.shortlisting.alone import first_known
from warehouse_fs.shortlisting.pulling import Sample

MOST_PAIRS = 20
MOST_CLASSES = 3
FALSE_PAIRS = 1e-3
"""At most this many are expected by chance, among all pairs."""


def signs_of(sample: Sample) -> np.ndarray:
    """A row for each column, which halves it: 1 or -1, and 0 for a missing number."""
    signs = np.zeros(sample.values.shape[::-1], np.int8)
    for row, (name, series) in zip(signs, sample.values.items(), strict=True):
        values = series.to_numpy()
        if name in sample.levelled:
            row[:] = np.where(values % 2, 1, -1)
        elif len(first := first_known(values)):
            middle = first[len(first) // 2]
            is_high = values > middle if np.sum(first > middle) > np.sum(first < middle) else values >= middle
            row[:] = np.where(is_high, 1, -1) * ~np.isnan(values)
    return signs


def missed_pairs(signs: np.ndarray, errors: np.ndarray, units: np.ndarray) -> list[tuple[int, int]]:
    """The pairs whose product of signs goes with a model's held-out errors, the clearest first."""
    signs = signs.astype(np.float32)
    evidence = np.zeros((len(signs), len(signs)), np.float32)
    for error in errors.T[:MOST_CLASSES]:
        centred = error - error.mean()
        scale = max(spread(centred, units), float(np.linalg.norm(centred))) or 1
        evidence = np.maximum(evidence, np.abs(signs * (centred / scale).astype(np.float32) @ signs.T))
    least = np.sqrt(2 * np.log(evidence.size / FALSE_PAIRS))  # Hoeffding's bound, for each pair.
    ones, others = np.nonzero(np.triu(evidence > least, 1))
    clearest = np.argsort(-evidence[ones, others].round(2), kind="stable")[:MOST_PAIRS]
    return list(zip(ones[clearest].tolist(), others[clearest].tolist(), strict=True))
