"""Options that several commands share. One that is left out takes the default of the command's function."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

from warehouse_fs.meanings import meaning

type Function = Callable[..., Any]
type Decorator = Callable[[Function], Function]

FILE = click.Path(path_type=Path, readable=False)


def option(names: str, metavar: str | None, of: str = "", **settings: Any) -> Decorator:
    """Its help is the meaning that it has in the function `of`. A last name without dashes is its keyword."""
    *_, keyword = flags = names.split()
    keyword = (flags[0] if keyword.startswith("-") else keyword).lstrip("-").replace("-", "_")
    return click.option(*flags, metavar=metavar, help=meaning(keyword, of), **settings)


def together(*options: Decorator) -> Decorator:
    return lambda function: reduce(lambda decorated, add: add(decorated), reversed(options), function)


def _by_column(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> dict[str, str] | None:
    pairs = [text.rpartition("=") for text in given]
    if not all(name for name, _, _ in pairs):
        raise click.BadParameter(f"write it as {option.metavar}, once for each column.")
    if len({name for name, _, _ in pairs}) < len(pairs):
        raise click.BadParameter("a column is named twice.")
    return {name: values for name, _, values in pairs} or None


def _special(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    """Values without a column are for all columns."""
    shared = ",".join(text for text in given if "=" not in text)
    own = _by_column(context, option, tuple(text for text in given if "=" in text))
    return ({"*": shared} | own if shared else own) if own else shared or None


_table = click.argument("table", required=False)

source = together(click.argument("source"), _table)

described = together(
    click.argument("source", required=False),
    _table,
    option("--schema", "FILE", type=FILE),
)

target = option("--target", "COL", required=True)

k = option("-k", "N", type=int)

allow = option("--allow", "A,B")

choosing = together(
    option("--features", "A,B"),
    option("--exclude", "A,B"),
    option("--categorical", "A,B"),
    option("--numeric", "A,B"),
)

counting = together(
    option("--bins", "N", type=int),
    option("--use-bins", "FILE", type=FILE),
    option("--special", "[COL=]A,B", multiple=True, callback=_special),
    option("--cuts", "COL=A,B", multiple=True, callback=_by_column),
    option("--event", "VALUE"),
    option("--weight", "COL"),
    option("--count", "COL"),
)

binning = together(
    option("--binning", "RULE"),
    option("--min-bin", "SHARE", type=float),
    option("--direction", "COL=up|down", multiple=True, callback=_by_column),
)

reading = together(
    option("--where", "SQL"),
    option("--query", "SQL"),
    option("--encoding", "NAME"),
    option("--delimiter", "CHAR"),
    option("--header-row", "N", type=int),
    option("--decimal", ".|,"),
    option("--date-order", "dmy|mdy"),
    option("--memory-limit", "SIZE"),
    option("--threads", "N", type=click.IntRange(min=1)),
)

output = together(
    option(
        "--format",
        None,
        type=click.Choice(["table", "csv", "json"], case_sensitive=False),
        default="table",
    ),
    option("--output -o", "FILE", type=FILE),
)
