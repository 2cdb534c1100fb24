"""For a target of more than two classes: each bin's shares of them, and their colours."""

import json
from collections import Counter, defaultdict
from itertools import accumulate, pairwise
from typing import Any

from warehouse_fs.job import Job
from warehouse_fs.labels import edge_labels, interval_label
from warehouse_fs.output.report.sections import Row
from warehouse_fs.privacy import is_rare

CLASS_COLOURS = ("#2f6fb3", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6b5b95", "#b8b03a")
OTHER_CLASSES = "(other)"
OTHER_COLOUR = "#c3c9d1"


def section(job: Job, rows: list[Row]) -> dict[str, Any]:
    """Adds to the rows, which are those of `bins` for any number of columns."""
    classes = job.surveyed.classes
    legend = _add_class_shares(rows, is_binned=classes is None)
    return {"classes": classes, "legend": legend, "ranges": _ranges(job) if classes is None else {}}


def _ranges(job: Job) -> dict[str, str]:
    """Of a binned target's classes, which are numbered from its lowest values up."""
    assert job.target is not None
    edges = edge_labels(job.target_cuts or (), job.target.kind or "numeric").values()
    return {str(place): interval_label(*ends) for place, ends in enumerate(pairwise([None, *edges, None]), 1)}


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
