"""`apply`: saved bins or saved features, for a new table."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, TypeAlias, Unpack

from warehouse_fs import saved
from warehouse_fs.columns import DATE_TYPES, Names, find_column, find_columns, split_names
from warehouse_fs.errors import InputError
from warehouse_fs.render import Macros, for_pasting, macros
from warehouse_fs.scoring import FrozenBins
from warehouse_fs.sources import Reading, Source, Table, check_options, open_table, user_sql
from warehouse_fs.sources.described import describe_table

Path: TypeAlias = str | os.PathLike[str]
Select: TypeAlias = Callable[[Macros, str, dict[str, str] | None], str]
"""Writes a SELECT, given a dialect's macros, a relation, and its columns' types if they are known."""


class Applying(Reading, total=False):
    woe: bool
    keep: Names


def apply(
    file: Path,
    source: Source = None,
    table: str | None = None,
    *,
    dialect: str | None = None,
    schema: Path | None = None,
    **options: Unpack[Applying],
) -> Any:
    """Each row's saved bins (or with `woe`, their weight of evidence), or its saved features.

    The table's other columns come too, or only those in `keep`. The result is a pandas DataFrame; for a Spark
    source, a Spark DataFrame; with `dialect`, the SELECT that gives it.
    """
    check_options(options, Applying)
    if dialect is not None:
        write = _saved_select(file, options)
        described = describe_table(source, table, schema, dialect, options)
        where = options.get("where")
        relation = user_sql.filtered(described.sql, where, dialect) if where else described.sql
        return for_pasting(write(macros(dialect), relation, described.types))
    if source is None or schema is not None:
        raise InputError("Give the table to apply the file to, or --dialect to get the SQL for it.")
    with applying(file, source, table, **options) as (opened, select):
        frame = opened.engine.frame(select)
        if opened.engine.dialect == "duckdb":
            frame.attrs["notes"] = opened.notes
        return frame


@contextmanager
def applying(
    file: Path, source: Source, table: str | None = None, **options: Unpack[Applying]
) -> Iterator[tuple[Table, str]]:
    """The open table, and the SELECT that applies the file to it."""
    select = _saved_select(file, options)
    with open_table(source, table, options) as opened:
        yield opened, select(opened.engine.macros, opened.sql, opened.types)


def _saved_select(file: Path, options: Applying) -> Select:
    kind, document = saved.load(file)
    if kind == "bins":
        return _bins_select(FrozenBins.from_document(document, file), file, options)
    if options.get("woe"):
        raise InputError(f"{file} holds features, which have no WoE. Drop --woe.")
    from warehouse_fs.multitarget import feature_inputs, features_select

    try:
        inputs = feature_inputs(document)
    except (LookupError, TypeError, ValueError) as error:
        raise saved.damaged(file) from error

    def select(rendering: Macros, relation: str, types: dict[str, str] | None) -> str:
        return features_select(
            document, rendering, relation, _spellings(inputs, types), types, _kept(options, types)
        )

    return select


def _bins_select(frozen: FrozenBins, file: Path, options: Applying) -> Select:
    woe = options.get("woe", False)
    if woe and frozen.event is None:
        raise InputError(
            f"The bins in {file} have no WoE, which needs a target with two classes. Drop --woe."
        )

    def select(rendering: Macros, relation: str, types: dict[str, str] | None) -> str:
        names = _spellings([column.name for column in frozen.columns], types)
        columns = []
        for column in frozen.columns:
            name = names[column.name]
            family = rendering.type_family(types[name]) if types else column.type
            if (
                column.cuts is not None
                and (family in DATE_TYPES) != (column.type in DATE_TYPES)
                or family == "other"
            ):
                raise InputError(
                    f"{name!r} was binned as {column.type}, and is now {family}. Cast it with --query."
                )
            columns.append(asdict(column) | {"name": name, "type": family})
        keep = [name for name in _kept(options, types) if name not in names.values()]
        return rendering.frozen_select(relation, columns, keep, woe)

    return select


def _spellings(needed: list[str], types: dict[str, str] | None) -> dict[str, str]:
    try:
        return {name: find_column(name, types) if types else name for name in needed}
    except InputError as error:
        raise InputError(f"The saved file needs a column that the table lacks. {error}") from error


def _kept(options: Applying, types: dict[str, str] | None) -> list[str]:
    keep = options.get("keep")
    if types is None:
        return split_names(keep)
    return list(types) if keep is None else find_columns(keep, types)
