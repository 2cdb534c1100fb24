"""Results as CSV, JSON, Parquet and a plain web page."""

import json
import re
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pandas as pd
lazy from pyarrow.parquet import ParquetWriter

from warehouse_fs.atomic import is_stream, replacing
from warehouse_fs.engines import Engine
from warehouse_fs.errors import InputError
from warehouse_fs.output.report import pages

# Text that a spreadsheet would run as a formula. A plain signed number is harmless.
_FORMULA = "^(?:[\t\r]|[\\s\x0b\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*[-+=@])"
_NUMBER = r"[-+](?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


def _as_text(value: Any) -> Any:
    """Text that starts like a formula gets a leading apostrophe, so that it stays text."""
    is_formula = isinstance(value, str) and re.match(_FORMULA, value) and not re.fullmatch(_NUMBER, value)
    return f"'{value}" if is_formula else value


def as_csv(frame: pd.DataFrame) -> str:
    """In full precision."""
    texts = [name for name, values in frame.items() if not pd.api.types.is_numeric_dtype(values)]
    safe = frame.copy(deep=False)
    for name in texts:
        safe[name] = pd.Series(map(_as_text, frame[name]), frame.index, object)
    return safe.to_csv(index=False, header=list(map(_as_text, frame.columns)), lineterminator="\n")


def as_json(frame: pd.DataFrame) -> str:
    """A list of objects, in full precision. JSON has no infinity, so that is written as text."""
    plain = frame.astype(object).where(frame.notna(), None)
    plain = plain.mask(plain == float("inf"), "Infinity").mask(plain == float("-inf"), "-Infinity")
    records = (json.dumps(row, ensure_ascii=False, default=str) for row in plain.to_dict("records"))
    return "[" + ",\n ".join(records) + "]\n"


TEXT_FORMATS: dict[str, Callable[[pd.DataFrame], str]] = {"csv": as_csv, "json": as_json}


def format_for(path: Path, asked: str = "table") -> str:
    """That of the file's extension. A pipe or device without one gets the --format, or else CSV."""
    suffixes = [".csv", ".json", ".parquet", ".html"]
    if path.suffix.lower() in suffixes:
        return path.suffix.lower().removeprefix(".")
    if is_stream(path):
        return asked if asked in TEXT_FORMATS else "csv"
    raise InputError(
        f"Cannot tell which format {path.name} should have. End its name in {', '.join(suffixes)}."
    )


def write(frame: pd.DataFrame, path: Path, run: pages.Run) -> None:
    """Write in the format that `format_for` gives."""
    format_name = format_for(path, run.options.get("format", "table"))
    if format_name == "html":
        pages.write_table(frame, path, run)
        return
    with replacing(path) as draft:
        if format_name == "parquet":
            plain = frame.copy(deep=False)
            plain.attrs = {}
            plain.to_parquet(draft, index=False)
        else:
            draft.write_text(TEXT_FORMATS[format_name](frame), encoding="utf-8", newline="")


def write_select(engine: Engine, select: str, path: Path, run: pages.Run) -> None:
    """As `write`. CSV and Parquet are streamed, so the rows need not fit in memory."""
    format_name = format_for(path, run.options.get("format", "table"))
    if format_name == "html":  # A row more than a page can hold is enough to refuse by.
        select = f"SELECT * FROM ({select}) AS shown LIMIT {pages.MOST_CELLS + 1}"
    if engine.is_lazy or format_name not in ("csv", "parquet"):
        write(engine.frame(select), path, run)
    elif format_name == "csv":
        _write_csv(engine, select, path)
    else:
        # DuckDB's own writer would turn a HUGEINT into a double.
        with (
            replacing(path) as draft,
            engine.streaming(select) as rows,
            ParquetWriter(draft, rows.schema) as file,
        ):
            for batch in rows:
                file.write_batch(batch)


def _write_csv(engine: Engine, select: str, path: Path) -> None:
    writer = engine.local.file_engine
    assert writer is not None
    with ExitStack() as cleanup:
        rows = f"({select})"
        if writer is not engine:
            rows = writer.register(cleanup.enter_context(engine.streaming(select)))
        columns = [_as_text_in_sql(writer, name, type) for name, type in writer.types(rows).items()]
        name = writer.macros.text(str(cleanup.enter_context(replacing(path))))
        writer.execute(f"COPY (SELECT {', '.join(columns)} FROM {rows}) TO {name} (FORMAT csv)")


def _as_text_in_sql(engine: Engine, name: str, type: str) -> str:
    macros = engine.macros
    value = macros.quote(name)
    if macros.type_family(type) in ("text", "other"):
        value = f"CAST({value} AS string)"
        is_formula = (
            f"{macros.matches(value, _FORMULA)} AND NOT regexp_full_match({value}, {macros.text(_NUMBER)})"
        )
        value = f"CASE WHEN {is_formula} THEN '''' || {value} ELSE {value} END"
    return f"{value} AS {macros.quote(_as_text(name))}"
