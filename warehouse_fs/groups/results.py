"""`select_l1_gbdt`: from a source to one row per group."""

from collections.abc import Iterator
from typing import Any, Unpack

import numpy as np
import pandas as pd

from warehouse_fs.errors import InputError
from warehouse_fs.groups import pulling
from warehouse_fs.groups.defaults import choose_bins
from warehouse_fs.groups.layouts import Layout, log_layout, wide_layout
from warehouse_fs.groups.measures import MEASURES, shares
from warehouse_fs.groups.options import THRESHOLDS, Options, check_settings
from warehouse_fs.groups.pulling import Totals
from warehouse_fs.groups.selection import Selection, select
from warehouse_fs.sources import Source, check_options, open_beside, open_table

FEWEST_EVENTS = 20


def select_l1_gbdt(
    source: Source,
    table: str | None = None,
    *,
    target: str,
    events: Source = None,
    id: str | None = None,
    group: str | None = None,
    frequency: str | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """One row per group, the kept ones first, with its three measures and the reason for its fate.

    The groups are the values of `group` in the log `events`, or else the columns of the table.
    `attrs["summary"]` has the held-out AUCs, the savings and the settings used.
    docs/l1-gbdt.md lists the options.
    """
    check_options(options, Options)
    roles = {
        role: name
        for role, name in {"id": id, "group": group, "frequency": frequency}.items()
        if name is not None
    }
    if events is None and roles.keys() - {"id"}:
        raise InputError("--group and --frequency describe a log. Name the log with --events.")
    if events is not None and {"id", "group"} - roles.keys():
        raise InputError("A log needs --id, its column of users, and --group, its column of sites or apps.")
    check_settings(options)
    with open_table(source, table, options, target=target) as users:
        if events is None:
            return assess(wide_layout(users, target, id, options), options)
        log = open_beside(users, events, options, column=group)
        return assess(log_layout(users, target, log, roles, options), options)


def assess(layout: Layout, options: Options, fewest_events: int = FEWEST_EVENTS) -> pd.DataFrame:
    totals = pulling.count_visits(layout, pulling.count_classes(layout, fewest_events))
    sizes = pulling.sample_sizes(totals, options.get("max_users"))
    bins = options.get("bins") or choose_bins(sizes.min())
    visits = pulling.pull_sample(layout, totals, sizes, bins)
    given = np.array([options.get(name) for name in THRESHOLDS], dtype=float)
    selection = select(visits, options.get("penalty"), given)

    visitors, kept_visitors = pulling.count_visitors(layout, selection.kept)
    summary = {
        "groups": len(layout.names),
        "kept": int(selection.kept.sum()),
        "auc_all": selection.auc_all,
        "auc_kept": selection.auc_kept,
        "users": int(totals.classes.sum()),
        "users_sampled": len(visits.clicked),
        "users_saved": visitors - kept_visitors,
        "log_rows": int(totals.log_rows.sum()),
        "log_rows_saved": int(totals.log_rows[~selection.kept].sum()),
        "log_rows_unknown": max(0, layout.log_rows - int(totals.log_rows.sum())),
        "signal": selection.signal,
        "bins": bins,
        "penalty": selection.penalty,
        **dict(zip(THRESHOLDS, selection.thresholds.tolist(), strict=True)),
    }
    frame = _rows(layout, totals, selection)
    notes = [*layout.table.notes, *_notes(summary, options, "log rows" if layout.log else "filled cells")]
    frame.attrs |= {"summary": summary, "notes": notes, "event": layout.job["event"]}
    return frame


def _rows(layout: Layout, totals: Totals, selection: Selection) -> pd.DataFrame:
    by_regression, by_trees = ~selection.weak[:, 0], ~selection.weak[:, 1:].all(axis=1)
    cases = {
        "kept by both models": by_regression & by_trees,
        "kept by the regression alone": by_regression,
        "kept by the trees alone": by_trees,
    }
    otherwise = "weak on all three measures" if selection.signal else "no group shows any signal"
    why_dropped = [
        layout.left_out.get(name, otherwise if users else "reaches no labelled user")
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


def _notes(summary: dict[str, Any], options: Options, rows: str) -> Iterator[str]:
    def tell(template: str) -> str:
        return template.format(rows=rows, **summary)

    if summary["log_rows_unknown"]:
        yield tell("{log_rows_unknown:,} log rows of unknown or unlabelled users were ignored.")
    if summary["users_sampled"] < summary["users"]:
        yield tell(
            "The models saw a repeatable sample of {users_sampled:,} of {users:,} users, "
            "which favours the rarer class and is weighted back. --max-users sets its size."
        )
    settings = (
        f"{name} {summary[name]:.4g}{'' if options.get(name) is None else ' (given)'}"
        for name in ("bins", "penalty", *THRESHOLDS)
    )
    yield f"Settings: {', '.join(settings)}."
    if not summary["signal"]:
        yield "No group shows more signal than chance would give."
    yield tell("Kept {kept:,} of {groups:,} groups.")
    yield tell("Held-out AUC: {auc_all:.4f} with all groups, {auc_kept:.4f} with those kept.")
    yield tell(
        "No longer needed: {log_rows_saved:,} of {log_rows:,} {rows}, "
        "and {users_saved:,} of {users:,} users, who are in dropped groups only."
    )
