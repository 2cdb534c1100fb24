"""An assessment as its user reads it: a row for each column, a summary, and notes."""

from collections.abc import Iterator
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from warehouse_fs.errors import some
from warehouse_fs.shortlisting.assessing import Assessment
from warehouse_fs.shortlisting.screening import TOWERS, Fate
from warehouse_fs.shortlisting.splitting import TEST, UNUSED

KEPT, ADDS_LITTLE, PAST_K = "kept", "adds little", "past k"
SCREENS = ("suspicious", "reversed", "shifted", "duplicate", "identifier", "constant", "unsupported")
FATES = (KEPT, PAST_K, ADDS_LITTLE, "not tried", "noise", *SCREENS)
"""In the order of the result."""

ALLOWABLE = {
    "suspicious": "suspected leaks",
    "reversed": "reversing over time",
    "shifted": "shifting over time",
}

CLEAR_LOSS = 0.005
NAMED_OVERLAP = 0.7


def column_rows(assessment: Assessment, k: int | None) -> pd.DataFrame:
    choice = assessment.choice
    fates = {name: Fate(KEPT, "; ".join(_why_kept(assessment, name))) for name in choice.kept}
    fates |= {name: _why_dropped(assessment, name, k) for name in choice.order[len(fates) :]}
    fates |= sorted(assessment.screened.items(), key=lambda item: FATES.index(item[1].fate))
    skills = dict(zip(choice.kept, choice.skills, strict=True))
    if len(choice.order) > len(skills):
        skills[choice.order[-1]] = choice.skill_all.value
    return pd.DataFrame(
        {
            "feature": list(fates),
            "selected": [fate == KEPT for fate, _ in fates.values()],
            "rank": pd.Series(range(1, len(choice.order) + 1), dtype="Int64").reindex(range(len(fates))),
            "reason": [reason for _, reason in fates.values()],
            "skill": [skills.get(name, np.nan) for name in fates],
            "fate": [fate for fate, _ in fates.values()],
        }
    )


def _why_kept(assessment: Assessment, name: str) -> Iterator[str]:
    choice, score = assessment.choice, assessment.scores.loc[name]
    if name in assessment.named.required:
        yield "required"
    share = choice.gain_shares[name]
    yield f"brings {'under 1%' if share < 0.01 else format(share, '.0%')} of the model's gain"
    partners = [other for pair in choice.pairs if name in pair for other in pair if other != name]
    if partners := [other for other in partners if other in choice.kept]:
        yield f"acts together with {', '.join(partners)}"
    if name in choice.suspects:
        yield "may leak the target: it is among a few that predict it almost perfectly"
    if name in assessment.warned:
        yield f"let in, though {assessment.warned[name].fate}: {assessment.warned[name].reason}"
    elif score["verdict"] == "noise" and name in assessment.named.required:
        yield "shows no effect alone"
    elif score["verdict"] == "noise":
        why = "only beside others" if choice.can_prove else "but the events are too few to rule one out"
        yield f"shows no effect alone, {why}"
    elif score["verdict"] == "useful":
        # Beside an R², a share of the entropy would pass for one of the variance.
        whole = "of the target's entropy" if assessment.sample.outcomes.is_amount else "of the target"
        yield f"alone it {score['reason'].replace('of the target', whole)}"


def _why_dropped(assessment: Assessment, name: str, k: int | None) -> Fate:
    choice, measure = assessment.choice, assessment.sample.outcomes.measure
    if not choice.has_signal:
        return Fate(ADDS_LITTLE, "no model with it predicts better than chance")
    most_added = f"{max(1, ceil(choice.given_up * 1000)) / 1000:.3f} {measure}"
    if len(choice.kept) == k:
        return Fate(PAST_K, f"is past the first {k:,}; all such columns together add under {most_added}")
    overlaps = assessment.overlaps.loc[name, choice.kept]
    if overlaps.max() >= NAMED_OVERLAP:
        beside = f"{overlaps.idxmax()}, which it overlaps ({overlaps.max():.2f})"
        return Fate(ADDS_LITTLE, f"adds under {most_added} beside {beside}")
    is_noise = assessment.scores.loc[name, "verdict"] == "noise"
    return Fate(ADDS_LITTLE, f"adds under {most_added}{', and shows no effect alone' if is_noise else ''}")


def summary_of(assessment: Assessment) -> dict[str, Any]:
    choice, places, chance = assessment.choice, assessment.places, assessment.sample.outcomes.chance
    skills = {"all": choice.skill_all, "kept": choice.skill_kept}
    summary: dict[str, Any] = {
        "measure": assessment.sample.outcomes.measure,
        "columns": len(assessment.named.features),
        "usable": len(choice.order),
        "kept": len(choice.kept),
    }
    for name, skill in (skills | {"change": choice.skill_kept - choice.skill_all}).items():
        low, high = skill.interval(choice.test_units)
        if name in skills and not assessment.sample.outcomes.is_amount:
            low = max(low, 0.0)
        summary |= {f"skill_{name}": skill.value, f"interval_{name}": (low, min(high, 1.0))}
    return summary | {
        "chance": chance,
        "rows": assessment.counts.job.surveyed.rows,
        "rows_sampled": len(places),
        "rows_choosing": int(np.sum(places >= 0)),
        "rows_held_out": int(np.sum(places == TEST)),
        "signal": choice.has_signal,
        "suspects": choice.suspects,
    }


def notes_on(assessment: Assessment, summary: dict[str, Any], k: int | None) -> Iterator[str]:
    yield from _method_notes(assessment, summary)
    yield from _decision_notes(assessment, summary, k)
    yield from warnings_of(assessment, summary)


def _method_notes(assessment: Assessment, summary: dict[str, Any]) -> Iterator[str]:
    """Which rows did what."""
    held_out = f"the latest, of {assessment.latest}" if assessment.latest else "drawn at random"
    yield f"Held out {summary['rows_held_out']:,} rows from the models' choice, {held_out}."
    if key := assessment.key:
        found = "" if "id" in assessment.named.roles else ", since it repeats. --id names another"
        yield f"The rows of each {key!r} stayed on one side{found}."
    if unused := np.sum(assessment.places == UNUSED):
        yield f"That left {unused:,} rows unused, of those who have both early and late ones."


def _decision_notes(assessment: Assessment, summary: dict[str, Any], k: int | None) -> Iterator[str]:
    choice, screened = assessment.choice, assessment.screened
    for fate, called in ALLOWABLE.items():
        if names := [name for name in screened if screened[name].fate == fate]:
            yield f"Left out as {called}: {some(names)}. To let one compete, name it in --allow."
    if not choice.order:
        yield "No column is usable: see the reasons."
    elif not choice.has_signal:
        yield "No model predicts the target better than chance would."
    why_fewer = f": -k allows {k:,}, but more add nothing" if k and summary["kept"] < k else ""
    yield f"Kept {summary['kept']:,} of {summary['columns']:,} columns{why_fewer}."
    if choice.order:
        yield _skill_sentence(summary)


def _skill_sentence(summary: dict[str, Any]) -> str:
    def told(name: str, style: str = ".3f") -> str:
        low, high = summary[f"interval_{name}"]
        return f"{summary[f'skill_{name}']:{style}} ({low:{style}} to {high:{style}})"

    return (
        f"Held-out {summary['measure']}, with 95% intervals: {told('kept')} with those kept, and "
        f"{told('all')} with all {summary['usable']:,} usable. The change is {told('change', '+z.3f')}."
    )


def warnings_of(assessment: Assessment, summary: dict[str, Any]) -> Iterator[str]:
    choice, reasons = assessment.choice, assessment.scores["reason"]
    if choice.suspects:
        verb = "together predict" if choice.suspects[1:] else "predicts"
        yield (
            f"Suspiciously good: {some(choice.suspects)} {verb} "
            "the target almost perfectly. That is a leak, unless all are known before the outcome. "
            "If not, use --exclude and run again."
        )
    if towering := [n for n in choice.kept if TOWERS in reasons[n] and n not in choice.suspects]:
        yield f"Kept, but a leak unless known before the outcome: {some(towering)}. If not, use --exclude."
    if choice.has_signal and summary["interval_kept"][0] <= summary["chance"]:
        yield "On the held-out rows, the kept columns do no better than chance might. Trust them little."
    elif summary["interval_change"][1] < -CLEAR_LOSS:
        yield (
            "On the held-out rows, all usable columns do clearly better than those kept. "
            "Raise -k if you set it, or keep more with --require."
        )
