"""The lists of columns that have been tried on the folds, and whether a shorter one is as good."""

from dataclasses import dataclass, field

import numpy as np

from warehouse_fs import progress
from warehouse_fs.shortlisting.inputs import Split
from warehouse_fs.shortlisting.models import Trial, tested_units, trial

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

EVENTS_FOR_PROOF = 400
"""With fewer, a weak effect cannot show, so a hint of one counts and the doubt goes to every column."""


@dataclass
class Trials:
    """Columns go by their numbers in the sample."""

    folds: list[Split]
    most: int
    """The longest list that may be kept."""
    chances: np.ndarray
    """The p-value of each column's effect alone."""
    overlaps: np.ndarray
    events: int
    done: list[Trial] = field(default_factory=list)

    @property
    def can_prove(self) -> bool:
        return self.events >= EVENTS_FOR_PROOF

    @property
    def acts_alone(self) -> np.ndarray:
        return self.chances < (ACTS_ALONE if self.can_prove else NO_HINT)

    def of(self, columns: list[int]) -> Trial:
        for earlier in self.done:
            if sorted(earlier.columns) == sorted(columns):
                return earlier
        progress.report(f"Testing {len(columns):,} columns")
        self.done.append(trial(self.folds, columns))
        return self.done[-1]

    def without(self, one: Trial, column: int) -> Trial:
        return self.of([other for other in one.columns if other != column])

    def order(self, kept: list[int]) -> list[int]:
        """All columns: those kept, then the others by how long they lasted."""
        by_size = sorted(self.done, key=lambda one: len(one.columns))
        return list(dict.fromkeys([*kept, *(column for one in by_size for column in one.columns)]))

    def standard(self) -> Trial:
        """The longest list that no other clearly beats. The highest of many skills is partly luck."""
        allowed = [one for one in self.done if len(one.columns) <= self.most]
        highest = max(allowed, key=lambda one: one.skill.value)
        rivals = [one for one in allowed if not self.has_fallen(one, highest)]
        return max(rivals, key=lambda one: len(one.columns))

    def shortfall(self, one: Trial, standard: Trial, errors: float) -> float:
        """The skill that is lost beyond the tolerance, plus so many standard errors."""
        loss = standard.skill - one.skill
        tolerance = min(TOLERANCE, TOLERATED_SHARE * self._beyond_chance(standard))
        return loss.value - tolerance + errors * loss.error(tested_units(self.folds))

    def has_fallen(self, one: Trial, standard: Trial) -> bool:
        return self.shortfall(one, standard, -CLEAR) > 0

    def is_as_good(self, one: Trial, doubt: float = DOUBT) -> bool:
        standard = self.standard()
        if len(one.columns) > len(standard.columns):
            return False
        lost = self._lost_gain(one, standard)
        if self.can_prove and not lost:
            # A useless column can raise an AUC by luck, as it breaks ties. Squared error makes it pay.
            return self.shortfall(one, standard, 0) <= 0 or one.squared_error <= standard.squared_error
        return lost <= MOST_LOST_GAIN and self.shortfall(one, standard, doubt) <= 0

    def _lost_gain(self, one: Trial, standard: Trial) -> float:
        """That of the dropped columns with an effect alone, as far as no kept column overlaps them."""
        dropped = np.setdiff1d(standard.columns, one.columns)
        dropped = dropped[self.acts_alone[dropped]]
        unshared = 1 - self.overlaps[np.ix_(dropped, one.columns)].max(axis=1) ** 2
        gains = standard.gains.sum(axis=0)
        return gains[dropped] @ unshared / (gains.sum() or 1) * self._beyond_chance(standard)

    def _beyond_chance(self, one: Trial) -> float:
        return max(one.skill.value - self.folds[0].test.chance, 0)
