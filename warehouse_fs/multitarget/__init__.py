"""Target-specific features for multi-target regression."""

from warehouse_fs.multitarget.constructing import construct
from warehouse_fs.multitarget.document import feature_inputs, features_select

__all__ = ["construct", "feature_inputs", "features_select"]
