"""What every command does around its function: shared options, progress, notes and output."""

import inspect
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from warehouse_fs import progress
from warehouse_fs.atomic import check_destination, replacing
from warehouse_fs.cli import options
from warehouse_fs.output import files, terminal
from warehouse_fs.output.report.pages import is_page

Command = Callable[..., Any]

_SECONDS_BEFORE_PROGRESS = 1.5
_INPUT_OPTIONS = ("source", "events", "pairs", "use_bins", "file", "schema")


def with_options(*groups: Command) -> Callable[[Command], Command]:
    """Give a command the options of each group, after its own. They arrive as keywords."""

    def decorate(function: Command) -> Command:
        parameters = [
            parameter.replace(kind=parameter.KEYWORD_ONLY)
            for group in (function, *groups)
            for parameter in inspect.signature(group).parameters.values()
            if parameter.kind != parameter.VAR_KEYWORD
        ]
        function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return function

    return decorate


def command(
    *groups: Command, view: terminal.View = terminal.plain_view, report: Command | None = None
) -> Callable[[Command], Command]:
    """Make a command of a function that returns a DataFrame. `view` lays the frame out for the terminal.

    For an HTML file, `report` runs in the function's place: it takes `output` too, and writes it.
    """

    def decorate(function: Command) -> Command:
        @with_options(*groups, options.output)
        @wraps(function)
        def run(*, format: options.Format, output: Path | None, **given: Any) -> None:
            if output:
                files.check_suffix(output)
                check_output(output, given)
            if report and output and is_page(output):
                with showing_progress():
                    frame = report(output=output, **given)
                return tell(*frame.attrs["notes"], f"Wrote {output}")
            with showing_progress():
                frame = function(**given)
            return show(frame, format, output, view)

        return run

    return decorate


def check_output(output: Path, given: dict[str, Any]) -> None:
    check_destination(output, *map(given.get, _INPUT_OPTIONS))


def show(frame: pd.DataFrame, format: options.Format, output: Path | None, view: terminal.View) -> None:
    tell(*frame.attrs.get("notes", ()))
    if output:
        files.write(frame, output)
        tell(f"Wrote {output}")
    elif format == options.Format.table:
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


def tell(*notes: str) -> None:
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    for note in notes:
        console.print(terminal.printable(note), soft_wrap=not console.is_terminal)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Once a run proves long: a live bar on a terminal, and elsewhere a line for each stage."""
    console = Console(stderr=True)
    columns = (
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
    )
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task("Starting", total=None)
    is_long = threading.Event()

    def announce() -> None:
        is_long.set()
        bar.start() if console.is_terminal else tell(f"{bar.tasks[0].description}...")

    def listen(stage: str, done: int, total: int | None) -> None:
        is_new = stage != bar.tasks[0].description
        bar.update(task, description=stage, completed=done)
        bar.tasks[0].total = total if done else None
        if is_new and is_long.is_set():
            announce()

    timer = threading.Timer(_SECONDS_BEFORE_PROGRESS, announce)
    timer.start()
    try:
        with progress.listening(listen):
            yield
    finally:
        timer.cancel()
        timer.join()
        if console.is_terminal and is_long.is_set():
            bar.stop()
