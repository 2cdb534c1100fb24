"""`warehouse-fs construct`."""

from typing import Annotated, Any

import pandas as pd
from rich.console import Group, RenderableType

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.options import option
from warehouse_fs.cli.running import command
from warehouse_fs.output.terminal import plain_view

ERRORS = {
    "rrmse": "rrmse",
    "ridge_rrmse": "ridge",
    "lightgbm_rrmse": "lightgbm",
    "features_add": "features add",
    "blend_adds": "blend adds",
    "latent_adds": "latent adds",
}


def growing(
    trees: Annotated[
        int | None, option("Trees, and so features, per target (L). 20 by default.", "N")
    ] = None,
    tree_columns: Annotated[int | None, option("Random columns per tree (t). Half by default.", "N")] = None,
    keep: Annotated[
        float | None, option("Percentage of leaves that give an output (P). Chosen by default.", "PERCENT")
    ] = None,
    leaves: Annotated[int | None, option("Most leaves in a tree. Chosen by default.", "N")] = None,
    sample: Annotated[int | None, option("Most rows to train on. Up to 100,000 by default.", "N")] = None,
    seed: Annotated[int | None, option("For the sample, the trees and the folds.", "N")] = None,
) -> None: ...


def view(frame: pd.DataFrame) -> RenderableType:
    features = plain_view(frame[["target", "rows", "features", "leaves", "keep", "rests_on"]])
    if "rrmse" not in frame:
        return features
    errors = frame.set_index("target")[list(ERRORS)].rename(columns=ERRORS).map("{:z.3f}".format)
    return Group(plain_view(errors.reset_index(), right=errors.columns), "", features)


@command(options.source, growing, options.choosing, options.reading, view=view)
def construct(
    targets: Annotated[str, option("The amounts to predict. Patterns such as next_* work.", "A,B")],
    cv: Annotated[int | None, option("Compare with ridge and LightGBM on this many folds.", "N")] = None,
    cv_rows: Annotated[int | None, option("Most rows to cross-validate on. 5,000 by default.", "N")] = None,
    save: Annotated[str | None, option("Write the features as JSON, for apply.", "FILE")] = None,
    **given: Any,
) -> pd.DataFrame:
    """Build features for each of several numeric targets.

    \b
    Example:
      warehouse-fs construct spend.csv --targets food,travel,home --cv 5 --save features.json
    """
    return wfs.construct(targets=targets, cv=cv, cv_rows=cv_rows, save=save, **given)
