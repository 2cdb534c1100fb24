"""The result of `drift`, as a page shows it."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date
from math import nan
from typing import Any

import pandas as pd

from warehouse_fs.errors import InputError
from warehouse_fs.labels import period_label
from warehouse_fs.output.drift import SHIFTED_PSI, UNJUDGED, worst_periods
from warehouse_fs.output.report import charts
from warehouse_fs.output.report.sections import Row
from warehouse_fs.privacy import is_small

MOST_PERIODS = 12
"""The latest have their figures too."""

LEAST_TOP = 0.35
"""Of a line's scale, so that a stable column looks flat."""
ALARMS = ("shifted", "reversed")


def section(result: pd.DataFrame, identifiers: Collection[str] = (), by: str | None = None) -> dict[str, Any]:
    """Each column's worst period, the most shifted first, beside its line and its latest periods."""
    if result.empty:
        raise InputError("Nested and binary columns have no drift. Choose others with --features.")
    unit, column = result.attrs.get("period"), result.columns[1]
    result = pd.DataFrame(result).rename(columns={column: "period"})
    # A key is new in every period, which says nothing.
    result.loc[result["feature"].isin(identifiers), ["verdict", "psi"]] = "not assessed", nan
    in_order = result.sort_values("period_rank")
    periods = in_order.groupby("period", sort=False)["rows"].max()
    baseline = in_order.loc[in_order["is_baseline"], "period"].unique()
    labels = _period_labels(periods, unit)
    cells: dict[str, dict[Any, Row]] = defaultdict(dict)
    for row in result[~result["verdict"].isin([UNJUDGED, "not assessed"])].to_dict("records"):
        cells[row["feature"]][row["period"]] = row
    return {
        "by": by or column,
        "baseline": " to ".join(dict.fromkeys(labels[baseline[end]] for end in (0, -1))),
        "labels": labels,
        "ends": [labels[periods.index[end]] for end in (0, -1)],
        "periods": periods.tail(MOST_PERIODS).to_dict(),
        "period_count": len(periods),
        "has_gain": "gain" in result,
        "has_gini": "gini" in result and result["gini"].notna().any(),
        "columns": {
            row["feature"]: row | _lines(cells[row["feature"]], periods.index)
            for row in worst_periods(result).to_dict("records")
        },
    }


def _lines(cells: dict[Any, Row], periods: pd.Index) -> Row:
    if not cells:
        return {"cells": cells}
    rows = [cells.get(period, {}) for period in periods]
    scale = charts.Scale(0, max(LEAST_TOP, *(row["psi"] for row in cells.values())))
    points = scale.points(row.get("psi") for row in rows)
    return {
        "cells": cells,
        "peak": max(cells.values(), key=lambda row: (not row["is_baseline"], row["psi"]))["period"],
        "line": charts.line(points),
        "alarms": charts.dots(
            at for at, row in zip(points, rows, strict=True) if row.get("verdict") in ALARMS
        ),
        "limit": scale.y(SHIFTED_PSI),
    }


def _period_labels(rows: pd.Series, unit: str | None) -> dict[Any, str]:
    """A small period goes by its place, unless it is a span of the calendar."""
    return {
        period: f"(period {place})"
        if is_small(size) and not isinstance(period, date)
        else period_label(period, unit)
        for place, (period, size) in enumerate(rows.items(), 1)
    }
