"""`select_l1_gbdt`: from a source to one row per group."""

from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Unpack

import numpy as np
import pandas as pd

from warehouse_fs.errors import InputError
from warehouse_fs.groups import pulling
from warehouse_fs.groups.describing import group_rows, summary_notes
from warehouse_fs.groups.layouts import Layout, log_layout, wide_layout
from warehouse_fs.groups.leaks import without_leaks
from warehouse_fs.groups.options import THRESHOLDS, Options, check_settings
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
    Identifiers, constants and suspected leaks are listed, but kept from the models unless named in `allow`.
    """
    check_options(options, Options)
    named = {"id": id, "group": group, "frequency": frequency}
    roles = {role: name for role, name in named.items() if name is not None}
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
    classes = pulling.count_classes(layout, fewest_events)
    with ThreadPoolExecutor(1) as pool:
        # The models' libraries take a second to import, so they load while the engine counts.
        models = pool.submit(import_module, "warehouse_fs.groups.selection")
        totals = pulling.count_visits(layout, classes)
        cleared = without_leaks(layout, totals, options)
        sizes = pulling.sample_sizes(totals, options.get("max_users"))
        bins = options.get("bins") or pulling.choose_bins(sizes.min())
        visits = pulling.pull_sample(cleared, totals, sizes, bins)
    given = np.array([options.get(name) for name in THRESHOLDS], dtype=float)
    selection = models.result().select(visits, options.get("penalty"), given)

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
    frame = group_rows(cleared, totals, selection)
    notes = [*layout.table.notes, *summary_notes(summary, options, layout)]
    frame.attrs |= {
        "summary": summary,
        "notes": notes,
        "event": layout.job.event,
        "left_out": cleared.left_out,
        "titles": {"group": layout.words["group"], "users": layout.words["user"] + "s"},
    }
    return frame
