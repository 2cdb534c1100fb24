"""`select mrmr`, `select jmi` and `select cmim`."""

import inspect
from typing import Annotated, Any

import pandas as pd
from rich.console import RenderableType

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.options import option
from warehouse_fs.cli.running import Command, command
from warehouse_fs.cli.scoring import binning, counting
from warehouse_fs.output.terminal import plain_view


def picking(
    target: options.Target,
    k: Annotated[int, option("How many features to pick. 10 by default.", "N", "-k")] = 10,
    allow: Annotated[
        str | None, option("Let these compete even as identifiers, suspected leaks or noise.", "A,B")
    ] = None,
) -> None: ...


def _only(group: Command, *names: str) -> Command:
    """Some of a group's options."""

    def narrowed() -> None: ...

    parameters = inspect.signature(group).parameters
    narrowed.__signature__ = inspect.Signature([parameters[name] for name in names])  # type: ignore[attr-defined]
    return narrowed


def picks_view(picks: pd.DataFrame) -> RenderableType:
    shown = picks.assign(score=picks["score"].map("{:.4f}".format))
    return plain_view(
        shown if any(picks["duplicates"]) else shown.drop(columns="duplicates"), right=["score"]
    )


greedy_command = command(
    options.source,
    picking,
    options.choosing,
    _only(counting, "bins", "event", "weight", "count", "use_bins"),
    _only(binning, "binning"),
    options.reading,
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
