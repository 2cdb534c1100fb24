"""What a user can set, and the columns that it names."""

from dataclasses import dataclass
from typing import Any, Self

from warehouse_fs.candidates import Selecting, asked_for
from warehouse_fs.columns import Names, check_not_nested, choose_features, find_column, find_columns
from warehouse_fs.errors import InputError, check_whole, some
from warehouse_fs.sources import Reading, Table

SMALLEST_SAMPLE = 1_000


class Options(Reading, Selecting, total=False):
    time: str | None
    id: str | None
    require: Names
    k: int | None
    event: Any
    weight: str | None
    sample: int | None


def check_settings(options: Options) -> None:
    for name, least in {"k": 1, "sample": SMALLEST_SAMPLE}.items():
        if options.get(name) is not None:
            check_whole(name, options.get(name), least)


@dataclass(frozen=True)
class Named:
    """The columns of the options, as the table spells them."""

    columns: list[str]
    roles: dict[str, str]
    """Those given of target, weight, time and id."""
    features: list[str]
    required: list[str]
    allowed: list[str]
    """The required ones too."""
    asked: list[str]

    @classmethod
    def of(cls, table: Table, target: str, options: Options) -> Self:
        types = table.types
        given: dict[str, Any] = {"target": target} | {n: options.get(n) for n in ("weight", "time", "id")}
        roles = {role: find_column(name, types) for role, name in given.items() if name is not None}
        if len(set(roles.values())) < len(roles):
            raise InputError("The target, --weight, --time and --id must be different columns.")
        for name in roles.values():
            check_not_nested(name, table.engine.macros.type_family(types[name]), types[name])
        features = choose_features(types, options, roles.values())
        required = find_columns(options.get("require"), types)
        if outside := [name for name in required if name not in features]:
            raise InputError(
                f"--require names {some(outside)}, which is excluded or has another role. Name it only once."
            )
        for name in required:
            check_not_nested(name, table.engine.macros.type_family(types[name]), types[name])
        if len(required) > (options.get("k") or len(required)):
            raise InputError(f"--require names {len(required):,} columns, which is more than -k. Raise -k.")
        allowed = required + find_columns(options.get("allow"), types)
        return cls(list(types), roles, features, required, allowed, asked_for(options.get("features"), types))
