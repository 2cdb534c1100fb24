"""How well a set of groups predicts users that no model has seen."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold

from warehouse_fs.groups.measures import AT_ONCE, grow_trees
from warehouse_fs.groups.visits import Visits
from warehouse_fs.learning import skill
from warehouse_fs.learning.trees import TREES
from warehouse_fs.threads import side_by_side

FOLDS = 5
AUC_TOLERANCE = 0.0005

# Deeper and less choosy than the trees that select, like the model that the kept groups will go on to feed.
JUDGE = TREES | {"num_iterations": 50, "num_leaves": 31, "min_gain_to_split": 0, "lambda_l2": 1}


@dataclass(frozen=True)
class Fold:
    train: Visits
    test: Visits

    def of_groups(self, kept: np.ndarray) -> Self:
        return type(self)(self.train.of_groups(kept), self.test.of_groups(kept))


@dataclass(frozen=True)
class Forecast:
    """Held-out users, with the mean of their log-odds by a ridge logistic regression and by boosted trees."""

    clicked: np.ndarray
    weights: np.ndarray
    log_odds: np.ndarray

    @property
    def auc(self) -> float:
        return skill.auc(self.clicked, self.log_odds, self.weights).value

    @property
    def loss(self) -> float:
        return float(log_loss(self.clicked, expit(self.log_odds), sample_weight=self.weights))

    def is_as_good_as(self, other: Self) -> bool:
        """Useless groups can raise an AUC by luck, as they break its ties. The log-loss makes them pay."""
        return self.auc >= other.auc - AUC_TOLERANCE or self.loss <= other.loss


def split(visits: Visits, most: int) -> list[Fold]:
    """Up to `most` of the folds of a stratified cross-validation."""
    folds = StratifiedKFold(min(FOLDS, *np.bincount(visits.clicked)), shuffle=True, random_state=0)
    rows = list(folds.split(visits.clicked, visits.clicked))[:most]
    return [Fold(visits.of_users(train), visits.of_users(test)) for train, test in rows]


def forecast(folds: list[Fold]) -> Forecast:
    return Forecast(
        np.concatenate([fold.test.clicked for fold in folds]),
        np.concatenate([fold.test.weights for fold in folds]),
        np.concatenate([_log_odds(fold) for fold in folds]),
    )


def _log_odds(fold: Fold) -> np.ndarray:
    if not fold.train.n_groups:
        return np.zeros(len(fold.test.clicked))
    models = [partial(model, fold.train, fold.test) for model in (_by_trees, _by_regression)]
    return np.mean(side_by_side(models, AT_ONCE), axis=0)


def _by_regression(train: Visits, test: Visits) -> np.ndarray:
    model = LogisticRegression(alpha=1 / 0.3, max_iter=1000)
    model.fit(train.flags_and_bins(), train.clicked, sample_weight=train.scaled_weights())
    return model.decision_function(test.flags_and_bins())


def _by_trees(train: Visits, test: Visits) -> np.ndarray:
    trees = grow_trees(train, JUDGE)
    return np.asarray(trees.predict(sparse.csr_matrix(test.frequency), raw_score=True, num_threads=1))
