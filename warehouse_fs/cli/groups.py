"""`select l1-gbdt`."""

from typing import Any

import pandas as pd
from rich.table import Table

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.options import option
from warehouse_fs.cli.running import table_command
from warehouse_fs.output.terminal import plain_view

DROPPED_SHOWN = 20


def _view(frame: pd.DataFrame) -> Table:
    shown = frame.head(frame["selected"].sum() + DROPPED_SHOWN)
    table = plain_view(shown)
    if hidden := len(frame) - len(shown):
        table.caption = f"{hidden:,} more were dropped. --format csv or -o gives them all."
    return table


@table_command(
    options.target,
    option("--events", "TABLE_OR_FILE", "A log of visits. Without it, each column is a group."),
    option("--id", "COL", "The users' id, in both tables."),
    option("--group", "COL", "The log's site or app."),
    option("--frequency", "COL", "The log's count. Without it, each row is one visit."),
    option("--event", "VALUE", "The class that counts as a click."),
    option("--weight", "COL", "A column of the users' sampling weights."),
    option("--bins", "N", "K, the bins of each group's frequency.", type=int),
    option("--penalty", "X", "The L1 penalty: 1 / C in scikit-learn.", type=float),
    option("--a1", "X", "A weight below this share of the largest is weak.", type=float),
    option("--a2", "X", "The same for n_split.", type=float),
    option("--a3", "X", "The same for gain.", type=float),
    option("--max-users", "N", "Fit on a sample of about this many users.", type=int),
    options.choosing,
    view=_view,
)
def l1_gbdt(**given: Any) -> pd.DataFrame:
    """Keep the sites, apps or columns that a model has a use for.

    The models are an L1 logistic regression and boosted trees.
    Settings that are left out come from the data. With a log, --features and --exclude name its groups.

    \b
    Example:
      warehouse-fs select l1-gbdt clicks.csv --target clicked --events visits.csv --id user_id --group site
    """
    return wfs.select_l1_gbdt(**given)
