"""Bins and periods in words, for terminals and pages. Results and saved files keep the exact values."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, date, datetime
from itertools import pairwise
from math import floor, inf, isfinite, log10
from typing import Any

import pandas as pd

FEWEST_DIGITS = 3
MOST_EXACT_DIGITS = 5
"""A number that was written with no more digits than this, such as a price, is not rounded."""
STEPS_PER_BIN = 10
"""Rounding moves an edge by at most about half of one such step."""

DAY = 86_400
CALENDAR_SECONDS = (-3e10, 2.5e11)  # The years of four digits.
MONTH = "%b %Y"


def bin_labels(rows: Sequence[Mapping[str, Any]], is_whole: bool) -> list[str]:
    """For one column's rows of `bins`, each one's level or interval."""
    cuts = {row[end] for row in rows for end in ("lower", "upper") if not pd.isna(row[end])}
    edges = edge_labels(cuts, rows[0]["kind"])
    labels = []
    for row in rows:
        if not is_interval(row):
            labels.append("(missing)" if pd.isna(row["bin"]) else row["bin"])
        elif is_whole and row["upper"] in edges and row["lower"] in edges and _holds_one(row):
            labels.append(f"{floor(row['upper'])}")
        else:
            labels.append(interval_label(edges.get(row["lower"]), edges.get(row["upper"])))
    return labels


def is_interval(row: Mapping[str, Any]) -> bool:
    return row["kind"] != "categorical" and not pd.isna(row["bin"]) and row["bin"].isdigit()


def _holds_one(row: Mapping[str, Any]) -> bool:
    return isfinite(row["upper"] - row["lower"]) and floor(row["upper"]) - floor(row["lower"]) == 1


def interval_label(lower: str | None, upper: str | None) -> str:
    if lower and upper:
        return f"({lower}, {upper}]"
    return f"<= {upper}" if upper else f"> {lower}" if lower else "any value"


def edge_labels(edges: Collection[float], kind: str) -> dict[float, str]:
    """Each edge as briefly as keeps it well apart from its neighbours."""
    ordered = sorted(edges)
    gaps = [inf, *(high - low for low, high in pairwise(ordered)), inf]
    if kind == "temporal" and all(CALENDAR_SECONDS[0] < edge < CALENDAR_SECONDS[1] for edge in ordered):
        return dict(zip(ordered, _moments(ordered, min(gaps)), strict=True))
    # Edges with as many digits before the point get as many after it.
    sizes = [len(f"{abs(edge):.0f}") if abs(edge) >= 1 else edge for edge in ordered]
    least_gaps: dict[float, float] = {}
    for at, size in enumerate(sizes):
        least_gaps[size] = min(least_gaps.get(size, inf), *gaps[at : at + 2])
    return {edge: number_label(edge, least_gaps[size]) for edge, size in zip(ordered, sizes, strict=True)}


def number_label(value: float, gap: float = inf) -> str:
    """`gap` is how far it is from the nearest number that it must differ from."""
    exact = f"{value + 0:.15g}"
    if not isfinite(value) or len(re.sub(r"e.*|\D", "", exact).strip("0")) <= MOST_EXACT_DIGITS:
        return exact
    size = floor(log10(abs(value)))
    decimals = max(FEWEST_DIGITS - 1 - size, -floor(log10(min(gap, abs(value)) / STEPS_PER_BIN)))
    return f"{value:.{max(decimals, 0)}f}" if -5 < size < 15 else f"{value:.{size + decimals}e}"


def _moments(seconds: list[float], gap: float) -> list[str]:
    moments = [datetime.fromtimestamp(second, UTC) for second in seconds]
    are_days = all(second % DAY == 0 for second in seconds)
    if are_days and len(moments) > 2 and all(moment.day == 1 for moment in moments):
        return [moment.strftime(MONTH) for moment in moments]
    is_coarse = are_days or STEPS_PER_BIN * DAY <= gap < inf
    return [moment.strftime("%Y-%m-%d" if is_coarse else "%Y-%m-%d %H:%M:%S") for moment in moments]


def reading_order(rows: Sequence[Mapping[str, Any]], last: str) -> list[Mapping[str, Any]]:
    """One column's bins: intervals as they are, levels with 2 before 10, then `last` and the missing."""

    def key(row: Mapping[str, Any]) -> tuple[int, Any]:
        if pd.isna(row["bin"]) or row["bin"] == last:
            return 3 + pd.isna(row["bin"]), 0
        if is_interval(row):
            return 0, 0
        if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", row["bin"]):
            return 1, float(row["bin"])
        parts = re.split("([0-9]{1,18})", row["bin"])
        return 2, [int(part) if place % 2 else part for place, part in enumerate(parts)]

    return sorted(rows, key=key)


def period_label(period: Any, unit: str | None) -> str:
    """`unit` is that by which dates were grouped, if they were."""
    return month_label(str(period)) if unit == "month" else str(period)


def month_label(first_day: str) -> str:
    """2026-01-01 as Jan 2026. Anything else, such as infinity, stays as it is."""
    is_date = re.match("[1-9][0-9]{3}-[0-9]{2}-01", first_day)
    return date.fromisoformat(is_date[0]).strftime(MONTH) if is_date else first_day
