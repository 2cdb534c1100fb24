"""Each chosen column's kind, and whether it is an identifier or a constant."""

import numpy as np

from warehouse_fs.scoring import Profile, profile
from warehouse_fs.sources import Table

FIRST_ROWS = 100


def candidates(table: Table, features: list[str], overrides: dict[str, list[str]]) -> list[Profile]:
    """`profile` costs a whole `score`, so spare it the columns that are plainly measurements."""
    plain = _measurements(table, [name for name in features if name not in overrides["categorical"]])
    found = {name: Profile(name, "float", "numeric", bins=0, missing=0, left_out=None) for name in plain}
    if rest := [name for name in features if name not in found]:
        categorical, numeric = (set(overrides[kind]) & set(rest) for kind in ("categorical", "numeric"))
        judged = profile(table, {"features": rest, "categorical": categorical, "numeric": numeric})
        found |= {feature.name: feature for feature in judged}
    return [found[name] for name in features]


def _measurements(table: Table, features: list[str]) -> list[str]:
    """Columns whose first rows hold two different fractions: those are neither constants nor identifiers."""
    macros = table.engine.macros
    floats = [name for name in features if macros.type_family(table.types[name]) == "float"]
    if not floats:
        return []
    head = table.engine.fetch(
        f"SELECT {', '.join(map(macros.quote, floats))} FROM {table.sql} LIMIT {FIRST_ROWS}"
    )
    values = np.array([column.to_pylist() for column in head.columns], dtype=float)
    return [
        name
        for name, numbers in zip(floats, values, strict=True)
        if len(set(numbers[numbers > np.floor(numbers)])) > 1
    ]
