"""`select l1-gbdt`."""

from functools import partial
from typing import Any

import pandas as pd
from rich.table import Table

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.running import table_command
from warehouse_fs.output.terminal import plain_view

option = partial(options.option, of="select_l1_gbdt")

DROPPED_SHOWN = 20


def _view(frame: pd.DataFrame) -> Table:
    shown = frame.head(frame["selected"].sum() + DROPPED_SHOWN)
    table = plain_view(shown.rename(columns=frame.attrs["titles"]))
    if hidden := len(frame) - len(shown):
        table.caption = f"{hidden:,} more were dropped. --format csv or -o gives them all."
    return table


@table_command(
    options.target,
    option("--events", "TABLE_OR_FILE"),
    option("--id", "COL"),
    option("--group", "COL"),
    option("--frequency", "COL"),
    option("--event", "VALUE"),
    option("--weight", "COL"),
    option("--bins", "N", type=int),
    option("--penalty", "X", type=float),
    option("--a1", "X", type=float),
    option("--a2", "X", type=float),
    option("--a3", "X", type=float),
    option("--max-users --sample", "N", type=int),
    options.allow,
    options.choosing,
    view=_view,
)
def l1_gbdt(**given: Any) -> pd.DataFrame:
    """Keep the sites, apps or columns that a model has a use for.

    The models are an L1 logistic regression and boosted trees.
    Settings that are left out come from the data.
    With a log, --features, --exclude and --allow name its groups.

    \b
    Example:
      warehouse-fs select l1-gbdt clicks.csv --target clicked --events visits.csv --id user_id --group site
    """
    return wfs.select_l1_gbdt(**given)
