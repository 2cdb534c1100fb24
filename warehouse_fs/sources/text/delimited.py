"""Delimited files as rows of text, split by DuckDB's reader in its strict mode."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from glob import escape
from itertools import accumulate, islice
from pathlib import Path
from typing import Self

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.errors import InputError
from warehouse_fs.sources.formats import is_gzip
from warehouse_fs.sources.listing import File
from warehouse_fs.sources.options import Reading
from warehouse_fs.sources.partitions import FILE_COLUMN, by_file
from warehouse_fs.sources.scratch import scratch_folder
from warehouse_fs.sources.text.decoding import is_utf8, not_text, open_text
from warehouse_fs.sources.text.headers import ROWS_SEARCHED, Header, column_names, find_header, split_rows
from warehouse_fs.sources.text.headless import extra_headers, seems_data, telling_cells
from warehouse_fs.sources.text.kinds import FILE_NUMBER, TextColumn
from warehouse_fs.sources.text.totals import Mark

SAMPLE_CHARACTERS = 64_000

_PADDING = ' "\ufeff'
"""What may stand around a name where one file was appended to another."""
_QUOTED = re.compile('"[^"]*"')
_BARE_WORD = re.compile(r"\b(?!(?:NA|NaN|Inf|TRUE|FALSE)\b)[^\W\d_]")


@dataclass(frozen=True)
class TextFile:
    path: Path
    name: str
    """What the user calls it. The path may be that of a copy."""
    header: Header
    partitions: dict[str, str | None]
    """The key=value folders above it, for the keys that it has no column for."""
    sample: list[list[str]]
    needs_copy: bool
    escape: str = '"'
    extra_lines: int = 0
    """The lines of a second header."""
    quotes_text: bool = False
    """All its text is in quotes, as R writes it, so a bare NA is no text."""
    totals: tuple[Mark, ...] = ()
    """Of the rows that are not data."""

    @property
    def lines_skipped(self) -> int:
        return self.header.last_line + self.extra_lines

    @property
    def names(self) -> list[str]:
        return column_names((*self.header.cells, *self.partitions))

    def without(self, totals: list[Mark]) -> Self:
        own = self.names[: len(self.header.cells)]
        marks = {mark: own.index(mark.column) for mark in totals if mark.column in own}
        sample = [row for row in self.sample if all(row[at].strip() != m.text for m, at in marks.items())]
        return replace(self, totals=tuple(marks), sample=sample)

    def copied(self, engine: DuckDB, encoding: str | None) -> Self:
        """As DuckDB can read it: UTF-8, one kind of line end, and each line at its old number."""
        copy = scratch_folder(engine) / "copy.csv"
        with (
            open_text(self.path, self.name, encoding) as lines,
            copy.open("w", encoding="utf-8", newline="") as out,
        ):
            out.writelines("\n" for _ in islice(lines, self.lines_skipped))
            out.writelines("\n" if line.isspace() else line for line in lines)
        return replace(self, path=copy, needs_copy=False)


def preview(found: File, target: str | None, reading: Reading, among: int) -> TextFile | None:
    """The header and first rows of one file among so many, or None if it is empty."""
    path, name = found.path, found.name
    encoding, line = reading.get("encoding"), reading.get("header_row")
    is_foreign = not is_utf8(encoding)
    with open_text(path, name, encoding) as file:
        lines = [*islice(file, ROWS_SEARCHED + (line or 0))]
        lines += file.readlines(max(SAMPLE_CHARACTERS // among - sum(map(len, lines)), 1))
    if lines:
        lines[0] = lines[0].removeprefix("\ufeff")
    header = find_header(lines, target, reading.get("delimiter"), line)
    if header is None:
        return None
    if any("\0" in text for text in lines[: header.last_line or 1]):
        raise not_text(name, encoding)
    if header.first_line < header.last_line == len(lines):
        raise InputError(f"Line {header.first_line} of {name} opens a quote and never closes it. Remove it.")
    rows = split_rows(lines[header.last_line :], header.delimiter)
    numbered = [(span, row) for span, row in rows if len(row) == len(header.cells)]
    if telling := telling_cells(header.cells).items():
        numbered = [(span, r) for span, r in numbered if any(r[at].strip(_PADDING) != c for at, c in telling)]
    sample = [row for _, row in numbered]
    if line is None and seems_data(header.cells, sample[:ROWS_SEARCHED]):
        raise InputError(
            f"{name} seems to have no header: line {header.first_line} is like the rows under it. Pass "
            "--header-row 0 to name the columns column1, column2 and so on, "
            f"or --header-row {header.first_line} if that line does name them."
        )
    extra = 0 if line == 0 else extra_headers(sample[:ROWS_SEARCHED])
    extra_lines = numbered[extra - 1][0][-1] if extra else 0
    held = {cell.casefold() for cell in header.cells}
    return TextFile(
        path,
        name,
        header,
        {key: value for key, value in found.partitions.items() if key.casefold() not in held},
        sample=sample[extra:],
        needs_copy=is_foreign or not _can_be_skipped(lines[: header.last_line + extra_lines], header),
        extra_lines=extra_lines,
        quotes_text=_quotes_text(lines[max(header.first_line - 1, 0) :], header),
    )


def _quotes_text(lines: list[str], header: Header) -> bool:
    if not lines[0].startswith('"') or not any('"' in line for line in lines[1:]):
        return False
    return not _BARE_WORD.search(_QUOTED.sub("", "".join(lines)).replace(header.delimiter, " "))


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
        values += [(value or "",) for value in file.partitions.values()]
        for name, sample in zip(file.names, values, strict=True):
            names.setdefault(name.casefold(), name)
            samples[name.casefold()] += sample
    columns = {key: TextColumn(name, f"wfs_{place}") for place, (key, name) in enumerate(names.items())}
    for key, column in columns.items():
        column.learn(samples[key])
    return columns


def text_rows(engine: DuckDB, files: list[TextFile], columns: dict[str, TextColumn]) -> str:
    """SQL for the rows of all the files, less totals, repeats of the header and those that hold nothing."""
    alike = defaultdict(list)
    for file in files:
        layout = file.header, file.extra_lines, file.quotes_text, file.escape
        alike[layout, tuple(file.partitions), is_gzip(file.path)].append(file)
    starts = accumulate(map(len, alike.values()), initial=0)
    selects = [_select(engine, group, columns, n) for group, n in zip(alike.values(), starts, strict=False)]
    return f"({' UNION ALL BY NAME '.join(selects)})"


def _select(engine: DuckDB, files: list[TextFile], columns: dict[str, TextColumn], before: int) -> str:
    """The rows of files of one layout, which are numbered on from those `before`."""
    macros, first = engine.macros, files[0]
    names = [columns[name.casefold()].sql for name in first.names]
    own, keys = names[: len(first.header.cells)], names[len(first.header.cells) :]
    paths = [file.path for file in files]
    folders = [
        f"{by_file(engine, paths, [file.partitions[key] for file in files])} AS {name}"
        for key, name in zip(first.partitions, keys, strict=True)
    ]
    nulls = ["", *["\\N"] * (first.escape == '"'), *["NA"] * first.quotes_text]
    is_data = [f"CASE WHEN {own[0]} >= '!' THEN true ELSE trim(concat({', '.join(own)})) <> '' END"]
    for mark in first.totals:
        is_data.append(
            f"trim({columns[mark.column.casefold()].sql}) IS DISTINCT FROM {macros.text(mark.text)}"
        )
    if telling := telling_cells(first.header.cells):
        is_data.append(_is_no_header(engine, {own[place]: cell for place, cell in telling.items()}))
    return f"""
        SELECT {", ".join(own + folders)}, {before} + file_index::int AS {FILE_NUMBER} FROM read_csv(
            {macros.text_array([escape(str(file.path)) for file in files])},
            auto_detect = false, header = false, skip = {first.lines_skipped}, strict_mode = true,
            columns = {dict.fromkeys(own, "VARCHAR")}, nullstr = {macros.text_array(nulls)},
            allow_quoted_nulls = {not first.quotes_text},
            delim = {macros.text(first.header.delimiter)}, quote = '"', escape = '{first.escape}',
            compression = '{"gzip" if is_gzip(first.path) else "none"}',
            hive_partitioning = false, filename = {repr(FILE_COLUMN) if folders else "false"})
        WHERE {" AND ".join(is_data)}"""


def _is_no_header(engine: DuckDB, cells: dict[str, str]) -> str:
    """SQL for whether a row differs from these cells. A quick look at the first settles most rows."""
    text = engine.macros.text
    is_same = " AND ".join(f"trim({name}, {text(_PADDING)}) = {text(cell)}" for name, cell in cells.items())
    name, cell = next(iter(cells.items()))
    return f"CASE WHEN contains({name}, {text(cell)}) THEN ({is_same}) IS NOT true ELSE true END"


def line_of(error: InputError) -> int:
    """The line that DuckDB complains of, or 0."""
    found = re.search(r"CSV Error on Line: (\d+)", str(error))
    return int(found[1]) if found else 0


def explain(error: InputError, files: list[TextFile]) -> InputError:
    """DuckDB's complaint about a line, without its advice on options that users cannot set here."""
    text = str(error)
    if not (line := line_of(error)):
        return error
    name = next((file.name for file in files if f"file = {file.path} " in text), files[0].name)
    where = f"Line {line:,} of {name}"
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
