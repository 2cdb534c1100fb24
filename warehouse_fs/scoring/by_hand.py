"""What the user says about single columns' bins: special values, cuts and directions."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, date, datetime
from typing import Any

from warehouse_fs.binning import float32
from warehouse_fs.columns import DATE_TYPES, find_columns
from warehouse_fs.errors import InputError
from warehouse_fs.render import macros

type Values = str | float | Iterable[Any]
"""A list, or one text with commas between them."""
type Special = Values | Mapping[str, Values] | None
type Cuts = Mapping[str, Values] | None
type Directions = Mapping[str, str | int] | None

_DIRECTIONS = {"up": 1, "ascending": 1, "1": 1, "down": -1, "descending": -1, "-1": -1}


def hand_arguments(
    types: dict[str, str], chosen: dict[str, Any], target: str | None, special: Special, cuts: Cuts
) -> dict[str, Any]:
    """Those of the macro `job`. `chosen` holds the others."""
    names = None if "long" in chosen else types
    found = {}
    for name, points in by_column("cuts", cuts, names):
        sql_type = types[name] if name == target or names else types[chosen["long"][1]]
        if macros("duckdb").type_family(sql_type) in ("boolean", "other") or name in chosen["categorical"]:
            raise InputError(f"{name!r} is not read as numbers or dates, so it cannot be cut. Drop its cuts.")
        found[name] = _cuts(name, points, sql_type, is_long=not names)
    if unused := [name for name in found if names and name != target and name not in chosen["features"]]:
        raise InputError(f"{unused[0]!r} has cuts, but is not scored. Check --features and --exclude.")
    return {"special": _special(special, names), "target_cuts": found.pop(target or "", None), "cuts": found}


def by_column(option: str, given: Any, names: Collection[str] | None) -> list[tuple[str, Any]]:
    """Each column that a key names or matches, with its value. A long table's `names` are not known."""
    if not isinstance(given, Mapping | None):
        raise InputError(f"{option} must be a dictionary by column, not a {type(given).__name__}.")
    return [
        (name, value)
        for key, value in (given or {}).items()
        for name in ([key] if names is None else find_columns([key], names))
    ]


def directions_of(given: Directions, names: Collection[str] | None) -> dict[str, int]:
    found = {
        name: _DIRECTIONS.get(str(way).strip().lower()) for name, way in by_column("direction", given, names)
    }
    if wrong := [name for name, direction in found.items() if direction is None]:
        raise InputError(f"The direction of {wrong[0]!r} must be up or down.")
    return {name: direction for name, direction in found.items() if direction}


def _special(given: Special, names: Collection[str] | None) -> list[float] | dict[str, list[float]]:
    if not isinstance(given, Mapping):
        return [] if given is None else _numbers(given, "Special values")
    if names is None and any("*" in name for name in given):
        raise InputError("In a long table, give special values for all features or by name, not both.")
    found: dict[str, list[float]] = {}
    for name, values in by_column("special", given, names):
        found[name] = found.get(name, []) + _numbers(values, f"The special values of {name!r}")
    return found


def _cuts(name: str, given: Values, sql_type: str, is_long: bool) -> list[float]:
    rendering = macros("duckdb")
    takes_dates = is_long or rendering.type_family(sql_type) in DATE_TYPES
    if not is_long and takes_dates and isinstance(given, str):  # 20260131 is a date, and not seconds.
        given = re.sub(r"\b(\d{4})(\d\d)(\d\d)\b", r"\1-\2-\3", given)
    cuts = _numbers(given, f"The cuts of {name!r}", takes_dates)
    if len(cuts) >= rendering.most_bins():
        raise InputError(f"{name!r} has {len(cuts):,} cuts, and the limit is {rendering.most_bins() - 1}.")
    return list(map(float32.threshold, cuts)) if rendering.is_float32(sql_type) else cuts


def _numbers(given: Values, what: str, takes_dates: bool = False) -> list[float]:
    given = given.split(",") if isinstance(given, str) else given
    listed: list[Any] = list(given) if isinstance(given, Iterable) else [given]
    numbers = set()
    for value in listed:
        number = _number(value, takes_dates)
        if not math.isfinite(number):
            wanted = "dates such as 2026-01-31" if takes_dates else "numbers, with commas between them"
            raise InputError(f"{what} must be {wanted}, and {value!r} is none.")
        numbers.add(number + 0)
    return sorted(numbers)


def _number(value: Any, takes_dates: bool) -> float:
    """NaN if it is none. A date is its seconds since 1970."""
    try:
        if takes_dates and (isinstance(value, date) or re.search(r"\d-", str(value))):
            moment = datetime.fromisoformat(str(value).strip())
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        return float(value)
    except TypeError, ValueError:
        return math.nan
