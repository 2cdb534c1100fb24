"""The binners `monotone` and `optimal`: from fine counts to pieces, and from their best merge to bins."""

import math
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from warehouse_fs.binning.groups import grouped_bins, ordered_pools
from warehouse_fs.binning.merging import Floats, Merge, Pieces, Shape, best_merges
from warehouse_fs.engines import Engine
from warehouse_fs.errors import InputError
from warehouse_fs.job import Binning, ColumnBins, Job

PIECES = {5_000: 200, 50_000: 120, math.inf: 70}
"""By a table's most rows, into about how many pieces of equal rows a number with more values is first cut.
The merge takes time with their cube, and only few rows make the exact place of a cut matter."""
COLUMNS_AT_ONCE = 16
TURN_COST = 10
"""In chi-squared: what a peak or a valley must add to the best bins without one. In all, it must be worth
twice that, which pure noise seldom is."""

RISING: Shape = (1,)
FALLING: Shape = (-1,)
TURNING: list[Shape] = [(1, -1), (-1, 1)]


@dataclass(frozen=True)
class _Column:
    name: str
    pieces: Pieces
    contents: list[float] | list[list[str]]
    """Each piece's highest number, or its levels."""
    totals: tuple[float, float, float]
    """The weight and the outcome of all its rows, missing ones too, and the weight of a row."""
    shapes: list[Shape]


def merged_bins(engine: Engine, job: Job, fine: str, plain: Binning, may_turn: bool) -> Binning:
    assert job.merging is not None
    levelled = {name for name, bins in plain.columns.items() if bins.cuts is None}
    most = next(pieces for rows, pieces in PIECES.items() if job.surveyed.rows <= rows)
    table = engine.fetch(engine.macros.pieces_query(job, fine, sorted(levelled), most))
    found = {name: table[name].to_numpy() for name in table.column_names}
    starts = np.unique(found["feature"], return_index=True)[1]
    columns, apart = [], {}
    for start, stop in pairwise([*sorted(starts), len(table)]):
        rows = {name: values[start:stop] for name, values in found.items()}
        name = rows["feature"][0]
        if name in levelled:
            is_special = _are_special(engine, job, name, rows["level"])
            apart[name] = [[level] for level in rows["level"][is_special]]
            rows = {key: values[~is_special] for key, values in rows.items()}
        if len(rows["feature"]):
            shapes = _shapes(name, job.merging.directions.get(name), name in levelled, may_turn)
            columns.append(_column(name, rows, job.merging.min_bin, name in levelled, shapes))

    merged = dict(plain.columns)
    columns.sort(key=lambda column: len(column.contents))
    for start in range(0, len(columns), COLUMNS_AT_ONCE):
        merged |= _solved(columns[start : start + COLUMNS_AT_ONCE], has_event=job.event is not None)
    for name, bins in merged.items():
        if bins.groups and apart[name]:
            merged[name] = grouped_bins(name, [*bins.groups.values(), *apart[name]])
    return replace(plain, columns=merged, is_supervised=True)


def _are_special(engine: Engine, job: Job, feature: str, levels: NDArray) -> NDArray:
    """Which levels spell one of the column's special values, as -9 and -9.00 both do."""
    values = [one["value"] for one in engine.macros.column_special(job.special, feature)]
    return np.isin(pd.to_numeric(levels, errors="coerce"), values)


def _shapes(feature: str, direction: int | None, is_levelled: bool, may_turn: bool) -> list[Shape]:
    if direction and is_levelled:
        raise InputError(f"{feature!r} holds levels, which have no order, so it takes no direction.")
    if direction or is_levelled:
        return [FALLING if direction == -1 else RISING]
    return [RISING, FALLING, *(TURNING if may_turn else [])]


def _column(
    name: str, rows: dict[str, NDArray], min_bin: float, is_levelled: bool, shapes: list[Shape]
) -> _Column:
    evidence = rows["evidence"][0] if 0 < rows["evidence"][0] < np.inf else 1
    all_weight, all_outcome = rows["all_weight"][0] * evidence, rows["all_outcome"][0] * evidence
    sums = [rows[amount] * evidence for amount in ("weight", "outcome", "square")]
    pieces, contents = Pieces(sums[0], sums[1], sums[2], min_bin * all_weight), rows["number"].tolist()
    if is_levelled:
        pieces, contents = ordered_pools(rows["level"], rows["row_count"], pieces)
    return _Column(
        name, pieces, contents, (all_weight, all_outcome, all_weight / rows["all_rows"][0]), shapes
    )


def _solved(columns: list[_Column], has_event: bool) -> dict[str, ColumnBins]:
    totals = np.array([column.totals for column in columns]).T[:, :, None, None]
    worth = partial(_information if has_event else _explained, *totals)
    shapes = sorted({shape for column in columns for shape in column.shapes}, key=len)
    merges = best_merges([column.pieces for column in columns], shapes, worth)
    return {
        c.name: _bins(c, _chosen(c, found, has_event).ends) for c, found in zip(columns, merges, strict=True)
    }


def _information(
    all_weight: Floats, all_events: Floats, row_weight: Floats, weight: Floats, events: Floats
) -> Floats:
    """A bin's part of the information value, times a factor that puts it on the scale of chi-squared.

    A bin of one class has the WoE of results/woe.sql.
    """
    all_others = all_weight - all_events
    event_share, other_share = events / all_events, (weight - events) / all_others
    is_lone = np.minimum(events, weight - events) < weight * 1e-12
    lone = np.log1p(
        2 / row_weight * np.where(events > weight / 2, event_share * all_others, other_share * all_events)
    )
    woe = np.where(is_lone, lone, np.abs(np.log(event_share / other_share)))
    return np.nan_to_num(np.abs(event_share - other_share) * woe * all_events * all_others / all_weight)


def _explained(
    all_weight: Floats, all_outcome: Floats, row_weight: Floats, weight: Floats, outcome: Floats
) -> Floats:
    """A bin's part of the sum of squares that the bins explain."""
    return weight * (outcome / weight - all_outcome / all_weight) ** 2


def _chosen(column: _Column, merges: dict[Shape, Merge], has_event: bool) -> Merge:
    weight, outcome, square = (
        sums.sum() for sums in (column.pieces.weight, column.pieces.outcome, column.pieces.square)
    )
    cost = TURN_COST * (1 if has_event else square / weight - (outcome / weight) ** 2)

    def best(turns: int) -> Merge | None:
        found = [merges[shape] for shape in column.shapes if len(shape) == turns + 1]
        return max(found, key=lambda merge: merge.worth, default=None)

    straight, turning = best(0), best(1)
    assert straight is not None
    return turning if turning and turning.worth > max(straight.worth, cost) + cost else straight


def _bins(column: _Column, ends: list[int]) -> ColumnBins:
    contents: list = column.contents
    if not isinstance(contents[0], list):
        return ColumnBins([contents[end - 1] for end in ends])
    spans = pairwise([0, *ends, len(contents)])
    return grouped_bins(column.name, [sorted(sum(contents[start:stop], [])) for start, stop in spans])
