"""The commands `score`, `bins`, `drift` and `sql`."""

from pathlib import Path
from typing import Any

import pandas as pd

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.options import option
from warehouse_fs.cli.running import command, show_sql, table_command
from warehouse_fs.output.drift import drift_view
from warehouse_fs.output.scores import bins_view, score_view
from warehouse_fs.scoring.arguments import check_no_periods

_target = option("--target", "COL")
_period = options.together(option("--period", "UNIT"), option("--baseline", "VALUE"))
_counting = options.together(
    options.choosing,
    options.counting,
    option("--long", None, is_flag=True),
    option("--name-column", "COL"),
    option("--value-column", "COL"),
)
_binning = options.together(
    options.binning,
    option("--save-bins", "FILE", type=options.FILE),
)


def _check_period(given: dict[str, Any]) -> None:
    if "drift" not in given:
        way_out = "Add --drift COL -o report.html, or use the drift command."
        check_no_periods(given.get("period"), given.get("baseline"), way_out)


def _report(**given: Any) -> pd.DataFrame:
    _check_period(given)
    return wfs.report(**given)


def _drift_report(by: str, **given: Any) -> pd.DataFrame:
    return wfs.report(drift=by, **given)


@table_command(
    options.target,
    option("--by", "A,B"),
    option("--drift", "COL"),
    _period,
    _counting,
    _binning,
    view=score_view,
    report=_report,
)
def score(drift: str | None = None, **given: Any) -> pd.DataFrame:
    """Rank a table's columns by what they say about the target.

    The column `bits` is held-out gain: what a column saves on a row that it has not seen. Where the
    reason names a tail or levels, it is the gain there.

    \b
    Examples:
      warehouse-fs score customers.csv --target churn
      warehouse-fs score shop.duckdb customers --target churn --by region
      warehouse-fs score postgresql://analyst@localhost/shop crm.customers --target churn
      warehouse-fs score 'loans/*.parquet' --target bad --exclude 'pay_*' -o s.csv
      warehouse-fs score customers.csv --target churn --drift signed_up -o report.html
    """
    if drift is not None:
        raise wfs.InputError(
            "--drift adds a section to the report. Add -o report.html, or use the drift command."
        )
    _check_period(given)
    return wfs.score(**given)


@table_command(options.target, _counting, _binning, view=bins_view, report=_report)
def bins(**given: Any) -> pd.DataFrame:
    """List each column's bins, with event rates and WoE.

    \b
    Examples:
      warehouse-fs bins customers.csv --target churn --features tenure,contract
      warehouse-fs bins loans.parquet --target bad --save-bins bins.json
    """
    return wfs.bins(**given)


@table_command(
    option("--by", "COL", of="drift", required=True),
    _target,
    _period,
    _counting,
    view=drift_view,
    report=_drift_report,
)
def drift(**given: Any) -> pd.DataFrame:
    """Measure how far each column has moved over time (PSI).

    With two classes, `gini` is the Gini under the baseline's WoE, there and in the worst period.
    With more, `bits` is held-out gain.

    \b
    Examples:
      warehouse-fs drift loans.parquet --by opened
      warehouse-fs drift loans.parquet --by opened --period week --target bad
    """
    return wfs.drift(**given)


@command(
    options.described,
    _target,
    option("--dialect", "NAME", of="sql", type=str.lower),
    option("--result", "NAME", of="sql"),
    option("--by", "A,B", of="sql"),
    _period,
    _counting,
    options.reading,
    option("--output -o", "FILE", of="sql", type=options.FILE),
)
def sql(output: Path | None = None, **given: Any) -> None:
    """Print one SQL statement that scores a table. It needs no connection.

    With --schema or --long, SOURCE may be the name of a table.

    \b
    Examples:
      warehouse-fs sql --schema customers.ddl --target churn --dialect hive
      warehouse-fs sql sample.parquet shop.customers --target churn --dialect spark
      warehouse-fs sql samples --long --target is_lost --dialect hive --result bins
      warehouse-fs sql --result check --dialect athena
    """
    show_sql(wfs.sql(**given), output)
