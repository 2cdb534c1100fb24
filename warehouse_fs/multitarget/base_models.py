"""The models that predict one target, and what each of them reads."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
lazy from lightgbm import LGBMRegressor

# The standardised inputs; those and the target's features; or the inputs weighted by their importance.
View = Literal["inputs", "with_features", "weighted"]

ROWS_PER_EXTRA_TREE = 5_000


@dataclass(frozen=True)
class BaseModel:
    view: View
    regressor: BaseEstimator


class Standardiser:
    """Z-scores by the training rows, bounded so that a wild new value cannot overflow a model."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.mean = matrix.mean(axis=0)
        self.spread = np.where(np.ptp(matrix, axis=0) > 0, matrix.std(axis=0), np.inf)

    def __call__(self, matrix: np.ndarray) -> np.ndarray:
        return ((matrix - self.mean) / self.spread).clip(-1e3, 1e3)


def default_models(rows: int, seed: int) -> dict[str, BaseModel]:
    """Models that fail in different ways, so that a blend suits linear, smooth and stepped targets."""
    return {
        "ridge": BaseModel("inputs", ridge()),
        "ridge_with_features": BaseModel("with_features", ridge()),
        "lightgbm": BaseModel("inputs", in_any_unit(lightgbm(rows, seed))),
        "extra_trees": BaseModel("inputs", in_any_unit(extra_trees(rows, seed))),
        "wide_kernel": BaseModel("weighted", kernel_ridge(0.2, rows, seed)),
        "narrow_kernel": BaseModel("weighted", kernel_ridge(1.0, rows, seed)),
    }


def ridge() -> RidgeCV:
    return RidgeCV(np.logspace(-3, 5, 17))


def lightgbm(rows: int, seed: int) -> BaseEstimator:
    """Sized to the table: LightGBM's own defaults can hardly split a hundred rows."""
    return LGBMRegressor(
        n_estimators=int(np.clip(rows // 8, 100, 300)),
        num_leaves=int(np.clip(np.sqrt(rows) / 2, 8, 63)),
        min_child_samples=int(np.clip(rows // 200, 5, 20)),
        min_data_in_bin=1,
        random_state=seed,
        deterministic=True,
        force_col_wise=True,
        n_jobs=1,
        verbose=-1,
    )


def extra_trees(rows: int, seed: int) -> ExtraTreesRegressor:
    sampled = {"bootstrap": True, "max_samples": ROWS_PER_EXTRA_TREE} if rows > ROWS_PER_EXTRA_TREE else {}
    return ExtraTreesRegressor(32, min_samples_leaf=1 if rows <= 500 else 2, random_state=seed, **sampled)


def kernel_ridge(gamma: float, rows: int, seed: int) -> BaseEstimator:
    """An RBF kernel on a few landmark rows, so that the cost is linear in the rows."""
    return make_pipeline(Nystroem(gamma=gamma, n_components=min(rows, 200), random_state=seed), ridge())


def in_any_unit(regressor: BaseEstimator) -> TransformedTargetRegressor:
    """Tree libraries lose a target that is tiny or far from zero, so they get its z-scores."""
    return TransformedTargetRegressor(regressor, transformer=StandardScaler(), check_inverse=False)
