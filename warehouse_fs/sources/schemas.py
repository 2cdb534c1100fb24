"""A table's name and columns, for SQL that is rendered without a connection to it."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

lazy from sqlglot import tokenize
lazy from sqlglot.errors import SqlglotError

from warehouse_fs.columns import name_parts
from warehouse_fs.errors import InputError
from warehouse_fs.render import macros

_BACKTICKED = "spark"
_SPELLINGS = (_BACKTICKED, "duckdb")
"""The dialects of sqlglot in which a schema may be written, whichever engine will read the table."""
_CONSTRAINTS = ("CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY")
_AFTER_TYPE = (
    "COMMENT",
    "NOT",
    "NULL",
    "DEFAULT",
    "COLLATE",
    "GENERATED",
    "CHECK",
    "PRIMARY KEY",
    "UNIQUE",
    "REFERENCES",
    "CODEC",
    "TTL",
    "MATERIALIZED",
    "ALIAS",
)


def table_name(name: str, dialect: str) -> str:
    """A name such as shop.customers, with each part quoted."""
    rendering = macros(dialect)
    return ".".join(map(rendering.quote, name_parts(name, rendering.bare_name)))


def read_schema(
    path: str | os.PathLike[str], dialect: str, encoding: str | None
) -> tuple[str, dict[str, str]]:
    """The quoted name and the column types in a file that holds SHOW CREATE TABLE's output."""
    try:
        text = Path(path).read_text(encoding=encoding or "utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read the schema {path}: {error.strerror}. Check the path.") from error
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"The schema {path} is not {encoding or 'UTF-8'} text. Name its encoding with --encoding."
        ) from error
    rendering = macros(dialect)
    text, own = _as_sql(text), rendering.schema_spelling()
    if re.search(r"(?i)(TABLE|[(,.])\s*`", text) and not rendering.quote("name").startswith("`"):
        own = _BACKTICKED
    for spelling in dict.fromkeys([own, *_SPELLINGS]):
        try:
            parts, types = _parse(text, spelling, rendering.bare_name)
        except SqlglotError, ValueError:
            continue
        # Spark's name for its default catalog means nothing to another engine.
        parts = [part for part in parts if part != "spark_catalog" or part == rendering.default_catalog()]
        return ".".join(map(rendering.quote, parts)), types
    raise InputError(
        f"{path} holds no CREATE TABLE statement with typed columns. "
        "Save the output of SHOW CREATE TABLE in it, or of pg_dump --schema-only --table."
    )


def _as_sql(printed: str) -> str:
    """A statement without what its client printed around it."""
    text = printed.strip()
    if text.startswith('"CREATE') and text.endswith('"'):  # Trino's client writes CSV to a file.
        return text[1:-1].replace('""', '"')
    if "\n" not in text and "\\n" in text:  # ClickHouse's writes one escaped line.
        return re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], text)
    # Beeline draws a frame, and pg_dump adds commands for psql.
    return re.sub(r"(?m)^\| ?| *\|$|^\\.*", "", text)


def _parse(text: str, dialect: str, fold: Callable[[str], str]) -> tuple[list[str], dict[str, str]]:
    """Read from sqlglot's tokens, not its parse: Spark prints keywords as bare names, and table
    properties vary.
    """
    tokens = tokenize(text, read=dialect)
    words = [text[token.start : token.end + 1].upper() for token in tokens]
    start = words.index("TABLE", words.index("CREATE")) + 1
    start += 3 * (words[start : start + 3] == ["IF", "NOT", "EXISTS"])
    opening = words.index("(", start)
    if set(words[start + 1 : opening : 2]) - {"."}:
        raise ValueError("No list of columns follows the name")
    spelt = [
        token.text if word[0] in '"`' else fold(token.text) for token, word in zip(tokens, words, strict=True)
    ]
    names = spelt[start:opening:2]
    if len(names) == 1 and words[start].startswith("`"):
        names = names[0].split(".")  # Hive 2 prints `database.table` in one pair of quotes.

    lists = [opening] + [place + 1 for place, word in enumerate(words) if word == "PARTITIONED BY"][:1]
    types = {}
    for first, stop in (item for place in lists for item in _items(words, place)):
        is_index = words[first] in ("INDEX", "PROJECTION") and dialect == "clickhouse"
        if stop - first > 1 and words[first + 1] != "(" and words[first] not in _CONSTRAINTS and not is_index:
            last = next((place for place in range(first + 2, stop) if words[place] in _AFTER_TYPE), stop) - 1
            type = text[tokens[first + 1].start : tokens[last].end + 1]
            # A type of the user's own, such as public.mood, can be read as text.
            types[spelt[first]] = "text" if words[first + 2] == "." and not type.endswith("]") else type
    if not types:
        raise ValueError("No typed columns")
    return names, types


def _items(words: list[str], opening: int) -> Iterator[tuple[int, int]]:
    """Where each item of a bracketed list starts and stops."""
    closers: list[str] = []
    first = opening + 1
    for place, word in enumerate(words[opening:], opening):
        if word in ("(", "[") or word == "<" and words[place - 1] in ("ARRAY", "MAP", "STRUCT", "UNIONTYPE"):
            closers.append({"(": ")", "[": "]", "<": ">"}[word])
        elif [word] == closers[-1:]:
            closers.pop()
        if not closers or word == "," and len(closers) == 1:
            yield first, place
            first = place + 1
        if not closers:
            return
    raise ValueError("The list of columns is not closed")
