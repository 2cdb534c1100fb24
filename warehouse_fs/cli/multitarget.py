"""`construct`."""

from typing import Any

import pandas as pd
from rich.console import Group, RenderableType

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.options import option
from warehouse_fs.cli.running import table_command
from warehouse_fs.output.terminal import plain_view

ERRORS = {
    "rrmse": "rrmse",
    "ridge_rrmse": "ridge",
    "lightgbm_rrmse": "lightgbm",
    "features_add": "features add",
    "blend_adds": "blend adds",
    "latent_adds": "latent adds",
}


def view(frame: pd.DataFrame) -> RenderableType:
    features = plain_view(frame[["target", "rows", "features", "leaves", "keep", "rests_on"]])
    if "rrmse" not in frame:
        return features
    errors = frame.set_index("target")[list(ERRORS)].rename(columns=ERRORS).map("{:z.3f}".format)
    return Group(plain_view(errors.reset_index(), right=errors.columns), "", features)


@table_command(
    option("--targets", "A,B", "The amounts to predict. Patterns such as next_* work.", required=True),
    option("--cv", "N", "Compare with ridge and LightGBM on this many folds.", type=int),
    option("--cv-rows", "N", "Most rows to cross-validate on. 5,000 by default.", type=int),
    option("--save", "FILE", "Write the features as JSON, for apply."),
    option("--trees", "N", "Trees, and so features, per target (L). 20 by default.", type=int),
    option("--tree-columns", "N", "Random columns per tree (t). Half by default.", type=int),
    option(
        "--keep", "PERCENT", "Percentage of leaves that give an output (P). Chosen by default.", type=float
    ),
    option("--leaves", "N", "Most leaves in a tree. Chosen by default.", type=int),
    option("--sample", "N", "Most rows to train on. Up to 100,000 by default.", type=int),
    option("--seed", "N", "For the sample, the trees and the folds.", type=int),
    options.choosing,
    view=view,
)
def construct(**given: Any) -> pd.DataFrame:
    """Build features for each of several numeric targets.

    \b
    Example:
      warehouse-fs construct spend.csv --targets food,travel,home --cv 5 --save features.json
    """
    return wfs.construct(**given)
