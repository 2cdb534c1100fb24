"""From fine counts to each column's bins, and bins as they are saved."""

from warehouse_fs.binning.binners import BINNERS, MERGING_BINNERS, quantile
from warehouse_fs.binning.saved import SavedBins, SavedColumn

__all__ = ["BINNERS", "MERGING_BINNERS", "SavedBins", "SavedColumn", "quantile"]
