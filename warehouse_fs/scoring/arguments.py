"""From the user's options to the arguments of the `job` macro."""

import os
from numbers import Integral
from typing import Any

from warehouse_fs.columns import (
    DATE_TYPES,
    Choosing,
    Names,
    choose_features,
    find_column,
    find_columns,
    kind_overrides,
    split_names,
)
from warehouse_fs.errors import InputError
from warehouse_fs.render import Macros
from warehouse_fs.sources import Reading

ANY_PERIOD = "auto"
"""Months if the column holds dates, and otherwise its values."""

MOST_SEGMENT_COLUMNS = 6
RESULT_COLUMNS = {
    "feature",
    "kind",
    "verdict",
    "reason",
    "gain",
    "iv",
    "bins",
    "rows",
    "missing",
    "psi",
    "rolled_up",
}


class Counting(Choosing, total=False):
    bins: int
    event: Any
    weight: str | None
    count: str | None
    long: bool
    name_column: str | None
    value_column: str | None
    use_bins: str | os.PathLike[str] | None


class Scoring(Reading, Counting, total=False):
    binning: str
    save_bins: str | os.PathLike[str] | None


def job_arguments(
    macros: Macros,
    types: dict[str, str],
    target: str | None,
    options: Counting,
    by: Names,
    period: str | None,
) -> dict[str, Any]:
    """Each name is resolved against the table's columns. With a `period`, the job is one for drift."""
    named = {"target": target, "weight": options.get("weight"), "count": options.get("count")}
    roles = {role: None if name is None else find_column(name, types) for role, name in named.items()}
    segments = find_columns(by, types)
    _check_roles(macros, types, roles, segments)
    if period is not None and len(segments) != 1:
        raise InputError("drift takes one --by column. Combine several with --query.")
    if period not in (None, ANY_PERIOD) and macros.type_family(types[segments[0]]) not in DATE_TYPES:
        raise InputError(
            f"--period groups dates, and {segments[0]!r} is {types[segments[0]]}. Correct the values "
            "that are not dates, cast it with --query, or drop --period to make each value a period."
        )
    bins: object = options.get("bins", 10)
    arguments = roles | {
        "by": segments,
        "period": "month" if period == ANY_PERIOD else period,
        "reference": period is not None,
        "bins": int(bins) if isinstance(bins, Integral) else bins,  # The macros know no NumPy integers.
        "event": options.get("event"),
        "long": None,
    }
    if long := long_columns(options):
        lists = {key: split_names(options.get(key)) for key in Choosing.__annotations__}  # type: ignore[arg-type]
        return arguments | lists | {"long": [find_column(name, types) for name in long]}
    features = choose_features(types, options, [*roles.values(), *segments])
    return arguments | kind_overrides(types, options) | {"features": features}


def used_columns(arguments: dict[str, Any]) -> list[str]:
    roles = [arguments[role] for role in ("target", "weight", "count") if arguments[role]]
    return [*(arguments["long"] or arguments["features"]), *arguments["by"], *roles]


def long_columns(options: Counting) -> list[str]:
    """The name and value columns, if the table is a long one."""
    name, value = options.get("name_column"), options.get("value_column")
    return [name or "feature_name", value or "feature_value"] if options.get("long") or name or value else []


def _check_roles(
    macros: Macros, types: dict[str, str], roles: dict[str, str | None], segments: list[str]
) -> None:
    used = [name for name in (*roles.values(), *segments) if name is not None]
    for name in used:
        if used.count(name) > 1:
            raise InputError(
                f"{name!r} has two roles. The target, --weight, --count and --by must be different columns."
            )
        if macros.type_family(types[name]) == "other":
            raise InputError(
                f"{name!r} holds nested or binary values ({types[name]}). Pick a field of it with --query."
            )
    for role in ("weight", "count"):
        if (column := roles[role]) and macros.type_family(types[column]) not in ("integer", "float"):
            raise InputError(
                f"The {role} column {column!r} must hold numbers, not {types[column]}. Cast it with --query."
            )
    if len(segments) > MOST_SEGMENT_COLUMNS:
        raise InputError(
            f"--by takes at most {MOST_SEGMENT_COLUMNS} columns, since each one doubles the subtotals."
        )
    for name in segments:
        if name.lower() in RESULT_COLUMNS:
            raise InputError(
                f"The result has a column {name!r} of its own. Give yours another name with --query."
            )
