"""`ShortlistSelector`."""

import warnings
from typing import Any, Self

from warehouse_fs.columns import Names, find_column
from warehouse_fs.errors import some
from warehouse_fs.shortlisting import shortlist
from warehouse_fs.shortlisting.pulling import TooFewRows
from warehouse_fs.sklearn.selector import TableSelector, warn_of_leaks
from warehouse_fs.sklearn.tables import as_frame, is_label_encoded, with_target, with_weights


class ShortlistSelector(TableSelector):
    """Keeps the fewest columns that predict y as well as all. y holds classes or an amount.

    The parameters mean what they do in `shortlist`. `time` and `id` name columns of X, which are never kept.
    After `fit`, `result_` holds the result of `shortlist`. Suspected leaks are left out with a warning.
    On too few rows to hold some out, it keeps every other column with a warning, and `result_` is None.
    """

    def __init__(
        self,
        k: int | None = None,
        *,
        time: str | None = None,
        id: str | None = None,
        require: Names = None,
        allow: Names = None,
        sample: int | None = None,
    ) -> None:
        self.k = k
        self.time = time
        self.id = id
        self.require = require
        self.allow = allow
        self.sample = sample

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        features = as_frame(self, X)
        frame, target = with_target(features, y)
        categorical = [target] if is_label_encoded(frame[target]) else None
        # A weight is never taken for repeats: copies of a row would fall on both sides of a split.
        frame, weighing = with_weights(frame, sample_weight)
        weight = next(iter(weighing.values()), None)
        try:
            result = shortlist(
                frame, target=target, categorical=categorical, weight=weight, **self.get_params()
            )
        except TooFewRows as error:
            warnings.warn(f"Nothing was chosen, so every feature is kept. {error}", stacklevel=2)
            roles = [find_column(name, list(features)) for name in (self.time, self.id) if name is not None]
            self.result_, self.support_ = None, ~features.columns.isin(roles)
            return self
        warn_of_leaks(result)
        if suspects := result.attrs["summary"]["suspects"]:
            warnings.warn(f"{some(suspects)} may leak the target: see result_ for why.", stacklevel=2)
        self.result_ = result
        self.support_ = features.columns.isin(result.loc[result["selected"], "feature"])
        return self
