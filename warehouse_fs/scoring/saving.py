"""Counts as bins to save: each column's cuts or levels, with their WoE."""

from collections.abc import Collection, Iterable
from itertools import groupby
from operator import itemgetter

from warehouse_fs.binning import SavedBins, SavedColumn, float32
from warehouse_fs.job import ColumnBins
from warehouse_fs.scoring.counting import Counts

SHARE_DIGITS = 3


def saved_bins(counts: Counts, without: Collection[str] = (), *, names_rare: bool = False) -> SavedBins:
    """Rare levels pool into (other). Only bins that never reach a file may be asked to name them."""
    macros, job = counts.engine.macros, counts.job
    chosen = macros.counts_of(
        counts.relation, [name for name in counts.binning.columns if name not in without]
    )
    listed = counts.engine.fetch(
        macros.bins_query(job, chosen if names_rare else macros.without_rare_levels(chosen))
    ).select(["feature", "bin", "rows", "woe"])
    stored = {column.name: column for column in job.columns}
    columns = []
    for name, group in groupby(listed.to_pylist(), itemgetter("feature")):
        rows = {row["bin"]: row for row in group}
        column, cuts = job.columns[0] if job.long else stored[name], counts.binning.columns[name].cuts
        is_float32 = macros.is_float32(column.sql_type)
        if cuts is None:
            bins = ColumnBins(levels=[level for level in rows if level not in (None, macros.other_level())])
        else:
            bins = ColumnBins(sorted(set(map(float32.as_written, cuts))) if is_float32 else cuts)
            if words := _words(rows, len(cuts)):
                bins = ColumnBins(bins.cuts, [word for word in words if word != macros.other_level()])
        woe = {label: row["woe"] for label, row in rows.items() if row["woe"] is not None}
        missing_woe = woe.pop(None, None)
        shares = _shares({label: row["rows"] for label, row in rows.items()}, bins, macros.other_level())
        type = "text" if job.long else column.type
        columns.append(SavedColumn(name, type, bins, woe, missing_woe, shares, is_float32))
    return SavedBins(columns, job.event, counts.binning.is_supervised)


def _words(labels: Iterable[str | None], cuts: int) -> list[str]:
    """The bins of a column of numbers that are no intervals."""
    intervals = set(map(str, range(1, cuts + 2)))
    return [label for label in labels if label is not None and label not in intervals]


def _shares(rows: dict[str | None, int], bins: ColumnBins, other: str) -> dict[str, float]:
    total, missing = sum(rows.values()), rows.get(None, 0)
    shares = {"missing": missing / total}
    if bins.cuts is None:
        shares["other"] = rows.get(other, 0) / total
    else:
        words = sum(rows[word] for word in _words(rows, len(bins.cuts)))
        shares["words"], numbers = words / total, total - missing - words or 1
        ends = {"first_bin": 1, "last_bin": len(bins.cuts) + 1}
        shares |= {end: rows.get(str(place), 0) / numbers for end, place in ends.items()}
    return {part: round(share, SHARE_DIGITS) for part, share in shares.items()}
