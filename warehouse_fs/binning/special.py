"""Values at a column's ends that look like codes, such as -9 or 99999, for a note that proposes them."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby, takewhile
from operator import itemgetter
from typing import Any

from warehouse_fs.engines import Engine
from warehouse_fs.errors import some
from warehouse_fs.job import Job

VALUES_SEEN = 6
"""At each end: a few codes, and the first real value."""
MOST_IN_A_SCALE = 10
FEWEST_ROWS = 3

_CODE = re.compile(r"-[1-9]|-?9+[5-9]|-9+0|-(1{3,}|7{2,}|8{2,})|7{3,}|8{3,}|-?9+\.9+")


def likely_special(
    engine: Engine, job: Job, fine: str, rules: list[dict[str, Any]]
) -> dict[str, list[float]]:
    """`rules` are the rows of `quantile_rules_query`. Most tables need no further look."""
    numbers = [rule for rule in rules if rule["is_numeric"] and rule["kind"] != "temporal"]
    suspects = [rule["feature"] for rule in numbers if _is_code(rule["bottom"]) or _is_code(rule["top"])]
    if not suspects:
        return {}
    ends = engine.fetch_small(engine.macros.end_values_query(job, fine, suspects, VALUES_SEEN)).to_pylist()
    return {name: _standing_apart(list(rows)) for name, rows in groupby(ends, itemgetter("feature"))}


def _is_code(number: float | None) -> bool:
    return number is not None and bool(_CODE.fullmatch(_spelt(number)))


def _spelt(number: float) -> str:
    return f"{number:.15g}"


def _standing_apart(ends: list[dict[str, Any]]) -> list[float]:
    """Codes are the only negative values, or lie further from the rest than those are wide."""

    def is_code(row: dict[str, Any]) -> bool:
        return _is_code(row["number"])

    low = [row for row in takewhile(is_code, ends[: VALUES_SEEN - 1]) if row["number"] < 0]
    high = [row for row in takewhile(is_code, ends[:-VALUES_SEEN:-1]) if row["number"] > 0]
    rest = [row["number"] for row in ends[len(low) : len(ends) - len(high)]]
    if len(rest) < 2:
        return []
    span, others = rest[-1] - rest[0], ends[0]["places"] - len(low) - len(high)
    # A run such as -2, -1, 0, 1 is a scale. Codes leave a gap, but for a lone -1 beside many values.
    has_gap = not low or rest[0] - low[-1]["number"] > 1
    is_scale = not has_gap and (len(low) > 1 or others <= MOST_IN_A_SCALE)
    found = [row for row in low if rest[0] - row["number"] > span or (rest[0] >= 0 and not is_scale)]
    found += [row for row in high if row["number"] - rest[-1] > span]
    return sorted(row["number"] for row in found if row["value_rows"] >= FEWEST_ROWS)


def proposal(found: Mapping[str, Sequence[float]]) -> str:
    values = ",".join(map(_spelt, sorted({value for values in found.values() for value in values})))
    return (
        f"In {some(sorted(found), most=4)}, values at the ends stand apart like codes. "
        f"If so, add --special={values} to give each a bin of its own, or name the column: --special COL=A,B."
    )
