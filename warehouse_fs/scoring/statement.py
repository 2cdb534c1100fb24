"""`sql`: one statement that needs nothing but the engine."""

import os
from dataclasses import replace
from operator import attrgetter
from typing import Any, Unpack

from warehouse_fs.binning import SavedBins
from warehouse_fs.columns import Names, split_names
from warehouse_fs.errors import InputError, not_found
from warehouse_fs.render import for_pasting, macros
from warehouse_fs.scoring.arguments import (
    ANY_PERIOD,
    Counting,
    check_no_periods,
    long_columns,
    new_job,
    used_columns,
)
from warehouse_fs.sources import Reading, Source, check_options, user_sql
from warehouse_fs.sources.described import describe_table

RESULTS = {
    "score": attrgetter("score_query"),
    "bins": attrgetter("bins_query"),
    "drift": attrgetter("drift_query"),
    "counts": attrgetter("stored_counts_query"),
}
CHECK = "check"


class Rendering(Reading, Counting, total=False):
    by: Names
    period: str
    baseline: Any


def sql(
    source: Source = None,
    table: str | None = None,
    *,
    target: str | None = None,
    dialect: str = "duckdb",
    schema: str | os.PathLike[str] | None = None,
    result: str = "score",
    **options: Unpack[Rendering],
) -> str:
    """A statement for one engine that gives the result of `score`, `bins` or `drift`.

    The columns come from `schema`, a file with the table's CREATE TABLE statement, or from a sample in
    `source`. A long table needs only its name. The result `check` needs no table, and says whether the
    engine gives the known answers.
    """
    check_options(options, Rendering)
    if result == CHECK:
        return for_pasting(macros(dialect).check_query())
    if result not in RESULTS:
        raise not_found("result", result, [*RESULTS, CHECK])
    if target is None and result != "drift":
        raise InputError("Name the column to predict with --target.")
    rendering = macros(dialect)
    described = describe_table(source, table, schema, dialect, options, target)
    types = described.types or _assumed_types(str(source or table), target, options)
    period = (options.get("period") or ANY_PERIOD) if result == "drift" else None
    saved = SavedBins.load(path) if (path := options.get("use_bins")) else None
    job = new_job(rendering, described.sql, types, target, options, options.get("by"), period, saved)
    if result == "bins" and job.segments:
        raise InputError("bins has no segments. Drop --by, or choose one segment with --where.")
    if period is None:
        check_no_periods(options.get("period"), options.get("baseline"), "Add --result drift, or drop it.")
    job, where = replace(job, baseline=options.get("baseline")), options.get("where")
    described.check(used_columns(job), where)
    job = replace(job, where=where and user_sql.condition(where, dialect), is_computed=described.is_computed)
    if described.collations:
        levels = {name: bins.levels for name, bins in job.binning.columns.items()} if job.binning else {}
        job = replace(job, relation=described.rows(dialect, where, dict.fromkeys(types) | levels), where=None)
    return for_pasting(RESULTS[result](rendering)(job))


def _assumed_types(name: str, target: str | None, options: Rendering) -> dict[str, str]:
    """A long table's columns can all be read as text, but for its weights."""
    if not (long := long_columns(options)):
        raise InputError(
            f"There is no file named {name!r}. For a table of that name, give --schema FILE, "
            "or --long if it is long."
        )
    texts = [*long, *split_names(options.get("by")), target]
    numbers = [options.get("weight"), options.get("count")]
    return {name: "string" for name in texts if name} | {name: "double" for name in numbers if name}
