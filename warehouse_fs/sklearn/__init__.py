"""scikit-learn estimators over the same functions."""

from warehouse_fs.sklearn.constraint import ConstraintSelector

__all__ = ["ConstraintSelector"]
