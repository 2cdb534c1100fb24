"""The greedy loop, and the three rules that it can follow."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from warehouse_fs import progress

DUPLICATE_FROM = 0.95
"""The symmetric uncertainty with a picked feature at which a column is its duplicate."""


@dataclass(frozen=True)
class Rule:
    is_joint: bool
    """Whether it needs I(X, S; Y) for each candidate X and picked S, or else I(X; S)."""
    merit: Callable[[pd.Series, pd.DataFrame], pd.Series]
    """Each candidate's score, from I(X; Y) and those bits, which have a row per X and a column per S."""


MRMR = Rule(False, lambda relevance, bits: relevance[bits.index] - bits.mean(axis="columns"))
JMI = Rule(True, lambda relevance, bits: bits.sum(axis="columns"))
CMIM = Rule(True, lambda relevance, bits: (bits - relevance[bits.columns]).min(axis="columns"))


@dataclass(frozen=True)
class Pick:
    feature: str
    score: float
    duplicates: list[str]


def pick(
    rule: Rule, relevance: pd.Series, k: int, measure: Callable[[list[str], str], pd.DataFrame]
) -> list[Pick]:
    """Up to k picks. Ties go to the feature that comes first in `relevance`.

    `measure(candidates, picked)` gives each candidate's `bits` and `symmetric_uncertainty`.
    """
    picks: list[Pick] = []
    merits, bits = relevance, pd.DataFrame(index=relevance.index)
    while len(picks) < k and not merits.empty:
        progress.report("Picking", len(picks), min(k, len(relevance)))
        merits = merits.round(12)  # Sums of weights differ in their last bits from run to run.
        best = merits.idxmax()
        beside = measure(list(merits.index.drop(best)), best)
        duplicates = list(beside.index[beside["symmetric_uncertainty"] >= DUPLICATE_FROM])
        picks.append(Pick(best, merits[best], duplicates))
        bits = pd.concat([bits, beside["bits"].rename(best)], axis="columns").drop([best, *duplicates])
        merits = rule.merit(relevance, bits)
    return picks
