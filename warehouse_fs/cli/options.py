"""Options that several commands share. One that is left out takes the default of the command's function."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any, TypeAlias

import click

Function: TypeAlias = Callable[..., Any]
Decorator: TypeAlias = Callable[[Function], Function]

FILE = click.Path(path_type=Path, readable=False)


def option(names: str, metavar: str | None, help: str, **settings: Any) -> Decorator:
    return click.option(*names.split(), metavar=metavar, help=help, **settings)


def together(*options: Decorator) -> Decorator:
    return lambda function: reduce(lambda decorated, add: add(decorated), reversed(options), function)


_table = click.argument("table", required=False)

source = together(click.argument("source"), _table)

described = together(
    click.argument("source", required=False),
    _table,
    option("--schema", "FILE", "The output of SHOW CREATE TABLE, in place of a source.", type=FILE),
)

target = option("--target", "COL", "The column to predict.", required=True)

k = option("-k", "N", "How many features to pick. 10 by default.", type=int)

choosing = together(
    option("--features", "A,B", "Only these columns. Patterns such as pay_* work."),
    option("--exclude", "A,B", "Leave these columns out."),
    option("--categorical", "A,B", "Treat these columns as levels."),
    option("--numeric", "A,B", "Treat these columns as numbers."),
)

counting = together(
    option("--bins", "N", "How many bins to cut numbers into. 10 by default.", type=int),
    option("--use-bins", "FILE", "Count under the bins saved in this file.", type=FILE),
    option("--event", "VALUE", "The event class. By default true, yes or 1, or else the rarer."),
    option("--weight", "COL", "A column of sampling weights."),
    option("--count", "COL", "Each row stands for this many."),
)

binning = option("--binning", "RULE", "quantile (the default), or mdl to cut by the target.")

reading = together(
    option("--where", "SQL", "Only the rows that meet this condition."),
    option("--query", "SQL", "Read this SELECT. A file is called source in it."),
    option("--encoding", "NAME", "Of a text file. UTF-8 by default."),
    option("--delimiter", "CHAR", "Of a text file, if it is not found."),
    option("--header-row", "N", "The line that names a file's columns, or 0 if none does.", type=int),
    option("--decimal", ".|,", "The decimal mark, where 1.234 is ambiguous."),
    option("--date-order", "dmy|mdy", "Where 01/02/2024 is ambiguous."),
    option("--memory-limit", "SIZE", "DuckDB spills to disk past this, such as 4GB."),
    option("--threads", "N", "DuckDB's threads.", type=click.IntRange(min=1)),
)

output = together(
    option(
        "--format",
        None,
        "table by default. csv and json keep full precision.",
        type=click.Choice(["table", "csv", "json"], case_sensitive=False),
        default="table",
    ),
    option("--output -o", "FILE", "Write here, in the format of the extension.", type=FILE),
)
