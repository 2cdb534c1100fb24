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
        return float(labels + pairs)

    @property
    def scarcity(self) -> float:
        """1 while labels are few, then towards 0: the table's shape must never outvote ample labels."""
        return float(np.clip(FEW_LABELS / max(self.support, 1), 0.001, 1))


class Pick(NamedTuple):
    feature: int
    score: float
    constraint_score: float
    margin_weight: float


def default_lambda(evidence: Evidence, variant: str) -> float:
    return 1 - MARGIN_SHARE * (evidence.scarcity if variant == "conditional" else 1)


def rank(evidence: Evidence, k: int, variant: str, lam: float, gamma: float) -> list[Pick]:
    """Pick the lowest score k times, or until only copies of the picks are left."""
    scorer, margin = _conditional(evidence) if variant == "conditional" else _trace(evidence)
    weights = margin_weights(margin, evidence.owners)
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
    return TraceScore(must, cannot, evidence.owners), _margin(evidence, neighbours, labels)


def _conditional(evidence: Evidence) -> tuple[ConditionalScore, np.ndarray]:
    values, labels, moments, scarcity = evidence.values, evidence.labels, evidence.moments, evidence.scarcity
    rows = np.arange(len(values))
    neighbours = values[nearest(values, rows, evidence.searched)]
    links, chance = None, 0.0
    if moments:
        labels = _guess_labels(values, labels)
        links = pooled_links(moments, Moments.of_rows(values, labels), GUESSED_SHARE * scarcity)
        chance = (2 - scarcity) * (len(moments.counts) - 1) / evidence.support  # guesses halve it
    must, cannot = _with_neighbours(evidence, neighbours, *_means(evidence, links))
    scorer = ConditionalScore(must, cannot, evidence.owners, SHRINKAGE * scarcity, chance)
    return scorer, _margin(evidence, neighbours, labels)


def _with_neighbours(
    evidence: Evidence, neighbours: np.ndarray, must: np.ndarray, cannot: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Blend in weak links: a row and its neighbour as a must-link, and two rows at random as a cannot-link."""
    values, share = evidence.values, NEIGHBOUR_SHARE * evidence.scarcity
    # Neighbours share their levels, so a text feature would otherwise earn this credit once for each.
    damping = 1 / np.sqrt(np.maximum(np.bincount(evidence.owners) - 1, 1))[evidence.owners]
    steps, centred = (values - neighbours) * damping, (values - values.mean(axis=0)) * damping
    return (
        (1 - share) * must + share * (steps.T @ steps) / len(values),
        (1 - share) * cannot + share * 2 * (centred.T @ centred) / len(values),
    )


def _guess_labels(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Give each unlabelled row the label of the nearest labelled one."""
    unknown = labels == UNLABELLED
    guessed = labels.copy()
    guessed[unknown] = labels[nearest(values, np.flatnonzero(unknown), np.flatnonzero(~unknown))]
    return guessed


def _means(evidence: Evidence, from_labels: Links | None) -> tuple[np.ndarray, np.ndarray]:
    listed = listed_links(evidence.values, evidence.pairs) if evidence.pairs else None
    return reduce(add, filter(None, [from_labels, listed])).means()


def _margin(evidence: Evidence, neighbours: np.ndarray, labels: np.ndarray) -> np.ndarray:
    margin = np.zeros(len(evidence.owners))
    if evidence.moments:
        margin += label_margin(evidence.values, neighbours, labels)
    if evidence.pairs:
        margin += listed_margin(evidence.values, neighbours, evidence.pairs)
    return margin
