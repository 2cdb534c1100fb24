"""Delimited files as rows of text, split by DuckDB's reader in its strict mode."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from glob import escape
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self
from urllib.parse import unquote

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.errors import InputError
from warehouse_fs.sources.options import Reading
from warehouse_fs.sources.text.decoding import is_gzip, is_utf8, not_text, open_text
from warehouse_fs.sources.text.headers import ROWS_SEARCHED, Header, column_names, find_header, split_rows
from warehouse_fs.sources.text.kinds import TextColumn

SAMPLE_CHARACTERS = 64_000


@dataclass(frozen=True)
class TextFile:
    path: Path
    name: str
    """What the user calls it. The path may be that of a copy."""
    header: Header
    partitions: dict[str, str]
    """The key=value folders above it, for the keys that it has no column for."""
    sample: list[list[str]]
    needs_copy: bool
    escape: str = '"'
    skipped: str | None = None
    """The first value of a row that is not data."""

    @property
    def names(self) -> list[str]:
        return column_names((*self.header.cells, *self.partitions))

    def without(self, label: str) -> Self:
        return replace(self, skipped=label, sample=[row for row in self.sample if row[0].strip() != label])

    def copied(self, engine: DuckDB, encoding: str | None) -> Self:
        """As DuckDB can read it: UTF-8, one kind of line end, and each line at its old number."""
        copy = scratch_folder(engine).joinpath(*filter(_is_partition, self.path.parent.parts), "copy.csv")
        copy.parent.mkdir(parents=True, exist_ok=True)
        with open_text(self.path, encoding) as lines, copy.open("w", encoding="utf-8", newline="") as out:
            out.writelines("\n" for _ in islice(lines, self.header.last_line))
            out.writelines("\n" if line.isspace() else line for line in lines)
        return replace(self, path=copy, needs_copy=False)


def scratch_folder(engine: DuckDB) -> Path:
    return Path(engine.cleanup.enter_context(TemporaryDirectory(prefix="warehouse-fs-")))


def _is_partition(folder: str) -> bool:
    return re.fullmatch("[^=]+=[^=]*", folder) is not None


def preview(path: Path, name: str, target: str | None, reading: Reading, among: int) -> TextFile | None:
    """The header and first rows of one file among so many, or None if it is empty."""
    encoding, line = reading.get("encoding"), reading.get("header_row")
    is_foreign = not is_utf8(encoding)
    with open_text(path, encoding) as file:
        lines = [*islice(file, ROWS_SEARCHED + (line or 0))]
        lines += file.readlines(max(SAMPLE_CHARACTERS // among - sum(map(len, lines)), 1))
    if lines:
        lines[0] = lines[0].removeprefix("\ufeff")
    header = find_header(lines, target, reading.get("delimiter"), line)
    if header is None:
        return None
    if any("\0" in text for text in lines[: header.last_line]):
        raise not_text(name, encoding)
    if header.first_line < header.last_line == len(lines):
        raise InputError(f"Line {header.first_line} of {name} opens a quote and never closes it. Remove it.")
    rows = split_rows(lines[header.last_line :], header.delimiter)
    folders = dict(part.split("=") for part in path.parent.parts if among > 1 and _is_partition(part))
    held = {cell.casefold() for cell in header.cells}
    return TextFile(
        path,
        name,
        header,
        {key: unquote(value) for key, value in folders.items() if key.casefold() not in held},
        sample=[row for _, row in rows if len(row) == len(header.cells)],
        needs_copy=is_foreign or not _can_be_skipped(lines[: header.last_line], header),
    )


def _can_be_skipped(lines: list[str], header: Header) -> bool:
    """DuckDB loses rows in silence if the lines that it skips hold a loose quote or a quoted line break."""
    mark = re.escape(header.delimiter)
    well_quoted = re.compile(f'(?:^|(?<={mark}))"[^"\\\\]*"(?={mark}|$)')
    return not any('"' in well_quoted.sub("", line) for line in lines)


def text_columns(files: list[TextFile]) -> dict[str, TextColumn]:
    """The columns of all the files, by their names in lower case, with the first values of each."""
    names: dict[str, str] = {}
    samples: dict[str, list[str]] = defaultdict(list)
    for file in files:
        values = list(zip(*file.sample, strict=True)) or [()] * len(file.header.cells)
        values += [(value.replace("__HIVE_DEFAULT_PARTITION__", ""),) for value in file.partitions.values()]
        for name, sample in zip(file.names, values, strict=True):
            names.setdefault(name.casefold(), name)
            samples[name.casefold()] += sample
    columns = {key: TextColumn(name, f"wfs_{place}") for place, (key, name) in enumerate(names.items())}
    for key, column in columns.items():
        column.learn(samples[key])
    return columns


def text_rows(engine: DuckDB, files: list[TextFile], columns: dict[str, TextColumn]) -> str:
    """SQL for the rows of all the files, less those that hold nothing."""
    alike = defaultdict(list)
    for file in files:
        alike[file.header, tuple(file.partitions), file.escape, is_gzip(file.path)].append(file)
    selects = [_select(engine, group, columns) for group in alike.values()]
    return f"({' UNION ALL BY NAME '.join(selects)})"


def _select(engine: DuckDB, files: list[TextFile], columns: dict[str, TextColumn]) -> str:
    macros, first = engine.macros, files[0]
    names = [columns[name.casefold()].sql for name in first.names]
    own, keys = names[: len(first.header.cells)], names[len(first.header.cells) :]
    folders = [f"{macros.quote(key)} AS {name}" for key, name in zip(first.partitions, keys, strict=True)]
    nulls = macros.text_array(["", "\\N"] if first.escape == '"' else [""])
    is_data = f"AND trim({own[0]}) IS DISTINCT FROM {macros.text(first.skipped)}" if first.skipped else ""
    return f"""
        SELECT {", ".join(own + folders)} FROM read_csv(
            {macros.text_array([escape(str(file.path)) for file in files])},
            auto_detect = false, header = false, skip = {first.header.last_line}, strict_mode = true,
            columns = {dict.fromkeys(own, "VARCHAR")}, nullstr = {nulls},
            delim = {macros.text(first.header.delimiter)}, quote = '"', escape = '{first.escape}',
            compression = '{"gzip" if is_gzip(first.path) else "none"}',
            hive_partitioning = {bool(folders)}, hive_types_autocast = false)
        WHERE CASE WHEN {own[0]} >= '!' THEN true ELSE trim(concat({", ".join(own)})) <> '' END {is_data}"""


def explain(error: InputError, files: list[TextFile]) -> InputError:
    """DuckDB's complaint about a line, without its advice on options that users cannot set here."""
    text = str(error)
    line = re.search(r"CSV Error on Line: (\d+)", text)
    if not line:
        return error
    name = next((file.name for file in files if f"file = {file.path} " in text), files[0].name)
    where = f"Line {int(line[1]):,} of {name}"
    if counts := re.search(r"Expected Number of Columns: (\d+) Found: (\d+)", text):
        return InputError(
            f"{where} has {'more' if int(counts[2]) > int(counts[1]) else 'fewer'} values than the header's "
            f"{counts[1]}. Correct or delete it. "
            "If the header was misread, pass --header-row or --delimiter."
        )
    if "unterminated quote" in text or "Maximum line size" in text:
        return InputError(
            f"{where} has a stray quote, or is longer than 2 MB. "
            'Put the whole value in quotes and double each quote inside it, as in "5"" disk".'
        )
    return error
