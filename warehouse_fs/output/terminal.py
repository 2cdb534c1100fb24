"""Results as tables that fit a terminal."""

from collections.abc import Callable, Collection
from numbers import Integral, Real
from typing import Any

import pandas as pd
from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

type View = Callable[[pd.DataFrame], RenderableType]

VERDICT_STYLES = {
    "useful": "green",
    "kept": "green",
    "weak": "yellow",
    "suspicious": "bold red",
    "shifted": "bold red",
    "reversed": "bold red",
}


def printable(text: object) -> str:
    """Users' text with control characters spelt out, so that it cannot drive the terminal."""
    return "".join(mark if mark.isprintable() else ascii(mark)[1:-1] for mark in str(text))


def cell(value: Any) -> Text:
    if isinstance(value, Text):
        return value
    if pd.isna(value) is True:
        return Text("")
    if pd.api.types.is_bool(value):
        return Text("yes" if value else "no")
    if isinstance(value, Integral):
        return Text(f"{value:,}")
    if isinstance(value, Real):
        return Text(f"{value:,.0f}" if 1e3 <= abs(float(value)) < 1e15 else f"{value:.4g}")
    return Text(printable(value))


def bar(share: float, width: int = 8) -> Text:
    eighths = round(8 * width * min(share, 1)) if share > 0 else 0
    return Text("█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip(), style="cyan")


def verdict(name: str) -> Text:
    return Text(name, style=VERDICT_STYLES.get(name, "dim"))


def plain_view(frame: pd.DataFrame, right: Collection[str] = ()) -> Table:
    """Every column.

    Numbers keep their width and line up on the right, as do the columns in `right`; text wraps.
    """
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0)
    for name, values in frame.items():
        is_number = name in right or pd.api.types.is_numeric_dtype(values)
        is_fixed = is_number or name in ("", "verdict", "fate", "kind")
        table.add_column(
            cell(name), justify="right" if is_number else "left", no_wrap=is_fixed, overflow="fold"
        )
    for row in frame.itertuples(index=False):
        table.add_row(*map(cell, row))
    return table


def preview(frame: pd.DataFrame, rows: int = 20, columns: int = 6) -> RenderableType:
    """The first column, which is often a key, and the last few, of a table that is meant for a file."""
    size = (
        f"{len(frame):,} rows and {frame.shape[1]:,} columns. Write them all with -o FILE, or --format csv."
    )
    return Group(
        plain_view(frame.iloc[:rows, [0, *range(frame.shape[1])[1:][1 - columns :]]]), Text(size, style="dim")
    )
