"""scikit-learn estimators over the same functions."""

from warehouse_fs.sklearn.constraint import ConstraintSelector
from warehouse_fs.sklearn.groups import L1GbdtSelector
from warehouse_fs.sklearn.multitarget import MultiTargetRegressor, TargetSpecificFeatures

__all__ = ["ConstraintSelector", "L1GbdtSelector", "MultiTargetRegressor", "TargetSpecificFeatures"]
