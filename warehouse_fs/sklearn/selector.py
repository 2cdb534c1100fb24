"""What the selectors share."""

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from warehouse_fs.sklearn.tables import takes_tables


class TableSelector(SelectorMixin, BaseEstimator):
    """A selector whose `fit` reads X as a table and sets `support_`."""

    support_: np.ndarray

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        return takes_tables(super().__sklearn_tags__())
