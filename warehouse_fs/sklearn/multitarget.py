"""Target-specific features, and the regressor built on them, as estimators."""

import os
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, RegressorMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from warehouse_fs.errors import InputError
from warehouse_fs.multitarget.encoding import Rows, encode
from warehouse_fs.multitarget.export import save_features
from warehouse_fs.multitarget.features import Features, fit_features, steps
from warehouse_fs.multitarget.reading import checked_targets, every_column, not_numbers, pull_all
from warehouse_fs.multitarget.recipe import Recipe, given_recipe
from warehouse_fs.multitarget.stack import fit_stack
from warehouse_fs.sklearn.tables import as_frame, as_targets, takes_tables
from warehouse_fs.sources import open_table


class _OnTrees(BaseEstimator):
    """What both estimators share: the recipe's settings, and reading X as `construct` reads a table."""

    features_: Features

    def __init__(
        self,
        *,
        trees: int = Recipe.trees,
        tree_columns: int | None = None,
        keep: float | None = None,
        leaves: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.trees = trees
        self.tree_columns = tree_columns
        self.keep = keep
        self.leaves = leaves
        self.random_state = random_state

    def _training(self, X: Any, y: Any) -> tuple[pd.DataFrame, pd.DataFrame, Recipe]:
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        recipe = given_recipe(
            trees=self.trees, tree_columns=self.tree_columns, keep=self.keep, leaves=self.leaves, seed=seed
        )
        frame = as_frame(self, X)
        targets = _as_amounts(y, len(frame))
        with open_table(frame) as table:
            self.columns_ = every_column(table, categorical=list(frame.select_dtypes("category")))
            return pull_all(table, self.columns_), targets, recipe

    def _rows(self, X: Any) -> Rows:
        check_is_fitted(self, "features_")
        with open_table(as_frame(self, X, reset=False)) as table:
            return encode(pull_all(table, self.columns_), self.features_.inputs)

    def __sklearn_tags__(self) -> Tags:
        tags = takes_tables(super().__sklearn_tags__())
        tags.target_tags.multi_output = True
        return tags


class TargetSpecificFeatures(TransformerMixin, _OnTrees):
    """X as numbers without NULLs, followed by `trees` features for each column of y.

    Each tree sees `tree_columns` random columns and has up to `leaves` leaves, of which the `keep` %
    with the least variance give an output. Inner validation chooses `leaves` and `keep` if they are None.

    Use `fit_transform` on training rows, as a Pipeline does: it leaves each row's target out of its own
    features, which `fit` followed by `transform` cannot.
    """

    def fit(self, X: Any, y: Any) -> Self:
        self._fit(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        rows, targets = self._fit(X, y)
        return self.features_.beside_inputs(rows, targets)

    def transform(self, X: Any) -> np.ndarray:
        rows = self._rows(X)
        return self.features_.beside_inputs(rows)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the features as JSON, for `apply`."""
        check_is_fitted(self, "features_")
        save_features(path, self.features_, self.columns_)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self, "features_")
        given = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        renamed = dict(zip(self.columns_, given, strict=True))
        inputs = [renamed[source.column] + source.suffix for source in self.features_.inputs]
        features = [name for target in self.features_.forests for name in self.features_.names(target)]
        return np.array(inputs + features, dtype=object)

    def _fit(self, X: Any, y: Any) -> tuple[Rows, pd.DataFrame]:
        table, targets, recipe = self._training(X, y)
        self.features_, rows = fit_features(table, targets, recipe, steps("Growing trees", targets.shape[1]))
        return rows, targets


class MultiTargetRegressor(RegressorMixin, _OnTrees):
    """Predicts several amounts: features and base models per target, then a latent stage across targets.

    `base_model` is a scikit-learn regressor or a list of them, each fitted per target on the standardised
    columns and that target's features. By default, a blend of ridge, LightGBM, extra trees and kernels.
    The other parameters are those of `TargetSpecificFeatures`. A NaN in y is a missing value.
    """

    def __init__(
        self,
        base_model: Any = None,
        *,
        trees: int = Recipe.trees,
        tree_columns: int | None = None,
        keep: float | None = None,
        leaves: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.base_model = base_model
        super().__init__(
            trees=trees, tree_columns=tree_columns, keep=keep, leaves=leaves, random_state=random_state
        )

    def fit(self, X: Any, y: Any) -> Self:
        given = self.base_model if isinstance(self.base_model, list | tuple) else [self.base_model]
        regressors = [model for model in given if model is not None]
        for model in regressors:
            if isinstance(model, type) or not all(hasattr(model, name) for name in ("get_params", "predict")):
                raise InputError(f"base_model takes scikit-learn regressors, such as Ridge(), not {model!r}.")
        table, targets, recipe = self._training(X, y)
        self.stack_ = fit_stack(table, targets, recipe, regressors, steps("Fitting", 2 * targets.shape[1]))
        self.features_ = self.stack_.features
        self._y_is_flat = np.asarray(y).ndim == 1
        return self

    def predict(self, X: Any) -> np.ndarray:
        rows = self._rows(X)
        predictions = self.stack_.predict(rows)
        return predictions[:, 0] if self._y_is_flat else predictions


def _as_amounts(y: Any, rows: int) -> pd.DataFrame:
    """y as doubles, under its own names or else y0, y1, ..."""
    frame = as_targets(y, rows)
    names = pd.Index([name if isinstance(name, str) else f"y{name}" for name in frame])
    if names.has_duplicates:
        raise InputError(f"y has several columns named {names[names.duplicated()][0]!r}. Rename all but one.")
    numbers = {}
    for name, (_, values) in zip(names, frame.items(), strict=True):
        if values.dtype.kind in "mM":  # Dates would pass as nanoseconds.
            raise not_numbers(name)
        try:
            numbers[name] = values.to_numpy(float, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise not_numbers(name) from error
    return checked_targets(pd.DataFrame(numbers))
