"""The data, settings and SQL behind a report, less any values that it may not hold."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from warehouse_fs.columns import split_names
from warehouse_fs.engines.registry import names_a_database
from warehouse_fs.errors import without_secrets
from warehouse_fs.job import ColumnBins, Job
from warehouse_fs.output.report import masking
from warehouse_fs.output.report.methods import METHODS
from warehouse_fs.output.report.sections import Row
from warehouse_fs.privacy import is_small
from warehouse_fs.scoring import Counts
from warehouse_fs.scoring.statement import RESULTS
from warehouse_fs.sources import Source, Table

MOST_SQL_COLUMNS = 200
_TYPED = ("where", "query")
_WITHOUT_EFFECT = ("memory_limit", "threads", "save_bins", "save", "format", "output")


def section(
    source: Source,
    table: Table,
    counted: dict[str, Counts],
    options: Mapping[str, Any],
    identifiers: list[str],
    bins: dict[str, list[Row]],
) -> dict[str, Any]:
    """`counted` holds the counts of `drift`, of `score`, or of both, and `bins` those that the page shows."""
    # A statement can fit quantile bins by itself. Any others must be given to it.
    jobs = {name: c.job if c.job.binner == "quantile" else c.binned_job for name, c in counted.items()}
    typed = masked_sql(options, table.engine.dialect, harmless_in(counted, identifiers, bins))
    job = jobs.get("score") or jobs["drift"]
    method = " and ".join(METHODS[name].name for name in sorted(jobs, reverse=True))
    return of_table(method, source, table, job, _settings(jobs, {**options, **typed})) | {
        "statements": {name: _statement(table, name, job, typed, identifiers) for name, job in jobs.items()},
        "columns_in_sql": MOST_SQL_COLUMNS if len(job.columns) > MOST_SQL_COLUMNS else None,
        "has_frozen_bins": job.binning is not None,
    }


def of_table(
    method: str, source: Source, table: Table, job: Job, settings: Mapping[str, Any]
) -> dict[str, Any]:
    """As `of_source`, with what is known once the table is open. The SQL among the settings is masked."""
    page = of_source(method, source, table.name, settings)
    page["data"] |= {"rows read": f"{job.surveyed.rows:,}", "engine": table.engine.title}
    return page | {"target": job.target and job.target.name}


def of_source(method: str, source: Source, table: str | None, settings: Mapping[str, Any]) -> dict[str, Any]:
    """What every page says of where it came from."""
    is_named = isinstance(source, str | os.PathLike)
    kind = f"{type(source).__module__.split('.')[0].strip('_')} {type(source).__name__}"
    place = _place(source) if is_named else kind
    title = table or PurePath(place).name or place
    if settings.get("query"):
        title, table = f"a query on {PurePath(place).name or place}", None
    told = {name: _as_text(value) for name, value in settings.items() if name not in _WITHOUT_EFFECT}
    return {
        "title": title,
        "data": {"source": place} | ({"table": table} if table else {}),
        "settings": {"method": method}
        | {name.replace("_", "-"): text for name, text in told.items() if text},
        "is_masked": any("?" in told.get(name, "") for name in _TYPED),
    }


def masked_sql(options: Mapping[str, Any], dialect: str, harmless: masking.Harmless) -> dict[str, str]:
    """The options that hold the user's SQL, as a page may show them."""
    return {name: masking.masked(options[name], dialect, harmless) for name in _TYPED if options.get(name)}


def _place(source: str | os.PathLike[str]) -> str:
    text = os.fspath(source)
    return without_secrets(text.partition("?")[0] if names_a_database(text) else text)


def _settings(jobs: dict[str, Job], options: Mapping[str, Any]) -> dict[str, Any]:
    """What was given, and the defaults that shape the result."""
    job = jobs.get("score") or jobs["drift"]
    settings: dict[str, Any] = {
        "target": job.target and job.target.name,
        "event": None,
        "bins": job.bins,
        "binning": "quantile",
    }
    settings |= options
    settings["event"] = job.event
    if options.get("use_bins"):
        settings |= {"bins": None, "binning": None}
    if "score" in jobs:
        settings["by"] = [segment.name for segment in jobs["score"].segments]
    if drift := jobs.get("drift"):
        column = drift.segments[0]
        settings |= {
            "baseline": drift.baseline and str(drift.baseline),
            "drift": column.name,
            "period": column.kind == "temporal" and drift.period,
        }
    return settings


def _as_text(value: Any) -> str:
    if value is None or value is False:
        return ""
    if isinstance(value, Mapping):
        return "; ".join(f"{name} = {_as_text(one)}" for name, one in value.items())
    return str(value) if isinstance(value, str | int | float | os.PathLike) else ", ".join(split_names(value))


def _statement(table: Table, result: str, job: Job, typed: dict[str, str], identifiers: list[str]) -> str:
    """The job as one statement over `source`, where the real one reads temporary tables."""
    if job.binning:
        columns = {
            name: ColumnBins([] if name in identifiers and bins.cuts else bins.cuts)
            for name, bins in job.binning.columns.items()
        }
        findings = {name: replace(found, tail_cuts=[None]) for name, found in job.binning.findings.items()}
        job = replace(job, binning=replace(job.binning, columns=columns, findings=findings, saved=None))
    shown = replace(
        job,
        relation=f"({typed['query']}) AS queried" if "query" in typed else "source",
        where=typed.get("where"),
        columns=job.columns[:MOST_SQL_COLUMNS],
        survey=None,
        cuts={} if job.binning else job.cuts,
        periods="wfs_periods",
    )
    return RESULTS[result](table.engine.macros)(shown)


def typed_texts(table: Table, options: Mapping[str, Any]) -> list[str]:
    given = [options[name] for name in _TYPED if options.get(name)]
    return [text for sql in given for text in masking.texts_in(sql, table.engine.dialect)]


def harmless_in(
    counted: dict[str, Counts], identifiers: list[str], bins: dict[str, list[Row]]
) -> masking.Harmless:
    """Drift alone gives no verdicts, so then any column of whole numbers may be a key."""
    counts = counted.get("score") or counted["drift"]
    keys = {
        *identifiers,
        *(n for n, found in counts.binning.findings.items() if found.key_values is not None),
    }
    segments = [segment for one in counted.values() for segment in one.job.segments]
    amounts = [
        column.name.casefold()
        for column in (*counts.job.columns, *(segment for segment in segments if segment.kind == "temporal"))
        if column.is_number and column.name not in keys and ("score" in counted or column.type != "integer")
    ]
    levels = {
        row["bin"]
        for rows in bins.values()
        for row in rows
        if row["kind"] == "categorical" and not is_small(row["rows"])
    }
    return masking.Harmless(levels, amounts)
