"""Groups of features, kept or dropped whole by an L1 logistic regression and boosted trees together."""

from warehouse_fs.groups.results import select_l1_gbdt

__all__ = ["select_l1_gbdt"]
