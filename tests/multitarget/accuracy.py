"""aRRMSE beside peers. They and the folds are built here, apart from the product's own cross-validation."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.multioutput import MultiOutputRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from warehouse_fs.sklearn import MultiTargetRegressor, TargetSpecificFeatures

DESIGN_SETS = ["andro", "edm", "enb", "jura", "slump"]
HELD_BACK_SETS = ["wq", "atp1d", "oes10"]


def contenders() -> dict[str, BaseEstimator]:
    ridge = make_pipeline(StandardScaler(), RidgeCV(np.logspace(-3, 5, 17)))
    for_small_data = LGBMRegressor(
        n_estimators=300,
        learning_rate=0.05,
        num_leaves=15,
        min_child_samples=5,
        subsample=0.8,
        subsample_freq=1,
        colsample_bytree=0.8,
        n_jobs=1,
        verbose=-1,
    )
    return {
        "ridge": MultiOutputRegressor(ridge),
        "ridge with features": MultiOutputRegressor(make_pipeline(TargetSpecificFeatures(), ridge)),
        "LightGBM": MultiOutputRegressor(for_small_data),
        "MultiTargetRegressor": MultiTargetRegressor(),
    }


def arrmse(model: BaseEstimator, X: np.ndarray, y: np.ndarray, folds: int = 5) -> float:
    """The targets' mean RMSE over that of predicting the training mean, with errors pooled over folds."""
    splitter = KFold(folds, shuffle=True, random_state=1)
    ours, mean = (
        ((cross_val_predict(m, X, y, cv=splitter) - y) ** 2).sum(0) for m in (model, DummyRegressor())
    )
    return float(np.sqrt(ours / mean).mean())


def compare(folder: Path, names: list[str], folds: int = 5) -> pd.DataFrame:
    targets = json.loads((folder / "targets.json").read_text())
    errors = {}
    for name in names:
        table = pd.read_csv(folder / f"{name}.csv")
        X, y = table.drop(columns=targets[name]).to_numpy(float), table[targets[name]].to_numpy(float)
        errors[name] = {label: arrmse(model, X, y, folds) for label, model in contenders().items()}
    return pd.DataFrame(errors).T
