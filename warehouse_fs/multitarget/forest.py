"""One target's random-subspace trees, whose outputs are its features."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from warehouse_fs.multitarget.encoding import Rows
from warehouse_fs.multitarget.narrowing import narrowed
from warehouse_fs.multitarget.recipe import MOST_DEPTH, Recipe

FEWEST_LEAF_ROWS = 2
SPLIT_ROWS = 10_000  # Enough to place a small tree's splits. Its leaves still average every row.


@dataclass(frozen=True)
class Tree:
    """A tree over the inputs at `subspace`, with the centred target's statistics in each leaf, by node."""

    subspace: np.ndarray
    model: ExtraTreeRegressor
    count: np.ndarray
    mean: np.ndarray
    variance: np.ndarray

    def leaves(self, rows: Rows) -> np.ndarray:
        return self.model.tree_.apply(rows.ranks[:, self.subspace])


@dataclass(frozen=True)
class Forest:
    """The trees of one target. Only the `recipe.keep` % of leaves with the least variance give an output."""

    recipe: Recipe
    centre: float
    trees: list[Tree]

    def keeping(self, keep: float) -> Forest:
        return replace(self, recipe=replace(self.recipe, keep=keep))

    def kept(self) -> list[np.ndarray]:
        """For each tree, which nodes are kept. The leaves of all trees are ranked together; ties stay."""
        variances = np.sort(np.concatenate([tree.variance[tree.count > 0] for tree in self.trees]))
        limit = variances[ceil(len(variances) * (self.recipe.keep or 100) / 100) - 1]
        return [tree.variance <= limit for tree in self.trees]

    def outputs(self, rows: Rows, seen: np.ndarray | None = None) -> np.ndarray:
        """One column per tree. Training rows pass their target as `seen`, to be left out of their leaf."""
        outputs = np.empty((len(rows.ranks), len(self.trees)), order="F")
        for position, (tree, kept) in enumerate(zip(self.trees, self.kept(), strict=True)):
            leaves = tree.leaves(rows)
            means = tree.mean[leaves]
            if seen is not None:
                own_pull = (seen - self.centre - means) / (tree.count[leaves] - 1)
                means -= np.where(np.isnan(seen), 0, own_pull)
            outputs[:, position] = np.where(kept[leaves], means, 0)
        return outputs

    def beside_inputs(self, rows: Rows, seen: np.ndarray | None = None) -> np.ndarray:
        return np.hstack([rows.values, self.outputs(rows, seen)])

    def importances(self, inputs: int) -> np.ndarray:
        """Each input's share of the variance that the splits remove."""
        removed = np.zeros(inputs)
        for tree in self.trees:
            removed[tree.subspace] += tree.model.tree_.compute_feature_importances(normalize=False)
        return removed.clip(0) / (removed.sum() or 1)


@config_context(skip_parameter_validation=True)  # On small tables it costs more than the trees do.
def grow_forest(rows: Rows, target: np.ndarray, recipe: Recipe) -> Forest:
    """Grow the trees on rows that all have the target. A text column is drawn with all its levels."""
    random = np.random.default_rng(recipe.seed)
    owners, columns = rows.owners, narrowed(rows, target, recipe)
    centre = float(target.mean())
    trees = []
    for _ in range(recipe.trees):
        drawn = random.choice(columns, recipe.columns_per_tree(len(columns)), replace=False)
        subspace = np.flatnonzero(np.isin(owners, drawn))
        trees.append(grow_tree(rows, target - centre, subspace, recipe.leaves, random))
    return Forest(recipe, centre, trees)


def grow_tree(
    rows: Rows, target: np.ndarray, subspace: np.ndarray, leaves: int | None, random: np.random.Generator
) -> Tree:
    """Each split is the best of one random cut per input: the best of all cuts would fit the noise."""
    model = ExtraTreeRegressor(
        max_leaf_nodes=leaves,
        max_depth=MOST_DEPTH,
        min_samples_leaf=FEWEST_LEAF_ROWS,
        max_features=None,
        random_state=random.integers(2**31),
    )
    ranks = rows.ranks[:, subspace]
    some = at_most(SPLIT_ROWS, len(target), random)
    # scikit-learn takes a tiny variance for none, so the target's unit must not matter.
    model.fit(ranks[some], target[some] / (np.abs(target).max() or 1), check_input=False)
    leaf, nodes = model.tree_.apply(ranks), model.tree_.node_count
    count = np.bincount(leaf, minlength=nodes)
    mean = np.bincount(leaf, target, nodes) / np.maximum(count, 1)
    variance = np.bincount(leaf, (target - mean[leaf]) ** 2, nodes) / np.maximum(count, 1)
    return Tree(subspace, model, count, mean, variance)


def at_most(most: int, rows: int, random: np.random.Generator) -> np.ndarray:
    """The positions of all rows, or of `most` random ones, in order."""
    return np.arange(rows) if rows <= most else np.sort(random.choice(rows, most, replace=False))
