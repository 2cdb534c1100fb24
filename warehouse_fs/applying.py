"""`apply`: saved bins or saved features, for a new table."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias, Unpack

import pandas as pd

from warehouse_fs import saved
from warehouse_fs.binning import SavedBins
from warehouse_fs.columns import Names, can_stand_for, find_column, find_columns, split_names
from warehouse_fs.errors import InputError
from warehouse_fs.job import ColumnBins
from warehouse_fs.render import Macros, for_pasting, macros
from warehouse_fs.scoring import note_unseen_levels
from warehouse_fs.sources import Reading, Source, Table, check_options, open_table, user_sql
from warehouse_fs.sources.described import describe_table

Path: TypeAlias = str | os.PathLike[str]
Types: TypeAlias = dict[str, str] | None
"""Each column's SQL type, if more than the table's name is known."""


class Applying(Reading, total=False):
    woe: bool
    left_out: bool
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
        loaded = _load(file, options)
        described = describe_table(source, table, schema, dialect, options)
        names = _spellings(loaded.inputs, described.types)
        where, keep = options.get("where"), _kept(options, described.types)
        described.check([*names.values(), *keep], where)
        relation = user_sql.filtered(described.sql, where, dialect) if where else described.sql
        return for_pasting(loaded.select(macros(dialect), relation, names, described.types, keep))
    if source is None or schema is not None:
        raise InputError("Give the table to apply the file to, or --dialect to get the SQL for it.")
    with applying(file, source, table, **options) as (opened, select):
        frame = opened.engine.frame(select)
    if isinstance(frame, pd.DataFrame):
        frame.attrs["notes"] = opened.notes
        has_same_rows = isinstance(source, pd.DataFrame) and not (
            options.get("where") or options.get("query")
        )
        if has_same_rows and not set(source.index.names) & set(frame):
            frame.index = source.index
    return frame


@contextmanager
def applying(
    file: Path, source: Source, table: str | None = None, **options: Unpack[Applying]
) -> Iterator[tuple[Table, str]]:
    """The open table, and the SELECT that applies the file to it."""
    loaded = _load(file, options)
    with open_table(source, table, options, inputs=loaded.inputs) as opened:
        names = _spellings(loaded.inputs, opened.types)
        select = loaded.select(
            opened.engine.macros, opened.sql, names, opened.types, _kept(options, opened.types)
        )
        if not opened.engine.is_lazy:
            note_unseen_levels(opened, {names[name]: bins for name, bins in loaded.bins.items()})
        for warning in loaded.warnings(opened.types):  # A lazy engine's frame has no notes.
            warnings.warn(warning, stacklevel=4) if opened.engine.is_lazy else opened.notes.append(warning)
        yield opened, select


@dataclass(frozen=True)
class _Loaded:
    inputs: list[str]
    select: Callable[[Macros, str, dict[str, str], Types, list[str]], str]
    """Takes a dialect's macros, a relation, its names for the inputs, its types, and the columns to keep."""
    bins: dict[str, ColumnBins] = field(default_factory=dict)
    warnings: Callable[[dict[str, str]], list[str]] = lambda types: []


def _load(file: Path, options: Applying) -> _Loaded:
    kind, document = saved.load(file)
    woe = options.get("woe", False)
    if kind == "bins":
        if options.get("left_out"):
            raise InputError(f"{file} holds bins, and only features can be left out. Drop --left-out.")
        frozen = SavedBins.from_document(document, file)
        if woe and frozen.event is None:
            raise InputError(
                f"The bins in {file} have no WoE, which needs a target with two classes. Drop --woe."
            )
        bins = {column.name: column.bins for column in frozen.columns}
        return _Loaded(list(bins), partial(_bins_select, frozen, woe), bins)
    if woe:
        raise InputError(f"{file} holds features, which have no WoE. Drop --woe.")
    from warehouse_fs.multitarget import (
        feature_inputs,
        features_select,
        training_warnings,
        with_targets_left_out,
    )

    try:
        if options.get("left_out"):
            document = with_targets_left_out(document, file)
            return _Loaded(feature_inputs(document), partial(features_select, document))
        warn = partial(training_warnings, document)
        return _Loaded(feature_inputs(document), partial(features_select, document), warnings=warn)
    except InputError:
        raise
    except (LookupError, TypeError, ValueError) as error:
        raise saved.damaged(file) from error


def _bins_select(
    frozen: SavedBins,
    woe: bool,
    rendering: Macros,
    relation: str,
    names: dict[str, str],
    types: Types,
    keep: list[str],
) -> str:
    columns = []
    for column in frozen.columns:
        name = names[column.name]
        family = rendering.type_family(types[name]) if types else column.type
        if family == "other" or column.bins.cuts is not None and not can_stand_for(family, column.type):
            raise InputError(
                f"{name!r} was binned as {column.type}, and is now {family}. Cast it with --query."
            )
        columns.append(vars(column) | {"name": name, "type": family})
    return rendering.applied_bins_query(
        relation, columns, [name for name in keep if name not in names.values()], woe
    )


def _spellings(needed: list[str], types: Types) -> dict[str, str]:
    try:
        return {name: find_column(name, types) if types else name for name in needed}
    except InputError as error:
        raise InputError(f"The saved file needs a column that the table lacks. {error}") from error


def _kept(options: Applying, types: Types) -> list[str]:
    keep = options.get("keep")
    if types is None:
        return split_names(keep)
    return list(types) if keep is None else find_columns(keep, types)
