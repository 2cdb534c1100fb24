"""Which columns the user means."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import TypedDict

from warehouse_fs.errors import InputError, not_found
from warehouse_fs.render import macros

MOST_COLUMNS = 20_000
DATE_TYPES = ("date", "timestamp", "local_timestamp")
UNTYPED = ('"NULL"', "void")  # A column of nothing but NULLs, on DuckDB and on Spark.

type Names = str | int | Iterable[str | int] | None
"""A list of names or patterns, or one text with commas between them."""


class Choosing(TypedDict, total=False):
    features: Names
    exclude: Names
    categorical: Names
    numeric: Names


def find_column(name: str, columns: Collection[str]) -> str:
    """The column of this name, whatever its letter case or the spaces around it."""
    if not isinstance(name, Hashable):
        raise InputError(
            f"Give a column's name, not a {type(name).__name__}. Add the values to the table first."
        )
    name = str(name)
    if name in columns:
        return name
    found = [column for column in columns if column.strip().casefold() == name.strip().casefold()]
    if len(found) != 1:
        raise not_found("column", name, columns)
    # SQL cannot tell y from Y, so the second of them was numbered as it was read.
    if twins := [column for column in columns if re.fullmatch(rf"{re.escape(name)}_\d+", column)]:
        raise InputError(
            f"{name!r} may mean {found[0]!r} or {twins[0]!r}, since names that differ only in letter case "
            "are numbered as they are read. Give one of those two."
        )
    return found[0]


def unused_name(name: str, columns: Iterable[str]) -> str:
    """For a column of ours beside the user's."""
    taken = {column.lower() for column in columns}
    while name in taken:
        name += "_"
    return name


def name_parts(name: str, fold: Callable[[str], str] = str) -> list[str]:
    """The parts of a table's name, such as shop.customers. `fold` gets those that have no quotes."""
    parts = re.findall(r'`((?:[^`]|``)+)`|"((?:[^"]|"")+)"|([^.]+)', name)
    if not parts:
        raise InputError("The table's name is empty. Name it as the engine knows it, such as shop.customers.")
    return [a.replace("``", "`") or b.replace('""', '"') or fold(bare) for a, b, bare in parts]


def split_names(names: Names, columns: Collection[str] = ()) -> list[str]:
    if names is None:
        return []
    if not isinstance(names, Iterable):
        return [str(names)]  # A frame's columns may be numbered.
    if not isinstance(names, str):
        return [str(name) for name in names]
    return [names] if names in columns else [name.strip() for name in names.split(",") if name.strip()]


def find_columns(names: Names, columns: Collection[str]) -> list[str]:
    """The columns that names and patterns such as pay_* stand for. Each must match something."""
    found: list[str] = []
    for name in split_names(names, columns):
        if name in columns or not {"*", "?"} & set(name):
            found.append(find_column(name, columns))
        elif matches := list(filter(re.compile(macros("duckdb").name_pattern([name])).match, columns)):
            found += matches
        else:
            raise not_found("column", name, columns)
    return list(dict.fromkeys(found))


def choose_features(columns: Collection[str], choosing: Choosing, roles: Iterable[str | None]) -> list[str]:
    """The columns to assess, in the table's order: those chosen, less those excluded or with a
    role, such as the target.
    """
    asked = choosing.get("features")
    chosen = set(columns if asked is None else find_columns(asked, columns))
    chosen -= {*find_columns(choosing.get("exclude"), columns), *roles}
    if not chosen:
        raise InputError(
            "No columns are left to assess. Check --features and --exclude, or add columns to the table."
        )
    if len(chosen) > MOST_COLUMNS:
        raise InputError(
            f"{len(chosen):,} columns are more than the limit of {MOST_COLUMNS:,}. "
            "Choose some with --features."
        )
    return [name for name in columns if name in chosen]


def kind_overrides(columns: Collection[str], choosing: Choosing) -> dict[str, list[str]]:
    """The columns that the user calls `categorical` and `numeric`."""
    categorical = find_columns(choosing.get("categorical"), columns)
    numeric = find_columns(choosing.get("numeric"), columns)
    if both := [name for name in categorical if name in numeric]:
        raise InputError(f"{both[0]!r} cannot be both categorical and numeric. Name it in one option only.")
    return {"categorical": categorical, "numeric": numeric}


def check_not_nested(name: str, family: str, sql_type: str) -> None:
    if family == "other":
        raise InputError(
            f"{name!r} holds nested or binary values ({sql_type}). Pick a field of it with --query."
        )


def can_stand_for(family: str, earlier: str) -> bool:
    """Whether values of one family of types can be read as those of an earlier table's were."""
    return family != "other" and (family in DATE_TYPES) == (earlier in DATE_TYPES)
