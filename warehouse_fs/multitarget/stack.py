"""Base models per target, their blend, and the latent stage across targets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import nnls
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold

from warehouse_fs.multitarget.base_models import BaseModel, Standardiser, View, default_models
from warehouse_fs.multitarget.encoding import Rows
from warehouse_fs.multitarget.features import Features, fit_features, labelled
from warehouse_fs.multitarget.forest import Forest, grow_forest
from warehouse_fs.multitarget.recipe import Recipe
from warehouse_fs.threads import THREADS, side_by_side

EVEN_BLEND_ROWS = 10  # The pull towards equal weights is worth this many rows.
LATENT_PENALTIES = np.logspace(1, 6, 11)


class Panel:
    """One target's base models, fitted on the rows that its forest grew on."""

    def __init__(
        self, rows: Rows, target: np.ndarray, forest: Forest, regressors: Sequence[BaseEstimator]
    ) -> None:
        given = {str(n): BaseModel("with_features", clone(model)) for n, model in enumerate(regressors)}
        self.models = given or default_models(len(target), forest.recipe.seed)
        self.forest = forest
        matrix = forest.beside_inputs(rows, target)
        self.scale = Standardiser(matrix)
        self.weights = np.sqrt(forest.importances(len(rows.inputs)))
        views = self.views(matrix)
        for model in self.models.values():
            model.regressor.fit(views[model.view], target)

    def views(self, matrix: np.ndarray) -> dict[View, np.ndarray]:
        scaled = self.scale(matrix)
        inputs = scaled[:, : len(self.weights)]
        return {"with_features": scaled, "inputs": inputs, "weighted": inputs * self.weights}

    def opinions(self, rows: Rows) -> np.ndarray:
        """One column per model: how far it puts each row from the training mean."""
        views = self.views(self.forest.beside_inputs(rows))
        predictions = [model.regressor.predict(views[model.view]) for model in self.models.values()]
        return np.column_stack(predictions) - self.forest.centre


@dataclass(frozen=True)
class Blend:
    """One target's panel, with the weights that its out-of-fold opinions earned."""

    panel: Panel
    weights: np.ndarray

    def opinion(self, rows: Rows) -> np.ndarray:
        return self.panel.opinions(rows) @ self.weights


@dataclass(frozen=True)
class Stack:
    """The whole model. The blends' opinions, scaled, are the latent space that corrects each target."""

    features: Features
    blends: dict[str, Blend]
    scale: Standardiser
    corrections: list[RidgeCV]

    def predict(self, rows: Rows) -> np.ndarray:
        opinions = np.column_stack([blend.opinion(rows) for blend in self.blends.values()])
        opinions += np.column_stack([model.predict(self.scale(opinions)) for model in self.corrections])
        return opinions + [forest.centre for forest in self.features.forests.values()]


def fit_stack(
    table: pd.DataFrame,
    targets: pd.DataFrame,
    recipe: Recipe,
    regressors: Sequence[BaseEstimator],
    advance: Callable[[], None],
) -> Stack:
    """Fit every stage. With no `regressors`, the default ones. Calls `advance` twice per target."""
    features, rows = fit_features(table, targets, recipe, advance)
    blends, opinions = {}, {}
    for name, forest in features.forests.items():
        blends[name], opinions[name] = fit_blend(rows, targets[name], forest, regressors)
        advance()
    latent = np.column_stack(list(opinions.values()))
    scale = Standardiser(latent)
    corrections = [
        fit_correction(scale(latent), targets[name].to_numpy() - forest.centre - opinions[name])
        for name, forest in features.forests.items()
    ]
    return Stack(features, blends, scale, corrections)


def fit_blend(
    rows: Rows, column: pd.Series, forest: Forest, regressors: Sequence[BaseEstimator]
) -> tuple[Blend, np.ndarray]:
    """The blend, and for every row an opinion from models that never saw that row's target."""
    known, target = labelled(rows, column)
    splitter = KFold(5 if len(target) <= 500 else 3, shuffle=True, random_state=forest.recipe.seed)
    folds = list(splitter.split(target))

    def opinions_without(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        seen = known[train]
        regrown = grow_forest(seen, target[train], forest.recipe)
        return Panel(seen, target[train], regrown, regressors).opinions(known[test])

    fits: list[Callable[[], Any]] = [partial(Panel, known, target, forest, regressors)]
    fits += [partial(opinions_without, *fold) for fold in folds]
    # A user's regressor may have threads of its own, or draw from one random generator for the whole process.
    panel, *by_fold = side_by_side(fits, threads=1 if regressors else THREADS)
    held_out = np.vstack(by_fold)[np.argsort(np.concatenate([test for _, test in folds]))]
    blend = Blend(panel, blend_weights(held_out, target - forest.centre))
    opinion = blend.opinion(rows) if column.hasnans else np.empty(len(column))
    opinion[column.notna()] = held_out @ blend.weights
    return blend, opinion


def blend_weights(opinions: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Non-negative least squares. The weights' sum is free, so on noise they fall to 0: predict the mean."""
    models = opinions.shape[1]
    row_error = np.mean((opinions.mean(axis=1) - target) ** 2)
    unevenness = np.sqrt(EVEN_BLEND_ROWS * row_error) * (np.eye(models) - 1 / models)
    unit = target.std() or 1
    return nnls(np.vstack([opinions, unevenness]) / unit, np.r_[target, np.zeros(models)] / unit)[0]


def fit_correction(latent: np.ndarray, residual: np.ndarray) -> RidgeCV:
    """What the latent space knows of one blend's errors. With no evidence, the penalty leaves nothing."""
    known = ~np.isnan(residual)
    return RidgeCV(LATENT_PENALTIES, fit_intercept=False).fit(latent[known], residual[known])
