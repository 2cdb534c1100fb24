"""From the three measures to a decision. `measures` has a row per group and a column per name in MEASURES."""

import numpy as np

MEASURES = ("weight", "n_split", "gain")


def shares(measures: np.ndarray) -> np.ndarray:
    """Each measure over its largest value: the scale of a1, a2 and a3."""
    largest = measures.max(axis=0)
    return measures / np.where(largest > 0, largest, 1)


def weak(measures: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """Whether each group is weak on each measure."""
    return shares(measures) < thresholds


def kept(measures: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """Only a group that is weak on all three measures is dropped."""
    return np.asarray(~weak(measures, thresholds).all(axis=1))


def allowances(decoys: int) -> list[int]:
    """How many decoys may pass each threshold, from the strictest choice to all of them."""
    steps = [min(2, decoys // 200)]
    while steps[-1] < decoys:
        steps.append(max(4, 4 * steps[-1]))
    return steps


def thresholds_against(measures: np.ndarray, decoys: np.ndarray, allowed: int) -> np.ndarray:
    """a1, a2 and a3 such that a group must beat all decoys but `allowed`; infinite where none does."""
    bar = np.sort(decoys, axis=0)[-1 - allowed] if allowed < len(decoys) else 0
    return np.where(measures > bar, shares(measures), np.inf).min(axis=0)
