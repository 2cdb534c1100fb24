"""The features of every target, with tree size and kept share chosen by inner validation."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from warehouse_fs import progress
from warehouse_fs.multitarget.base_models import Standardiser, ridge
from warehouse_fs.multitarget.encoding import Input, Rows, encode, learn_inputs
from warehouse_fs.multitarget.forest import Forest, at_most, grow_forest
from warehouse_fs.multitarget.narrowing import narrowed
from warehouse_fs.multitarget.recipe import Recipe
from warehouse_fs.threads import side_by_side

LEAVES = (4, 12, 32)
KEEPS = (100, 80, 50)
TUNING_ROWS = 3_000
ONE_FOLD_ROWS = 750  # Above this, one fold holds out enough rows to compare the settings.
TUNING_CELLS = 500_000


@dataclass(frozen=True)
class Features:
    """The fitted features: a forest per target, over the same inputs."""

    inputs: list[Input]
    forests: dict[str, Forest]

    def names(self, target: str) -> list[str]:
        return [f"{target}_tree_{number + 1}" for number in range(len(self.forests[target].trees))]

    def beside_inputs(self, rows: Rows, seen: pd.DataFrame | None = None) -> np.ndarray:
        """The inputs, then every target's features. Training rows pass their targets as `seen`."""
        outputs = [
            forest.outputs(rows, None if seen is None else seen[target].to_numpy())
            for target, forest in self.forests.items()
        ]
        return np.hstack([rows.values, *outputs])

    def rests_on(self, target: str) -> pd.Series:
        """Each original column's share in a target's features, largest first."""
        shares = pd.Series(self.forests[target].importances(len(self.inputs)))
        by_column = shares.groupby(np.array([source.column for source in self.inputs])).sum()
        return by_column[by_column > 0].sort_values(ascending=False, kind="stable")


def fit_features(
    table: pd.DataFrame, targets: pd.DataFrame, recipe: Recipe, advance: Callable[[], None]
) -> tuple[Features, Rows]:
    """The features, and the table as encoded for them. Calls `advance` after each target."""
    rows = encode(table, learn_inputs(table))

    def grow(column: pd.Series) -> Forest:
        known, target = labelled(rows, column)
        return grow_forest(known, target, tune(known, target, recipe))

    forests = side_by_side([partial(grow, targets[name]) for name in targets], advance=advance)
    return Features(rows.inputs, dict(zip(targets, forests, strict=True))), rows


def steps(stage: str, total: int) -> Callable[[], None]:
    """Announce a stage, and return what to call after each of its steps."""
    progress.report(stage, 0, total)
    done = count(1)
    return lambda: progress.report(stage, next(done), total)


def labelled(rows: Rows, target: pd.Series) -> tuple[Rows, np.ndarray]:
    """The rows that have this target, and its values."""
    return rows[target.notna().to_numpy()] if target.hasnans else rows, target.dropna().to_numpy()


def tune(rows: Rows, target: np.ndarray, recipe: Recipe) -> Recipe:
    """Fill the recipe's open settings with those that give ridge the least error on held-out rows."""
    if recipe.leaves and recipe.keep:
        return recipe
    rows = rows.of_columns(narrowed(rows, target, recipe))
    most = int(np.clip(TUNING_CELLS // len(rows.inputs), 500, TUNING_ROWS))
    some = at_most(most, len(target), np.random.default_rng(recipe.seed))
    errors: dict[Recipe, float] = defaultdict(float)
    folds = KFold(3, shuffle=True, random_state=recipe.seed).split(some)
    for train, test in islice(folds, 1 if len(some) > ONE_FOLD_ROWS else None):
        seen, unseen = rows[some[train]], rows[some[test]]
        known, hidden = target[some[train]], target[some[test]]
        for leaves in [recipe.leaves] if recipe.leaves else LEAVES:
            grown = grow_forest(seen, known, replace(recipe, leaves=leaves))
            for forest in map(grown.keeping, [recipe.keep] if recipe.keep else KEEPS):
                errors[forest.recipe] += np.sum(
                    (ridge_predictions(forest, seen, known, unseen) - hidden) ** 2
                )
    return min(errors, key=errors.__getitem__)


def ridge_predictions(forest: Forest, train: Rows, target: np.ndarray, test: Rows) -> np.ndarray:
    seen, unseen = forest.beside_inputs(train, target), forest.beside_inputs(test)
    scale = Standardiser(seen)
    return ridge().fit(scale(seen), target).predict(scale(unseen))
