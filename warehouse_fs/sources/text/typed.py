"""From rows of text to a table of numbers, dates and words.

The first rows propose each column's spelling, and the pass that loads the table checks it on every row.
Only if some value does not fit is the text read again, to learn from such values.
"""

from collections import defaultdict
from collections.abc import Mapping
from uuid import uuid4

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.errors import InputError
from warehouse_fs.sources.text.kinds import FILE_NUMBER, TextColumn
from warehouse_fs.sources.text.spellings import (
    BLANK,
    DECIMAL,
    IS_TIDY,
    MISSING,
    ODD_MARKS,
    TEXT,
    USUAL_MARKS,
    WHOLE,
    Spelling,
    matches,
)

_WAYS_OUT = {
    "decimal": "its mark may set off decimals or thousands. Pass --decimal '.' or --decimal ','.",
    "date_order": "the day or the month may come first. Pass --date-order dmy or --date-order mdy.",
}
_NO_VALUE = {"DOUBLE": "'nan'", "VARCHAR": "''"}
# A row reports each value that was not read as column:value; unless it is a usual mark.
_USUAL_REPORT = rf"\w+: *(?i:{USUAL_MARKS})? *;"
_ONLY_ODD_REPORTS = rf"(?:\w+: *(?i:{ODD_MARKS}) *;)*"
_LATE_VALUES = 200
_LONG_COLUMN_BYTES = 50_000
"""About 10,000 values. On fewer, the quick way takes longer to plan than it saves."""

# For the commonest spellings, SQL that is true of any text, @, that the cast may have read too leniently
# as @_read. Only rows with such a value are matched against the patterns, which costs as much as parsing.
_DOUBTS = {
    WHOLE: "(@_read IS NULL OR strlen(@) > 1 AND @_read::varchar <> @)",
    DECIMAL: "(@_read IS NULL OR NOT isfinite(@_read) OR @ < '1' AND NOT starts_with(@, '0.') AND @ <> '0'"
    " AND NOT (@ >= '-1' AND @ < '-:') AND NOT starts_with(@, '-0.'))",
}

Chosen = list[tuple[TextColumn, Spelling]]
Choices = list[tuple[TextColumn, list[Spelling]]]


def keep_typed(
    engine: DuckDB,
    rows: str,
    size: int,
    columns: list[TextColumn],
    given: Mapping[str, str],
    is_comma_separated: bool,
) -> str:
    """Load the relation `rows`, of `size` bytes, and name the table. `given` settles rivals."""
    while True:
        choices = _choose(columns, given, is_comma_separated)
        untried = [(c, ways) for c, ways in choices if any(way not in c.verdicts for way in ways)]
        if any(len(ways) > 1 for _, ways in untried):
            _survey(engine, rows, untried)
        elif blank := [column for column, ways in untried if ways == [BLANK]]:
            _look_further(engine, rows, blank)
        elif table := _load(engine, rows, choices, is_long=size > _LONG_COLUMN_BYTES * len(columns)):
            return table
        else:
            _survey(engine, rows, untried)


def _choose(columns: list[TextColumn], given: Mapping[str, str], is_comma_separated: bool) -> Choices:
    """Settle rivals by the user's option, or else by the other columns, provided that they agree."""
    sure = [column.spellings[0] for column in columns if len(column.spellings) == 1]
    habits = {way.assumes for way in sure if way.assumes and way.pattern}
    if is_comma_separated:
        habits.add(("decimal", "."))
    habits = {habit for habit in habits if habit[0] not in given} | set(given.items())
    return [(c, [way for way in c.spellings if way.assumes in habits] or c.spellings) for c in columns]


def _look_further(engine: DuckDB, rows: str, columns: list[TextColumn]) -> None:
    """Show the columns that were blank in the first rows a sample of their values."""
    values = [
        f"arg_min({c.sql}, draw, {_LATE_VALUES}) FILTER (NOT {matches(c.sql, MISSING)})" for c in columns
    ]
    drawn = f"(SELECT *, hash(*COLUMNS(*)) AS draw FROM {rows})"
    for column, found in zip(columns, engine.fetch(f"SELECT {', '.join(values)} FROM {drawn}"), strict=True):
        column.verdicts[BLANK] = not found[0].as_py()
        column.learn(found[0].as_py() or [])


def _survey(engine: DuckDB, rows: str, choices: Choices) -> None:
    """Try spellings on all rows, and show each column some of the values that they cannot read."""
    questions = []
    for column, ways in choices:
        text = column.sql
        for way in ways:
            fits = "true"
            if way.pattern is not None:
                fits = f"{matches(text, way.regex.pattern)} AND {way.read(text)} IS NOT NULL"
            questions.append(
                f"max(CASE WHEN NOT ({fits}) AND NOT {matches(text, MISSING)} THEN {text} END, 8)"
            )
        if len(ways) > 1:
            differ = f"{ways[0].read(text)} IS DISTINCT FROM {ways[1].read(text)}"
            questions.append(f"min(CASE WHEN {differ} THEN {text} END)")
    answers = (a[0].as_py() for a in engine.fetch(f"SELECT {', '.join(questions)} FROM {rows}").columns)
    for column, ways in choices:
        misfits = {way: next(answers) or [] for way in ways}
        column.verdicts |= {way: not values for way, values in misfits.items()}
        column.disputed = next(answers) if len(ways) > 1 else None
        column.learn(dict.fromkeys(value for values in misfits.values() for value in values).keys())


def _load(engine: DuckDB, rows: str, choices: Choices, is_long: bool) -> str | None:
    """The table, or None if some value does not fit its column's spelling."""
    for column, ways in choices:
        if len(ways) > 1 and column.disputed and ways[0].assumes and column.is_used:
            raise InputError(
                f"{column.disputed!r} in the column {column.name!r} can be read in two ways, and nothing in "
                f"the file settles which: {_WAYS_OUT[ways[0].assumes[0]]}"
            )
    chosen = [(column, ways[0]) for column, ways in choices]
    plain = [(column, way) for column, way in chosen if is_long and _seems_plain(column, way)]
    doubted = [(column, way) for column, way in plain if way in _DOUBTS]
    plain_names = {column.sql for column, _ in plain}
    read = [f"{way.read(c.sql)} AS {c.sql}_read" for c, way in chosen if way is not TEXT]
    named = [
        f"{_value(c, way, c.sql in plain_names)} AS {engine.macros.quote(c.stored)}" for c, way in chosen
    ]
    twins = [f"{column.sql} AS {column.twin}" for column, _ in chosen if column.twin]
    # An error would be quicker than a flag, but would abort the transaction of a caller's connection.
    flag = f"found_{uuid4().hex}"
    findings = _findings(doubted, [(c, way) for c, way in chosen if c.sql not in plain_names])
    with_read = f"(SELECT {', '.join(['*', *read])} FROM {rows})"
    table = engine.keep(
        f"SELECT {', '.join([*named, *twins, FILE_NUMBER])}, {findings} AS {flag} FROM {with_read}"
    )
    reports = f"FROM {table} WHERE {flag} <> ''"
    if engine.fetch(f"SELECT 1 {reports} AND NOT {matches(flag, _ONLY_ODD_REPORTS)} LIMIT 1").num_rows:
        engine.drop(table)
        return None
    _count_marks(engine, f"SELECT unnest(string_split({flag}, ';')) {reports}", chosen)
    engine.execute(f"ALTER TABLE {table} DROP COLUMN {flag}")
    _tidy_late(engine, table, plain)
    return table


def _seems_plain(column: TextColumn, way: Spelling) -> bool:
    if way is TEXT:
        return all(text.isascii() and text == text.strip() for text in (*column.values, *column.marks))
    return way in _DOUBTS and not any(column.marks) and way not in column.verdicts


def _value(column: TextColumn, way: Spelling, is_plain: bool) -> str:
    """SQL for what is stored. A plain value is not copied on its way, and `_tidy_late` answers for it."""
    if way is TEXT:
        return column.sql if is_plain else _tidied(column.sql, way)
    value = f"{column.sql}_read"
    return value if is_plain or way.type not in _NO_VALUE else f"nullif({value}, {_NO_VALUE[way.type]})"


def _tidied(value: str, way: Spelling) -> str:
    return f"nullif({way.read(value)}, {_NO_VALUE[way.type]})"


def _tidy_late(engine: DuckDB, table: str, plain: Chosen) -> None:
    """Rewrite the columns in which padding, accents or NaN first came after the rows that were previewed."""
    tests = {TEXT: f"NOT ({IS_TIDY})", DECIMAL: "@ = 'nan'"}
    named = [(engine.macros.quote(column.stored), way) for column, way in plain if way in tests]
    if not named:
        return
    questions = ", ".join(f"bool_or({tests[way].replace('@', name)})" for name, way in named)
    answers = engine.fetch(f"SELECT [{questions}] FROM {table}")[0][0].as_py()
    for (name, way), is_untidy in zip(named, answers, strict=True):
        if is_untidy:
            engine.execute(f"ALTER TABLE {table} ALTER {name} TYPE {way.type} USING {_tidied(name, way)}")


def _findings(doubted: Chosen, others: Chosen) -> str:
    """SQL for what a row has to report: that some value does not fit, or else those that were not read."""
    parts = [_checked(others)]
    if doubted:
        doubts = [f"{c.sql} IS NOT NULL AND {_DOUBTS[way].replace('@', c.sql)}" for c, way in doubted]
        if decimals := [column.sql for column, way in doubted if way is DECIMAL]:
            doubts.append(f"contains(concat({', '.join(decimals)}), '_')")
        parts.append(f"CASE WHEN {' OR '.join(doubts)} THEN {_checked(doubted)} END")
    return f"concat({', '.join(parts)})"


def _checked(chosen: Chosen) -> str:
    unread = [
        f"CASE WHEN {column.sql}_read IS NULL THEN '{column.sql}:' || {column.sql} END"
        for column, way in chosen
        if way.type != "VARCHAR" or way.is_among_words
    ]
    reports = f"regexp_replace(concat_ws(';', {', '.join(unread)}, ''), '{_USUAL_REPORT}', '', 'g')"
    return f"CASE WHEN {_row_fits(chosen)} THEN {reports if unread else 'NULL'} ELSE 'misfit' END"


def _count_marks(engine: DuckDB, select: str, chosen: Chosen) -> None:
    columns = {column.sql: column for column, _ in chosen}
    counts = (
        f"SELECT mark, count(*) AS n FROM ({select}) AS found (mark) WHERE mark <> '' GROUP BY 1 ORDER BY 1"
    )
    for row in engine.fetch(counts).to_pylist():
        sql, mark = row["mark"].split(":")
        columns[sql].odd_marks[mark.strip()] += row["n"]


def _row_fits(chosen: Chosen) -> str:
    """Casts alone are too lenient: they take 1.5 for 2, and 007 for 7.

    A row's values are joined and matched at once, which costs far less than a match for each column.
    """
    groups = defaultdict(list)
    for column, way in chosen:
        if way.pattern is not None and way not in column.verdicts:
            groups[f"{way.regex.pattern}|{MISSING}"].append(column.sql)
    checks = [
        matches(f"concat_ws(chr(31), {', '.join(values)}, '')", rf"(?:(?:{pattern})\x1f)*")
        for pattern, values in groups.items()
    ]
    return " AND ".join(checks) or "true"
