"""The two constraint scores. Each rates every feature as the next pick, and is told what was picked.

`owners` gives each encoded column's feature, numbered from 0: a text feature owns one column per level.
A rating of NaN means that the feature must not be picked.
"""

import numpy as np

ROUNDING = 1e-10  # columns are z-scores, so a mean square below this is zero
LEAST_SPREAD = 0.01  # keeps a column that happens to be flat within each class from looking perfect
COPY_CORRELATION = 0.999


class TraceScore:
    """As published: the picked set's must-link differences over its cannot-link differences."""

    def __init__(self, must: np.ndarray, cannot: np.ndarray, owners: np.ndarray) -> None:
        self.own = np.array([np.bincount(owners, matrix.diagonal()) for matrix in (must, cannot)])
        self.picked = np.zeros((2, 1))

    def rate(self) -> np.ndarray:
        must, cannot = self.picked + self.own
        return np.divide(must, cannot, out=np.full_like(must, np.inf), where=cannot > ROUNDING)

    def pick(self, feature: int) -> None:
        self.picked += self.own[:, [feature]]


class ConditionalScore:
    """The same ratio, for the part of a feature that the picked ones do not explain.

    A feature of several columns gets the ratio of its determinants. Each further column would lower that
    by luck alone, by about `chance`, so the ratio is multiplied by `luck`.
    """

    def __init__(
        self, must: np.ndarray, cannot: np.ndarray, owners: np.ndarray, shrinkage: float, chance: float
    ) -> None:
        self.cannot, self.owners = cannot, owners
        self.residuals = (1 - shrinkage) * np.array([must, cannot])
        self.residuals += np.diag(shrinkage * (must.diagonal() + LEAST_SPREAD))
        self.explained = np.zeros(len(owners), dtype=bool)
        widths = np.bincount(owners)
        self.luck = (1 + chance) ** np.maximum(widths - 2, 0)
        # Features of one width are rated together: a row of column positions for each.
        self.batches = [
            np.flatnonzero(widths[owners] == width).reshape(-1, width) for width in np.unique(widths)
        ]

    def rate(self) -> np.ndarray:
        ratios = np.empty(len(self.luck))
        for columns in self.batches:
            must, cannot = np.linalg.slogdet(self.residuals[:, columns[:, :, None], columns[:, None, :]])[1]
            with np.errstate(invalid="ignore"):  # nothing is left of a picked feature
                ratios[self.owners[columns[:, 0]]] = np.exp(must - cannot)
        return np.where(self._copies(), np.nan, ratios * self.luck)

    def pick(self, feature: int) -> None:
        spread = np.sqrt(self.cannot.diagonal().clip(min=ROUNDING))
        for column in np.flatnonzero(self.owners == feature):
            self.explained |= np.abs(self.cannot[column]) >= COPY_CORRELATION * spread * spread[column]
            for matrix in self.residuals:
                matrix -= np.outer(matrix[column], matrix[column] / matrix[column, column])

    def _copies(self) -> np.ndarray:
        """Shrinkage leaves a little of a copy behind, which could still beat a weak feature."""
        spread = self.cannot.diagonal()
        explained = np.bincount(self.owners, spread * self.explained)
        return explained > COPY_CORRELATION * np.bincount(self.owners, spread.clip(min=ROUNDING))
