"""Backward elimination: drop the columns of least gain, for as long as held-out skill stays."""

import numpy as np

from warehouse_fs.shortlisting.models import Trial
from warehouse_fs.shortlisting.trials import ACTS_ALONE, DOUBT, NO_HINT, Trials

HALVING_ABOVE = 50
KEPT_PER_STEP = 0.75

UNPROVEN_GAIN = 0.3
"""Noise with many values gains more than a real flag, so gain counts for less without an effect alone."""

CLOSE_OVERLAP = 0.8
IDLE_SHARE = 0.02
"""Of the gain. With less, a hint of an effect does not keep a column."""
MOST_TRIED_ALONE = 8


def shortest(trials: Trials, everything: Trial, required: list[int]) -> Trial:
    kept = _without_near_copies(trials, _by_gain(trials, everything, required), required)
    return _without_idle(trials, kept, required) if trials.can_prove else kept


def _by_gain(trials: Trials, everything: Trial, required: list[int]) -> Trial:
    """Long steps down until skill falls, then bisection between the last good list and the next."""

    def cut(one: Trial, size: int) -> Trial:
        worth = one.gains.sum(axis=0) * np.where(trials.acts_alone, 1, UNPROVEN_GAIN)
        worth[required] = np.inf
        return trials.of(sorted(one.columns, key=lambda column: -worth[column])[:size])

    fewest, path = max(1, len(required)), [everything]
    while (size := len(path[-1].columns)) > fewest:
        if size <= trials.most and trials.has_fallen(path[-1], trials.standard()):
            break
        least = trials.most if size > trials.most else fewest
        path.append(cut(path[-1], max(least, _next_size(path[-1]))))
    place = max(at for at, one in enumerate(path) if trials.is_as_good(one))
    good, too_few = path[place], len(path[place + 1].columns) if path[place + 1 :] else fewest - 1
    while len(good.columns) > too_few + 1:
        middle = cut(good, (len(good.columns) + too_few) // 2)
        if trials.is_as_good(middle):
            good = middle
        else:
            too_few = len(middle.columns)
    return good


def _next_size(one: Trial) -> int:
    """A long list is halved, or quartered if that drops only columns that no tree used."""
    size, used = len(one.columns), np.count_nonzero(one.gains.sum(axis=0))
    return int(np.clip(used, size // 4, size // 2) if size > HALVING_ABOVE else size * KEPT_PER_STEP)


def _without_near_copies(trials: Trials, kept: Trial, required: list[int]) -> Trial:
    """They share their gain, so all may rank high though one would do."""
    close = np.tril(trials.overlaps[np.ix_(kept.columns, kept.columns)], -1).max(axis=1)
    closest = np.argsort(-close, kind="stable")[:MOST_TRIED_ALONE]
    for column in [kept.columns[at] for at in closest if close[at] >= CLOSE_OVERLAP]:
        if column not in required and trials.is_as_good(shorter := trials.without(kept, column), doubt=0):
            kept = shorter
    return kept


def _without_idle(trials: Trials, kept: Trial, required: list[int]) -> Trial:
    """A column that shows nothing alone must prove its worth: the doubt goes against it."""
    before, gains = kept, kept.gains.sum(axis=0)
    is_idle = trials.chances > np.where(gains < IDLE_SHARE * gains.sum(), ACTS_ALONE, NO_HINT)
    idle = [column for column in kept.columns[:0:-1] if is_idle[column] and column not in required]
    for column in idle[:MOST_TRIED_ALONE]:
        if trials.shortfall(shorter := trials.without(kept, column), before, -DOUBT) <= 0:
            kept = shorter
    return kept
