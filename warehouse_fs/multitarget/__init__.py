"""Target-specific features for multi-target regression."""

from warehouse_fs.multitarget.constructing import construct
from warehouse_fs.multitarget.document import feature_inputs, features_select
from warehouse_fs.multitarget.training_rows import training_warnings, with_targets_left_out

__all__ = ["construct", "feature_inputs", "features_select", "training_warnings", "with_targets_left_out"]
