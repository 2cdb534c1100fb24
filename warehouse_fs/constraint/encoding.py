"""How each feature becomes numeric columns on one scale. SQL measures the scales, over all rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from warehouse_fs import progress
from warehouse_fs.errors import InputError
from warehouse_fs.scoring import Profile
from warehouse_fs.sources import Table

MOST_LEVELS = 30
MOST_ENCODED_COLUMNS = 5_000
COLUMNS_AT_ONCE = 250  # DuckDB's planning grows with the square of a statement's aggregates.


class Column(NamedTuple):
    """One encoded column, as sql_templates/macros/methods/moments.sql describes it."""

    feature: int
    test: str
    scale: float
    centre: float = 0
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Encoding:
    features: list[Profile]
    columns: list[Column]


def encode(table: Table, profiles: list[Profile], rows: int) -> Encoding:
    """Encode the usable features, and note why each of the others is left out."""
    progress.report("Scaling")
    usable = [feature for feature in profiles if not feature.left_out]
    texts = [feature for feature in usable if feature.kind == "categorical"]
    numbers = [feature for feature in usable if feature.kind != "categorical"]
    found = dict(_number_columns(table, numbers, rows)) | dict(_level_columns(table, texts, rows))

    encoding = Encoding([], [])
    for feature in profiles:
        if columns := found.get(feature.name):
            encoding.columns.extend(column._replace(feature=len(encoding.features)) for column in columns)
            encoding.features.append(feature)
        else:
            why = feature.left_out or "no finite values differ"
            table.notes.append(f"Left out {feature.name!r} ({why}).")
    if not encoding.features:
        raise InputError(
            "Every column is an identifier, a constant or nested, so there is nothing to pick. "
            "Check --features and --exclude; `score` gives each column's reason."
        )
    check_width(len(encoding.columns))
    return encoding


def check_width(width: int) -> None:
    if width > MOST_ENCODED_COLUMNS:
        raise InputError(
            f"{width:,} columns, counting a flag for each level and for NULL, are more than the limit of "
            f"{MOST_ENCODED_COLUMNS:,}. Choose some with --features or --exclude."
        )


def _number_columns(table: Table, features: list[Profile], rows: int) -> Iterator[tuple[str, list[Column]]]:
    """A z-score, and a 0/1 flag if some rows have no number: that a value is missing can be the signal."""
    found = []
    for start in range(0, len(features), COLUMNS_AT_ONCE):
        query = table.engine.macros.scales_query(table.sql, features[start : start + COLUMNS_AT_ONCE])
        found += [column[0].as_py() for column in table.engine.fetch_small(query).columns]
    figures = np.array(found, dtype=float).reshape(-1, 3)
    for feature, (present, mean, spread) in zip(features, figures, strict=True):
        value = [Column(0, "value", spread, mean)] if spread > 0 else []
        yield feature.name, value + ([Column(0, "missing", 1)] if 0 < present < rows else [])


def _level_columns(table: Table, features: list[Profile], rows: int) -> Iterator[tuple[str, list[Column]]]:
    """A flag for each common level, the others and NULL. Together they vary as much as one z-score."""
    if not features:
        return
    query = table.engine.macros.common_levels_query(table.sql, features, MOST_LEVELS)
    common: pd.DataFrame = table.engine.fetch(query).to_pandas()
    for place, levels in common.groupby("place"):
        present = levels["present"].iloc[0]
        counts: dict[tuple[str, tuple[str, ...]], int] = {
            ("among", (level,)): count for level, count in levels[["level", "row_count"]].to_numpy()
        }
        counts["other", tuple(levels["level"])] = present - levels["row_count"].sum()
        counts["missing", ()] = rows - present
        scale = np.sqrt(1 - sum((count / rows) ** 2 for count in counts.values()))
        flags = [Column(0, test, scale, levels=names) for (test, names), count in counts.items() if count]
        yield features[place].name, flags if scale else []
