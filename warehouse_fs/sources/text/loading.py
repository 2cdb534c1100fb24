"""Delimited text, parsed once into a temporary table."""

import re
from dataclasses import replace

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.errors import InputError, some
from warehouse_fs.render import macros
from warehouse_fs.sources import user_sql
from warehouse_fs.sources.listing import File
from warehouse_fs.sources.options import Purpose, Reading
from warehouse_fs.sources.text import remarks
from warehouse_fs.sources.text.delimited import TextFile, explain, line_of, preview, text_columns, text_rows
from warehouse_fs.sources.text.kinds import FILE_NUMBER, TextColumn
from warehouse_fs.sources.text.spellings import BLANK
from warehouse_fs.sources.text.totals import drop_unlabelled_totals, labelled_totals, last_rows
from warehouse_fs.sources.text.typed import keep_typed
from warehouse_fs.sources.text.written import changed_by_reading

_CHOICES = {"decimal": (".", ","), "date_order": ("dmy", "mdy")}


def load_text(
    engine: DuckDB, files: list[File], purpose: Purpose, reading: Reading, notes: list[str], is_sheet: bool
) -> tuple[str, dict[str, str]]:
    """SQL for the files' rows, and the twin that holds the text of each column that should pass through."""
    reading = _checked(reading)
    found = []
    for one in files:
        if file := preview(one, purpose.heading, reading, among=len(files)):
            found.append(file.copied(engine, reading.get("encoding")) if file.needs_copy else file)
    label = files[0].name if len(files) == 1 else "Each file"
    if not found:
        raise InputError(f"{label} is empty. Export it again, or check the path.")
    table, found, columns = _without_totals(engine, found, purpose, reading, notes, label)

    written = {name.casefold() for file in found for name in (*file.header.cells, *file.partitions)}
    # A delimiter at the end of each line leaves a column with neither a name nor values.
    columns = {key: c for key, c in columns.items() if key in written or c.spellings != [BLANK]}
    used = [column for column in columns.values() if column.is_used]
    texts = [column for column in columns.values() if column.type == "VARCHAR"]
    notes += remarks.layout_notes(found, columns) + remarks.mark_notes(used) + remarks.stray_notes(used)
    notes += remarks.zone_notes(used) + remarks.swallowed_rows(engine, table, texts, found[0])
    if not reading.get("decimal"):
        notes += remarks.comma_notes(used, found)
    target = (purpose.target or "").strip().casefold()
    notes += remarks.lookalike_notes([c for c in texts if c.is_used and c.name.casefold() != target])
    twins = changed_by_reading(engine, table, list(columns.values()), is_sheet)
    kept = [*(engine.macros.quote(column.name) for column in columns.values()), *twins.values()]
    if len(kept) < len(engine.types(table)):
        table = f"(SELECT {', '.join(kept)} FROM {table})"
    return table, twins


def _without_totals(
    engine: DuckDB, files: list[TextFile], purpose: Purpose, reading: Reading, notes: list[str], label: str
) -> tuple[str, list[TextFile], dict[str, TextColumn]]:
    """The table, with the files and the columns as they were read at last."""
    columns = _columns(files, purpose, reading)
    table = _keep(engine, files, columns, reading)
    if not (tails := last_rows(engine, table)):
        raise InputError(f"{label} has a header but no rows. Export it again, or check the path.")
    if marks := labelled_totals(engine, table, tails, list(columns.values())):
        engine.drop(table)  # A label may have turned its column into text.
        files = [file.without(marks) for file in files]
        columns = _columns(files, purpose, reading)
        table = _keep(engine, files, columns, reading)
        tails = last_rows(engine, table)
        notes += remarks.totals_notes(marks)
    if drop_unlabelled_totals(engine, table, tails, list(columns.values())):
        notes.append("The last row adds up the others, so it was left out.")
    engine.execute(f"ALTER TABLE {table} DROP COLUMN {FILE_NUMBER}")
    for column in columns.values():
        if column.stored != column.name:
            engine.execute(
                f"ALTER TABLE {table} RENAME {column.stored} TO {engine.macros.quote(column.name)}"
            )
    return table, files, columns


def _columns(files: list[TextFile], purpose: Purpose, reading: Reading) -> dict[str, TextColumn]:
    columns = text_columns(files)
    if purpose.inputs is None:
        return columns
    typed = {name.strip().casefold() for name in purpose.inputs}
    compared = user_sql.computed_on(reading.get("where"), reading.get("query"), columns)
    if reading.get("query"):
        typed |= compared  # A twin cannot follow its column through a query.
    kept = macros("duckdb").name_pattern([name.strip().casefold() for name in purpose.kept or ()])
    for key, column in columns.items():
        if key not in typed:
            column.is_used = key in compared
            if purpose.kept is None or re.match(kept, column.name.casefold()):
                column.twin = f"{column.sql}_as_written"
    return columns


def _checked(reading: Reading) -> Reading:
    for option, choices in _CHOICES.items():
        if reading.get(option) not in (None, *choices):
            raise InputError(f"--{option.replace('_', '-')} must be one of {some(choices)}.")
    if (line := reading.get("header_row")) is not None and line < 0:
        raise InputError("--header-row counts lines from 1, and 0 says that there is no header.")
    delimiter = reading.get("delimiter")
    delimiter = "\t" if delimiter in ("tab", "\\t") else delimiter
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise InputError("--delimiter must be one character other than a quote, or the word tab.")
    return reading | {"delimiter": delimiter}


def _keep(engine: DuckDB, files: list[TextFile], columns: dict[str, TextColumn], reading: Reading) -> str:
    given = {option: str(value) for option in _CHOICES if (value := reading.get(option))}

    def attempt(files: list[TextFile]) -> str:
        rows = text_rows(engine, files, columns)
        size = sum(file.path.stat().st_size for file in files)
        return keep_typed(engine, rows, size, list(columns.values()), given, files[0].header.delimiter == ",")

    try:
        return attempt(files)
    except InputError as error:
        if not any(sign in str(error) for sign in ("CSV Error", "CSV Parser", "GZIP")):
            raise
    # The strict reader refuses mixed line ends and lines of spaces, and the lenient one drops values.
    files = [file.copied(engine, None) for file in files]
    try:
        return attempt(files)
    except InputError as error:
        errors = [error]
    if "unterminated quote" in str(errors[0]):
        try:  # Spark writes a quote inside a value as \".
            return attempt([replace(file, escape="\\") for file in files])
        except InputError as error:
            errors.append(error)
    furthest = max(errors, key=line_of)
    raise explain(furthest, files) from furthest
