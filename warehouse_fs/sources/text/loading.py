"""Delimited text, parsed once into a temporary table."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.errors import InputError, some
from warehouse_fs.sources.options import Reading
from warehouse_fs.sources.text import remarks
from warehouse_fs.sources.text.delimited import TextFile, explain, preview, text_columns, text_rows
from warehouse_fs.sources.text.kinds import TextColumn
from warehouse_fs.sources.text.spellings import BLANK
from warehouse_fs.sources.text.totals import totals_label
from warehouse_fs.sources.text.typed import keep_typed

_CHOICES = {"decimal": (".", ","), "date_order": ("dmy", "mdy")}


def load_text(
    engine: DuckDB, files: dict[Path, str], target: str | None, reading: Reading, notes: list[str]
) -> str:
    """Name a table of the files' rows. `files` gives each path the name that the user knows it by."""
    reading = _checked(reading)
    found = []
    for path, name in files.items():
        if file := preview(path, name, target, reading, among=len(files)):
            found.append(file.copied(engine, reading.get("encoding")) if file.needs_copy else file)
    label = next(iter(files.values())) if len(files) == 1 else "Each file"
    if not found:
        raise InputError(f"{label} is empty. Export it again, or check the path.")
    columns = text_columns(found)
    table = _keep(engine, found, columns, reading)
    if not engine.fetch(f"SELECT 1 FROM {table} LIMIT 1").num_rows:
        raise InputError(f"{label} has a header but no rows. Export it again, or check the path.")
    if totals := totals_label(engine, table, list(columns.values()), len(found)):
        engine.drop(table)
        found = [file.without(totals) for file in found]
        columns = text_columns(found)
        table = _keep(engine, found, columns, reading)
        notes.append(f"The last row, {totals!r}, adds up the others, so it was left out.")

    written = {name.casefold() for file in found for name in (*file.header.cells, *file.partitions)}
    for key, column in list(columns.items()):
        # A delimiter at the end of each line leaves a column with neither a name nor values.
        if key not in written and column.spellings == [BLANK]:
            engine.execute(f"ALTER TABLE {table} DROP COLUMN {engine.macros.quote(columns.pop(key).name)}")
    texts = {key: column for key, column in columns.items() if column.spellings[0].type == "VARCHAR"}
    notes += remarks.layout_notes(found, columns) + remarks.stray_notes(list(texts.values()))
    notes += remarks.swallowed_rows(engine, table, list(texts.values()), found[0])
    if target and (classes := texts.pop(str(target).strip().casefold(), None)):
        notes += _merge_classes(engine, table, classes.name)
    notes += remarks.lookalike_notes(list(texts.values()))
    return table


def _checked(reading: Reading) -> Reading:
    for option, choices in _CHOICES.items():
        if reading.get(option) not in (None, *choices):
            raise InputError(f"--{option.replace('_', '-')} must be one of {some(choices)}.")
    if (line := reading.get("header_row")) is not None and line < 1:
        raise InputError("--header-row counts lines from 1.")
    delimiter = reading.get("delimiter")
    delimiter = "\t" if delimiter in ("tab", "\\t") else delimiter
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise InputError("--delimiter must be one character other than a quote, or the word tab.")
    return reading | {"delimiter": delimiter}


def _keep(engine: DuckDB, files: list[TextFile], columns: dict[str, TextColumn], reading: Reading) -> str:
    given = {option: str(value) for option in _CHOICES if (value := reading.get(option))}

    def attempt(files: list[TextFile]) -> str:
        rows = text_rows(engine, files, columns)
        return keep_typed(engine, rows, list(columns.values()), given, files[0].header.delimiter == ",")

    try:
        return attempt(files)
    except InputError as error:
        if not any(sign in str(error) for sign in ("CSV Error", "CSV Parser", "GZIP")):
            raise
        if "unterminated quote" in str(error):
            # Spark writes a quote inside a value as \".
            with suppress(InputError):
                return attempt([replace(file, escape="\\") for file in files])
            raise explain(error, files) from error
    # The strict reader refuses mixed line ends and lines of spaces, and the lenient one drops values.
    files = [file.copied(engine, None) for file in files]
    try:
        return attempt(files)
    except InputError as error:
        raise explain(error, files) from error


def _merge_classes(engine: DuckDB, table: str, name: str) -> list[str]:
    """Yes, yes and YES are one class, in its commonest spelling."""
    target = engine.macros.quote(name)
    rarer = f"""
        SELECT spelt, first(spelt) OVER (
            PARTITION BY lower(spelt) ORDER BY n DESC, spelt = upper(spelt), spelt) AS usual
        FROM (SELECT {target} AS spelt, count(*) AS n FROM {table} GROUP BY 1) QUALIFY spelt <> usual"""
    merged = engine.fetch(f"{rarer} ORDER BY usual, spelt LIMIT 6").to_pylist()
    if not merged:
        return []
    engine.execute(
        f"UPDATE {table} SET {target} = r.usual FROM ({rarer}) AS r WHERE {table}.{target} = r.spelt"
    )
    pairs = ", ".join(f"{row['spelt']!r} as {row['usual']!r}" for row in merged)
    return [f"Letter case was ignored in the target {name!r}, reading {pairs}."]
