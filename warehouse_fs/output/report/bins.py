"""The bins that a report may show. It gets passed around, so values that point at a row stay out."""

import json
from collections import Counter, defaultdict
from itertools import accumulate
from typing import Any

from warehouse_fs.output.report.sections import Row
from warehouse_fs.output.scores import MOST_LEVELS, bin_label
from warehouse_fs.privacy import is_rare
from warehouse_fs.scoring import Counts

FEWEST_LEVEL_ROWS = 2
"""A short or sparse ID escapes the verdict `identifier`, so a level of one row is never shown."""

MOST_SUSPECTS = 200
"""A filter that lists more keys leaves each of them under 1 % of the rows."""

CLASS_COLOURS = ("#2f6fb3", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6b5b95", "#b8b03a")
OTHER_CLASSES = "(other)"
OTHER_COLOUR = "#c3c9d1"


def section(counts: Counts, identifiers: list[str], typed: list[str]) -> dict[str, Any]:
    """`typed` holds the texts in the user's SQL."""
    engine, macros, job = counts.engine, counts.engine.macros, counts.job
    shown = macros.counts_of(counts.relation, [n for n in counts.binning.columns if n not in identifiers])
    pooled = macros.without_rare_levels(shown, [text.strip("%^$") for text in typed[:MOST_SUSPECTS]])
    rows = engine.fetch(macros.bins_query(job, pooled, MOST_LEVELS, FEWEST_LEVEL_ROWS)).to_pylist()
    bins = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row["bin"] is None, row["bin"] == macros.other_level())):
        label = bin_label(row)
        row["label"] = label if label and label == label.strip() else repr(label)  # Blanks would not show.
        bins[row["feature"]].append(row)
    page = {"bins": bins, "most_levels": MOST_LEVELS, "event": job.event}
    if job.event is not None:
        rates = engine.fetch(macros.event_rates_query(shown, job.event)).to_pylist()
        return page | {"overall_rates": {row["feature"]: row["rate"] for row in rates}}
    classes = job.surveyed.classes
    return page | {"classes": classes, "legend": _add_class_shares(rows, is_binned=classes is None)}


def _add_class_shares(rows: list[Row], is_binned: bool) -> dict[str, str]:
    """Give each bin its commonest class and the stops of a stacked bar. Returns the classes' colours."""
    for row in rows:
        row["class_rows"] = json.loads(row["class_rows"], strict=False)
    if not is_binned:
        _pool_rare_classes(rows)
    sizes: Counter[str] = Counter()
    for row in rows:
        sizes.update(row["class_rows"])
    colours = _shades(sizes) if is_binned else _hues(sizes)
    for row in rows:
        shares = {label: size / row["rows"] for label, size in row["class_rows"].items()}
        ends = accumulate(shares.get(label, 0) for label in colours)
        stops = [f"{colour} 0 {end:.1%}" for colour, end in zip(colours.values(), ends, strict=True)]
        row["stack"] = ",".join([*stops, f"{OTHER_COLOUR} 0"])
        row["commonest"] = max(shares.items(), key=lambda item: item[1])
    return colours


def _pool_rare_classes(rows: list[Row]) -> None:
    by_feature: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        by_feature[row["feature"]].update(row["class_rows"])
    named = set()
    for sizes in by_feature.values():
        total = sizes.total()
        named |= {label for label, size in sizes.items() if not is_rare(size, total)}
    for row in rows:
        pooled: Counter[str] = Counter()
        for label, size in row["class_rows"].items():
            pooled[label if label in named else OTHER_CLASSES] += size
        row["class_rows"] = pooled


def _shades(sizes: Counter[str]) -> dict[str, str]:
    """A binned target's classes are numbered from its lowest values up, and go from light to dark."""
    labels = sorted(sizes, key=int)
    return {label: f"hsl(211 60% {90 - 75 * place // len(labels)}%)" for place, label in enumerate(labels)}


def _hues(sizes: Counter[str]) -> dict[str, str]:
    largest = sorted(label for label, _ in sizes.most_common(len(CLASS_COLOURS)))
    return dict(zip(largest, CLASS_COLOURS, strict=False))
