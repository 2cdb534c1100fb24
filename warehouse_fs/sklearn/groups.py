"""`L1GbdtSelector`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import validate_data

from warehouse_fs.columns import Names
from warehouse_fs.groups.layouts import FREQUENCY_SUFFIX, Layout, check_group_count, log_layout, wide_layout
from warehouse_fs.groups.options import Options, check_settings
from warehouse_fs.groups.results import assess
from warehouse_fs.sklearn.selector import TableSelector, warn_of_leaks
from warehouse_fs.sklearn.tables import as_frame, feature_names, with_target
from warehouse_fs.sources import open_beside, open_table


class L1GbdtSelector(TableSelector):
    """Keeps the columns that an L1 logistic regression or boosted trees have a use for. y has two classes.

    X may be sparse, and stays so. In a data frame, a flag `x` and its `x_freq` are kept or dropped together.
    The parameters are those of `select_l1_gbdt`, and come from the data if None. `groups_` holds its result.
    A suspected leak is left out with a warning, unless `allow` names it.
    """

    def __init__(
        self,
        *,
        bins: int | None = None,
        penalty: float | None = None,
        a1: float | None = None,
        a2: float | None = None,
        a3: float | None = None,
        max_users: int | None = None,
        allow: Names = None,
    ) -> None:
        self.bins = bins
        self.penalty = penalty
        self.a1 = a1
        self.a2 = a2
        self.a3 = a3
        self.max_users = max_users
        self.allow = allow

    def fit(self, X: Any, y: Any) -> Self:
        options = cast(Options, self.get_params())
        check_settings(options)
        with self._as_log(X, y) if sparse.issparse(X) else self._as_wide(X, y) as layout:
            # scikit-learn expects a fit on a handful of rows to succeed, even if it keeps nothing.
            self.groups_ = assess(layout, options, fewest_events=2)
        warn_of_leaks(self.groups_)
        selected = dict(zip(self.groups_["group"], self.groups_["selected"], strict=True))
        selected = {name + FREQUENCY_SUFFIX: kept for name, kept in selected.items()} | selected
        self.support_ = np.array([selected[name] for name in feature_names(self)])
        return self

    @contextmanager
    def _as_wide(self, X: Any, y: Any) -> Iterator[Layout]:
        frame, target = with_target(as_frame(self, X), y)
        with open_table(frame) as users:
            yield wide_layout(users, target, None, {"allow": self.allow})

    @contextmanager
    def _as_log(self, X: Any, y: Any) -> Iterator[Layout]:
        """A sparse matrix is a log already: a row, a column and a value for each cell."""
        X = validate_data(self, X, accept_sparse="coo", ensure_all_finite="allow-nan", ensure_min_samples=2)
        check_group_count(X.shape[1])
        frame, target = with_target(pd.DataFrame({"id": range(X.shape[0])}), y)
        groups = pa.DictionaryArray.from_arrays(X.col, feature_names(self))
        cells = {"id": X.row, "group": groups, "frequency": X.data.astype(float)}
        with open_table(frame) as users:
            log = open_beside(users, pa.table(cells))
            yield log_layout(users, target, log, {role: role for role in cells}, {}, feature_names(self))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags
