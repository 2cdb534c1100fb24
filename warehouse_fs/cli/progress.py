"""Notes and progress, on standard error."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from warehouse_fs import progress
from warehouse_fs.output import terminal

_SECONDS_BEFORE_PROGRESS = 1.5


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
