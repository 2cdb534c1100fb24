"""The data, settings and SQL behind a report, less any values that it may not hold."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from warehouse_fs.columns import split_names
from warehouse_fs.job import ColumnBins, Job
from warehouse_fs.scoring import Counts
from warehouse_fs.scoring.statement import RESULTS
from warehouse_fs.sources import Source, Table, user_sql

MOST_SQL_COLUMNS = 200
_WITHOUT_EFFECT = ("memory_limit", "threads", "save_bins")


def section(
    source: Source,
    table: Table,
    counted: dict[str, Counts],
    options: Mapping[str, Any],
    identifiers: list[str],
) -> dict[str, Any]:
    """`counted` holds the counts of `drift`, of `score`, or of both."""
    # A statement can fit quantile bins by itself. Any others must be given to it.
    jobs = {name: c.job if c.job.binner == "quantile" else c.binned_job for name, c in counted.items()}
    dialect = table.engine.dialect
    typed = {
        name: _masked(options[name], dialect, identifiers) for name in ("where", "query") if options.get(name)
    }
    job = jobs.get("score") or jobs["drift"]
    kind = f"{type(source).__module__.split('.')[0].strip('_')} {type(source).__name__}"
    data = {
        "source": os.fspath(source) if isinstance(source, str | os.PathLike) else kind,
        "table": table.name,
        "rows read": f"{job.surveyed.rows:,}",
        "engine": table.engine.title,
    }
    return {
        "title": table.name,
        "target": job.target and job.target.name,
        "data": data,
        "settings": _settings(jobs, {**options, **typed}),
        "statements": {name: _statement(table, name, job, typed, identifiers) for name, job in jobs.items()},
        "columns_in_sql": MOST_SQL_COLUMNS if len(job.columns) > MOST_SQL_COLUMNS else None,
        "has_frozen_bins": job.binning is not None,
    }


def _settings(jobs: dict[str, Job], options: Mapping[str, Any]) -> dict[str, str]:
    """What was given, and the defaults that shape the result."""
    job = jobs.get("score") or jobs["drift"]
    settings: dict[str, Any] = {
        "target": job.target and job.target.name,
        "event": None,
        "bins": job.bins,
        "binning": "quantile",
    }
    settings |= {name: value for name, value in options.items() if name not in _WITHOUT_EFFECT}
    settings["event"] = job.event
    if options.get("use_bins"):
        settings |= {"bins": None, "binning": None}
    if "score" in jobs:
        settings["by"] = [segment.name for segment in jobs["score"].segments]
    if drift := jobs.get("drift"):
        column = drift.segments[0]
        settings |= {"drift": column.name, "period": column.kind == "temporal" and drift.period}
    return {name.replace("_", "-"): text for name, value in settings.items() if (text := _as_text(value))}


def _as_text(value: Any) -> str:
    if value is None or value is False:
        return ""
    return str(value) if isinstance(value, str | int | os.PathLike) else ", ".join(split_names(value))


def _statement(table: Table, result: str, job: Job, typed: dict[str, str], identifiers: list[str]) -> str:
    """The job as one statement over `source`, where the real one reads temporary tables."""
    macros, dialect = table.engine.macros, table.engine.dialect
    if job.binning:
        columns = {
            name: ColumnBins([] if name in identifiers and bins.cuts else bins.cuts)
            for name, bins in job.binning.columns.items()
        }
        findings = {name: replace(found, tail_cuts=[None]) for name, found in job.binning.findings.items()}
        job = replace(job, binning=replace(job.binning, columns=columns, findings=findings, saved_woe=None))
    shown = replace(
        job,
        relation=user_sql.query(typed["query"], dialect) if "query" in typed else "source",
        where=typed.get("where") and user_sql.condition(typed["where"], dialect),
        columns=job.columns[:MOST_SQL_COLUMNS],
        survey=None,
        periods="wfs_periods",
    )
    return RESULTS[result](macros)(shown)


def _masked(sql: str, dialect: str, identifiers: list[str]) -> str:
    """The user's SQL as typed, or with ? for each value that it compares with an identifier."""
    from sqlglot import exp

    names = {name.casefold() for name in identifiers}
    parsed = user_sql.parse_one(sql, dialect, "SQL", "")
    values = [
        value
        for column in parsed.find_all(exp.Column)
        if column.name.casefold() in names and (comparison := column.find_ancestor(exp.Predicate))
        for value in comparison.find_all(exp.Literal)
    ]
    for value in values:
        value.replace(exp.Placeholder())
    return parsed.sql(dialect, comments=False) if values else sql
