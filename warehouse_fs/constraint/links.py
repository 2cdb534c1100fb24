"""How far apart must-link and cannot-link rows lie, from sums instead of pairs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

UNLABELLED = -1


@dataclass(frozen=True)
class Moments:
    """Sums over the labelled rows. Classes are numbered from 0, and each has a row."""

    counts: np.ndarray  # by class
    sums: np.ndarray  # by class and column
    squares: np.ndarray  # by class and column
    products: np.ndarray  # by column and column, all classes together

    @classmethod
    def of_rows(cls, values: np.ndarray, labels: np.ndarray) -> Self:
        """Add up rows that are already in memory."""
        members = [values[labels == label] for label in range(labels.max() + 1)]
        labelled = values[labels != UNLABELLED]
        return cls(
            counts=np.array([len(rows) for rows in members], dtype=float),
            sums=np.array([rows.sum(axis=0) for rows in members]),
            squares=np.array([np.square(rows).sum(axis=0) for rows in members]),
            products=labelled.T @ labelled,
        )

    @property
    def centres(self) -> np.ndarray:
        return self.sums / self.counts[:, None]

    @property
    def within(self) -> np.ndarray:
        """The covariance of rows about their own class's centre."""
        return (self.products - self.sums.T @ self.centres) / max((self.counts - 1).sum(), 1)

    @property
    def must_pairs(self) -> float:
        return float(self.counts @ (self.counts - 1) / 2)

    @property
    def cannot_pairs(self) -> float:
        return float(self.counts @ (self.counts.sum() - self.counts) / 2)


@dataclass(frozen=True)
class Pairs:
    """Pairs that the user listed, as positions among the rows in memory."""

    first: np.ndarray
    second: np.ndarray
    must: np.ndarray  # False for a cannot-link pair
    weight: np.ndarray


@dataclass(frozen=True)
class Links:
    """Over each kind of pair: the sum of the outer products of the rows' differences, and the count.

    For the variant `trace`, only the diagonals of the sums are right.
    """

    must_sum: np.ndarray
    cannot_sum: np.ndarray
    must_pairs: float
    cannot_pairs: float

    def __add__(self, other: Links) -> Links:
        return Links(
            self.must_sum + other.must_sum,
            self.cannot_sum + other.cannot_sum,
            self.must_pairs + other.must_pairs,
            self.cannot_pairs + other.cannot_pairs,
        )

    def means(self) -> np.ndarray:
        return np.array([self.must_sum / self.must_pairs, self.cannot_sum / self.cannot_pairs])


def listed_links(values: np.ndarray, pairs: Pairs) -> Links:
    """A weight counts against the others of its kind. Heavier must-links would only look further apart."""

    def gaps(is_kind: np.ndarray) -> np.ndarray:
        weights = pairs.weight[is_kind]
        relative = weights * len(weights) / (weights.sum() or 1)
        return (values[pairs.first[is_kind]] - values[pairs.second[is_kind]]) * np.sqrt(relative)[:, None]

    must, cannot = gaps(pairs.must), gaps(~pairs.must)
    return Links(must.T @ must, cannot.T @ cannot, len(must), len(cannot))


def published_links(moments: Moments) -> Links:
    """Every pair of labelled rows, by `M = sum n_c S_c` and `C = n S - M`. `trace` needs only diagonals."""
    must = moments.counts @ moments.squares - np.square(moments.sums).sum(axis=0)
    every = moments.counts.sum() * moments.squares.sum(axis=0) - np.square(moments.sums.sum(axis=0))
    return Links(np.diag(must), np.diag(every - must), moments.must_pairs, moments.cannot_pairs)


def pooled_links(known: Moments, guessed: Moments, share: float) -> Links:
    """The same pairs if all classes had one covariance, with `share` of each estimate from guessed labels.

    Without pooling, the largest class owns nearly all must-link pairs, and any column that is quiet in
    that class scores well whether or not it tells the classes apart.
    """
    must = 2 * ((1 - share) * known.within + share * guessed.within)
    centres = (1 - share) * known.centres + share * guessed.centres
    centres -= np.average(centres, axis=0, weights=known.counts)
    between = known.counts.sum() * (centres.T * known.counts) @ centres
    return Links(
        must * known.must_pairs, must * known.cannot_pairs + between, known.must_pairs, known.cannot_pairs
    )
