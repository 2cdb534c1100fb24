"""From a sample to the columns worth keeping, and their skill on rows that had no say in it."""

from dataclasses import dataclass, replace
from functools import partial
from math import ceil

import numpy as np

from warehouse_fs import progress
from warehouse_fs.learning.skill import Skill
from warehouse_fs.shortlisting import alone, models
from warehouse_fs.shortlisting.elimination import shortest
from warehouse_fs.shortlisting.inputs import Split
from warehouse_fs.shortlisting.outcomes import Outcomes
from warehouse_fs.shortlisting.pulling import Sample
from warehouse_fs.shortlisting.splitting import FOLDS, TEST
from warehouse_fs.shortlisting.together import missed_pairs, signs_of
from warehouse_fs.shortlisting.trials import Trials
from warehouse_fs.threads import side_by_side

# Folds are used until they have tested this many rows, and events.
ENOUGH_TESTED = 5_000
ENOUGH_EVENTS_TESTED = 1_000

FEW_COLUMNS = 3

# Each rank's skill takes a model of its own, so a long list has it only for some.
EVERY_RANK_TO = 60
RANK_STEP = 10

NEAR_PERFECT = 0.96
"""Of the way from chance to perfect: an AUC of 0.98, or an R² of 0.96."""
MOST_SUSPECTS = 8
"""A skill that takes more columns than this is no leak's."""


@dataclass(frozen=True)
class Choice:
    order: list[str]
    """Every candidate, the kept ones first."""
    skills: list[float]
    """Of the first column, of the first two, and so on to the last that is kept."""
    gain_shares: dict[str, float]
    """Of the kept columns."""
    skill_all: Skill
    skill_kept: Skill
    test_units: np.ndarray
    given_up: float
    """On the folds, what the best trial had beyond the kept columns."""
    has_signal: bool
    can_prove: bool
    """Whether there were events enough to show a column to be useless."""
    pairs: list[tuple[str, str]]
    suspects: list[str]
    """The few columns that predict almost perfectly, if any do."""

    @property
    def kept(self) -> list[str]:
        return self.order[: len(self.skills)]


def choose(
    sample: Sample, places: np.ndarray, overlaps: np.ndarray, required: list[str], most: int | None
) -> Choice:
    """`places` has each row's fold. Ties go to the column that comes first in the sample."""
    names = list(sample.values)
    if not names:
        return _nothing(sample.outcomes.of_rows(places == TEST))
    choosing, signs = np.flatnonzero(places >= 0), signs_of(sample)
    events, chances = sample.outcomes.of_rows(choosing).events, alone.p_values(sample, choosing)
    folds = _folds(sample, places, events)
    trials = Trials(folds, most or len(names), chances, overlaps, events)
    everything = trials.of(np.argsort(chances, kind="stable").tolist())

    tested = np.concatenate([fold.rows[1] for fold in folds])
    if pairs := missed_pairs(signs[:, tested], everything.errors, models.tested_units(folds)):
        trials = replace(trials, folds=[fold.with_products(signs, pairs) for fold in folds], done=[])
        everything = trials.of(everything.columns)
    forced, has_signal = list(map(names.index, required)), _has_signal(trials.folds, everything)
    last = shortest(trials, everything, forced) if has_signal else everything
    kept = last.columns if has_signal else forced

    progress.report("Testing on held-out rows")
    final = Split.of(sample, choosing, np.flatnonzero(places == TEST)).with_products(signs, pairs)
    skill_all, curve = _tested(final, everything, kept, last.rounds)
    skill_kept = curve[len(kept)]
    gains = last.gains.sum(axis=0)
    return Choice(
        order=[names[column] for column in trials.order(kept)],
        skills=[curve[size].value if size in curve else np.nan for size in range(1, len(kept) + 1)],
        gain_shares={names[column]: gains[column] / (gains.sum() or 1) for column in kept},
        skill_all=skill_all,
        skill_kept=skill_kept,
        test_units=final.test.units,
        given_up=max(one.skill.value for one in trials.done) - last.skill.value,
        has_signal=has_signal,
        can_prove=trials.can_prove,
        pairs=[(names[one], names[other]) for one, other in pairs],
        suspects=[names[column] for column in _suspects(final, kept, skill_kept, last.rounds)],
    )


def _nothing(test: Outcomes) -> Choice:
    chance = Skill(test.chance, np.zeros(len(test)))
    return Choice([], [], {}, chance, chance, test.units, 0, False, False, [], [])


def _folds(sample: Sample, places: np.ndarray, events: int) -> list[Split]:
    rows = np.sum(places >= 0)
    used = min(FOLDS, ceil(FOLDS * max(ENOUGH_TESTED / rows, ENOUGH_EVENTS_TESTED / events)))
    return [
        Split.of(sample, np.flatnonzero((places >= 0) & (places != fold)), np.flatnonzero(places == fold))
        for fold in range(used)
    ]


def _has_signal(folds: list[Split], everything: models.Trial) -> bool:
    """Many useless columns can drown a few good ones, so each fold tries its own best few first."""
    orders = [np.argsort(-gains, kind="stable").tolist() for gains in everything.gains]
    best_few = [order[:FEW_COLUMNS] for order in orders]
    return models.has_signal(folds, best_few) or models.has_signal(folds, orders)


def _tested(
    final: Split, everything: models.Trial, kept: list[int], rounds: int
) -> tuple[Skill, dict[int, Skill]]:
    """The skill of all columns, and that of the first 0, 1, 2 and so on of those kept."""
    sizes = {*range(min(len(kept), EVERY_RANK_TO)), *range(EVERY_RANK_TO, len(kept), RANK_STEP), len(kept)}
    fits = [partial(models.skill_of, final, kept[:size], rounds) for size in sorted(sizes)]
    if len(kept) < len(everything.columns):
        fits.append(partial(models.skill_of, final, everything.columns, everything.rounds))
    skills = side_by_side(fits)
    return skills[-1], dict(zip(sorted(sizes), skills, strict=False))


def _suspects(final: Split, kept: list[int], skill: Skill, rounds: int) -> list[int]:
    """The first columns that are near perfect, less any that they can do without."""
    least = final.test.chance + NEAR_PERFECT * (1 - final.test.chance)
    if skill.value < least:
        return []
    suspects = kept[:MOST_SUSPECTS]
    if suspects != kept and models.skill_of(final, suspects, rounds).value < least:
        return []
    for column in reversed(kept[:MOST_SUSPECTS]):
        others = [other for other in suspects if other != column]
        if models.skill_of(final, others, rounds).value >= least:
            suspects = others
    return suspects
