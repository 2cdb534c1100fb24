"""The published method: fit both models, and measure each group three ways."""

from functools import partial
from typing import Any

import lightgbm
import numpy as np
from scipy import sparse

from warehouse_fs.groups.lasso import lasso
from warehouse_fs.groups.visits import Visits
from warehouse_fs.learning.trees import TREES
from warehouse_fs.threads import side_by_side

# LightGBM's set-up visits every user in every group, filled or not, so a vast table is narrowed first.
MOST_TREE_CELLS = 200_000_000
FEWEST_TREE_GROUPS = 4_000

AT_ZERO = 1e-34  # LightGBM parts 0 from all positive numbers with a threshold just below this.

AT_ONCE = 2  # A model takes one thread. Fitting more at once would cost memory.


def measure(visits: Visits, penalty: float) -> np.ndarray:
    """Each group's weight, n_split and gain."""
    models = [partial(_splits_and_gains, visits), partial(_weights, visits, penalty)]
    by_trees, by_regression = side_by_side(models, AT_ONCE)
    return np.column_stack([by_regression, by_trees])


def grow_trees(visits: Visits, settings: dict[str, Any]) -> lightgbm.Booster:
    most = max(MOST_TREE_CELLS // len(visits.clicked), FEWEST_TREE_GROUPS)
    frequency = sparse.csr_matrix(
        visits.frequency if visits.n_groups <= most else _most_promising(visits, most)
    )
    return lightgbm.train(
        settings, lightgbm.Dataset(frequency, visits.clicked, weight=visits.scaled_weights())
    )


def _most_promising(visits: Visits, most: int) -> sparse.csr_array:
    """The frequencies, emptied but for the groups whose flag or a bin would gain most as a first split."""
    weights, rate = visits.scaled_weights(), np.average(visits.clicked, weights=visits.weights)
    features = visits.flags_and_bins()
    pull, stiffness = (weights * (visits.clicked - rate)) @ features, (weights * rate * (1 - rate)) @ features
    gains = np.zeros(visits.n_groups)
    np.maximum.at(gains, visits.owners, pull**2 / (stiffness + TREES["lambda_l2"]))
    is_promising = np.isin(np.arange(visits.n_groups), np.argsort(-gains, kind="stable")[:most])
    return visits.frequency @ sparse.diags_array(is_promising, dtype=visits.frequency.dtype)


def _weights(visits: Visits, penalty: float) -> np.ndarray:
    coefficients = lasso(visits.flags_and_bins(), visits.clicked, visits.weights, penalty)
    return np.bincount(visits.owners, np.abs(coefficients)) / (1 + visits.bin_counts)


def _splits_and_gains(visits: Visits) -> np.ndarray:
    """A split on a flag is a split of its frequency at 0, so the trees need only half of the columns."""
    nodes = grow_trees(visits, TREES).trees_to_dataframe().dropna(subset="split_feature")
    groups = np.array([name.removeprefix("Column_") for name in nodes["split_feature"]], int)
    features = (groups, nodes["threshold"].between(0, AT_ZERO).to_numpy(int))
    splits, gains = np.zeros((2, visits.n_groups, 2))
    np.add.at(splits, features, 1)
    np.add.at(gains, features, nodes["split_gain"].to_numpy(float))
    return np.column_stack([splits.mean(axis=1), (gains / np.maximum(splits, 1)).mean(axis=1)])
