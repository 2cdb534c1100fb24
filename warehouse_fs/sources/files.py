"""From a path to a table: a file, a glob, a folder, a pipe, or any of those on S3."""

import os
import re
import shutil
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path, PurePosixPath

lazy from pyarrow.fs import LocalFileSystem

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.errors import InputError
from warehouse_fs.sources import lakes, s3
from warehouse_fs.sources.arrow_files import read_arrow
from warehouse_fs.sources.categories import with_enums
from warehouse_fs.sources.formats import file_format
from warehouse_fs.sources.json_files import read_json
from warehouse_fs.sources.listing import SUFFIXES, File, list_files, split_glob
from warehouse_fs.sources.options import Purpose, Reading
from warehouse_fs.sources.parquet import declared_levels, read_parquet
from warehouse_fs.sources.scratch import scratch_folder
from warehouse_fs.sources.table import Table
from warehouse_fs.sources.text.loading import load_text
lazy from warehouse_fs.sources.text.excel import save_sheet

STANDARD_INPUT = ("-", "/dev/stdin")

_SUFFIXES = (".duckdb", ".xlsx", *(suffix for tier in SUFFIXES for suffix in tier if suffix))
_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+]+)://")


def names_a_file(text: str) -> bool:
    is_there = Path(text).is_file() or _is_pipe(text)
    return is_there or any(mark in text for mark in "/\\*") or text.lower().endswith(_SUFFIXES)


def database_file(source: str) -> Path | None:
    path = Path(source).expanduser()
    return path if not _is_pipe(source) and path.is_file() and file_format(path) == "duckdb" else None


def local_files(source: str) -> list[File]:
    """The files that another program could read as they are: none for a pipe, a lake table or S3."""
    return [] if _is_pipe(source) or _SCHEME.match(source) or local_lake(source) else list_files(source)


def local_lake(source: str) -> str | None:
    """The table format of a folder on this disk."""
    path = Path(source).expanduser().absolute()
    is_candidate = path.is_dir() or (path.is_file() and path.name.endswith(lakes.METADATA_SUFFIX))
    return lakes.lake_kind(LocalFileSystem(), str(path)) if is_candidate else None


def read_path(
    engine: DuckDB, source: str, name: str | None, reading: Reading, purpose: Purpose
) -> tuple[Table, dict[str, str]]:
    """The table, and the twins that hold the text of the columns that should come out as written."""
    notes: list[str] = []
    label = "standard input" if source in STANDARD_INPUT else Path(source).name
    found = _on_s3(engine, source, notes) if s3.is_s3(source) else _on_disk(engine, source, label, notes)
    format = "lake" if isinstance(found, str) else _format_of(found)
    query = reading.get("query")
    if (
        name
        and not query
        and format != "excel"
        and name.lower() not in ("source", label.split(".")[0].lower())
    ):
        raise InputError(
            f"{label} holds one table, so {name!r} names nothing. If it belongs to a list, "
            "write the list without spaces, as in --exclude a,b."
        )
    if isinstance(found, str) or format not in ("text", "excel"):
        sql = found if isinstance(found, str) else _read_typed(engine, found, format, purpose)
        return Table(engine, sql, engine.types(sql), label, notes=notes), {}
    if format == "excel":
        found, reading = _sheets(engine, found, name), reading | {"encoding": None, "delimiter": ","}
    if query:
        purpose = replace(purpose, target=None)
    sql, twins = load_text(engine, found, purpose, reading, notes, format == "excel")
    # In text, Yes and yes are one value to --where as well.
    return Table(engine, sql, engine.types(sql), label, notes=notes).with_classes(purpose.target), twins


def _is_pipe(source: str) -> bool:
    path = Path(source)
    return source in STANDARD_INPUT or path.is_fifo() or path.is_char_device()


def _on_disk(engine: DuckDB, source: str, label: str, notes: list[str]) -> str | list[File]:
    """SQL for a lake table, or else the files."""
    if scheme := _SCHEME.match(source):  # The rest may hold a password.
        raise InputError(
            f"A {scheme[1]}:// address cannot be read. Download the file, or give an address that starts "
            "with postgresql://, trino://, clickhouse:// or s3://."
        )
    if _is_pipe(source):
        return [File(_spooled(engine, source), label)]
    path = Path(os.path.abspath(Path(source).expanduser()))  # noqa: PTH100  A link keeps its name.
    if kind := local_lake(source):
        return lakes.read_lake(engine, kind, LocalFileSystem(), str(path), False, notes)
    files = list_files(source)
    if not path.is_file():
        placed = [replace(file, path=Path(os.path.abspath(file.path))) for file in files]  # noqa: PTH100
        lakes.refuse_parts_of_lakes(LocalFileSystem(), placed, path if path.is_dir() else split_glob(path)[0])
    return files


def _on_s3(engine: DuckDB, source: str, notes: list[str]) -> str | list[File]:
    key = s3.key_of(source)
    with s3.plain_errors(source):
        system = s3.file_system(key)
        root, pattern = split_glob(PurePosixPath(key))
        if not pattern and (kind := lakes.lake_kind(system, key)):
            return lakes.read_lake(engine, kind, system, key, True, notes)
        objects = s3.list_objects(system, key)
        if objects[0].path != Path(key):
            lakes.refuse_parts_of_lakes(system, objects, root)
        return s3.download(system, objects, scratch_folder(engine))


def _spooled(engine: DuckDB, source: str) -> Path:
    """A pipe can be read only once, and from its start."""
    if source in STANDARD_INPUT and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("Nothing is piped to standard input. Pipe a table to it, or name a file.")
    copy = scratch_folder(engine) / "piped"
    with (
        nullcontext(sys.stdin.buffer) if source in STANDARD_INPUT else Path(source).open("rb") as pipe,
        copy.open("wb") as out,
    ):
        shutil.copyfileobj(pipe, out)
    return copy


def _format_of(files: list[File]) -> str:
    examples = {file_format(file.path, file.name): file.name for file in files}
    if len(examples) > 1:
        (one, first), (other, second), *_ = examples.items()
        raise InputError(
            f"These files are not all of one format: {first} is {one}, and {second} is {other}. "
            "Name one file, or a glob such as *.parquet."
        )
    if "duckdb" in examples:
        raise InputError(
            f"{examples['duckdb']} is a DuckDB database. Name it alone, as SOURCE, on this disk."
        )
    return next(iter(examples))


def _read_typed(engine: DuckDB, files: list[File], format: str, purpose: Purpose) -> str:
    if format == "json":
        return read_json(engine, files)
    if format != "parquet":
        return read_arrow(engine, files, format, purpose)
    rows = read_parquet(engine, files)
    return with_enums(engine, rows, declared_levels(engine, rows, [file.path for file in files]), purpose)


def _sheets(engine: DuckDB, files: list[File], sheet: str | None) -> list[File]:
    folder = scratch_folder(engine)
    copies = [replace(file, path=folder / f"{place}.csv") for place, file in enumerate(files)]
    for file, copy in zip(files, copies, strict=True):
        save_sheet(file.path, file.name, sheet, copy.path)
    return copies
