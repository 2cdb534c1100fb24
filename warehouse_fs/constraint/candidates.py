"""Each chosen column's kind, and whether it is an identifier, a constant or a suspected leak."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from warehouse_fs.scoring import Profile, plan, profile
from warehouse_fs.scoring.results import scores_alone
from warehouse_fs.sources import Table

FIRST_ROWS = 100


def candidates(
    table: Table, features: list[str], overrides: dict[str, list[str]], allowed: list[str]
) -> list[Profile]:
    """`profile` costs a whole `score`, so spare it the columns that are plainly measurements."""
    plain = _measurements(table, [name for name in features if name not in overrides["categorical"]])
    found = {name: Profile(name, "float", "numeric", bins=0, missing=0, left_out=None) for name in plain}
    if rest := [name for name in features if name not in found]:
        categorical, numeric = (set(overrides[kind]) & set(rest) for kind in ("categorical", "numeric"))
        judged = profile(table, {"features": rest, "categorical": categorical, "numeric": numeric})
        found |= {feature.name: feature for feature in judged}
    for name in allowed:
        if name in found and found[name].kind != "other":
            found[name] = replace(found[name], left_out=None)
    return [found[name] for name in features]


def labelled_scores(
    table: Table, target: dict[str, Any] | None, classes: dict[str, int], profiles: list[Profile]
) -> pd.DataFrame:
    """`score` of the usable features on the labelled rows. Empty if the labels are too few to show a leak."""
    usable = [feature for feature in profiles if not feature.left_out]
    if not (target and usable and 2 <= len(classes) <= sum(classes.values()) / 2):
        return pd.DataFrame(columns=["verdict", "reason", "bins"])
    rows = replace(table, sql=table.engine.macros.labelled_rows(table.sql, target), notes=[])
    levels = [feature.name for feature in usable if feature.kind == "categorical"]
    job = plan(
        rows,
        target["name"],
        {
            "features": [feature.name for feature in usable],
            "categorical": [target["name"], *levels],
            "numeric": [feature.name for feature in usable if feature.kind == "numeric"],
        },
    )
    return scores_alone(rows, job).set_index("feature")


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
