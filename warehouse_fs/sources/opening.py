"""From a source of any sort to an engine and a table."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

import duckdb
import pyarrow as pa

from warehouse_fs import progress
from warehouse_fs.engines import Engine
from warehouse_fs.engines.duckdb import plain_errors
from warehouse_fs.engines.registry import engine_for, names_a_database, owner_of
from warehouse_fs.errors import InputError
from warehouse_fs.sources import user_sql
from warehouse_fs.sources.categories import arrow_levels, with_enums
from warehouse_fs.sources.collations import without_collations
from warehouse_fs.sources.files import database_file, names_a_file, read_path
from warehouse_fs.sources.frames import as_arrow
from warehouse_fs.sources.options import Purpose, Reading, Source
from warehouse_fs.sources.table import Table
from warehouse_fs.sources.transactions import minding_transaction


@contextmanager
def open_table(
    source: Source,
    table: str | None = None,
    reading: Reading | None = None,
    *,
    target: str | None = None,
    heading: str | None = None,
    inputs: Collection[str] | None = None,
    is_rendered: bool = False,
    kept: Collection[str] | None = None,
) -> Iterator[Table]:
    """The rows that the user chose. `reading` may hold other options too. `Purpose` explains the keywords."""
    reading = reading or {}
    target, heading = (None if name is None else str(name) for name in (target, heading))
    purpose = Purpose(target, target or heading, inputs, is_rendered, kept)
    progress.report("Reading")
    limits = reading.get("memory_limit"), reading.get("threads")
    with minding_transaction(source), closing(engine_for(source, *limits)) as engine:
        found, twins = _find(engine, source, table, reading, purpose)
        found = _as_written(_filtered(found, reading.get("where")), twins)
        if found.may_be_collated:
            found = without_collations(found, inputs)
        yield found.with_classes(target)


def open_beside(
    first: Table, source: Source, reading: Reading | None = None, *, column: str | None = None
) -> Table:
    """A second table in the engine of the first: a file, a frame, or the name of a table there."""
    engine = first.engine
    reading = (reading or {}).copy()
    reading["query"] = None
    if names_a_database(source):
        raise InputError("The second table must be in the same database as the first. Give its name alone.")
    if isinstance(source, str) and not names_a_file(source):
        return replace(_named(engine, source), notes=first.notes)
    if not engine.file_engine and owner_of(source) is None:
        reading["where"] = None
        with open_table(source, None, reading, heading=column) as local:
            sql = engine.register(local.engine.fetch(f"FROM {local.sql}"))
            found = Table(engine, sql, engine.types(sql), local.name, notes=local.notes)
    else:
        found, _ = _find(
            engine, source, None, reading, Purpose(heading=None if column is None else str(column))
        )
    first.notes.extend(found.notes)
    return replace(found, notes=first.notes)


def _find(
    engine: Engine, source: Source, name: str | None, reading: Reading, purpose: Purpose
) -> tuple[Table, dict[str, str]]:
    """The table, and the twins that hold the text of the columns that should come out as written."""
    query = reading.get("query")
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    is_database = names_a_database(source)
    if path is not None and not is_database and (file := database_file(path)):
        engine.attach(file)
        is_database = True
    if is_database:
        if query and name:
            raise InputError("Give a table or a query, not both: the query names its own tables.")
        return _queried(engine, user_sql.query(query, engine.dialect)) if query else _named(engine, name), {}

    if path is not None and engine.file_engine:
        found, twins = read_path(engine.file_engine, path, name, reading, purpose)
    else:
        sql = _in_memory(engine, source, purpose)
        found, twins = Table(engine, sql, engine.types(sql)), {}
    if not query:
        return found, twins
    sql, aliases = _as_written(found, twins).sql, ["source", found.name.split(".")[0].lower()]
    # In a query, a file or a frame answers to `source`, to the file's name, and to the table's.
    aliases = list(dict.fromkeys([*aliases, (name or "source").lower()]))
    steps = ", ".join(f"{engine.macros.quote(alias)} AS (SELECT * FROM {sql})" for alias in aliases)
    queried = _queried(
        engine, f"(WITH {steps} SELECT * FROM {user_sql.query(query, engine.dialect)}) AS queried"
    )
    return replace(queried, notes=found.notes), {}


def _as_written(table: Table, twins: dict[str, str]) -> Table:
    """Put each twin in the place of its column."""
    if not twins:
        return table
    quote = table.engine.macros.quote
    names = [name for name in table.types if name not in twins.values()]
    values = ", ".join(f"{quote(twins.get(name, name))} AS {quote(name)}" for name in names)
    sql = f"(SELECT {values} FROM {table.sql})"
    return replace(table, sql=sql, types=table.engine.types(sql))


def _in_memory(engine: Engine, source: Source, purpose: Purpose) -> str:
    if owner := owner_of(source):
        if owner.title != engine.title:
            raise InputError(
                f"A {owner.title} DataFrame cannot be joined to a table outside {owner.title}. "
                f"Pass both from {owner.title}."
            )
        return engine.name_frame(source)
    if isinstance(source, duckdb.DuckDBPyRelation):
        # A relation does not reveal its connection, so its rows stream, once, into ours.
        with plain_errors():
            sql = engine.keep(f"FROM {engine.register(pa.RecordBatchReader.from_stream(source))}")
        typed: Iterable[tuple[str, Any]] = zip(engine.types(sql), source.types, strict=True)
        enums = {name: dict(type.children)["values"] for name, type in typed if type.id == "enum"}
        return with_enums(engine, sql, enums, purpose)
    rows = as_arrow(source)
    return with_enums(engine, engine.register(rows), arrow_levels(rows), purpose)


def _named(engine: Engine, name: str | None) -> Table:
    name, sql = engine.find_table(name)
    table = Table(engine, sql, engine.types(sql), name, is_computed=engine.is_view(sql))
    return replace(table, may_be_collated=engine.may_be_collated(sql))


def _queried(engine: Engine, sql: str) -> Table:
    return Table(
        engine, sql, engine.types(sql), "the query", is_computed=not engine.is_lazy, may_be_collated=True
    )


def _filtered(table: Table, where: str | None) -> Table:
    if not where:
        return table
    dialect = table.engine.dialect
    sql = user_sql.filtered(table.sql, where, dialect)
    try:
        table.engine.types(sql)  # A mistake in the condition shows here, before any work.
    except InputError as error:
        hint = table.engine.quotes_hint if '"' in where else ""
        raise InputError(f"The condition does not fit the table.{hint} {error}") from error
    changes = not table.engine.is_lazy and not user_sql.is_plain(where, dialect)
    return replace(table, sql=sql, is_computed=table.is_computed or changes)
