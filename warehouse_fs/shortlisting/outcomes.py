"""The target of a sample's rows, in one shape for two classes, for many, and for an amount."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from warehouse_fs.learning import skill

CAPPED_SHARE = 0.005
"""Of an amount's distinct values at each end. A few vast ones would otherwise decide every comparison."""

AMOUNT_STRATA = 10


@dataclass(frozen=True)
class Outcomes:
    values: np.ndarray
    """A column of True and False for each class, but one for two classes; or one of standardised amounts."""
    weights: np.ndarray
    """The user's, which the models learn under."""
    stands_for: np.ndarray
    """How many of the table's rows each was drawn from."""
    units: np.ndarray
    """Each row's customer, numbered from 0."""

    @classmethod
    def of_classes(cls, classes: np.ndarray, count: int, weights: np.ndarray, stands_for: np.ndarray) -> Self:
        columns = np.arange(1 if count == 2 else 0, count)
        return cls(classes[:, None] == columns, weights, stands_for, np.arange(len(classes)))

    @classmethod
    def of_amounts(cls, amounts: np.ndarray, weights: np.ndarray, stands_for: np.ndarray) -> Self:
        distinct = np.unique(amounts[np.isfinite(amounts)])
        ends = np.quantile(distinct, [CAPPED_SHARE, 1 - CAPPED_SHARE], method="nearest")
        capped = np.clip(amounts, *ends) / (np.abs(ends).max() or 1)
        standard = (capped - capped.mean()) / (capped.std() or 1)
        return cls(standard[:, None], weights, stands_for, np.arange(len(amounts)))

    def __len__(self) -> int:
        return len(self.values)

    def of_rows(self, rows: np.ndarray) -> Self:
        return replace(self, **{name: values[rows] for name, values in vars(self).items()})

    @property
    def is_amount(self) -> bool:
        return self.values.dtype != bool

    @property
    def varies(self) -> bool:
        return bool((self.values != self.values[:1]).any())

    @property
    def events(self) -> int:
        """The rows that do not have the commonest outcome."""
        return len(self) - int(np.unique(self.labels, return_counts=True)[1].max())

    @property
    def measure(self) -> str:
        return "R²" if self.is_amount else "AUC"

    @property
    def chance(self) -> float:
        """The skill of a model that knows nothing."""
        return 0.0 if self.is_amount else 0.5

    @property
    def labels(self) -> np.ndarray:
        """As LightGBM takes them."""
        return self.values[:, 0] if self.values.shape[1] == 1 else self.values.argmax(axis=1)

    @property
    def objective(self) -> dict[str, Any]:
        if self.values.shape[1] > 1:
            return {"objective": "multiclass", "num_class": self.values.shape[1]}
        return {"objective": "regression" if self.is_amount else "binary"}

    @property
    def strata(self) -> np.ndarray:
        """What each fold should hold its share of."""
        if not self.is_amount:
            return self.labels
        return np.searchsorted(np.sort(self.labels), self.labels) * AMOUNT_STRATA // len(self)

    def forecasts(self, scores: np.ndarray) -> np.ndarray:
        """A model's raw scores, as the values that it expects."""
        if self.is_amount:
            return scores
        rivals = np.logaddexp.reduce(scores, axis=1, keepdims=True)
        return np.exp(scores - (rivals if scores.shape[1] > 1 else np.logaddexp(0, scores)))

    def skill(self, forecasts: np.ndarray) -> skill.Skill:
        weights = self.weights * self.stands_for
        if self.is_amount:
            return skill.r_squared(self.labels, forecasts[:, 0], weights)
        return skill.mean_auc(self.values, forecasts, weights)
