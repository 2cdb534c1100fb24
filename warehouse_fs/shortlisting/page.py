"""A shortlist as a page for its review."""

from typing import Any

import pandas as pd

from warehouse_fs.output.report import bins, charts, drift, provenance
from warehouse_fs.output.report.methods import METHODS
from warehouse_fs.output.report.sections import Row
from warehouse_fs.shortlisting.assessing import Assessment
from warehouse_fs.shortlisting.describing import FATES, KEPT, SCREENS, warnings_of
from warehouse_fs.shortlisting.options import Options
from warehouse_fs.shortlisting.selecting import kept_select
from warehouse_fs.sources import Source, Table

MOST_OVERLAPS = 20
"""The grid of overlaps shows this many of the kept columns."""

WIDTH = 100
KEPT_WIDTH = 76
"""Of the curve. The rest leads on to all usable columns."""
MOST_TICKS = 10
Y_STEPS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)
MOST_Y_STEPS = 6


def values(
    source: Source, table: Table, assessment: Assessment, result: pd.DataFrame, options: Options
) -> dict[str, Any]:
    """What the template shortlist.html takes."""
    scores, counts, summary = assessment.scores, assessment.counts, result.attrs["summary"]
    identifiers = list(scores.index[scores["verdict"] == "identifier"])
    shown = [name for name in assessment.choice.kept if name not in identifiers]
    page = bins.section(table, counts, shown, provenance.typed_texts(table, options))

    harmless = provenance.harmless_in({"score": counts}, identifiers, page["bins"])
    typed = provenance.masked_sql(options, table.engine.dialect, harmless)
    settings = {"target": assessment.named.roles["target"], **options, "event": counts.job.event, **typed}
    page |= provenance.of_table(METHODS["shortlist"].name, source, table, counts.job, settings)
    if assessment.drift is not None:
        page["drift"] = drift.section(assessment.drift, identifiers, assessment.named.roles["time"])

    rows = pd.DataFrame(result).to_dict("records")
    by_fate = {fate: own for fate in FATES if (own := [row for row in rows if row["fate"] == fate])}
    kept = [row | _facts(assessment, row["feature"]) for row in by_fate.get(KEPT, [])]
    warnings = list(warnings_of(assessment, summary))
    return page | {
        "summary": summary,
        "warnings": warnings,
        "notes": [note for note in result.attrs["notes"] if note not in warnings],
        "latest": assessment.latest,
        "curve": kept and _curve([row["skill"] for row in kept], summary),
        "kept": kept,
        "overlaps": _overlaps(assessment),
        "dropped": {fate: by_fate[fate] for fate in (*SCREENS, *FATES[1:]) if fate in by_fate},
        "tags": {row["feature"]: [row["fate"]] for row in rows},
        "tallies": {"Fates": {fate: len(own) for fate, own in by_fate.items()}},
        "select": kept_select(source, table, assessment, typed),
    }


def _facts(assessment: Assessment, name: str) -> Row:
    """What a column's card of bins says of it."""
    return assessment.scores.loc[name, ["kind", "verdict", "bins"]].to_dict() | {
        "alone": assessment.scores.loc[name, "reason"],
        "share": assessment.choice.gain_shares[name],
    }


def _overlaps(assessment: Assessment) -> dict[str, list[float]]:
    """For each kept column, those with the ones before it."""
    names = assessment.choice.kept[:MOST_OVERLAPS]
    return {name: assessment.overlaps.loc[name, names[:place]].tolist() for place, name in enumerate(names)}


def _curve(skills: list[float], summary: dict[str, Any]) -> Row:
    """Skill against the columns kept, and on to all usable ones."""
    has_more, (low, high) = summary["usable"] > len(skills), summary["interval_all"]
    step = (KEPT_WIDTH if has_more else WIDTH) / (len(skills) + (not has_more))
    known = [low, high, *pd.Series(skills).dropna()]
    scale, y_step = _round_scale(min(known), max(known))
    points = [at and ((at[0] + 0.5) * step, at[1]) for at in scale.points(skills)]
    end = (WIDTH - (WIDTH - KEPT_WIDTH) / 4, scale.y(summary["skill_all"]))
    every = -(-len(skills) // MOST_TICKS)
    ticks = {rank * step: str(rank) for rank in range(len(skills), 0, -every)}
    heights = [scale.low + y_step * at for at in range(round((scale.high - scale.low) / y_step) + 1)]
    return {
        "line": charts.line(points),
        "dots": charts.dots(points),
        "cut": points[-1],
        "onward": has_more and charts.line([points[-1], end]),
        "end": has_more and charts.dots([end]),
        "band": (scale.y(high), scale.y(low)),
        "x_ticks": ticks | ({end[0]: f"all {summary['usable']:,}"} if has_more else {}),
        "y_ticks": {scale.y(height): f"{height:z.{3 if y_step < 0.01 else 2}f}" for height in heights},
    }


def _round_scale(low: float, high: float) -> tuple[charts.Scale, float]:
    """A scale that holds both, and the step between its round figures."""
    low = max(low, -1)  # R² has no floor.
    step = next(step for step in Y_STEPS if (high - low) / step < MOST_Y_STEPS)
    return charts.Scale(low // step * step, max(-(-high // step), low // step + 1) * step), step
