"""`select mrmr`, `select jmi` and `select cmim`."""

from typing import Any

import pandas as pd
from rich.console import RenderableType

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.running import table_command
from warehouse_fs.output.terminal import plain_view


def picks_view(picks: pd.DataFrame) -> RenderableType:
    shown = picks.assign(score=picks["score"].map("{:.4f}".format))
    return plain_view(
        shown if any(picks["duplicates"]) else shown.drop(columns="duplicates"), right=["score"]
    )


greedy_command = table_command(
    options.target,
    options.k,
    options.allow,
    options.choosing,
    options.counting,
    options.binning,
    view=picks_view,
)


@greedy_command
def mrmr(**given: Any) -> pd.DataFrame:
    """Pick relevant features that overlap least with each other.

    \b
    Example:
      warehouse-fs select mrmr customers.csv --target churn -k 4
    """
    return wfs.select_mrmr(**given)


@greedy_command
def jmi(**given: Any) -> pd.DataFrame:
    """Pick the features that say most in pairs. Start with this one.

    \b
    Example:
      warehouse-fs select jmi customers.csv --target churn -k 4
    """
    return wfs.select_jmi(**given)


@greedy_command
def cmim(**given: Any) -> pd.DataFrame:
    """Pick features that add something to every earlier pick.

    \b
    Example:
      warehouse-fs select cmim customers.csv --target churn -k 4
    """
    return wfs.select_cmim(**given)
