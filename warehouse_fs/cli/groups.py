"""`select l1-gbdt`."""

from typing import Annotated, Any

import pandas as pd
from rich.table import Table

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.options import option
from warehouse_fs.cli.running import command
from warehouse_fs.output.terminal import plain_view

DROPPED_SHOWN = 20


def _log(
    events: Annotated[
        str | None, option("A log of visits. Without it, each column is a group.", "TABLE_OR_FILE")
    ] = None,
    id: Annotated[str | None, option("The users' id, in both tables.", "COL")] = None,
    group: Annotated[str | None, option("The log's site or app.", "COL")] = None,
    frequency: Annotated[
        str | None, option("The log's count. Without it, each row is one visit.", "COL")
    ] = None,
) -> None: ...


def _settings(
    event: Annotated[str | None, option("The class that counts as a click.", "VALUE")] = None,
    weight: Annotated[str | None, option("A column of the users' sampling weights.", "COL")] = None,
    bins: Annotated[int | None, option("K, the bins of each group's frequency.", "N")] = None,
    penalty: Annotated[float | None, option("The L1 penalty: 1 / C in scikit-learn.", "X")] = None,
    a1: Annotated[float | None, option("A weight below this share of the largest is weak.", "X")] = None,
    a2: Annotated[float | None, option("The same for n_split.", "X")] = None,
    a3: Annotated[float | None, option("The same for gain.", "X")] = None,
    max_users: Annotated[int | None, option("Fit on a sample of about this many users.", "N")] = None,
) -> None: ...


def _view(frame: pd.DataFrame) -> Table:
    shown = frame.head(frame["selected"].sum() + DROPPED_SHOWN)
    table = plain_view(shown)
    if hidden := len(frame) - len(shown):
        table.caption = f"{hidden:,} more were dropped. --format csv or -o gives them all."
    return table


@command(options.source, _log, _settings, options.choosing, options.reading, view=_view)
def l1_gbdt(target: options.Target, **given: Any) -> pd.DataFrame:
    """Keep the sites, apps or columns that an L1 logistic regression or boosted trees have a use for.

    Settings that are left out come from the data. With a log, --features and --exclude name its groups.

    \b
    Example:
      warehouse-fs select l1-gbdt clicks.csv --target clicked --events visits.csv --id user_id --group site
    """
    return wfs.select_l1_gbdt(target=target, **given)
