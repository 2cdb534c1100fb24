"""`report`: scores, bins and drift as one HTML file. docs/report.md describes it."""

import os
from typing import Any, Unpack

import pandas as pd

from warehouse_fs import progress
from warehouse_fs.binning import MERGING_BINNERS
from warehouse_fs.columns import Names, split_names
from warehouse_fs.errors import InputError
from warehouse_fs.notebooks import show_as_page
from warehouse_fs.output.report import bins, pages, provenance, sections
from warehouse_fs.output.report import drift as drift_section
from warehouse_fs.scoring import Counts, Scoring, count, plan
from warehouse_fs.scoring.arguments import ANY_PERIOD, check_no_periods
from warehouse_fs.scoring.counting import count_unnamed
from warehouse_fs.scoring.results import check_scoring, drift_of, note_likely_special, score_and_save
from warehouse_fs.sources import Source, open_table

_BIN_FILES = ("use_bins", "save_bins")


def report(
    source: Source,
    table: str | None = None,
    *,
    output: str | os.PathLike[str] | None = None,
    target: str | None = None,
    by: Names = None,
    drift: str | None = None,
    period: str = ANY_PERIOD,
    baseline: Any = None,
    **options: Unpack[Scoring],
) -> pd.DataFrame:
    """Write a self-contained HTML report. Returns the result of `score`, or with no target of `drift`.

    `by` adds each segment's ranking. `drift` names a column of dates or periods, and adds each column's PSI.
    In a notebook the result shows as the report, so `output` may be left out there.
    """
    check_scoring(source, options)
    path = None if output is None else pages.check_page(output, source, *map(options.get, _BIN_FILES))
    if target is None and (drift is None or split_names(by) or options.get("save_bins")):
        raise InputError("Name the column to predict with --target. Only drift can be reported without one.")
    if drift is None:
        check_no_periods(period, baseline, "Add --drift COL, or drop it.")

    page: dict[str, Any] = {}
    counted: dict[str, Counts] = {}
    identifiers = []
    with open_table(source, table, options, target=target) as opened:
        if drift is not None:
            if target is not None:
                opened = opened.settled(opened.types)  # Both counts must see the same rows.
            counted["drift"] = count(
                opened.engine, plan(opened, target, _unmerged(options), drift, period or ANY_PERIOD, baseline)
            )
            result = drifted = drift_of(opened, counted["drift"])
        if target is not None:
            counting = count if options.get("save_bins") else count_unnamed
            counts = counted["score"] = counting(opened.engine, plan(opened, target, options, by))
            note_likely_special(opened, counts)
            result = score_and_save(opened, counts, options)
            progress.report("Writing the report")
            page |= sections.rankings(result)
            identifiers = [row["feature"] for row in page["ranking"] if row["verdict"] == "identifier"]
            shown = [row["feature"] for row in page["ranking"] if row["verdict"] != "identifier"]
            page |= bins.section(opened, counts, shown, provenance.typed_texts(opened, options))

    if drift is not None:
        page["drift"] = drift_section.section(drifted, identifiers)
    page |= provenance.section(source, opened, counted, options, identifiers, page.get("bins", {}))
    page["notes"] = result.attrs["notes"] = list(dict.fromkeys(opened.notes))
    show_as_page(result, pages.write(path, "report.html", **page, **sections.verdicts(page)))
    return result


def _unmerged(options: Scoring) -> Scoring:
    """Merged bins can hide a shift, so drift goes by quantiles."""
    if options.get("binning") not in MERGING_BINNERS:
        return options
    return options | {"binning": "quantile", "min_bin": None, "direction": None}
