"""Checks on the SQL that users pass: a condition, a query, a table's name. It is never translated."""

from collections.abc import Collection
from typing import Any

lazy import sqlglot
lazy from sqlglot import TokenType, exp, tokenize

from warehouse_fs.errors import InputError


def parse_one(text: str, dialect: str, what: str, example: str) -> Any:
    try:
        statements = [statement for statement in sqlglot.parse(text, read=dialect) if statement is not None]
    except sqlglot.errors.SqlglotError as error:
        details = getattr(error, "errors", None)
        near = f" near {details[0]['highlight']!r}" if details and details[0].get("highlight") else ""
        raise InputError(f"The {what} is not valid SQL{near}. Write it like this: {example}") from error
    statements = [statement for statement in statements if not isinstance(statement, sqlglot.exp.Semicolon)]
    if len(statements) != 1:
        raise InputError(f"The {what} must be a single piece of SQL, like this: {example}")
    return statements[0]


def condition(text: str, dialect: str) -> str:
    example = "country = 'FR' AND age >= 18"
    if not isinstance(parse_one(text, dialect, "condition", example), exp.Condition | exp.Paren):
        raise InputError(f"The condition must be one true-or-false expression, like this: {example}")
    return without_semicolons(text, dialect)


def filtered(relation: str, where: str, dialect: str) -> str:
    """The rows of a relation that meet a user's condition, as they would follow FROM."""
    # Spark would read "t WHERE (flag)" as an alias with a list of columns.
    return f"(SELECT * FROM {relation} WHERE true AND ({condition(where, dialect)})) AS chosen"


def is_plain(condition: str, dialect: str) -> bool:
    """Whether a condition is cheap, and sure to pick the same rows each time."""
    changing = (exp.Query, exp.Rand, exp.Uuid, exp.Anonymous, exp.CurrentTimestamp, exp.CurrentTime)
    return parse_one(condition, dialect, "condition", "").find(*changing) is None


def query(text: str, dialect: str) -> str:
    """A SELECT, as it would follow FROM."""
    example = "SELECT * FROM customers JOIN orders USING (id)"
    parsed = parse_one(text, dialect, "query", example)
    if not isinstance(parsed, exp.Query | exp.Pivot) or parsed.find(exp.DML, exp.Into):
        raise InputError(f"The query must be one SELECT, like this: {example}")
    return f"({without_semicolons(text, dialect)}\n) AS queried"


def computed_on(where: str | None, query: str | None, names: Collection[str]) -> set[str]:
    """Of the names, which are in lower case, those that DuckDB SQL may do more with than select."""
    found: set[str] = set()
    for what, text in {"condition": where, "query": query}.items():
        if not text:
            continue
        parsed = parse_one(
            text, "duckdb", what, "SELECT * FROM source WHERE age >= 18" if text == query else "age >= 18"
        )
        if parsed.find(exp.Columns, exp.PositionalColumn, exp.SetOperation):
            return set(names)
        for name in parsed.find_all(exp.Identifier):
            is_selected = isinstance(name.parent, exp.Column) and isinstance(name.parent.parent, exp.Select)
            if not is_selected:
                found.add(name.name.casefold())
    return found & set(names)


def without_semicolons(text: str, dialect: str) -> str:
    tokens = [token for token in tokenize(text, read=dialect) if token.token_type != TokenType.SEMICOLON]
    return text[tokens[0].start : tokens[-1].end + 1]
