"""The published method: fit both models, measure each group three ways, and find the weak ones."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import Any

import lightgbm
import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from warehouse_fs.groups.visits import Visits

MEASURES = ("weight", "n_split", "gain")

# Small trees that stop by themselves once no split is worth its while. A group's split count then grows
# with the evidence for it, however far another group towers over it.
TREES: dict[str, Any] = {
    "objective": "binary",
    "num_iterations": 100,
    "learning_rate": 0.3,
    "num_leaves": 8,
    "min_gain_to_split": 5,
    "min_data_in_leaf": 10,
    "lambda_l2": 5,
    "max_bin": 63,
    # One thread and a fixed layout add up in one order, so every run and machine grows the same trees.
    "num_threads": 1,
    "force_row_wise": True,
    "verbosity": -1,
}

_liblinear = Lock()  # it draws from one random generator for the whole process


def measure(visits: Visits, penalty: float) -> np.ndarray:
    """One row per group, one column per name in MEASURES."""
    return np.column_stack([_weights(visits, penalty), *_splits_and_gains(visits)])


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


def grow_trees(features: sparse.csr_array, visits: Visits, settings: dict[str, Any]) -> lightgbm.Booster:
    data = lightgbm.Dataset(sparse.csr_matrix(features), visits.clicked, weight=visits.scaled_weights())
    return lightgbm.train(settings, data)


def side_by_side(fit: Callable[[Any], Any], inputs: Iterable[Any]) -> list[Any]:
    """A model takes one thread and frees the interpreter, so fit two at once. More would cost memory."""
    pool = ThreadPoolExecutor(2)
    try:
        return list(pool.map(fit, inputs))
    finally:
        pool.shutdown(cancel_futures=True)


def _weights(visits: Visits, penalty: float) -> np.ndarray:
    # liblinear penalises the intercept like any other coefficient; scaling it up makes that negligible.
    model = LogisticRegression(
        C=1 / penalty, l1_ratio=1, solver="liblinear", intercept_scaling=10, random_state=0
    )
    with _liblinear:
        model.fit(visits.flags_and_bins(), visits.clicked, sample_weight=visits.weights)
    groups = np.arange(visits.n_groups)
    owners = np.concatenate([groups, groups.repeat(visits.bin_counts)])
    return np.bincount(owners, np.abs(model.coef_[0])) / (1 + visits.bin_counts)


def _splits_and_gains(visits: Visits) -> tuple[np.ndarray, np.ndarray]:
    trees = grow_trees(visits.flags_and_frequencies(), visits, TREES)
    splits = trees.feature_importance("split").reshape(2, -1)
    gains = trees.feature_importance("gain").reshape(2, -1)
    return splits.mean(axis=0), (gains / np.maximum(splits, 1)).mean(axis=0)
