"""From a source of any sort to an engine and a table."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import duckdb

from warehouse_fs import progress
from warehouse_fs.engines import Engine
from warehouse_fs.engines.duckdb import DuckDB, PrivateDuckDB, plain_errors
from warehouse_fs.errors import InputError
from warehouse_fs.sources import user_sql
from warehouse_fs.sources.files import file_format, list_files, read_files
from warehouse_fs.sources.frames import as_arrow
from warehouse_fs.sources.options import Reading, Source
from warehouse_fs.sources.table import Table


@contextmanager
def open_table(
    source: Source, table: str | None = None, reading: Reading | None = None, *, target: str | None = None
) -> Iterator[Table]:
    """The rows that the user chose.

    `reading` may hold other options too. `target` helps to find a file's header.
    """
    reading = reading or {}
    progress.report("Reading")
    with closing(_engine_for(source, reading)) as engine:
        yield _filtered(_find(engine, source, table, reading, target), reading.get("where"))


def open_beside(
    first: Table, source: Source, reading: Reading | None = None, *, column: str | None = None
) -> Table:
    """A second table in the engine of the first: a file, a frame, or the name of a table there."""
    engine = first.engine
    reading = (reading or {}).copy()
    reading["query"] = None
    if isinstance(source, str) and not names_a_file(source):
        return replace(_named(engine, source), notes=first.notes)
    if engine.dialect == "spark" and not _is_spark(source):
        reading["where"] = None
        with open_table(source, None, reading, target=column) as local:
            sql = engine.register(local.engine.fetch(f"FROM {local.sql}"))
            found = Table(engine, sql, engine.types(sql), local.name, notes=local.notes)
    else:
        found = _find(engine, source, None, reading, column)
    first.notes.extend(found.notes)
    return replace(found, notes=first.notes)


def names_a_file(text: str) -> bool:
    suffixes = (".csv", ".tsv", ".txt", ".gz", ".parquet", ".xlsx")
    return Path(text).is_file() or any(mark in text for mark in "/\\*") or text.lower().endswith(suffixes)


def _is_spark(source: Source) -> bool:
    return type(source).__module__.startswith("pyspark.")


def _engine_for(source: Source, reading: Reading) -> Engine:
    borrowed = _is_spark(source) or isinstance(source, duckdb.DuckDBPyConnection)
    if not borrowed:
        return PrivateDuckDB(reading.get("memory_limit"), reading.get("threads"))
    if reading.get("memory_limit") or reading.get("threads"):
        raise InputError(
            "Your connection or session keeps its settings. Set memory and threads on it instead."
        )
    if _is_spark(source):
        from warehouse_fs.engines.spark import Spark

        return Spark(source if hasattr(type(source), "builder") else source.sparkSession)
    engine = DuckDB(source)
    if engine.fetch_small("SELECT current_setting('default_order') ILIKE 'desc%'")[0][0].as_py():
        raise InputError(
            "Your connection sorts in descending order by default. Run RESET default_order on it."
        )
    return engine


def _find(engine: Engine, source: Source, name: str | None, reading: Reading, target: str | None) -> Table:
    query = reading.get("query")
    files = list_files(os.fspath(source)) if isinstance(source, str | os.PathLike) else []
    is_database = isinstance(source, duckdb.DuckDBPyConnection) or hasattr(type(source), "builder")
    if len(files) == 1 and file_format(files[0]) == "duckdb" and isinstance(engine, PrivateDuckDB):
        engine.attach(files[0])
        is_database = True
    if is_database:
        if query and name:
            raise InputError("Give a table or a query, not both: the query names its own tables.")
        return _queried(engine, user_sql.query(query, engine.dialect)) if query else _named(engine, name)

    notes: list[str] = []
    label = Path(source).name if files else "the table"
    aliases = ["source", label.split(".")[0].lower()]
    if files and isinstance(engine, DuckDB):
        if name and not query and name.lower() not in aliases and file_format(files[0]) != "excel":
            raise InputError(
                f"{label} holds one table, so {name!r} names nothing. If it belongs to a list, "
                "write the list without spaces, as in --exclude a,b."
            )
        sql = read_files(engine, files, name, None if query else target, reading, notes)
    else:
        sql = _in_memory(engine, source)
    if not query:
        return Table(engine, sql, engine.types(sql), label, notes=notes)
    # In a query, a file or a frame answers to `source`, to the file's name, and to the table's.
    aliases = list(dict.fromkeys([*aliases, (name or "source").lower()]))
    steps = ", ".join(f"{engine.macros.quote(alias)} AS (SELECT * FROM {sql})" for alias in aliases)
    queried = _queried(
        engine, f"(WITH {steps} SELECT * FROM {user_sql.query(query, engine.dialect)}) AS queried"
    )
    return replace(queried, notes=notes)


def _in_memory(engine: Engine, source: Source) -> str:
    if _is_spark(source):
        from warehouse_fs.engines.spark import Spark

        if not isinstance(engine, Spark):
            raise InputError(
                "A Spark DataFrame cannot be joined to a table outside Spark. Pass both from Spark."
            )
        return engine.name_frame(source)
    if isinstance(source, duckdb.DuckDBPyRelation):
        # A relation does not reveal its connection, so its rows stream, once, into ours.
        with plain_errors():
            return engine.keep(f"FROM {engine.register(source.to_arrow_reader())}")
    return engine.register(as_arrow(source))


def _named(engine: Engine, name: str | None) -> Table:
    name, sql = engine.find_table(name)
    is_view = isinstance(engine, DuckDB) and engine.is_view(sql)
    return Table(engine, sql, engine.types(sql), name, is_computed=is_view)


def _queried(engine: Engine, sql: str) -> Table:
    return Table(engine, sql, engine.types(sql), "the query", is_computed=engine.dialect == "duckdb")


def _filtered(table: Table, where: str | None) -> Table:
    if not where:
        return table
    dialect = table.engine.dialect
    sql = user_sql.filtered(table.sql, where, dialect)
    try:
        table.engine.types(sql)  # A mistake in the condition shows here, before any work.
    except InputError as error:
        hint = " Text goes in single quotes, and names in double ones." * (
            '"' in where and dialect == "duckdb"
        )
        raise InputError(f"The condition does not fit the table.{hint} {error}") from error
    changes = dialect == "duckdb" and not user_sql.is_plain(where, dialect)
    return replace(table, sql=sql, is_computed=table.is_computed or changes)
