"""`shortlist`: from a source to one row per column."""

import os
from typing import Unpack

import pandas as pd

from warehouse_fs import progress
from warehouse_fs.notebooks import show_as_page
from warehouse_fs.output.report import pages
from warehouse_fs.shortlisting import describing, page
from warehouse_fs.shortlisting.assessing import assess
from warehouse_fs.shortlisting.options import Options, check_settings
from warehouse_fs.shortlisting.selecting import kept_select
from warehouse_fs.sources import Source, check_options, open_table


def shortlist(
    source: Source,
    table: str | None = None,
    *,
    target: str,
    output: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """One row per column, the kept ones first, with its fate and the reason for it.

    `skill` is the held-out AUC, or R² for an amount, of the first `rank` columns together.
    `attrs["summary"]` has that of all usable columns and of those kept, and `attrs["select"]` their SELECT.
    """
    check_options(options, Options)
    check_settings(options)
    path = None if output is None else pages.check_page(output, source)
    with open_table(source, table, options, target=target) as opened:
        assessment = assess(opened, target, options)
        result, summary = (
            describing.column_rows(assessment, options.get("k")),
            describing.summary_of(assessment),
        )
        dropped = result.loc[~result["selected"], ["feature", "fate", "reason"]].to_numpy()
        result.attrs |= {
            "summary": summary,
            "notes": [*opened.notes, *describing.notes_on(assessment, summary, options.get("k"))],
            "event": assessment.counts.job.event,
            "left_out": {name: f"{fate}: {reason}" for name, fate, reason in dropped},
            "select": kept_select(source, opened, assessment, options),
        }
        if path:
            progress.report("Writing the report")
            values = page.values(source, opened, assessment, result, options)
            show_as_page(result, pages.write(path, "shortlist.html", **values))
    return result
