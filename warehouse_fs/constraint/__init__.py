"""Feature selection from few labels, or from pairs of rows: the semi-supervised constraint score."""

from warehouse_fs.constraint.select import select_constraint

__all__ = ["select_constraint"]
