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
    """Of a long table, with a row for each group, class and frequency."""
    visited = totals.reach.query("frequency > 0")
    absent = np.tile(totals.classes, (len(layout.names), 1))
    np.subtract.at(absent, (visited["feature"], visited["clicked"].astype(int)), visited["users"])
    feature, clicked = np.nonzero(absent)
    zeros = {"feature": feature, "clicked": clicked == 1, "frequency": 0.0, "users": absent[feature, clicked]}
    counts = pd.concat([visited[list(zeros)], pd.DataFrame(zeros)], ignore_index=True)

    local = layout.table.engine.local
    relation = local.register(pa.Table.from_pandas(counts))
    table = Table(local, relation, local.types(relation))
    job = plan(table, "clicked", {"name_column": "feature", "value_column": "frequency", "count": "users"})
    return scores_alone(table, job).set_index("feature").rename(lambda number: layout.names[int(number)])
