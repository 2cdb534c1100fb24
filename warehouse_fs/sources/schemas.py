"""A table's name and columns, for SQL that is rendered without a connection to it."""

import os
import re
from glob import escape
from pathlib import Path

from warehouse_fs.errors import InputError
from warehouse_fs.render import macros


def table_name(name: str, dialect: str) -> str:
    """A name such as shop.customers, with each part quoted."""
    parts = re.findall(r'`((?:[^`]|``)+)`|"((?:[^"]|"")+)"|([^.]+)', name)
    if not parts:
        raise InputError("The table's name is empty. Name it as the engine knows it, such as shop.customers.")
    return ".".join(
        macros(dialect).quote(a.replace("``", "`") or b.replace('""', '"') or bare) for a, b, bare in parts
    )


def read_schema(
    path: str | os.PathLike[str], dialect: str, encoding: str | None
) -> tuple[str, dict[str, str]]:
    """The quoted name and the column types in a file that holds SHOW CREATE TABLE's output."""
    from sqlglot.errors import SqlglotError

    try:
        text = Path(path).read_text(encoding=encoding or "utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read the schema {path}: {error.strerror}. Check the path.") from error
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"The schema {path} is not {encoding or 'UTF-8'} text. Name its encoding with --encoding."
        ) from error
    # Beeline draws a frame around its output.
    text = re.sub(r"(?m)^\| ?| *\|$", "", text)
    for spelling in ("duckdb", "spark") if dialect == "duckdb" and "`" not in text else ("spark", "duckdb"):
        try:
            parts, types = _parse(text, spelling)
        except (SqlglotError, ValueError):
            continue
        # Spark's name for its default catalog means nothing to another engine.
        parts = [part for part in parts if part != "spark_catalog" or dialect == "spark"]
        return ".".join(map(macros(dialect).quote, parts)), types
    raise InputError(
        f"{path} holds no CREATE TABLE statement with typed columns. Save the output of SHOW CREATE TABLE in it."
    )


def _parse(text: str, dialect: str) -> tuple[list[str], dict[str, str]]:
    """Only the lists of columns are parsed, so that no table property can get in the way."""
    from sqlglot import TokenType, exp, parse_one, tokenize

    tokens = tokenize(text, read=dialect)
    first = [token.token_type for token in tokens].index(TokenType.CREATE)
    depth, pieces, start = 0, [], tokens[first].start
    for token in tokens[first:]:
        depth += {TokenType.L_PAREN: 1, TokenType.R_PAREN: -1}.get(token.token_type, 0)
        if depth == 0 and token.token_type == TokenType.SEMICOLON:
            break
        if depth == 0 and token.token_type == TokenType.PARTITION_BY:
            start = token.start
        elif depth == 0 and token.token_type == TokenType.R_PAREN and start >= 0:
            pieces.append(text[start : token.end + 1])
            start = -1
    create = parse_one(" ".join(pieces), read=dialect)
    table = create.find(exp.Table)
    columns = [
        column
        for column in create.find_all(exp.ColumnDef, bfs=False)
        if isinstance(column.parent, exp.Schema)
    ]
    if table is None or not columns or not all(column.kind for column in columns):
        raise ValueError("No typed columns")
    names = [part.name for part in table.parts]
    if dialect == "spark" and len(names) == 1:
        names = names[0].split(".")  # Hive 2 prints `database.table` in one pair of quotes.
    return names, {column.name: column.kind.sql(dialect) for column in columns if column.kind}


def plain_csv(files: list[Path]) -> str:
    """SQL that reads CSV files as DuckDB alone would, except that yes and no stay words."""
    paths = macros("duckdb").text_array([escape(str(file)) for file in files])
    return f"read_csv({paths}, sample_size = -1, auto_type_candidates = ['BIGINT', 'DOUBLE', 'DATE', 'TIMESTAMP', 'VARCHAR'])"
