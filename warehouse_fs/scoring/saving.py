"""Counts as bins to save: each column's cuts or levels, with their WoE."""

from collections.abc import Collection, Iterable
from itertools import groupby
from operator import itemgetter
from typing import Any

from warehouse_fs.binning import SavedBins, SavedColumn, float32
from warehouse_fs.job import Column, ColumnBins
from warehouse_fs.scoring.counting import Counts

Row = dict[str, Any]

SHARE_DIGITS = 3


def saved_bins(counts: Counts, without: Collection[str] = (), *, names_rare: bool = False) -> SavedBins:
    """Rare levels pool into (other). Only bins that never reach a file may be asked to name them."""
    macros, job, fitted = counts.engine.macros, counts.job, counts.binning.columns
    ungrouped = [name for name in fitted if name not in without and not fitted[name].groups]
    grouped = [name for name in fitted if name not in without and fitted[name].groups]
    plain = macros.counts_of(counts.relation, ungrouped)
    chosen = [plain if names_rare else macros.without_rare_levels(plain)]
    chosen += [macros.counts_of(counts.relation, grouped)] * bool(grouped)
    listed = [
        row
        for part in chosen
        for row in counts.engine.fetch(macros.bins_to_save_query(job, part)).to_pylist()
    ]
    stored = {column.name: column for column in job.columns}
    columns = [
        _saved_column(
            counts, name, job.columns[0] if job.long else stored[name], {row["bin"]: row for row in rows}
        )
        for name, rows in groupby(sorted(listed, key=itemgetter("feature")), itemgetter("feature"))
    ]
    return SavedBins(columns, job.event, counts.binning.is_supervised)


def _saved_column(counts: Counts, name: str, column: Column, rows: dict[str | None, Row]) -> SavedColumn:
    macros, bins = counts.engine.macros, counts.binning.columns[name]
    other, is_float32 = macros.other_level(), macros.is_float32(column.sql_type)
    special = (
        [] if bins.cuts is None else [one["value"] for one in macros.column_special(column.special, name)]
    )
    sizes = {label: row["row_count"] for label, row in rows.items()}
    for value in special:
        sizes.pop(macros.special_label(value), None)
    if bins.cuts is not None:
        cuts = sorted(set(map(float32.as_written, bins.cuts))) if is_float32 else bins.cuts
        words = _words(sizes, len(bins.cuts))
        bins = ColumnBins(cuts, [word for word in words if word != other] if words else None)
    elif not bins.groups:
        bins = ColumnBins(levels=[level for level in rows if level is not None and level != other])
    woe = {label: row["woe"] for label, row in rows.items() if row["woe"] is not None}
    return SavedColumn(
        name,
        "text" if counts.job.long else column.type,
        bins,
        missing_woe=woe.pop(None, None),
        woe={str(label): value for label, value in woe.items()},
        special=special,
        shares=_shares(sizes, bins, macros.level_bins(bins)[-1] if bins.groups else other),
        bin_shares={label: row["share"] for label, row in rows.items()},
        gini=next(iter(rows.values()))["gini"],
        is_float32=is_float32,
    )


def _words(labels: Iterable[str | None], cuts: int) -> list[str]:
    """The bins of a column of numbers that are no intervals."""
    intervals = set(map(str, range(1, cuts + 2)))
    return [label for label in labels if label is not None and label not in intervals]


def _shares(rows: dict[str | None, int], bins: ColumnBins, other: str) -> dict[str, float]:
    total, missing = sum(rows.values()) or 1, rows.get(None, 0)
    shares = {"missing": missing / total}
    if bins.cuts is None:
        shares["other"] = rows.get(other, 0) / total
    else:
        words = sum(rows[word] for word in _words(rows, len(bins.cuts)))
        shares["words"], numbers = words / total, total - missing - words or 1
        ends = {"first_bin": 1, "last_bin": len(bins.cuts) + 1}
        shares |= {end: rows.get(str(place), 0) / numbers for end, place in ends.items()}
    return {part: round(share, SHARE_DIGITS) for part, share in shares.items()}
