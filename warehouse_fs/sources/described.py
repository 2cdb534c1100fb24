"""The table that rendered SQL will read, from a schema file, a sample of it, or its name alone."""

import os
import re
import weakref
from collections.abc import Collection
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from glob import escape
from pathlib import Path

from warehouse_fs.engines.registry import names_a_database
from warehouse_fs.errors import InputError, some
from warehouse_fs.render import macros
from warehouse_fs.sources import user_sql
from warehouse_fs.sources.collations import Levels, spelt_rows
from warehouse_fs.sources.files import local_files, names_a_file
from warehouse_fs.sources.formats import file_format
from warehouse_fs.sources.opening import open_table
from warehouse_fs.sources.options import Reading, Source
from warehouse_fs.sources.schemas import read_schema, table_name
from warehouse_fs.sources.table import Table


@dataclass(frozen=True)
class Described:
    sql: str
    types: dict[str, str] | None
    """None when only the name is known."""
    is_computed: bool = False
    tidy: Table | None = None
    """The text file that `sql` reads, as we read it. It is open while the description is."""
    collations: dict[str, list[str]] = field(default_factory=dict)

    def rows(self, dialect: str, where: str | None, levels: Levels) -> str:
        """The rows that meet a condition, in which the collated columns among `levels` are plain text."""
        rows = user_sql.filtered(self.sql, where, dialect) if where else self.sql
        return spelt_rows(macros(dialect), rows, self.types or (), self.collations, levels)

    def check(self, used: Collection[str], where: str | None) -> None:
        """Refuse if the statement, or its condition, uses a column that DuckDB would not read as we do."""
        if self.tidy is None or self.types is None:
            return
        words = f" {' '.join(_words(where or ''))} "
        named = {
            n: type
            for n, type in self.types.items()
            if n in used or where and f" {' '.join(_words(n))} " in words
        }
        if misread := _misread(self.tidy, self.sql, named):
            raise InputError(
                f"DuckDB by itself would read {some(misread)} from this file without tidying, so the "
                "statement would give other results. Leave such columns out, run the command on the file "
                "without SQL, or name a table that holds its rows, after the file."
            )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def describe_table(
    source: Source,
    table: str | None,
    schema: str | os.PathLike[str] | None,
    dialect: str,
    reading: Reading,
    target: str | None = None,
) -> Described:
    """`reading["where"]` is left to the caller."""
    if table is None and isinstance(source, str) and not names_a_file(source) and not Path(source).is_dir():
        source, table = None, source
    query = reading.get("query")
    sql = user_sql.query(query, dialect) if query else table and table_name(table, dialect)
    if schema is not None:
        if source is not None:
            raise InputError("--schema stands in for the source. Give one of them.")
        name, types = read_schema(schema, dialect, reading.get("encoding"))
        return Described(sql or name, types, bool(query))
    if source is None:
        if not sql:
            raise InputError("Say which table the SQL is for: give --schema FILE, or a sample of the table.")
        return Described(sql, None, bool(query))
    is_path = isinstance(source, str | os.PathLike) and not names_a_database(source)
    files = [file.path for file in local_files(os.fspath(source))] if is_path else []
    file_kind = file_format(files[0]) if files else "other" if is_path else None
    is_file = file_kind not in (None, "duckdb")
    if is_file and query:
        raise InputError(
            "Rendered SQL cannot query a sample file. Give --schema with the columns that the query returns."
        )
    # The sample's own classes matter only to a statement that will read that very file.
    classes = target if is_file and macros(dialect).reads_files() and not sql else None
    unfiltered = reading | {"where": None}
    with ExitStack() as cleanup:
        opened = cleanup.enter_context(
            open_table(
                source,
                None if is_file else table,
                unfiltered,
                target=classes,
                heading=target,
                is_rendered=True,
            )
        )
        described = _from_sample(source, opened, files, file_kind, sql, dialect)
        if opened.collations and opened.engine.macros is macros(dialect):
            described = replace(described, collations=opened.collations)
        if described.tidy:
            weakref.finalize(described, cleanup.pop_all().close)
        return described


def _from_sample(
    source: Source, opened: Table, files: list[Path], file_kind: str | None, sql: str | None, dialect: str
) -> Described:
    is_file = file_kind not in (None, "duckdb")
    types, direct = opened.types, opened.sql if file_kind == "parquet" else None
    if file_kind == "text":
        # The real table will have been loaded without our tidying, so trust only types that need none.
        with suppress(InputError):
            if list(plain := opened.engine.types(_plain_csv(files))) == list(types):
                types, direct = plain, _plain_csv(files)
    if sql:
        return Described(sql, types, opened.is_computed)
    if file_kind == "duckdb" or names_a_database(source):
        return Described(table_name(opened.name, dialect), types, opened.is_computed)
    if macros(dialect).reads_files() and direct:
        return Described(direct, types, True, opened) if file_kind == "text" else Described(direct, types)
    if is_file and not macros(dialect).reads_files() and len(files) == 1:
        return Described(table_name(Path(source).name.split(".")[0], dialect), types)
    raise InputError("Name the table that the SQL will read, after the sample.")


def _misread(tidy: Table, plain: str, types: dict[str, str]) -> list[str]:
    """The columns whose values differ between two readings of a file, by a sum of their hashes."""
    macros = tidy.engine.macros
    if not types:
        return []

    def fingerprints(relation: str, types: dict[str, str]) -> list[str]:
        sums = []
        for name, type in types.items():
            value, family = macros.quote(name), macros.type_family(type)
            if macros.type_family(tidy.types[name]) != "text":
                is_word = macros.is_word(value) if family == "text" else "false"
                value = f"{macros.as_number(value, family)}, {is_word}"
            sums.append(f"sum(hash({value}))::string")
        return tidy.engine.fetch(f"SELECT [{', '.join(sums)}] FROM {relation}")[0][0].as_py()

    pairs = zip(
        types,
        fingerprints(tidy.sql, {name: tidy.types[name] for name in types}),
        fingerprints(plain, types),
        strict=True,
    )
    return [name for name, ours, theirs in pairs if ours != theirs]


def _plain_csv(files: list[Path]) -> str:
    """SQL that reads CSV files as DuckDB alone would, except that yes and no stay words."""
    paths = macros("duckdb").text_array([escape(str(file)) for file in files])
    return (
        f"read_csv({paths}, sample_size = -1, auto_type_candidates = ['BIGINT', 'DOUBLE', 'DATE', "
        "'TIMESTAMP', 'TIMESTAMPTZ', 'VARCHAR'])"
    )
