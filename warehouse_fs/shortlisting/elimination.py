"""Backward elimination: drop the columns of least gain, for as long as held-out skill stays."""

from dataclasses import dataclass, field

import numpy as np

from warehouse_fs import progress
from warehouse_fs.shortlisting.inputs import Split
from warehouse_fs.shortlisting.models import Trial, has_signal, trial, units_of

HALVING_ABOVE = 50
KEPT_PER_STEP = 0.75

TOLERANCE = 0.002
"""The skill that a shorter list may give up; but no more than TOLERATED_SHARE of that beyond chance."""
TOLERATED_SHARE = 0.02

# In standard errors: what makes a fall in skill clear, and the doubt in favour of a column with an effect.
CLEAR = 2
DOUBT = 0.75

MOST_LOST_GAIN = 0.015
"""On few rows, skill is too noisy to show a loss. So the gain that is dropped counts too, scaled as skill."""

# By p-value: a column has an effect alone below the first, and no hint of one above the second.
ACTS_ALONE = 0.01
NO_HINT = 0.1
IDLE_SHARE = 0.02
"""Of the gain. With less, a hint of an effect does not keep a column."""

EVENTS_FOR_PROOF = 400
"""With fewer, a weak effect cannot show, so a hint of one counts and the doubt goes to every column."""

UNPROVEN_GAIN = 0.3
"""Noise with many values gains more than a real flag, so gain counts for less without an effect alone."""

FEW_COLUMNS = 3
CLOSE_OVERLAP = 0.8
MOST_TRIED_ALONE = 8


def _next_size(one: Trial) -> int:
    """A long list is halved, or quartered if that drops only columns that no tree used."""
    size, used = len(one.columns), np.count_nonzero(one.gains.sum(axis=0))
    return int(np.clip(used, size // 4, size // 2) if size > HALVING_ABOVE else size * KEPT_PER_STEP)


@dataclass
class Elimination:
    """Columns go by their numbers in the sample."""

    folds: list[Split]
    required: list[int]
    most: int
    chances: np.ndarray
    """The p-value of each one's effect alone."""
    overlaps: np.ndarray
    events: int
    trials: list[Trial] = field(default_factory=list)

    def tried(self, columns: list[int]) -> Trial:
        for earlier in self.trials:
            if sorted(earlier.columns) == sorted(columns):
                return earlier
        progress.report(f"Testing {len(columns):,} columns")
        self.trials.append(trial(self.folds, columns))
        return self.trials[-1]

    def shows_signal(self, everything: Trial) -> bool:
        """Many useless columns can drown a few good ones, so each fold tries its own best few first."""
        orders = [np.argsort(-gains, kind="stable").tolist() for gains in everything.gains]
        return has_signal(self.folds, [order[:FEW_COLUMNS] for order in orders]) or has_signal(
            self.folds, orders
        )

    def shortest(self, everything: Trial) -> Trial:
        """Long steps down until skill falls, then bisection between the last good list and the next."""
        fewest, path = max(1, len(self.required)), [everything]
        while (size := len(path[-1].columns)) > fewest:
            if size <= self.most and self._has_fallen(path[-1], self._standard()):
                break
            step = _next_size(path[-1])
            path.append(self._cut(path[-1], max(fewest, step, self.most if size > self.most else 0)))
        place = max(at for at, one in enumerate(path) if self._is_as_good(one))
        good, too_few = path[place], len(path[place + 1].columns) if path[place + 1 :] else fewest - 1
        while len(good.columns) > too_few + 1:
            middle = self._cut(good, (len(good.columns) + too_few) // 2)
            if self._is_as_good(middle):
                good = middle
            else:
                too_few = len(middle.columns)
        return self._without_idle(self._without_near_copies(good))

    def order(self, kept: list[int]) -> list[int]:
        """All columns: those kept, then the others by how long they lasted."""
        by_size = sorted(self.trials, key=lambda one: len(one.columns))
        return list(dict.fromkeys([*kept, *(column for one in by_size for column in one.columns)]))

    @property
    def _can_prove(self) -> bool:
        return self.events >= EVENTS_FOR_PROOF

    @property
    def _acts_alone(self) -> np.ndarray:
        return self.chances < (ACTS_ALONE if self._can_prove else NO_HINT)

    def _cut(self, one: Trial, size: int) -> Trial:
        worth = one.gains.sum(axis=0) * np.where(self._acts_alone, 1, UNPROVEN_GAIN)
        worth[self.required] = np.inf
        return self.tried(sorted(one.columns, key=lambda column: -worth[column])[:size])

    def _without_near_copies(self, kept: Trial) -> Trial:
        """They share their gain, so all may rank high though one would do."""
        close = np.tril(self.overlaps[np.ix_(kept.columns, kept.columns)], -1).max(axis=1)
        closest = np.argsort(-close, kind="stable")[:MOST_TRIED_ALONE]
        for column in [kept.columns[at] for at in closest if close[at] >= CLOSE_OVERLAP]:
            if column not in self.required:
                shorter = self.tried([other for other in kept.columns if other != column])
                if self._is_as_good(shorter, doubt=0):
                    kept = shorter
        return kept

    def _without_idle(self, kept: Trial) -> Trial:
        """A column that shows nothing alone must prove its worth, if there are events enough for that."""
        if not self._can_prove:
            return kept
        before, gains = kept, kept.gains.sum(axis=0)
        is_idle = self.chances > np.where(gains < IDLE_SHARE * gains.sum(), ACTS_ALONE, NO_HINT)
        idle = [column for column in kept.columns[:0:-1] if is_idle[column] and column not in self.required]
        for column in idle[:MOST_TRIED_ALONE]:
            shorter = self.tried([other for other in kept.columns if other != column])
            if self._shortfall(shorter, before, -DOUBT) <= 0:
                kept = shorter
        return kept

    def _standard(self) -> Trial:
        """The longest list that no other clearly beats. The highest of many skills is partly luck."""
        trials = [one for one in self.trials if len(one.columns) <= self.most]
        highest = max(trials, key=lambda one: one.skill.value)
        rivals = [one for one in trials if not self._has_fallen(one, highest)]
        return max(rivals, key=lambda one: len(one.columns))

    def _beyond_chance(self, one: Trial) -> float:
        return max(one.skill.value - self.folds[0].test.chance, 0)

    def _shortfall(self, one: Trial, standard: Trial, errors: float) -> float:
        """The skill that is lost beyond the tolerance, plus so many standard errors."""
        loss = standard.skill - one.skill
        tolerance = min(TOLERANCE, TOLERATED_SHARE * self._beyond_chance(standard))
        return loss.value - tolerance + errors * loss.error(units_of(self.folds))

    def _has_fallen(self, one: Trial, standard: Trial) -> bool:
        return self._shortfall(one, standard, -CLEAR) > 0

    def _is_as_good(self, one: Trial, doubt: float = DOUBT) -> bool:
        standard = self._standard()
        if len(one.columns) > len(standard.columns):
            return False
        dropped = np.setdiff1d(standard.columns, one.columns)
        dropped = dropped[self._acts_alone[dropped]]
        unshared = 1 - self.overlaps[np.ix_(dropped, one.columns)].max(axis=1) ** 2
        gains = standard.gains.sum(axis=0)
        lost = gains[dropped] @ unshared / (gains.sum() or 1) * self._beyond_chance(standard)
        if self._can_prove and not lost:
            # A useless column can raise an AUC by luck, as it breaks ties. Squared error makes it pay.
            return self._shortfall(one, standard, 0) <= 0 or one.squared_error <= standard.squared_error
        return lost <= MOST_LOST_GAIN and self._shortfall(one, standard, doubt) <= 0
