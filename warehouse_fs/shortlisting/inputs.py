"""A sample as the trees read it: training rows and testing rows, with levels turned into numbers."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from warehouse_fs.shortlisting.outcomes import Outcomes
from warehouse_fs.shortlisting.pulling import Sample
from warehouse_fs.shortlisting.splitting import deal

MOST_PLAIN_LEVELS = 8
"""Trees can part more levels than this so many ways that even noise gains. Those stand as their means."""

PRIOR_ROWS = 20
"""A level's mean is drawn towards the overall one as by this many rows."""

ENCODING_FOLDS = 5
MOST_ENCODED_CLASSES = 5


@dataclass(frozen=True)
class Split:
    rows: tuple[np.ndarray, np.ndarray]
    """Of the sample: those to train on, and those to test on."""
    train: Outcomes
    test: Outcomes
    inputs: np.ndarray
    """A row for each input, with its values in the training rows and then in the testing rows."""
    owners: np.ndarray
    """For each input, the numbers of the two columns that it comes from. Most come from one, twice."""
    is_levels: np.ndarray

    @classmethod
    def of(cls, sample: Sample, train_rows: np.ndarray, test_rows: np.ndarray) -> Self:
        train, rows = sample.outcomes.of_rows(train_rows), np.concatenate([train_rows, test_rows])
        hands = deal(train, ENCODING_FOLDS)
        inputs, owners, is_levels = [], [], []
        for column, (name, series) in enumerate(sample.values.items()):
            values, levels = series.to_numpy()[rows], series.max() + 1 if name in sample.levelled else 0
            made = _level_means(values, train, hands) if levels > MOST_PLAIN_LEVELS else [_narrow(values)]
            inputs += made
            owners += [(column, column)] * len(made)
            is_levels += [2 < levels <= MOST_PLAIN_LEVELS] * len(made)
        test = sample.outcomes.of_rows(test_rows)
        return cls(
            (train_rows, test_rows), train, test, np.array(inputs), *map(np.array, (owners, is_levels))
        )

    def with_products(self, signs: np.ndarray, pairs: list[tuple[int, int]]) -> Self:
        """With an input for each pair of columns: the product of their rows of `signs`."""
        if not pairs:
            return self
        rows = np.concatenate(self.rows)
        products = [signs[one, rows] * signs[other, rows] for one, other in pairs]
        return replace(
            self,
            inputs=np.vstack([self.inputs, *products]),
            owners=np.vstack([self.owners, pairs]),
            is_levels=np.append(self.is_levels, [False] * len(pairs)),
        )

    def inputs_of(self, columns: list[int]) -> np.ndarray:
        return np.flatnonzero(np.isin(self.owners, columns).all(axis=1))


def _narrow(values: np.ndarray) -> np.ndarray:
    """As float32. LightGBM takes tiny numbers for 0, and float32 blurs large ones, so those become ranks."""
    smallest, largest = 1e-20, 2.0**24
    if not smallest < np.fmax.reduce(np.abs(values)) < largest:
        values = pd.Series(values).rank(method="dense").to_numpy()
    return values.astype(np.float32)


def _level_means(levels: np.ndarray, train: Outcomes, hands: np.ndarray) -> list[np.ndarray]:
    """The mean outcome of each row's level, in training rows of other hands: no row sees its own."""
    count, trained = int(levels.max()) + 1, levels[: len(train)]
    cells, weights = hands * count + trained, train.weights / train.weights.mean()

    def elsewhere(amounts: np.ndarray) -> np.ndarray:
        by_hand = np.bincount(cells, amounts, ENCODING_FOLDS * count).reshape(ENCODING_FOLDS, count)
        totals = by_hand.sum(axis=0)
        return np.concatenate([totals[trained] - by_hand[hands, trained], totals[levels[len(train) :]]])

    sizes, outcomes = elsewhere(weights) + PRIOR_ROWS, train.values.T[:MOST_ENCODED_CLASSES]
    errors = [outcome - np.average(outcome, weights=weights) for outcome in outcomes]
    return [(elsewhere(weights * error) / sizes).astype(np.float32) for error in errors]
