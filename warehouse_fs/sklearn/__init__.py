"""scikit-learn estimators over the same functions."""

from warehouse_fs.sklearn.constraint import ConstraintSelector
from warehouse_fs.sklearn.gain import GainSelector
from warehouse_fs.sklearn.groups import L1GbdtSelector
from warehouse_fs.sklearn.multitarget import MultiTargetRegressor, TargetSpecificFeatures
from warehouse_fs.sklearn.shortlist import ShortlistSelector
from warehouse_fs.sklearn.woe import WoeEncoder

__all__ = [
    "ConstraintSelector",
    "GainSelector",
    "L1GbdtSelector",
    "MultiTargetRegressor",
    "ShortlistSelector",
    "TargetSpecificFeatures",
    "WoeEncoder",
]
