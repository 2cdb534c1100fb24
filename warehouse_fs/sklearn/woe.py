"""Weight of evidence as a scikit-learn transformer."""

import os
import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import check_is_fitted

from warehouse_fs.applying import apply
from warehouse_fs.errors import InputError, some
from warehouse_fs.scoring import Scoring, count, plan, saved_bins, scores_of
from warehouse_fs.scoring.by_hand import Cuts, Directions, Special
from warehouse_fs.scoring.results import bins_of
from warehouse_fs.sklearn.tables import as_frame, takes_tables, with_target, with_weights
from warehouse_fs.sources import open_table


class WoeEncoder(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Replace each value by its bin's weight of evidence, as `bins --save-bins` and `apply --woe` would.

    y has two classes. A data frame may hold text, dates and missing values. The parameters are the options
    of `bins`. After `fit`, `result_` holds the result of `score`, and `bins_` that of `bins`.
    An identifier or a nested column becomes 0. A suspected leak is encoded, with a warning.
    """

    def __init__(
        self,
        binning: str = "optimal",
        *,
        bins: int = 10,
        min_bin: float | None = None,
        direction: Directions = None,
        special: Special = None,
        cuts: Cuts = None,
        categorical: list[str] | None = None,
        numeric: list[str] | None = None,
        event: Any = None,
    ) -> None:
        self.binning = binning
        self.bins = bins
        self.min_bin = min_bin
        self.direction = direction
        self.special = special
        self.cuts = cuts
        self.categorical = categorical
        self.numeric = numeric
        self.event = event

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        frame, target = with_target(as_frame(self, X), y)
        if "" in frame:
            raise InputError("A column of X has no name. Give it one.")
        frame, weighing = with_weights(frame, sample_weight)
        options: Scoring = self.get_params() | weighing
        with open_table(frame, target=target) as table:
            job = plan(table, target, options)
            if job.event is None:
                raise InputError("Only binary classification is supported. WoE needs a y with two classes.")
            counts = count(table.engine, job)
            self.result_, self.bins_ = scores_of(table, counts), bins_of(table, counts)
            verdicts = self.result_.set_index("feature")["verdict"]
            self.saved_ = saved_bins(counts, without=set(verdicts.index[verdicts == "identifier"]))
        for verdict, what in [
            ("identifier", "look like identifiers, and become 0"),
            ("suspicious", "may leak"),
        ]:
            if names := list(verdicts.index[verdicts == verdict]):
                warnings.warn(f"{some(names)} {what}: see result_ for why.", stacklevel=2)
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        frame = as_frame(self, X, reset=False)
        if not self.saved_.columns:
            return np.zeros(frame.shape)
        used = frame[[column.name for column in self.saved_.columns]]
        # A column of nothing but NaN has no type of its own.
        empty = [name for name, values in used.items() if pd.isna(values[:1]).all() and values.isna().all()]
        encoded = apply(self.saved_, used.assign(**dict.fromkeys(empty)), woe=True)
        for note in encoded.attrs["notes"]:
            warnings.warn(note, stacklevel=2)
        return encoded.reindex(columns=frame.columns, fill_value=0).to_numpy(float)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file that --save-bins would, for `apply` and --use-bins."""
        check_is_fitted(self)
        self.saved_.save(path)

    def __sklearn_tags__(self) -> Tags:
        tags = takes_tables(super().__sklearn_tags__())
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags
