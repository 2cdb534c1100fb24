"""What the selectors share."""

import warnings

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from warehouse_fs.errors import some
from warehouse_fs.sklearn.tables import takes_tables


def warn_of_leaks(result: pd.DataFrame) -> None:
    """Nobody reads an estimator's notes."""
    if leaks := {name: why for name, why in result.attrs["left_out"].items() if why.startswith("suspicious")}:
        warnings.warn(
            f"Left out {some(leaks)} as {next(iter(leaks.values()))}. "
            "To let such a column compete, name it in allow.",
            stacklevel=3,
        )


class TableSelector(SelectorMixin, BaseEstimator):
    """A selector whose `fit` reads X as a table and sets `support_`."""

    support_: np.ndarray

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        return takes_tables(super().__sklearn_tags__())
