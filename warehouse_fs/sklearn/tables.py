"""From an estimator's X and y to a table that the functions take."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import validate_data


def as_frame(estimator: BaseEstimator, X: Any, *, reset: bool = True) -> pd.DataFrame:
    """X with its feature names, or x0, x1 and so on.

    A data frame keeps its types and NULLs; an array must be numbers.
    With `reset`, as in `fit`, the estimator learns `n_features_in_` and `feature_names_in_`; else X is
    checked against them.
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


def with_column(frame: pd.DataFrame, values: Any, name: str = "y") -> tuple[pd.DataFrame, str]:
    """The frame with one more column, such as the target, and the name that it got."""
    if values is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    values = np.asarray(values)
    if values.size != len(frame):
        raise ValueError(
            f"{name} should be a 1d array with one value for each of the {len(frame)} rows of X."
        )
    while name in frame.columns.str.lower():
        name += "_"
    return frame.assign(**{name: values.ravel()}), name


def takes_tables(tags: Tags) -> Tags:
    """The tags of a supervised estimator that reads X through `as_frame`."""
    tags.input_tags.allow_nan = True
    tags.target_tags.required = True
    return tags
