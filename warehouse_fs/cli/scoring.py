"""The commands `score`, `bins`, `drift` and `sql`."""

from pathlib import Path
from typing import Annotated, Any

import pandas as pd

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.options import option
from warehouse_fs.cli.running import check_output, command, show_sql, with_options
from warehouse_fs.output.scores import bins_view, drift_view, score_view

Period = Annotated[str, option("For drift, group dates by day, week or month (the default).", "UNIT")]
OptionalTarget = Annotated[str | None, option("The column to predict.", "COL")]


def counting(
    bins: Annotated[int, option("How many bins to cut numbers into. 10 by default.", "N")] = 10,
    event: Annotated[
        str | None, option("The event class. By default true, yes or 1, or else the rarer.", "VALUE")
    ] = None,
    weight: Annotated[str | None, option("A column of sampling weights.", "COL")] = None,
    count: Annotated[str | None, option("Each row stands for this many.", "COL")] = None,
    long: Annotated[bool, option("Rows are (feature_name, feature_value, target).", None, "--long")] = False,
    name_column: Annotated[str | None, option("A long table's column of names.", "COL")] = None,
    value_column: Annotated[str | None, option("A long table's column of values.", "COL")] = None,
    use_bins: Annotated[Path | None, option("Count under the bins saved in this file.", "FILE")] = None,
) -> None: ...


def binning(
    binning: Annotated[
        str, option("quantile (the default), or mdl to cut by the target.", "RULE")
    ] = "quantile",
    save_bins: Annotated[
        Path | None, option("Save the bins as JSON, for --use-bins and apply.", "FILE")
    ] = None,
) -> None: ...


def _report(**given: Any) -> pd.DataFrame:
    return wfs.report(**given)


def _drift_report(by: str, **given: Any) -> pd.DataFrame:
    return wfs.report(drift=by, **given)


@command(
    options.source, options.choosing, counting, binning, options.reading, view=score_view, report=_report
)
def score(
    target: options.Target,
    by: Annotated[str | None, option("Score each segment, with all subtotals.", "A,B")] = None,
    drift: Annotated[str | None, option("In an HTML report, add drift over this column.", "COL")] = None,
    period: Period = "month",
    **given: Any,
) -> pd.DataFrame:
    """Rank a table's columns by what they say about the target.

    The column `bits` is held-out gain: what a column saves on a row that it has not seen.

    \b
    Examples:
      warehouse-fs score customers.csv --target churn
      warehouse-fs score shop.duckdb customers --target churn --by region
      warehouse-fs score 'loans/*.parquet' --target bad --exclude 'pay_*' -o s.csv
      warehouse-fs score customers.csv --target churn --drift signed_up -o report.html
    """
    if drift is not None:
        raise wfs.InputError(
            "--drift adds a section to the report. Add -o report.html, or use the drift command."
        )
    return wfs.score(target=target, by=by, **given)


@command(options.source, options.choosing, counting, binning, options.reading, view=bins_view, report=_report)
def bins(target: options.Target, **given: Any) -> pd.DataFrame:
    """List each column's bins, with event rates and WoE.

    \b
    Examples:
      warehouse-fs bins customers.csv --target churn --features tenure,contract
      warehouse-fs bins loans.parquet --target bad --save-bins bins.json
    """
    return wfs.bins(target=target, **given)


@command(options.source, options.choosing, counting, options.reading, view=drift_view, report=_drift_report)
def drift(
    by: Annotated[str, option("The column that holds the date or the period.", "COL")],
    target: OptionalTarget = None,
    period: Period = "month",
    **given: Any,
) -> pd.DataFrame:
    """Measure how far each column has moved since the first period (PSI).

    \b
    Examples:
      warehouse-fs drift loans.parquet --by opened
      warehouse-fs drift loans.parquet --by opened --period week --target bad
    """
    return wfs.drift(by=by, target=target, period=period, **given)


@with_options(options.described, options.choosing, counting, options.reading)
def sql(
    target: OptionalTarget = None,
    dialect: Annotated[str, option("duckdb (the default), spark or hive.", "NAME")] = "duckdb",
    result: Annotated[str, option("score (the default), bins, drift or counts.", "NAME")] = "score",
    by: Annotated[str | None, option("Segments for score, or the period for drift.", "A,B")] = None,
    period: Period = "month",
    output: Annotated[Path | None, option("Write the statement here.", "FILE", "--output", "-o")] = None,
    **given: Any,
) -> None:
    """Print one SQL statement that scores a table. It needs no connection.

    \b
    Examples:
      warehouse-fs sql --schema customers.ddl --target churn --dialect hive
      warehouse-fs sql sample.parquet shop.customers --target churn --dialect spark
      warehouse-fs sql samples --long --target is_lost --dialect hive --result bins
    """
    if output:
        check_output(output, given)
    show_sql(
        wfs.sql(target=target, dialect=dialect.lower(), result=result, by=by, period=period, **given), output
    )
