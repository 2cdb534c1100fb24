"""What training pulls from the engine: a capped, repeatable sample of numbers and levels."""

from dataclasses import dataclass
from math import sqrt
from typing import TypedDict

import pandas as pd

from warehouse_fs import progress
from warehouse_fs.candidates import asked_for
from warehouse_fs.columns import UNTYPED, Choosing, can_stand_for, choose_features, kind_overrides
from warehouse_fs.errors import InputError, some
from warehouse_fs.learning.samples import shuffled
from warehouse_fs.multitarget.encoding import LARGEST, MOST_LEVELS, check_size
from warehouse_fs.render import macros
from warehouse_fs.scoring import Profile, profile
from warehouse_fs.sources import Table

FEWEST_ROWS = 10
MOST_TARGETS = 100
SAMPLE_ROWS = 100_000
SAMPLE_CELLS = 20_000_000


class Column(TypedDict):
    """How the macros read a column: by its type's family, as a level if `categorical`, else as a number."""

    type: str
    kind: str


@dataclass(frozen=True)
class Sample:
    columns: dict[str, Column]
    table: pd.DataFrame
    targets: pd.DataFrame
    share: float
    """Of the rows that have a target, the share that it holds."""


def pull_sample(table: Table, targets: list[str], choosing: Choosing, most: int | None, seed: int) -> Sample:
    """Up to `most` of the rows that have a target. By default, as many as suit the table's width."""
    engine = table.engine
    _check_target_count(len(targets))
    features = choose_features(table.types, choosing, targets)
    named = asked_for(choosing.get("features"), table.types)
    used = features + targets
    kinds = {kind: set(names) & set(used) for kind, names in kind_overrides(table.types, choosing).items()}
    table = table.settled(used)
    judged = profile(
        table, {"features": used, "categorical": kinds["categorical"], "numeric": kinds["numeric"]}
    )
    profiles = {column.name: column for column in judged}
    amounts, counts = _count_labelled(table, [profiles[name] for name in targets])
    inputs = _usable([profiles[name] for name in features], named, table)
    width = sum(min(column.bins, MOST_LEVELS) if column.kind == "categorical" else 1 for column in inputs)
    most = most or min(SAMPLE_ROWS, SAMPLE_CELLS // width)
    check_size(min(most, counts["labelled"]), width)

    progress.report("Pulling a sample")
    columns = _columns_of(inputs)
    drawn = most + 5 * sqrt(most) + 10  # Each row is drawn by chance, so ask for a few too many.
    select = engine.macros.training_sample(
        table.sql, columns | amounts, amounts, drawn / counts["labelled"], seed
    )
    pulled = shuffled(_fetch(table, select, columns | amounts), seed).head(most)
    table.notes.append(_sample_note(len(pulled), counts["labelled"], counts["total"]))
    share = len(pulled) / counts["labelled"]
    try:
        return Sample(columns, pulled[list(columns)], checked_targets(pulled[targets]), share)
    except InputError as error:
        if share < 1:
            raise InputError(f"{error} Or raise --sample: it drew {len(pulled):,} of the rows.") from error
        raise


def every_column(table: Table, categorical: list[str]) -> dict[str, Column]:
    """How to read each column. Only text needs a look at its values, which may all be numbers."""
    typed = [table.engine.macros.column(name, type, categorical) for name, type in table.types.items()]
    columns = {column["name"]: Column(type=column["type"], kind=column["kind"]) for column in typed}
    if nested := [name for name, column in columns.items() if column["kind"] == "other"]:
        raise InputError(f"Nested or binary values cannot be learnt from. Drop {some(nested)} from X.")
    text = [column["name"] for column in typed if column["kind"] is None]
    return columns | _columns_of(profile(table, {"features": text})) if text else columns


def pull_all(table: Table, columns: dict[str, Column]) -> pd.DataFrame:
    """Every row, in order, with the columns read as they were in training."""
    retyped = as_typed_in(table.types, columns)
    return _fetch(table, table.engine.macros.training_rows(table.sql, retyped), columns)


def as_typed_in(types: dict[str, str], columns: dict[str, Column]) -> dict[str, Column]:
    """The trained columns under the types of a new table, which must be able to hold the same values."""
    retyped = {}
    for name, column in columns.items():
        family = macros("duckdb").type_family(types[name])
        if not can_stand_for(family, column["type"]) and types[name] not in UNTYPED:
            raise InputError(
                f"The features read {name!r} as {column['type']}, but here it is {types[name]}. "
                "Cast it, or leave it out of training."
            )
        retyped[name] = Column(type=family, kind=column["kind"])
    return retyped


def checked_targets(targets: pd.DataFrame) -> pd.DataFrame:
    _check_target_count(targets.shape[1])
    for name, values in targets.items():
        _check_rows(name, values.count())
        if values.abs().max() > LARGEST:
            raise InputError(
                f"The target {name!r} holds infinity, or passes {LARGEST}. Leave those rows out."
            )
        if values.min() == values.max():
            raise InputError(
                f"The target {name!r} is constant ({values.min():g}), so there is nothing to predict. "
                "Leave it out."
            )
    return targets


def not_numbers(target: str) -> InputError:
    return InputError(
        f"The target {target!r} does not hold numbers, and these features are for amounts. "
        "Leave it out, or turn it into numbers first."
    )


def _columns_of(profiles: list[Profile]) -> dict[str, Column]:
    return {column.name: Column(type=column.type, kind=column.kind) for column in profiles}


def _count_labelled(table: Table, targets: list[Profile]) -> tuple[dict[str, Column], dict[str, int]]:
    """How to read the targets, and the rows: in `total`, and `labelled` with at least one of them."""
    for target in targets:
        if target.kind == "other":
            raise not_numbers(target.name)
    amounts = {target.name: Column(type=target.type, kind="numeric") for target in targets}
    [counts] = table.engine.fetch(table.engine.macros.count_training_rows(table.sql, amounts)).to_pylist()
    for target in targets:
        _check_rows(target.name, counts["total"] - target.missing)
        if target.kind != "numeric":
            raise not_numbers(target.name)
    return amounts, counts


def _check_target_count(count: int) -> None:
    if count > MOST_TARGETS:
        raise InputError(
            f"{count:,} targets are more than the limit of {MOST_TARGETS}. Split them into groups."
        )


def _check_rows(target: str, rows: int) -> None:
    if rows < FEWEST_ROWS:
        raise InputError(
            f"Too few rows: the target {target!r} has a value in {rows} of the rows to train on, "
            f"and needs {FEWEST_ROWS}. Add rows, or leave this target out."
        )


def _usable(profiles: list[Profile], named: list[str], table: Table) -> list[Profile]:
    """Identifiers and constants stay out, unless the user names them."""
    usable = []
    for column in profiles:
        if column.left_out and (column.name not in named or column.kind == "other"):
            table.notes.append(f"Left out {column.name!r} ({column.left_out})")
        else:
            usable.append(column)
    if not usable:
        raise InputError(
            f"No column can be learnt from: each of {some(column.name for column in profiles)} is an "
            "identifier, a constant or nested. Check the rows, or name columns with --features."
        )
    return usable


def _fetch(table: Table, select: str, columns: dict[str, Column]) -> pd.DataFrame:
    pulled = table.engine.fetch(select).select(range(len(columns)))
    frame = pulled.to_pandas().set_axis(list(columns), axis="columns")
    return frame.astype({name: "category" for name in columns if columns[name]["kind"] == "categorical"})


def _sample_note(pulled: int, labelled: int, total: int) -> str:
    note = f"Trained on all {pulled:,} rows"
    if pulled < labelled:
        note = (
            f"Trained on a repeatable sample of {pulled:,} of the {labelled:,} rows (--sample sets its size)"
        )
    return note + (f"; {total - labelled:,} more have no target." if total > labelled else ".")
