"""From sums and rows to picks: arrays in, a ranking out."""

from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np

from warehouse_fs.constraint.links import (
    UNLABELLED,
    Links,
    Moments,
    Pairs,
    listed_links,
    pooled_links,
    published_links,
)
from warehouse_fs.constraint.margin import label_margin, listed_margin, margin_weights, nearest
from warehouse_fs.constraint.scores import ConditionalScore, TraceScore
from warehouse_fs.constraint.unlabelled import fair_weights, guess_labels, neighbour_links

# What stands in for labels while they are few. Each fades as they grow: see `Evidence.scarcity`.
FEW_LABELS = 300
MARGIN_SHARE = 0.2  # 1 - lambda
GUESSED_SHARE = 0.75
NEIGHBOUR_SHARE = 0.1
SHRINKAGE = 0.3

MOST_SEARCHED = 30_000  # only the rows of very many listed pairs, or of very many classes, pass this


@dataclass(frozen=True)
class Evidence:
    """What was pulled from the table. At least one of `moments` and `pairs` is given."""

    values: np.ndarray  # the scaled rows: all of the table, or a sample
    labels: np.ndarray  # their class numbers, or UNLABELLED
    owners: np.ndarray  # each column's feature number, ascending
    moments: Moments | None
    pairs: Pairs | None

    @property
    def searched(self) -> np.ndarray:
        """The positions of the rows that may be another's neighbour."""
        count = min(len(self.values), MOST_SEARCHED)
        return np.arange(count) * len(self.values) // count

    @property
    def support(self) -> float:
        """How many labels of two equal classes would tell as much: the rarer class or link decides."""
        labels = 4 * self.moments.cannot_pairs / self.moments.counts.sum() if self.moments else 0
        pairs = 4 * self.pairs.must.var() * len(self.pairs.must) if self.pairs else 0
        return max(float(labels + pairs), 1)

    @property
    def scarcity(self) -> float:
        """1 while labels are few, then towards 0: the table's shape must never outvote ample labels."""
        return float(np.clip(FEW_LABELS / self.support, 0.001, 1))


class Pick(NamedTuple):
    feature: int
    score: float
    constraint_score: float
    margin_weight: float


def default_lambda(evidence: Evidence, variant: str) -> float:
    return 1 - MARGIN_SHARE * (evidence.scarcity if variant == "conditional" else 1)


def rank(evidence: Evidence, k: int, variant: str, lam: float, gamma: float) -> list[Pick]:
    """Pick the lowest score k times, or until only copies of the picks are left."""
    scorer, weights = _conditional(evidence) if variant == "conditional" else _trace(evidence)
    picks: list[Pick] = []
    while len(picks) < k:
        ratings = scorer.rate()
        ratings[[pick.feature for pick in picks]] = np.nan
        if np.isnan(ratings).all():
            break
        scores = (lam * ratings if lam else 0) + (1 - lam) * gamma / (weights + gamma)
        open_ = np.flatnonzero(~np.isnan(ratings))
        best = int(open_[scores[open_].round(10).argmin()])  # a tie goes to the first, in any units
        picks.append(Pick(best, scores[best], ratings[best], weights[best]))
        scorer.pick(best)
    return picks


def _trace(evidence: Evidence) -> tuple[TraceScore, np.ndarray]:
    values, labels, moments = evidence.values, evidence.labels, evidence.moments
    rows = np.arange(len(values))
    needed = rows if evidence.pairs else rows[labels != UNLABELLED]
    neighbours = np.zeros_like(values)
    neighbours[needed] = values[nearest(values, needed, evidence.searched)]
    must, cannot = _means(evidence, published_links(moments) if moments else None)
    weights = margin_weights(_margin(evidence, neighbours, labels), evidence.owners)
    return TraceScore(must, cannot, evidence.owners), weights


def _conditional(evidence: Evidence) -> tuple[ConditionalScore, np.ndarray]:
    values, labels, owners, moments = evidence.values, evidence.labels, evidence.owners, evidence.moments
    guessed, weak, shrinkage = np.multiply([GUESSED_SHARE, NEIGHBOUR_SHARE, SHRINKAGE], evidence.scarcity)
    neighbours = values[nearest(values, np.arange(len(values)), evidence.searched)]
    links, chance = None, 0.0
    if moments:
        labels = guess_labels(values, labels)
        links = pooled_links(moments, Moments.of_rows(values, labels), guessed)
        chance = (1 - guessed) * 2 * (len(moments.counts) - 1) / evidence.support
    must, cannot = (1 - weak) * _means(evidence, links) + weak * neighbour_links(values, neighbours, owners)
    weights = fair_weights(_margin(evidence, neighbours, labels), values, owners)
    return ConditionalScore(must, cannot, owners, shrinkage, chance), weights


def _means(evidence: Evidence, from_labels: Links | None) -> np.ndarray:
    listed = listed_links(evidence.values, evidence.pairs) if evidence.pairs else None
    return reduce(add, filter(None, [from_labels, listed])).means()


def _margin(evidence: Evidence, neighbours: np.ndarray, labels: np.ndarray) -> np.ndarray:
    margin = np.zeros(len(evidence.owners))
    if evidence.moments:
        margin += label_margin(evidence.values, neighbours, labels)
    if evidence.pairs:
        margin += listed_margin(evidence.values, neighbours, evidence.pairs)
    return margin
