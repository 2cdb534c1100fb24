"""Held-out gain as a scikit-learn selector."""

import warnings
from typing import Any, Self

from warehouse_fs.errors import check_whole, some
from warehouse_fs.scoring import score
from warehouse_fs.scoring.profile import UNUSABLE
from warehouse_fs.sklearn.selector import TableSelector
from warehouse_fs.sklearn.tables import as_frame, is_label_encoded, with_target, with_weights


class GainSelector(TableSelector):
    """Keep the first k features of `score`'s ranking, but never an identifier or a constant.

    A data frame may hold text, dates and missing values. After `fit`, `result_` holds the result of `score`,
    and `scores_` its `ranking_gain` in the order of X. A suspected leak is kept, with a warning.
    """

    def __init__(self, k: int = 10, *, bins: int = 10, binning: str = "quantile") -> None:
        self.k = k
        self.bins = bins
        self.binning = binning

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_whole("k", self.k, 1)
        features = as_frame(self, X)
        frame, target = with_target(features, y)
        categorical = [target] if is_label_encoded(frame[target]) else None
        frame, weighing = with_weights(frame, sample_weight)
        self.result_ = score(
            frame, target=target, bins=self.bins, binning=self.binning, categorical=categorical, **weighing
        )
        ranking = self.result_.set_index("feature")
        kept = ranking[~ranking["verdict"].isin(UNUSABLE)].head(self.k)
        if leaks := list(kept.index[kept["verdict"] == "suspicious"]):
            warnings.warn(f"{some(leaks)} may leak the target: see result_ for why.", stacklevel=2)
        self.scores_ = ranking.loc[features.columns, "ranking_gain"].to_numpy(float)
        self.support_ = features.columns.isin(kept.index)
        return self
