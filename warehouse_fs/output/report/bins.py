"""The bins that a report may show. It gets passed around, so values that point at a row stay out."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

from warehouse_fs.job import Job
from warehouse_fs.labels import bin_labels, edge_labels, is_interval, reading_order
from warehouse_fs.output.report import charts, classes
from warehouse_fs.output.report.sections import Row
from warehouse_fs.output.scores import MOST_LEVELS
from warehouse_fs.privacy import is_small
from warehouse_fs.scoring import Counts
from warehouse_fs.scoring.counting import with_names
from warehouse_fs.scoring.means import Amounts, amounts_of
from warehouse_fs.scoring.results import whole_numbers
from warehouse_fs.sources import Table

FEWEST_LEVEL_ROWS = 2
"""A short or sparse ID escapes the verdict `identifier`, so a level of one row is never shown."""

FEWEST_MEAN_ROWS = 5
"""The mean of fewer would give away someone's own amount."""

MOST_TYPED_TEXTS = 200
"""A filter that picks more keys leaves each under 1 % of the rows, where it is pooled as rare anyway."""

LEAST_SCALING_SHARE = 0.01
"""A bin with less of the rows does not stretch its chart's scale."""


def section(table: Table, counts: Counts, features: Iterable[str], typed: list[str]) -> dict[str, Any]:
    """The bins of `features`, which are no identifiers. `typed` holds the texts in the user's SQL."""
    job, features = counts.job, [name for name in features if name in counts.binning.columns]
    listed = partial(_listed, features=features, typed=typed)
    rows = listed(with_names(table.engine, counts, features))
    page: dict[str, Any] = {"most_levels": MOST_LEVELS, "event": job.event, "is_weighted": bool(job.weight)}
    if job.event is None:
        page |= classes.section(job, rows)
        if amounts := amounts_of(table, counts, features):
            _add_means(rows, amounts, listed(amounts.counts))
            page["has_means"] = True

    by_feature, whole = defaultdict(list), whole_numbers(counts)
    for row in rows:
        by_feature[row["feature"]].append(row)
    other = counts.engine.macros.other_level()
    bins = {name: _labelled(reading_order(own, other), name in whole) for name, own in by_feature.items()}
    return page | {"bins": bins, "charts": {name: _chart(job, own) for name, own in bins.items()}}


def _listed(counts: Counts, features: list[str], typed: list[str]) -> list[Row]:
    macros = counts.engine.macros
    texts = [text.strip("%^$") for text in typed[:MOST_TYPED_TEXTS]]
    pooled = macros.without_rare_levels(macros.counts_of(counts.relation, features), texts)
    select = macros.bins_query(counts.job, pooled, MOST_LEVELS, FEWEST_LEVEL_ROWS, with_weights=True)
    return counts.engine.fetch(select).to_pylist()


def _add_means(rows: list[Row], amounts: Amounts, summed: list[Row]) -> None:
    sums = {(row["feature"], row["bin"], row["rows"]): row["bin_weight"] for row in summed}
    for row in rows:
        total = sums.get((row["feature"], row["bin"], row["rows"]))
        if total and row["rows"] >= FEWEST_MEAN_ROWS:
            row["mean"] = amounts.mean(total, row["bin_weight"])


def _labelled(rows: list[Any], is_whole: bool) -> list[Row]:
    for row, label in zip(rows, bin_labels(rows, is_whole), strict=True):
        row["label"] = label if label and label == label.strip() else repr(label)  # Blanks would not show.
        row["tick"] = (
            "≤" + label.rpartition(" ")[2].rstrip("]") if _ends_at_a_number(row, label) else row["label"]
        )
    return rows


def _ends_at_a_number(row: Row, label: str) -> bool:
    return is_interval(row) and row["kind"] == "numeric" and label[0] in "(<"


def _chart(job: Job, rows: list[Row]) -> Row:
    """Bars for the rows; and dots for the event rate or the mean, joined where the bins are in order."""
    chart: Row = {"bars": charts.bars([row["rows"] for row in rows])}
    values = [row.get("mean" if job.event is None else "event_rate") for row in rows]
    if not (known := [(value, row) for value, row in zip(values, rows, strict=True) if value is not None]):
        return chart
    overall = sum(value * row["bin_weight"] for value, row in known) / sum(r["bin_weight"] for _, r in known)
    least = LEAST_SCALING_SHARE * sum(row["rows"] for row in rows)
    scaling = [value for value, row in known if row["rows"] >= least and not is_small(row["rows"])]
    scaling = [overall, *(scaling or (value for value, _ in known))]
    scale = charts.Scale(min(scaling) if job.event is None else 0, max(scaling))
    points = scale.points(values)
    if job.event is None:
        assert job.target is not None
        spelt = edge_labels({overall, *(value for value, _ in known)}, job.target.kind or "numeric")
        for value, row in known:
            row["mean_label"] = spelt[value]
        ends = [spelt[scale.high], spelt[scale.low]]
    else:
        ends = [f"{100 * scale.high:.3g}%", "0%"]
    is_off = [value is not None and value not in scale for value in values]
    return chart | {
        "line": charts.line(point for point, row in zip(points, rows, strict=True) if is_interval(row)),
        "dots": charts.dots(point for point, off in zip(points, is_off, strict=True) if not off),
        "off_scale": charts.dots(point for point, off in zip(points, is_off, strict=True) if off),
        "overall": scale.y(overall),
        "ends": ends,
        "is_rare": scale.high <= 0.1,
    }
