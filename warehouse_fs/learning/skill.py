"""How well scores predict outcomes, and how sure that is."""

from dataclasses import dataclass
from typing import Self

import numpy as np

NINETY_FIVE_PERCENT = 1.96

BEYOND_CHANCE = 4
"""In standard errors: odds of one in 30,000. It is strict, since folds that share training rows agree."""

EVEN_SPREAD = 12**-0.5
"""The standard deviation of ranks without ties."""


@dataclass(frozen=True)
class Skill:
    value: float
    influence: np.ndarray
    """What each row adds to the error of the value. Skills on the same rows subtract row by row."""

    def __sub__(self, other: Self) -> Self:
        return type(self)(self.value - other.value, self.influence - other.influence)

    def error(self, units: np.ndarray) -> float:
        """The standard error. Rows with the same number in `units` are one customer's, and err together."""
        return spread(self.influence, units)

    def interval(self, units: np.ndarray) -> tuple[float, float]:
        margin = NINETY_FIVE_PERCENT * self.error(units)
        return self.value - margin, self.value + margin


def spread(terms: np.ndarray, units: np.ndarray) -> float:
    """The standard deviation of the sum of terms whose mean is 0."""
    return float(np.sqrt(np.sum(np.bincount(units, terms) ** 2)))


def auc(is_event: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> Skill:
    """With the influence that gives DeLong's variance."""
    shares = weights / np.where(is_event, weights[is_event].sum(), weights[~is_event].sum())
    places = np.unique(scores, return_inverse=True)[1]
    events, others = np.bincount(places, shares * is_event), np.bincount(places, shares * ~is_event)
    others_below, events_above = np.cumsum(others) - others / 2, 1 - np.cumsum(events) + events / 2
    value = round(float(np.sum(events * others_below)), 10)
    return Skill(value, shares * (np.where(is_event, others_below[places], events_above[places]) - value))


def mean_auc(is_of_class: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> Skill:
    """Each class against the rest, weighted by its share. Both arrays have a column for each class."""
    present = np.flatnonzero(is_of_class.any(axis=0) & ~is_of_class.all(axis=0))
    skills = [auc(is_of_class[:, place], scores[:, place], weights) for place in present]
    sizes = weights @ is_of_class[:, present]
    value = np.average([skill.value for skill in skills], weights=sizes)
    return Skill(float(value), np.average([skill.influence for skill in skills], axis=0, weights=sizes))


def r_squared(amounts: np.ndarray, forecasts: np.ndarray, weights: np.ndarray) -> Skill:
    errors = weights * (amounts - forecasts) ** 2
    variation = weights * (amounts - np.average(amounts, weights=weights)) ** 2
    unexplained = errors.sum() / variation.sum()
    return Skill(float(1 - unexplained), (unexplained * variation - errors) / variation.sum())


def centred_ranks(values: np.ndarray) -> np.ndarray:
    """From -0.5 to 0.5. Ties share their mean."""
    places, sizes = np.unique(values, return_inverse=True, return_counts=True)[1:]
    return (np.cumsum(sizes) - sizes / 2)[places] / len(values) - 0.5


def beats_chance(outcomes: np.ndarray, scores: np.ndarray, units: np.ndarray) -> bool:
    """Whether two sets of `centred_ranks` go together.

    Two spreads bound that of chance. The products' own is too wide for a few events that are all found,
    and that of evenly spread scores is too wide for a rare flag.
    """
    if_even = max(spread(outcomes, units), float(np.linalg.norm(outcomes))) * EVEN_SPREAD
    return bool(outcomes @ scores > BEYOND_CHANCE * min(spread(outcomes * scores, units), if_even))


def explained(bands: np.ndarray, errors: np.ndarray) -> tuple[int, float]:
    """The degrees of freedom of some bands, and the sum of squared errors that they explain."""
    counts, sums = np.bincount(bands), np.bincount(bands, errors)
    return int(np.count_nonzero(counts)) - 1, float(np.sum(sums**2 / np.maximum(counts, 1)))
