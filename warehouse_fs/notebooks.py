"""How results show in Jupyter. They stay plain DataFrames, and what is derived from one shows as any does."""

from collections.abc import Callable
from functools import partial, wraps
from html import escape
from typing import Any
from weakref import proxy

import pandas as pd

from warehouse_fs.privacy import for_pages

FRAME_HEIGHT = 720


def with_notes(function: Callable[..., Any]) -> Callable[..., Any]:
    """The same function, whose result shows its notes and its event class above its rows."""

    @wraps(function)
    def noting(*arguments: Any, **options: Any) -> Any:
        result = function(*arguments, **options)
        if isinstance(result, pd.DataFrame) and "_repr_html_" not in vars(result):
            _show_as(result, partial(_notes_and_rows, proxy(result)))
        return result

    return noting


def show_as_page(result: pd.DataFrame, page: str) -> None:
    """In a frame of its own, which keeps the page's styles and script away from the notebook."""
    # Without a base of its own, a link within the page would load the notebook's address.
    source = escape(page.replace("<head>", '<head><base href="about:srcdoc">', 1))
    style = f"width:100%;height:{FRAME_HEIGHT}px;border:0"
    html = f'<iframe title="Report" sandbox="allow-scripts" style="{style}" srcdoc="{source}"></iframe>'
    _show_as(result, lambda: html)


def _show_as(result: pd.DataFrame, html: Callable[[], str]) -> None:
    vars(result)["_repr_html_"] = html


def _notes_and_rows(result: pd.DataFrame) -> str:
    """A notebook is saved and passed on, so it gets the notes of a page."""
    notes, event = for_pages(result.attrs.get("notes", ())), result.attrs.get("event")
    if event is not None and not any("the event is" in note for note in notes):
        notes.insert(0, f"The event is {event!r}.")
    listed = "".join(f"<p style='margin:0'>{escape(note)}</p>" for note in notes)
    with pd.option_context("display.max_colwidth", None):
        rows = result.copy(deep=False)._repr_html_() or f"<pre>{escape(repr(result.copy(deep=False)))}</pre>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{listed}{rows}</div>'
