"""`apply`: saved bins or saved features, for a new table."""

import os
import shlex
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Unpack

import pandas as pd

from warehouse_fs import saved
from warehouse_fs.binning import SavedBins, SavedColumn
from warehouse_fs.columns import Names, find_column, find_columns, split_names
from warehouse_fs.errors import InputError, some
from warehouse_fs.render import DBT_RELATION, Macros, as_dbt_model, for_pasting, macros
from warehouse_fs.scoring.misfits import check_fit
from warehouse_fs.sources import Reading, Source, Table, check_options, open_table
from warehouse_fs.sources.collations import spelt_as
from warehouse_fs.sources.described import describe_table
lazy from warehouse_fs.multitarget import (
    feature_inputs,
    features_select,
    training_warnings,
    with_targets_left_out,
)

type Path = str | os.PathLike[str]
type Types = dict[str, str] | None
"""Each column's SQL type, if more than the table's name is known."""


class Applying(Reading, total=False):
    woe: bool
    left_out: bool
    keep: Names


def apply(
    file: Path | SavedBins,
    source: Source = None,
    table: str | None = None,
    *,
    dialect: str | None = None,
    schema: Path | None = None,
    dbt_ref: str | None = None,
    **options: Unpack[Applying],
) -> Any:
    """Each row's saved bins (or with `woe`, their weight of evidence), or its saved features.

    The table's other columns come too, or only those in `keep`. The result is a pandas DataFrame; for a Spark
    source, a Spark DataFrame; with `dialect`, the SELECT that gives it, or with `dbt_ref` too, a dbt model.
    """
    check_options(options, Applying)
    if dialect is not None:
        loaded = _load(file, options)
        is_unnamed = dbt_ref and source is None and schema is None
        described = describe_table(
            source, table or (DBT_RELATION if is_unnamed else None), schema, dialect, options
        )
        if dbt_ref:
            if options.get("query"):
                raise InputError("--dbt-ref names the model to read, so it takes no --query.")
            described = replace(described, sql=DBT_RELATION, tidy=None)
        names = _spellings(loaded.inputs, described.types)
        where, keep = options.get("where"), _kept(options, described.types)
        described.check([*names.values(), *keep], where)
        relation = described.rows(dialect, where, {names[c.name]: c.bins.levels for c in loaded.columns})
        statement = for_pasting(loaded.select(macros(dialect), relation, names, described.types, keep))
        return as_dbt_model(statement, dbt_ref) if dbt_ref else statement
    if source is None or schema is not None or dbt_ref:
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
    file: Path | SavedBins, source: Source, table: str | None = None, **options: Unpack[Applying]
) -> Iterator[tuple[Table, str]]:
    """The open table, and the SELECT that applies the file to it."""
    loaded = _load(file, options)
    keep = options.get("keep")
    kept = None if keep is None or options.get("query") else [*split_names(keep), str(keep)]
    with open_table(source, table, options, inputs=loaded.inputs, kept=kept) as opened:
        names = _spellings(loaded.inputs, opened.types)
        opened = spelt_as(opened, {names[column.name]: column.bins.levels for column in loaded.columns})
        select = loaded.select(
            opened.engine.macros, opened.sql, names, opened.types, _kept(options, opened.types)
        )
        for warning in loaded.warnings(opened.types):  # A lazy engine's frame has no notes.
            warnings.warn(warning, stacklevel=4) if opened.engine.is_lazy else opened.notes.append(warning)
        if doubtful := [column.name for column in loaded.columns if column.may_be_edited]:
            opened.notes.append(
                f"The last bin of {some(doubtful)} has no WoE. If a cut was added by hand, {_refit(file)}"
            )
        check_fit(opened, _to_check(opened, {names[column.name]: column for column in loaded.columns}))
        yield opened, select


def _to_check(table: Table, columns: dict[str, SavedColumn]) -> dict[str, SavedColumn]:
    """A lazy engine is put to work only on numbers that have turned into text."""
    if table.engine.is_lazy:
        texts = [name for name in columns if table.engine.macros.type_family(table.types[name]) == "text"]
        columns = {n: columns[n] for n in texts if columns[n].bins.cuts and columns[n].type != "text"}
    return {name: column.for_type(table.types[name]) for name, column in columns.items()}


def _refit(file: Path | SavedBins) -> str:
    quoted = "FILE" if isinstance(file, SavedBins) else shlex.quote(os.fspath(file))
    return f"refit it: warehouse-fs bins SOURCE --target COL --use-bins {quoted} --save-bins NEW.json"


@dataclass(frozen=True)
class _Loaded:
    inputs: list[str]
    select: Callable[[Macros, str, dict[str, str], Types, list[str]], str]
    """Takes a dialect's macros, a relation, its names for the inputs, its types, and the columns to keep."""
    columns: list[SavedColumn] = field(default_factory=list)
    warnings: Callable[[dict[str, str]], list[str]] = lambda types: []


def _load_bins(frozen: SavedBins, file: Path | SavedBins, options: Applying) -> _Loaded:
    woe = options.get("woe", False)
    name = "the saved file" if isinstance(file, SavedBins) else file
    if options.get("left_out"):
        raise InputError(f"Only features can be left out, and {name} holds bins. Drop --left-out.")
    if woe and frozen.event is None:
        raise InputError(
            f"The bins in {name} have no WoE, which needs a target with two classes. Drop --woe."
        )
    if edited := [column.name for column in frozen.columns if column.is_edited and column.woe]:
        raise InputError(
            f"The bins of {some(edited)} in {name} were changed after their WoE was found, so {_refit(file)}"
        )
    inputs = [column.name for column in frozen.columns]
    return _Loaded(inputs, partial(_bins_select, frozen, woe), frozen.columns)


def _load(file: Path | SavedBins, options: Applying) -> _Loaded:
    if isinstance(file, SavedBins):
        return _load_bins(file, file, options)
    kind, document = saved.load(file)
    if kind == "bins":
        return _load_bins(SavedBins.from_document(document, file), file, options)
    if options.get("woe"):
        raise InputError(f"{file} holds features, which have no WoE. Drop --woe.")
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
        sql_type = types[name] if types else None
        family = rendering.type_family(sql_type) if sql_type else column.type
        if family == "other":
            raise column.retyped(family)
        fitted = column.for_type(sql_type)
        read_as = sql_type or ("float" if column.is_float32 else "")
        if column.bins.cuts is None and fitted.bins != column.bins:
            fitted, read_as = column, ""  # An earlier file's levels keep their long names.
        columns.append(vars(fitted) | {"name": name, "type": family, "sql_type": read_as})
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
