"""mRMR, JMI and CMIM: features that do not repeat each other, picked one at a time."""

from warehouse_fs.greedy.select import select_cmim, select_jmi, select_mrmr

__all__ = ["select_cmim", "select_jmi", "select_mrmr"]
