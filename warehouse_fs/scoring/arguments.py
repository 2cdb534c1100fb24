"""From the user's options to a job."""

import os
from numbers import Integral
from typing import Any

from warehouse_fs.binning import SavedBins
from warehouse_fs.columns import (
    DATE_TYPES,
    Choosing,
    Names,
    check_not_nested,
    choose_features,
    find_column,
    find_columns,
    kind_overrides,
    split_names,
)
from warehouse_fs.errors import InputError
from warehouse_fs.job import Binning, Job, SavedFit
from warehouse_fs.render import Macros
from warehouse_fs.scoring.by_hand import Cuts, Directions, Special, hand_arguments
from warehouse_fs.sources import Reading

ANY_PERIOD = "auto"
"""Months if the column holds dates, and otherwise its values."""

MOST_SEGMENT_COLUMNS = 6
RESULT_COLUMNS = {
    *("feature", "kind", "verdict", "reason", "bins", "rows", "missing", "rolled_up"),
    *("gain", "held_out_gain", "ranking_gain", "gain_ratio", "split_info", "target_entropy"),
    *("symmetric_uncertainty", "chi_squared", "iv", "gini", "ks", "saved_gini"),
    *("psi", "gain_change", "is_baseline", "period_rank"),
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
    special: Special
    cuts: Cuts


class Scoring(Reading, Counting, total=False):
    binning: str
    min_bin: float | None
    direction: Directions
    save_bins: str | os.PathLike[str] | None


def new_job(
    macros: Macros,
    relation: str,
    types: dict[str, str],
    target: str | None,
    options: Counting,
    by: Names,
    period: str | None,
    saved: SavedBins | None,
) -> Job:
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
    chosen = _chosen(types, options, [*roles.values(), *segments])
    if saved and (options.get("special") or options.get("cuts")):
        raise InputError("Saved bins have their own cuts and special values. Edit the file, and refit it.")
    if saved:
        chosen = _under_saved_bins(chosen, saved, types, options)
    else:
        chosen |= hand_arguments(types, chosen, roles["target"], options.get("special"), options.get("cuts"))
    fields = macros.job(
        relation,
        types,
        by=segments,
        period="month" if period == ANY_PERIOD else period,
        bins=int(bins) if isinstance(bins, Integral) else bins,  # The macros know no NumPy integers.
        event=options.get("event"),
        **roles,
        **chosen,
    )
    return Job.of(fields)


def _chosen(types: dict[str, str], options: Counting, taken: list[str | None]) -> dict[str, Any]:
    """The arguments of the macro `job` that say which features to count, and as what."""
    if long := long_columns(options):
        patterns = {key: split_names(options.get(key)) for key in Choosing.__annotations__}  # type: ignore[arg-type]
        return {**patterns, "long": [find_column(name, types) for name in long]}
    return {**kind_overrides(types, options), "features": choose_features(types, options, taken)}


def _under_saved_bins(
    chosen: dict[str, Any], saved: SavedBins, types: dict[str, str], options: Counting
) -> dict[str, Any]:
    """Only the columns that were saved are counted. Unless the user chose some, the table must have all."""
    columns = {column.name: column for column in saved.columns}
    if "long" not in chosen:
        if options.get("features") or options.get("exclude"):
            present = {name.casefold() for name in types}
            columns = {name: column for name, column in columns.items() if name.casefold() in present}
        columns = {find_column(name, types): column for name, column in columns.items()}
        chosen = chosen | {"features": [name for name in chosen["features"] if name in columns]}
        if not chosen["features"]:
            raise InputError("None of the chosen columns has saved bins. Check --features and --use-bins.")
        columns = {name: columns[name].for_type(types[name]) for name in chosen["features"]}
    else:
        columns = {name: column.for_long(types[chosen["long"][1]]) for name, column in columns.items()}
    fitted = [
        (name, bin, 0 if column.is_edited else column.woe_of(bin), column.bin_shares.get(bin))
        for name, column in columns.items()
        for bin in dict.fromkeys([*column.woe, *column.bin_shares, None])
    ]
    ginis = {name: column.gini for name, column in columns.items()}
    edited = [name for name, column in columns.items() if column.is_edited]
    binning = Binning(
        {name: column.bins for name, column in columns.items()},
        is_supervised=saved.is_supervised,
        saved=SavedFit(saved.event, fitted, ginis, edited),
    )
    return chosen | {
        "binning": binning,
        "special": {name: column.special for name, column in columns.items()},
    }


def check_no_periods(period: str | None, baseline: Any, way_out: str) -> None:
    """For a job without drift, which would ignore them."""
    if period not in (None, ANY_PERIOD) or baseline is not None:
        name = "period" if baseline is None else "baseline"
        raise InputError(f"--{name} is a setting of drift. {way_out}")


def used_columns(job: Job) -> list[str]:
    columns = [*job.columns, *job.segments, *([job.target] if job.target else [])]
    others = [job.long.name_column if job.long else None, job.weight, job.count]
    return [column.name for column in columns] + [name for name in others if name]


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
        check_not_nested(name, macros.type_family(types[name]), types[name])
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
