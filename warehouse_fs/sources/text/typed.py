"""From rows of text to a table of numbers, dates and words.

The first rows propose each column's spelling, and the pass that loads the table checks it on every row.
Only if some value does not fit is the text read again, to learn from such values.
"""

from collections import defaultdict
from collections.abc import Mapping
from uuid import uuid4

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.errors import InputError
from warehouse_fs.sources.text.kinds import TextColumn
from warehouse_fs.sources.text.spellings import BLANK, MISSING, Spelling, matches

_WAYS_OUT = {
    "decimal": "its mark may set off decimals or thousands. Pass --decimal '.' or --decimal ','.",
    "date_order": "the day or the month may come first. Pass --date-order dmy or --date-order mdy.",
}
_NO_VALUE = {"DOUBLE": "'nan'", "VARCHAR": "''"}

Choices = list[tuple[TextColumn, list[Spelling]]]


def keep_typed(
    engine: DuckDB, rows: str, columns: list[TextColumn], given: Mapping[str, str], is_comma_separated: bool
) -> str:
    """Load the relation `rows`, and name the table. `given` holds the options that choose between rivals."""
    while True:
        choices = _choose(columns, given, is_comma_separated)
        untried = [(c, ways) for c, ways in choices if any(way not in c.verdicts for way in ways)]
        if any(len(ways) > 1 for _, ways in untried):
            _survey(engine, rows, untried)
        elif blank := [(column, ways) for column, ways in untried if ways == [BLANK]]:
            _survey(engine, rows, blank)
        elif table := _load(engine, rows, choices):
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


def _load(engine: DuckDB, rows: str, choices: Choices) -> str | None:
    """The table, or None if some value does not fit its column's spelling."""
    for column, ways in choices:
        if len(ways) > 1 and column.disputed and ways[0].assumes:
            raise InputError(
                f"{column.disputed!r} in the column {column.name!r} can be read in two ways, and nothing in "
                f"the file settles which: {_WAYS_OUT[ways[0].assumes[0]]}"
            )
    chosen = [(column, ways[0]) for column, ways in choices]
    read = ", ".join(f"{way.read(column.sql)} AS {column.sql}_read" for column, way in chosen)
    named = ", ".join(
        f"nullif({column.sql}_read, {_NO_VALUE[way.type]}) AS {engine.macros.quote(column.name)}"
        if way.type in _NO_VALUE
        else f"{column.sql}_read AS {engine.macros.quote(column.name)}"
        for column, way in chosen
    )
    # An error would be quicker than a flag, but would abort the transaction of a caller's connection.
    flag = f"fits_{uuid4().hex}"
    table = engine.keep(f"SELECT {named}, {_row_fits(chosen)} AS {flag} FROM (SELECT *, {read} FROM {rows})")
    if engine.fetch(f"SELECT 1 FROM {table} WHERE NOT {flag} LIMIT 1").num_rows:
        engine.drop(table)
        return None
    engine.execute(f"ALTER TABLE {table} DROP COLUMN {flag}")
    return table


def _row_fits(chosen: list[tuple[TextColumn, Spelling]]) -> str:
    """Casts alone are too lenient: they take 1.5 for 2, and 007 for 7.

    A row's values are joined and matched at once, which costs far less than a match for each column.
    """
    groups = defaultdict(list)
    for column, way in chosen:
        if way.pattern is not None and way not in column.verdicts:
            groups[f"{way.regex.pattern}|{MISSING}"].append(column.sql)
            groups[MISSING].append(f"CASE WHEN {column.sql}_read IS NULL THEN {column.sql} END")
    checks = [
        matches(f"concat_ws(chr(31), {', '.join(values)}, '')", rf"(?:(?:{pattern})\x1f)*")
        for pattern, values in groups.items()
    ]
    return " AND ".join(checks) or "true"
