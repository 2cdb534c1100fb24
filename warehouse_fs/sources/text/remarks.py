"""Notes on how a file was read, wherever the user might have expected otherwise."""

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.errors import some
from warehouse_fs.privacy import quoting, quoting_part
from warehouse_fs.sources.text.delimited import TextFile
from warehouse_fs.sources.text.kinds import TextColumn
from warehouse_fs.sources.text.spellings import IN_UTC
from warehouse_fs.sources.text.totals import Mark, is_label

_MOST_MARKS = 12


def layout_notes(files: list[TextFile], columns: dict[str, TextColumn]) -> list[str]:
    notes = []
    if titled := next((file for file in files if file.header.first_line > 1), None):
        notes.append(
            f"Line {titled.header.first_line} of {titled.name} was taken as the header, and what is above it "
            "was skipped. --header-row names another."
        )
    if doubled := next((file for file in files if file.extra_lines), None):
        lines = " to ".join(map(str, sorted({doubled.header.last_line + 1, doubled.lines_skipped})))
        notes.append(
            f"Skipped line {lines} of {doubled.name}, with words above the numbers, like a second header. "
            "--header-row takes the names from it."
        )
    first = files[0]
    if renamed := [
        new for old, new in zip(first.header.cells, first.names, strict=False) if old and old != new
    ]:
        notes.append(f"Repeated column names were numbered: {some(renamed)}.")
    for file in files:
        held = {name.casefold() for name in file.names}
        if lacking := [column.name for key, column in columns.items() if key not in held]:
            notes.append(
                f"Not all files have the same columns: {file.name} has no values for {some(lacking)}."
            )
            break
    return notes


def totals_notes(marks: list[Mark]) -> list[str]:
    notes = [
        quoting_part("The last row", f", {mark.text!r},", " adds up the others, so it was left out.")
        for mark in marks
        if is_label(mark.text)
    ]
    return notes + ["So was the footer under it."] * (len(notes) < len(marks))


def mark_notes(columns: list[TextColumn]) -> list[str]:
    counts = [
        f"{rows:,} of {mark!r} in {column.name!r}"
        for column in columns
        for mark, rows in column.odd_marks.items()
    ]
    more = ", and more" if counts[_MOST_MARKS:] else ""
    return [f"These marks were read as missing: {', '.join(counts[:_MOST_MARKS])}{more}."] if counts else []


def zone_notes(columns: list[TextColumn]) -> list[str]:
    """A month in UTC starts hours away from the local one."""
    zoned = [column.name for column in columns if column.spellings[0].rewritten == IN_UTC]
    return [f"The times of {some(zoned)} were converted to the time zone UTC."] if zoned else []


def comma_notes(columns: list[TextColumn], files: list[TextFile]) -> list[str]:
    """Where commas part the values, "1,2" may as well be a list."""
    found = [column.name for column in columns if column.spellings[0].assumes == ("decimal", ",")]
    if not found or any(file.header.delimiter != "," for file in files):
        return []
    return [f"Commas in {some(found)} were read as decimal marks. Lists need another mark, such as |."]


def stray_notes(columns: list[TextColumn], most: int = 5) -> list[str]:
    strays = [column for column in columns if column.stray]
    notes = [_stray_note(column) for column in strays[:most]]
    if strays[most:]:
        notes.append(f"There are stray values in {some(column.name for column in strays[most:])}.")
    return notes


def _stray_note(column: TextColumn) -> str:
    is_numbers = column.spellings[0].is_among_words
    start = (
        f"{column.name!r} holds, among numbers,"
        if is_numbers
        else f"{column.name!r} was read as text because it holds"
    )
    advice = (
        "Words among many numbers get a bin each, and other text makes the column levels. "
        "Under --numeric, both are missing."
        if is_numbers
        else "Correct that, if it is a slip."
    )
    return quoting(f"{start} {(column.stray or '')[:40]!r}. {advice}", f"{start} a stray value. {advice}")


def swallowed_rows(engine: DuckDB, table: str, texts: list[TextColumn], file: TextFile) -> list[str]:
    """Two stray quotes are valid CSV, and make one value of all the rows between them."""
    if not texts:
        return []
    names = [engine.macros.quote(column.name) for column in texts]
    values = ", ".join(f"CASE WHEN contains({name}, chr(10)) THEN {name} END" for name in names)
    # Such a value holds a row's worth of delimiters, and DuckDB knows where no value is that long.
    is_long = " OR ".join(f"strlen({name}) >= {len(file.header.cells)}" for name in names)
    pieces = f"len(string_split(value, {engine.macros.text(file.header.delimiter)}))"
    found = engine.fetch(
        f"SELECT min(value) FROM (SELECT coalesce({values}) AS value FROM {table} WHERE {is_long}) "
        f"WHERE {pieces} > {max(len(file.header.cells) - 1, 1)} * (len(string_split(value, chr(10))) - 1)"
    )[0][0].as_py()
    if found is None:
        return []
    start = "A quoted value seems to have swallowed whole rows"
    return [quoting_part(start, f": {found[:60]!r}", ". If so, remove the stray quotes around it.")]


def lookalike_notes(columns: list[TextColumn]) -> list[str]:
    pairs = {column.name: pair for column in columns if (pair := column.lookalikes())}
    if not pairs:
        return []
    one, other = next(iter(pairs.values()))
    end = f" were kept apart in {some(pairs)}. If they are the same, merge them with --query."
    return [quoting_part("Levels that look alike", f", such as {one[:40]!r} and {other[:40]!r},", end)]
