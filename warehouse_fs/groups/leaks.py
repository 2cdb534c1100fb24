"""Which of a log's groups `score` would call suspicious. It is given counts, so the log is not read again."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from warehouse_fs.candidates import left_out_notes, reasons_of, suspected_leaks
from warehouse_fs.groups.layouts import Layout, numbered
from warehouse_fs.groups.options import Options
from warehouse_fs.groups.pulling import Totals
from warehouse_fs.scoring import plan
from warehouse_fs.scoring.results import scores_alone
from warehouse_fs.sources import Table


def without_leaks(layout: Layout, totals: Totals, options: Options) -> Layout:
    """The same layout, in which those groups have no visits. A wide table's are left out already."""
    if layout.log is None:
        return layout
    leaks = suspected_leaks(_scores(layout, totals), options, layout.log["groups"])
    if leaks.empty:
        return layout
    layout.table.notes.extend(left_out_notes(leaks))
    numbering = numbered(layout.table.engine, layout.names, without=leaks.index)
    return replace(layout, log=layout.log | {"numbering": numbering}, left_out=reasons_of(leaks))


def _scores(layout: Layout, totals: Totals) -> pd.DataFrame:
    """Most groups of a long list are tiny, and have the same counts as others. Those are scored once."""
    users = _users_by_cell(layout, totals)
    distinct, kinds = np.unique(users.to_numpy(), axis=0, return_inverse=True)
    kind, cell = np.nonzero(distinct)
    counts = users.columns[cell].to_frame(index=False).assign(kind=kind, users=distinct[kind, cell])

    local = layout.table.engine.local
    relation = local.register(pa.Table.from_pandas(counts))
    table = Table(local, relation, local.types(relation))
    job = plan(table, "clicked", {"name_column": "kind", "value_column": "frequency", "count": "users"})
    return scores_alone(table, job).set_index("feature").loc[kinds.ravel().astype(str)].set_axis(layout.names)


def _users_by_cell(layout: Layout, totals: Totals) -> pd.DataFrame:
    """A row for each group, and a column for each class and frequency. No visit is a frequency of 0."""
    visited = totals.reach[totals.reach["frequency"] > 0]
    users = visited.groupby(["feature", "clicked", "frequency"])["users"].sum().unstack([1, 2], fill_value=0)
    users = users.reindex(range(len(layout.names)), fill_value=0)
    for clicked, size in zip((False, True), totals.classes, strict=True):
        of_class = users.columns.get_level_values("clicked") == clicked
        users[clicked, 0.0] = size - users.loc[:, of_class].sum(axis="columns")
    return users.astype("int64")
