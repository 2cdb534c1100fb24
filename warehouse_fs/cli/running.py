"""What every command does around its function: options, checks on the output, and showing the result."""

import re
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
import pandas as pd
from rich.console import Console

from warehouse_fs.atomic import check_destination, replacing
from warehouse_fs.cli import options
from warehouse_fs.cli.options import Decorator, Function
from warehouse_fs.cli.progress import showing_progress, tell
from warehouse_fs.output import files, terminal
from warehouse_fs.output.report.pages import Run, is_page

_INPUT_OPTIONS = ("source", "events", "pairs", "use_bins", "file", "schema")
_OUTPUT_OPTIONS = ("output", "save_bins", "save")
_FILE_IN_SQL = re.compile(r"""['"]([^'"]+\.[A-Za-z]+)['"]""")
_SOURCES = (
    "SOURCE is a DuckDB, Parquet, CSV, Excel, JSON, Feather or ORC file, a glob, a partitioned folder, "
    "a Delta or Iceberg table, an s3:// path, - for standard input, or a warehouse: "
    "postgresql://, trino:// or clickhouse://user@host/database. "
    "TABLE names the table or sheet, if there are several."
)


def command(*groups: Decorator) -> Callable[[Function], click.Command]:
    """Make a command of a function, which gets the options that were given as keywords."""

    def decorate(function: Function) -> click.Command:
        @wraps(function)
        def run(**parsed: Any) -> None:
            given = {name: value for name, value in parsed.items() if value is not None}
            _check_outputs(given)
            try:
                function(**given)
            except KeyboardInterrupt:
                sys.exit(130)  # Click would say 1, as for a mistake.

        return click.command(epilog=_SOURCES)(options.together(*groups)(run))

    return decorate


def _check_outputs(given: dict[str, Any]) -> None:
    taken = [given.get(name) for name in _INPUT_OPTIONS]
    taken += _FILE_IN_SQL.findall(f"{given.get('query', '')} {given.get('where', '')}")
    for name in _OUTPUT_OPTIONS:
        if name in given:
            taken.append(check_destination(given[name], *taken))


def table_command(
    *groups: Decorator, view: terminal.View = terminal.plain_view, report: Function | None = None
) -> Callable[[Function], click.Command]:
    """As `command`, for a function that returns a DataFrame. `view` lays the frame out for the terminal.

    For an HTML file, `report` runs in the function's place: it takes `output` too, and writes it.
    """

    def decorate(function: Function) -> click.Command:
        @wraps(function)
        def run(format: str, output: Path | None = None, **given: Any) -> None:
            if output:
                files.format_for(output)
            if report and output and is_page(output):
                with showing_progress():
                    frame = report(output=output, **given)
                return tell(*frame.attrs["notes"], f"Wrote {output}")
            with showing_progress():
                frame = function(**given)
            return show(frame, format, output, view)

        return command(options.source, *groups, options.reading, options.output)(run)

    return decorate


def this_run() -> Run:
    context = click.get_current_context()
    return Run(str(context.command.name), context.params)


def show(frame: pd.DataFrame, format: str, output: Path | None, view: terminal.View) -> None:
    tell(*frame.attrs.get("notes", ()))
    if output:
        files.write(frame, output, this_run())
        tell(f"Wrote {output}")
    elif format == "table":
        Console(highlight=False).print(view(frame))
    else:
        _print(files.TEXT_FORMATS[format](frame))


def show_sql(statement: str, output: Path | None) -> None:
    if not output:
        return _print(statement)
    with replacing(output) as draft:
        draft.write_text(statement, encoding="utf-8", newline="")
    return tell(f"Wrote {output}")


def _print(text: str) -> None:
    if sys.stdout.isatty():
        text = "\n".join(map(terminal.printable, text.split("\n")))
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
