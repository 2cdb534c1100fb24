"""RFECV and Boruta over LightGBM, and the LightGBM that judges every selection."""

import warnings

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.feature_selection import RFECV
from sklearn.metrics import roc_auc_score

QUIET = {"n_jobs": 1, "verbosity": -1, "random_state": 0}


def _as_numbers(X: pd.DataFrame) -> np.ndarray:
    codes = {name: X[name].cat.codes for name in X.select_dtypes("category")}
    return X.assign(**codes).to_numpy(float, na_value=np.nan)


def rfecv(X: pd.DataFrame, y: pd.Series) -> list[str]:
    """Three folds, and 5 % of the columns at a step: several times quicker than its defaults."""
    model = LGBMClassifier(importance_type="gain", **QUIET)
    with warnings.catch_warnings(action="ignore"):
        selector = RFECV(model, step=0.05, cv=3, scoring="roc_auc").fit(_as_numbers(X), y)
    return list(X.columns[selector.support_])


def boruta(X: pd.DataFrame, y: pd.Series) -> list[str]:
    """Shallow trees, and half of its default rounds. Columns that it leaves undecided are kept."""
    from boruta import BorutaPy

    model = LGBMClassifier(importance_type="gain", max_depth=5, **QUIET)
    numbers = _as_numbers(X)
    numbers = np.where(np.isnan(numbers), np.nanmin(numbers) - 1, numbers)  # It takes no NaN.
    with warnings.catch_warnings(action="ignore"):
        selector = BorutaPy(model, n_estimators=100, max_iter=50, random_state=0).fit(numbers, y.to_numpy())
    return list(X.columns[selector.support_ | selector.support_weak_])


def judge(train: pd.DataFrame, test: pd.DataFrame, columns: list[str]) -> float:
    """The test AUC of LightGBM at its defaults. The target is `y`."""
    if not columns:
        return 0.5
    model = LGBMClassifier(**QUIET).fit(train[columns], train["y"])
    return float(roc_auc_score(test["y"], model.predict_proba(test[columns])[:, 1]))
