"""Which columns the trees of a large, wide table draw from."""

import numpy as np

from warehouse_fs.learning.skill import explained
from warehouse_fs.multitarget.encoding import Rows
from warehouse_fs.multitarget.recipe import Recipe

# A tree's cost is its rows times its columns. Past this many cells, the columns are cut down.
MOST_CELLS = 2_000_000
FEWEST_COLUMNS = 200
BANDS = 8


def narrowed(rows: Rows, target: np.ndarray, recipe: Recipe) -> np.ndarray:
    """The numbers of the columns, ascending: all, or those that say most of the target alone.

    A given `tree_columns` is the published step, which draws from all.
    """
    most = max(MOST_CELLS // len(target), FEWEST_COLUMNS)
    owners = rows.owners
    if recipe.tree_columns is not None or owners.max() < most:
        return np.unique(owners)
    errors = (target - target.mean()) / (target.std() or 1)
    evidence = np.bincount(owners, [_explained(ranks, errors) for ranks in rows.ranks.T])
    return np.sort(np.argsort(-evidence, kind="stable")[:most])


def _explained(ranks: np.ndarray, errors: np.ndarray) -> float:
    """The sum of squares that bands of one input explain, less the 1 that each further band gets by luck."""
    freedom, squares = explained((ranks * (BANDS / (ranks.max() + 1))).astype(int), errors)
    return squares - freedom
