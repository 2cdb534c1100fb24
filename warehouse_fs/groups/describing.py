"""A selection as its user reads it: a row per group, and notes that sum it up."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from warehouse_fs.groups.layouts import Layout
from warehouse_fs.groups.options import THRESHOLDS, Options
from warehouse_fs.groups.pulling import Totals
from warehouse_fs.groups.thresholds import MEASURES, shares
lazy from warehouse_fs.groups.selection import Selection


def group_rows(layout: Layout, totals: Totals, selection: Selection) -> pd.DataFrame:
    by_regression, by_trees = ~selection.weak[:, 0], ~selection.weak[:, 1:].all(axis=1)
    cases = {
        "kept by both models": by_regression & by_trees,
        "kept by the regression alone": by_regression,
        "kept by the trees alone": by_trees,
    }
    no_signal = f"no {layout.words['group']} shows any signal"
    otherwise = "weak on all three measures" if selection.signal else no_signal
    unseen = "reaches no labelled user" if layout.log else "is filled in no labelled row"
    why_dropped = [
        layout.left_out.get(name, otherwise if users else unseen)
        for name, users in zip(layout.names, totals.users, strict=True)
    ]
    frame = pd.DataFrame(
        {
            "group": layout.names,
            "selected": selection.kept,
            **dict(zip(MEASURES, selection.measures.T, strict=True)),
            "reason": np.select(list(cases.values()), list(cases), np.array(why_dropped, object)),
            "users": totals.users,
        }
    )
    order = np.lexsort([-shares(selection.measures).sum(axis=1), ~selection.kept])
    return frame.iloc[order].reset_index(drop=True)


def summary_notes(summary: dict[str, Any], options: Options, layout: Layout) -> Iterator[str]:
    def tell(template: str) -> str:
        return template.format(**layout.words, **summary)

    if summary["log_rows_unknown"]:
        yield tell("{log_rows_unknown:,} log rows of unknown or unlabelled users were ignored.")
    if summary["users_sampled"] < summary["users"]:
        yield tell(
            "The models saw a repeatable sample of {users_sampled:,} of {users:,} {user}s, "
            "which favours the rarer class and is weighted back. --sample sets its size."
        )
    settings = (
        f"{name} {summary[name]:.4g}{'' if options.get(name) is None else ' (given)'}"
        for name in ("bins", "penalty", *THRESHOLDS)
    )
    yield f"Settings: {', '.join(settings)}."
    if not summary["signal"]:
        yield tell("No {group} shows more signal than chance would give.")
    yield tell("Kept {kept:,} of {groups:,} {group}s.")
    yield tell("Held-out AUC: {auc_all:.4f} with all {group}s, {auc_kept:.4f} with those kept.")
    if layout.log:
        yield tell(
            "No longer needed: {log_rows_saved:,} of {log_rows:,} log rows, "
            "and {users_saved:,} of {users:,} users, who are in dropped groups only."
        )
