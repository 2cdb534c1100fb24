"""From an estimator's X and y to a table that the functions take."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import validate_data

from warehouse_fs.columns import unused_name
from warehouse_fs.errors import InputError
from warehouse_fs.render import macros


def as_frame(estimator: BaseEstimator, X: Any, *, reset: bool = True) -> pd.DataFrame:
    """X with its feature names, or x0, x1 and so on.

    A data frame keeps its types and NULLs; an array must be numbers. With `reset`, as in `fit`,
    the estimator learns `n_features_in_` and `feature_names_in_`; otherwise X is checked against them.
    """
    if hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if not isinstance(X, pd.DataFrame):
        X = check_array(
            X, ensure_all_finite="allow-nan", ensure_min_samples=2 if reset else 1, estimator=estimator
        )
    validate_data(estimator, X, reset=reset, skip_check_array=True)
    return pd.DataFrame(X).set_axis(feature_names(estimator), axis="columns").reset_index(drop=True)


def feature_names(estimator: BaseEstimator) -> list[str]:
    """The names of the columns that the estimator was given in `fit`, or x0, x1 and so on."""
    numbered = [f"x{index}" for index in range(estimator.n_features_in_)]
    return list(getattr(estimator, "feature_names_in_", numbered))


def as_targets(y: Any, rows: int) -> pd.DataFrame:
    """y with a column for each target, under its own names if it has any."""
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    y = y.to_pandas() if hasattr(y, "to_pandas") else y
    y = y if isinstance(y, pd.DataFrame | pd.Series) else np.asarray(y)
    if y.ndim not in (1, 2) or len(y) != rows or not y.size:
        raise InputError(f"y needs one row for each of the {rows:,} rows of X, but its shape is {y.shape}.")
    return pd.DataFrame(y).reset_index(drop=True)


def with_target(frame: pd.DataFrame, y: Any) -> tuple[pd.DataFrame, str]:
    """The frame with y as one more column, and the name that it got."""
    targets, name = as_targets(y, len(frame)), unused_name("y", frame)
    if targets.shape[1] > 1:
        raise InputError(f"y should be a 1d array, but has {targets.shape[1]:,} columns. Pass one of them.")
    return frame.assign(**{name: targets.iloc[:, 0].to_numpy()}), name


def is_label_encoded(y: pd.Series) -> bool:
    """Repeated integers from 0 or 1 with no gap are classes, even over the 20 that `score` would bin."""
    if not pd.api.types.is_integer_dtype(y):
        return False
    classes = y.nunique()
    is_run = y.min() in (0, 1) and y.max() - y.min() + 1 == classes
    return is_run and classes <= min(len(y) / 2, macros("duckdb").most_classes())


def with_weights(frame: pd.DataFrame, sample_weight: Any) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The frame with the weights as one more column, and the option that names it.

    scikit-learn's rule is that a whole number stands for that many rows. Other weights are sampling weights.
    """
    if sample_weight is None:
        return frame, {}
    weights, name = np.asarray(sample_weight, float), unused_name("sample_weight", frame)
    if weights.shape != (len(frame),):
        raise InputError(f"sample_weight needs {len(frame):,} numbers, but its shape is {weights.shape}.")
    if not weights.any():
        raise InputError("Every sample weight is zero. Give some rows a weight above that.")
    return frame.assign(**{name: weights}), {"weight" if (weights % 1).any() else "count": name}


def takes_tables(tags: Tags) -> Tags:
    """The tags of a supervised estimator that reads X through `as_frame`."""
    tags.input_tags.allow_nan = True
    tags.target_tags.required = True
    return tags
