"""LightGBM's settings for trees that select columns."""

from typing import Any

# Small trees that stop by themselves once no split is worth its while. A column's split count then grows
# with the evidence for it, however far another column towers over it.
TREES: dict[str, Any] = {
    "objective": "binary",
    "num_iterations": 100,
    "learning_rate": 0.3,
    "num_leaves": 8,
    "min_gain_to_split": 5,
    "min_data_in_leaf": 10,
    "lambda_l2": 5,
    "max_bin": 63,
    # One thread and a fixed layout add up in one order, so every run and machine grows the same trees.
    "num_threads": 1,
    "force_row_wise": True,
    "verbosity": -1,
}
