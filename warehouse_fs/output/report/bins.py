"""The bins that a report may show. It gets passed around, so values that point at a row stay out."""

import json
from collections import Counter, defaultdict
from itertools import accumulate
from typing import Any

from warehouse_fs.engines import Engine
from warehouse_fs.output.report.sections import Row
from warehouse_fs.output.scores import MOST_LEVELS, bin_label
from warehouse_fs.scoring import Job
from warehouse_fs.scoring.frozen import OTHER

CLASS_COLOURS = ("#2f6fb3", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6b5b95", "#b8b03a")
OTHER_COLOUR = "#c3c9d1"


def section(engine: Engine, job: Job, counts: str, identifiers: list[str]) -> dict[str, Any]:
    select = engine.macros.bins_query(job, _shareable(engine, counts, identifiers))
    rows = engine.fetch(select).to_pylist()
    bins = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row["bin"] is None, row["bin"] == OTHER)):
        label = bin_label(row)
        row["label"] = label if label and label == label.strip() else repr(label)  # Blanks would not show.
        bins[row["feature"]].append(row)
    shown = {"bins": bins, "most_levels": MOST_LEVELS, "event": job["event"]}
    if job["event"] is not None:
        return shown | {"overall_rates": _overall_rates(engine, counts, job["event"])}
    classes = job["known"]["classes"]
    return shown | {"classes": classes, "legend": _add_class_shares(rows, is_binned=classes is None)}


def _shareable(engine: Engine, counts: str, identifiers: list[str]) -> str:
    """The counts without identifiers, and with all but the largest levels pooled.

    A short or sparse ID escapes that verdict, so a level of one row is never among the largest.
    """
    names = ", ".join(map(engine.macros.text, identifiers))
    counts = f"(SELECT * FROM {counts} WHERE feature NOT IN ({names}))" if identifiers else counts
    label = (
        f"CASE WHEN kind = 'categorical' AND bin IS NOT NULL AND place IS NULL THEN '{OTHER}' ELSE bin END"
    )
    return f"""(
        SELECT feature, kind, {label} AS bin, lower_cut, upper_cut, class,
            sum(row_count) AS row_count, sum(weight) AS weight
        FROM {counts} AS cells LEFT JOIN (
            SELECT * FROM (
                SELECT feature, bin,
                    row_number() OVER (PARTITION BY feature ORDER BY sum(row_count) DESC, bin) AS place
                FROM {counts} AS cells WHERE bin IS NOT NULL GROUP BY feature, bin HAVING sum(row_count) > 1
            ) AS ranked WHERE place <= {MOST_LEVELS}
        ) AS largest USING (feature, bin)
        GROUP BY 1, 2, 3, 4, 5, 6
    ) AS shareable"""


def _overall_rates(engine: Engine, counts: str, event: str) -> dict[str, float]:
    """One for each feature, since those of a long table need not share their rows."""
    rate = f"sum(CASE WHEN class = {engine.macros.text(event)} THEN weight ELSE 0 END) / sum(weight)"
    rows = engine.fetch(f"SELECT feature, {rate} AS rate FROM {counts} GROUP BY feature").to_pylist()
    return {row["feature"]: row["rate"] for row in rows}


def _add_class_shares(rows: list[Row], is_binned: bool) -> dict[str, str]:
    """Give each bin its commonest class and the stops of a stacked bar. Returns the classes' colours."""
    sizes: Counter[str] = Counter()
    for row in rows:
        row["class_rows"] = json.loads(row["class_rows"], strict=False)
        sizes.update(row["class_rows"])
    colours = _shades(sizes) if is_binned else _hues(sizes)
    for row in rows:
        shares = {label: size / row["rows"] for label, size in row["class_rows"].items()}
        ends = accumulate(shares.get(label, 0) for label in colours)
        stops = [f"{colour} 0 {end:.1%}" for colour, end in zip(colours.values(), ends, strict=True)]
        row["stack"] = ",".join([*stops, f"{OTHER_COLOUR} 0"])
        row["commonest"] = max(shares.items(), key=lambda item: item[1])
    return colours


def _shades(sizes: Counter[str]) -> dict[str, str]:
    """A binned target's classes are numbered from its lowest values up, and go from light to dark."""
    labels = sorted(sizes, key=int)
    return {label: f"hsl(211 60% {90 - 75 * place // len(labels)}%)" for place, label in enumerate(labels)}


def _hues(sizes: Counter[str]) -> dict[str, str]:
    largest = sorted(label for label, _ in sizes.most_common(len(CLASS_COLOURS)))
    return dict(zip(largest, CLASS_COLOURS, strict=False))
