"""The results of `score` and `drift`, as the report shows them."""

from collections import Counter, defaultdict
from typing import Any

import pandas as pd

from warehouse_fs.output.scores import segment_columns, segment_values
from warehouse_fs.privacy import is_small
from warehouse_fs.scoring.profile import UNUSABLE

type Row = dict[str, Any]

MOST_SEGMENTS = 48
VERDICTS = {
    "Verdicts": ("useful", "weak", "noise", "suspicious", "reversed", *UNUSABLE),
    "Drift": ("stable", "moving", "shifted", "reversed", "too few rows", "not assessed"),
}
SEVERITY = (
    *("suspicious", "reversed", "shifted", "moving", "too few rows", "stable", "not assessed"),
    *("useful", "weak", "noise", "identifier", "constant", "unsupported"),
)
"""The order in which verdicts sort."""


def rankings(scores: pd.DataFrame) -> dict[str, Any]:
    """The ranking over all rows, and those of the largest segments."""
    if "rolled_up" not in scores:
        return {"ranking": _ranked(scores)}
    keys = segment_columns(scores)
    (_, whole), *parts = scores.groupby([*keys, "rolled_up"], sort=False, dropna=False)
    sizes = pd.Series([rows["rows"].max() for _, rows in parts], dtype="int64")
    shown = sizes[[not is_small(size) for size in sizes]].nlargest(MOST_SEGMENTS).sort_index().index
    return {
        "ranking": _ranked(whole),
        "segments": [_segment(parts[place][1]) for place in shown],
        "segments_left_out": len(parts) - len(shown),
    }


def _ranked(scores: pd.DataFrame) -> list[Row]:
    """An identifier's gain would mislead, so unusable columns get no rank and no bar."""
    gains = scores["ranking_gain"].mask(scores["verdict"].isin(UNUSABLE))
    return scores.assign(
        rank=gains.notna().cumsum().where(gains.notna()),
        held_out_gain=gains,
        bar=(gains / gains.max()).fillna(0),
        missing_share=scores["missing"] / scores["rows"],
    ).to_dict("records")


def _segment(scores: pd.DataFrame) -> Row:
    values = segment_values(scores)
    return {
        "names": [f"{key}: {'(missing)' if pd.isna(value) else value}" for key, value in values.items()],
        "rows": scores["rows"].max(),
        "scores": {row["feature"]: row for row in _ranked(scores)},
    }


def verdicts(page: dict[str, Any]) -> dict[str, Any]:
    """What the filters go by: each column's verdicts, and how many columns have each."""
    drifting = page["drift"]["columns"].values() if "drift" in page else ()
    tags, tallies = defaultdict(list), {}
    for label, rows in {"Verdicts": page.get("ranking", ()), "Drift": drifting}.items():
        for row in rows:
            tags[row["feature"]].append(row["verdict"])
        counts = Counter(row["verdict"] for row in rows)
        tallies[label] = {name: counts[name] for name in VERDICTS[label] if counts[name]}
    return {"tags": tags, "tallies": tallies}
