"""Templates to self-contained files."""

import os
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader
from markupsafe import Markup

from warehouse_fs.atomic import check_destination, replacing
from warehouse_fs.engines.registry import dialect_of
from warehouse_fs.errors import InputError
from warehouse_fs.output.report import provenance
from warehouse_fs.output.report.masking import Harmless
from warehouse_fs.output.report.methods import METHODS
from warehouse_fs.output.report.sections import SEVERITY
from warehouse_fs.output.terminal import cell, printable
from warehouse_fs.privacy import for_pages

MOST_CELLS = 250_000
_TEMPLATES = Path(__file__).with_name("templates")


def is_page(path: Path) -> bool:
    return path.suffix.lower() == ".html"


def check_page(output: str | os.PathLike[str], *inputs: Any) -> Path:
    path = check_destination(output, *inputs)
    if not is_page(path):
        raise InputError(f"A report is a web page. End the name of {path.name} in .html.")
    return path


def write(path: Path | None, template: str, **values: Any) -> str:
    """The page, which is also written to `path` if there is one."""
    values["notes"] = for_pages(values.get("notes", ()))
    page = _environment().get_template(template).render(values)
    if path:
        with replacing(path) as draft:
            draft.write_text(page, encoding="utf-8", newline="")
    return page


@dataclass(frozen=True)
class Run:
    """A command, and the options that it was given."""

    command: str
    options: Mapping[str, Any]


def write_table(frame: pd.DataFrame, path: Path, run: Run) -> None:
    """Any command's result and notes, as a plain page."""
    if frame.size > MOST_CELLS:
        raise InputError(f"There are more values than a page's {MOST_CELLS:,}. Write .csv or .parquet.")
    frame = frame.rename(columns=frame.attrs.get("titles", {}))
    method, settings = METHODS[run.command], dict(run.options)
    source, table = settings.pop("source"), settings.pop("table", None)
    settings |= provenance.masked_sql(settings, dialect_of(source), Harmless((), ()))
    write(
        path,
        "table.html",
        **provenance.of_source(method.name, source, table, settings | {"event": frame.attrs.get("event")}),
        method=method,
        meanings={name: meaning for name, meaning in method.columns.items() if name in frame},
        notes=frame.attrs.get("notes", ()),
        columns=[(name, values.dtype.kind in "iuf") for name, values in frame.items()],
        rows=[[(value, cell(value).plain) for value in row] for row in frame.itertuples(index=False)],
    )


def _figure(value: float | None, style: str) -> str:
    return "" if value is None or value != value else format(value, style)


def _breakable(name: str) -> Markup:
    """A column's name, which a narrow page may break after an underscore."""
    return Markup("_<wbr>").join(printable(name).split("_"))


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
    environment.filters |= {"figure": _figure, "printable": printable, "breakable": _breakable}
    environment.globals |= {
        "style": Markup(style),
        "script": Markup(script),
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
        "severity": {verdict: place for place, verdict in enumerate(SEVERITY, 1)},
        "version": version("warehouse-fs"),
    }
    return environment
