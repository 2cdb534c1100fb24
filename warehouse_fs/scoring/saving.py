"""Counts as bins to save: each column's cuts or levels, with their WoE."""

from collections.abc import Collection
from itertools import groupby
from operator import itemgetter

from warehouse_fs.binning import SavedBins, SavedColumn
from warehouse_fs.job import ColumnBins
from warehouse_fs.scoring.counting import Counts


def saved_bins(counts: Counts, without: Collection[str] = ()) -> SavedBins:
    macros, job = counts.engine.macros, counts.job
    features = [name for name in counts.binning.columns if name not in without]
    listed = counts.engine.fetch(macros.bins_query(job, macros.counts_of(counts.relation, features)))
    types = {column.name: column.type for column in job.columns}
    columns = []
    for name, rows in groupby(listed.select(["feature", "bin", "woe"]).to_pylist(), itemgetter("feature")):
        woe = {row["bin"]: row["woe"] for row in rows}
        missing_woe, bins = woe.pop(None, None), counts.binning.columns[name]
        if bins.cuts is None and bins.levels is None:
            bins = ColumnBins(levels=[level for level in woe if level != macros.other_level()])
        known_woe = {label: value for label, value in woe.items() if value is not None}
        columns.append(SavedColumn(name, types.get(name, "text"), bins, known_woe, missing_woe))
    return SavedBins(columns, job.event, counts.binning.is_supervised)
