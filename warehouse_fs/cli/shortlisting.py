"""The command `shortlist`."""

from functools import partial
from pathlib import Path
from typing import Any

import click
import pandas as pd
from rich.table import Table

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.progress import showing_progress, tell
from warehouse_fs.cli.running import command, show, show_sql
from warehouse_fs.output import files
from warehouse_fs.output.report.pages import is_page
from warehouse_fs.output.terminal import plain_view, verdict

option = partial(options.option, of="shortlist")

SHOWN_PER_FATE = 12


def _view(result: pd.DataFrame) -> Table:
    shown = result[result["selected"] | (result.groupby("fate").cumcount() < SHOWN_PER_FATE)]
    measure = result.attrs["summary"]["measure"]
    columns = {
        "feature": shown["feature"],
        measure: shown["skill"].where(shown["selected"]).map("{:.3f}".format, na_action="ignore"),
        "fate": shown["fate"].map(verdict),
        "reason": shown["reason"],
    }
    table = plain_view(pd.DataFrame(columns), right=[measure])
    if hidden := len(result) - len(shown):
        table.caption = f"{hidden:,} more were dropped. --format csv or -o gives them all."
    return table


@command(
    options.source,
    options.target,
    option("--time", "COL"),
    option("--id", "COL"),
    option("--require", "A,B"),
    option("--allow", "A,B"),
    option("-k", "N", type=int),
    option("--event", "VALUE"),
    option("--weight", "COL"),
    option("--sample", "N", type=int),
    options.choosing,
    options.reading,
    click.option("--sql", is_flag=True, help="Give the SELECT of the kept columns, in place of the table."),
    options.output,
)
def shortlist(format: str, sql: bool, output: Path | None = None, **given: Any) -> None:
    """Say which columns are worth keeping, and why.

    It screens out identifiers, leaks and duplicates, and keeps the fewest columns that predict as well
    as all. AUC, or R² for an amount, is that of a column with all above it, on held-out rows.

    \b
    Examples:
      warehouse-fs shortlist customers.csv --target churn
      warehouse-fs shortlist loans.parquet --target bad --time issued -o review.html
      warehouse-fs shortlist shop.duckdb months --target churn --id customer --sql
    """
    page = output if output and is_page(output) else None
    if output and not sql:
        files.format_for(output)
    with showing_progress():
        result = wfs.shortlist(output=page, **given)
    if not (page or sql):
        return show(result, format, output, _view)
    tell(*result.attrs["notes"], *([f"Wrote {page}"] if page else []))
    return show_sql(result.attrs["select"] + "\n", None if page else output) if sql else None
