"""Templates to self-contained files."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader
from markupsafe import Markup

from warehouse_fs.atomic import replacing
from warehouse_fs.errors import InputError
from warehouse_fs.output.terminal import cell, printable
from warehouse_fs.privacy import for_pages

MOST_CELLS = 250_000
_TEMPLATES = Path(__file__).with_name("templates")


def is_page(path: Path) -> bool:
    return path.suffix.lower() == ".html"


def write(path: Path, template: str, **values: Any) -> None:
    values["notes"] = for_pages(values.get("notes", ()))
    with replacing(path) as draft:
        draft.write_text(_environment().get_template(template).render(values), encoding="utf-8", newline="")


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """Any command's result and notes, as a plain page."""
    if frame.size > MOST_CELLS:
        raise InputError(
            f"{frame.size:,} values are more than a page's {MOST_CELLS:,}. Write .csv or .parquet."
        )
    write(
        path,
        "table.html",
        title=path.stem,
        notes=frame.attrs.get("notes", ()),
        columns=[(name, values.dtype.kind in "iuf") for name, values in frame.items()],
        rows=[[(value, cell(value).plain) for value in row] for row in frame.itertuples(index=False)],
    )


def _figure(value: float | None, style: str) -> str:
    return "" if value is None or value != value else format(value, style)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        bytecode_cache=FileSystemBytecodeCache(),
    )
    style, script = ((_TEMPLATES / name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    environment.filters |= {"figure": _figure, "printable": printable}
    environment.globals |= {
        "style": Markup(style),
        "script": Markup(script),
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
        "version": version("warehouse-fs"),
    }
    return environment
