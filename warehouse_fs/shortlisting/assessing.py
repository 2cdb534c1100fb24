"""The steps of a shortlist, in order: score, sample, drift, duplicates, and the models' choice."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from warehouse_fs.columns import kind_overrides
from warehouse_fs.scoring import Counts, Scoring, plan, scores_of
from warehouse_fs.scoring.counting import count_unnamed
from warehouse_fs.shortlisting import screening, splitting
from warehouse_fs.shortlisting.options import Named, Options
from warehouse_fs.shortlisting.overlap import duplicates, overlaps_of
from warehouse_fs.shortlisting.pulling import Sample, pull_sample
from warehouse_fs.shortlisting.screening import Fate
from warehouse_fs.shortlisting.timeline import Timeline
from warehouse_fs.sources import Table
from warehouse_fs.threads import one_blas_thread

if TYPE_CHECKING:  # A dataclass would resolve a lazy import at once.
    from warehouse_fs.shortlisting.choosing import Choice

MOST_KEYS_TRIED = 5


@dataclass(frozen=True)
class Assessment:
    named: Named
    counts: Counts
    scores: pd.DataFrame
    """By feature."""
    drift: pd.DataFrame | None
    screened: dict[str, Fate]
    """The columns that the models did not get."""
    warned: dict[str, Fate]
    """Those that they got only because the user said so."""
    overlaps: pd.DataFrame
    sample: Sample
    places: np.ndarray
    """Each sampled row's fold, as `splitting.split` gives it."""
    key: str | None
    """The column whose rows stayed on one side."""
    latest: str | None
    """What to call the rows that were held out, if they are the latest."""
    choice: Choice


def assess(table: Table, target: str, options: Options) -> Assessment:
    named = Named.of(table, target, options)
    target, time = named.roles["target"], named.roles.get("time")
    table = table.settled([*named.features, *named.roles.values()])
    scoring = _scoring(table, named, options)
    with ThreadPoolExecutor(1) as pool:
        # The models' libraries take a second to import, so they load while the engine counts.
        models = pool.submit(import_module, "warehouse_fs.shortlisting.choosing")
        counts = count_unnamed(table.engine, plan(table, target, scoring))
        scores = scores_of(table, counts).set_index("feature")
        screened = screening.by_verdict(scores, named)
        candidates = [name for name in screening.in_order(scores, named) if name not in screened]
        screened |= screening.past_the_limit(candidates)
        sample = _sample(table, counts, scores, named, screened, options.get("sample"))
    key = named.roles.get("id") or splitting.repeating_key(sample.roles.drop(columns=time or []))
    if key:
        sample = replace(sample, outcomes=splitting.with_units(sample.outcomes, sample.roles[key]))

    doubts = screening.by_verdict(scores, replace(named, allowed=[], asked=[]))
    drift = is_late = latest = None
    if time:
        timeline = Timeline.of(table, sample.roles[time], sample.outcomes.stands_for)
        is_late, latest = timeline.latest()
        drift = timeline.drift(table, target, scoring | {"features": list(sample.values) or named.features})
        unsteady = screening.by_drift(drift)
        screened = {name: fate for name, fate in unsteady.items() if name not in named.allowed} | screened
        doubts = unsteady | doubts
    places = splitting.split(sample.outcomes, is_late)

    with one_blas_thread():
        overlaps = overlaps_of(_without(sample, screened))
        copies = duplicates(table.engine, counts, scores, overlaps, named.required)
        screened |= screening.as_duplicates(copies)
        sample, overlaps = _without(sample, screened), overlaps.drop(index=[*copies], columns=[*copies])
        choice = models.result().choose(sample, places, overlaps.to_numpy(), named.required, options.get("k"))
    warned = {name: fate for name, fate in doubts.items() if name not in screened}
    return Assessment(
        named, counts, scores, drift, screened, warned, overlaps, sample, places, key, latest, choice
    )


def _scoring(table: Table, named: Named, options: Options) -> Scoring:
    kinds = kind_overrides(named.columns, options)
    return {
        "features": named.features,
        "categorical": [name for name in kinds["categorical"] if name in table.types],
        "numeric": [name for name in kinds["numeric"] if name in table.types],
        "event": options.get("event"),
        "weight": named.roles.get("weight"),
    }


def _sample(
    table: Table,
    counts: Counts,
    scores: pd.DataFrame,
    named: Named,
    screened: dict[str, Fate],
    most: int | None,
) -> Sample:
    """Without `id`, a few identifiers come too: one of them may tie a customer's rows together."""
    is_levels = (scores["kind"] == "categorical") | scores["reason"].str.contains(screening.ACTS_AS_LEVELS)
    candidates = {name: is_levels[name] for name in screening.in_order(scores, named) if name not in screened}
    keys = [name for name in named.features if name in screened and screened[name].fate == "identifier"]
    keys = [named.roles["id"]] if "id" in named.roles else keys[:MOST_KEYS_TRIED]
    beside = dict.fromkeys(keys, True)
    if time := named.roles.get("time"):
        beside[time] = not table.engine.macros.column(time, table.types[time])["is_number"]
    return pull_sample(table, counts.job, candidates, beside, most)


def _without(sample: Sample, screened: dict[str, Fate]) -> Sample:
    return replace(sample, values=sample.values.drop(columns=[*screened], errors="ignore"))
