"""The constraint score as a scikit-learn selector."""

from typing import Any, Self

from warehouse_fs.columns import Names
from warehouse_fs.constraint import select_constraint
from warehouse_fs.errors import InputError
from warehouse_fs.sklearn.selector import TableSelector, warn_of_leaks
from warehouse_fs.sklearn.tables import as_frame, with_target


class ConstraintSelector(TableSelector):
    """Keep k features, learnt from few labels. Mark unlabelled rows with NaN, None or -1 in `y`.

    The parameters mean what they do in `select_constraint`. After `fit`, `result_` holds its result.
    A suspected leak is left out with a warning, unless `allow` names it.
    """

    def __init__(
        self,
        k: int = 10,
        *,
        variant: str = "conditional",
        lam: float | None = None,
        gamma: float = 0.1,
        allow: Names = None,
    ) -> None:
        self.k = k
        self.variant = variant
        self.lam = lam
        self.gamma = gamma
        self.allow = allow

    def fit(self, X: Any, y: Any) -> Self:
        features = as_frame(self, X)
        frame, target = with_target(features, y)
        is_marked = frame[target].isin([-1, "-1"])
        frame[target] = frame[target].mask(is_marked)
        if is_marked.any() and frame[target].nunique() == 1:
            raise InputError(
                "-1 in y marks an unlabelled row, which leaves one class. If -1 is a class, recode it as 0."
            )
        self.result_ = select_constraint(frame, target=target, **self.get_params())
        warn_of_leaks(self.result_)
        self.support_ = features.columns.isin(self.result_["feature"])
        return self
