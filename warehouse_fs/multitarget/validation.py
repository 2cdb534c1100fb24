"""Cross-validation of the whole model, of each of its stages and of the baselines, on the same folds."""

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from warehouse_fs.errors import InputError
from warehouse_fs.multitarget.encoding import encode
from warehouse_fs.multitarget.features import steps
from warehouse_fs.multitarget.reading import FEWEST_ROWS
from warehouse_fs.multitarget.recipe import Recipe
from warehouse_fs.multitarget.stack import Stack, fit_stack

SINGLE_MODELS = ("ridge", "lightgbm", "ridge_with_features")


def cross_validate(table: pd.DataFrame, targets: pd.DataFrame, recipe: Recipe, folds: int) -> pd.DataFrame:
    """Each target's RMSE over that of predicting the training mean. Every choice is made inside a fold."""
    splits = _splits(targets, folds, recipe.seed)
    advance = steps("Cross-validating", 2 * folds * targets.shape[1])
    errors = []
    for train, test in splits:
        stack = fit_stack(table.iloc[train], targets.iloc[train], recipe, [], advance)
        errors.append(_squared_errors(stack, table.iloc[test], targets.iloc[test]))
    total = pd.concat(errors).groupby(level=0).sum()
    rrmse = total.div(total.pop("mean"), axis="index") ** 0.5
    return rrmse.assign(
        features_add=rrmse["ridge_rrmse"] - rrmse["ridge_with_features_rrmse"],
        blend_adds=rrmse["ridge_with_features_rrmse"] - rrmse["blend_rrmse"],
        latent_adds=rrmse["blend_rrmse"] - rrmse["rrmse"],
    )


def _splits(targets: pd.DataFrame, folds: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    if folds > len(targets):
        raise InputError(f"Too few rows: {len(targets)} cannot fill {folds} folds. Lower --cv.")
    if len(constant := targets.columns[targets.nunique() == 1]):
        raise InputError(
            f"{constant[0]!r} is constant in the {len(targets):,} rows to cross-validate on. "
            "Raise --cv-rows, or leave this target out."
        )
    splits = list(KFold(folds, shuffle=True, random_state=seed).split(targets))
    fewest = pd.DataFrame([targets.iloc[train].count() for train, _ in splits]).min()
    if fewest.min() < FEWEST_ROWS:
        raise InputError(
            f"Too few rows to cross-validate {fewest.idxmin()!r}: a fold would train on {fewest.min()}, and "
            f"needs {FEWEST_ROWS}. Add rows, raise --cv or --cv-rows, or leave this target out."
        )
    return splits


def _squared_errors(stack: Stack, table: pd.DataFrame, targets: pd.DataFrame) -> pd.DataFrame:
    """A row per target, and a column per way to predict it."""
    rows = encode(table, stack.features.inputs)
    whole = stack.predict(rows)
    errors = {}
    for position, (name, blend) in enumerate(stack.blends.items()):
        centre = blend.panel.forest.centre
        opinions = pd.DataFrame(blend.panel.opinions(rows), columns=list(blend.panel.models))
        compared = {
            "rrmse": whole[:, position] - centre,
            **{f"{model}_rrmse": opinions[model] for model in SINGLE_MODELS},
            "blend_rrmse": opinions @ blend.weights,
            "mean": 0,
        }
        misses = pd.DataFrame(compared).sub(targets[name].to_numpy() - centre, axis="index")
        errors[name] = (misses**2).sum()
    return pd.DataFrame(errors).T
