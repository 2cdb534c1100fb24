"""`construct`."""

from functools import partial
from typing import Any

import pandas as pd
from rich.console import Group, RenderableType

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.running import table_command
from warehouse_fs.output.terminal import plain_view

option = partial(options.option, of="construct")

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
    option("--targets", "A,B", required=True),
    option("--cv", "N", type=int),
    option("--cv-rows", "N", type=int),
    option("--save", "FILE"),
    option("--trees", "N", type=int),
    option("--tree-columns", "N", type=int),
    option("--keep", "PERCENT", type=float),
    option("--leaves", "N", type=int),
    option("--sample", "N", type=int),
    option("--seed", "N", type=int),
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
