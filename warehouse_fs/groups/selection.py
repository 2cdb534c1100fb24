"""From a sample of visits to the groups worth keeping."""

from dataclasses import dataclass
from functools import partial
from math import ceil

import numpy as np

from warehouse_fs import progress
from warehouse_fs.groups import defaults
from warehouse_fs.groups.held_out import Fold, Forecast, forecast, split
from warehouse_fs.groups.measures import AT_ONCE, measure
from warehouse_fs.groups.thresholds import allowances, kept, thresholds_against, weak
from warehouse_fs.groups.visits import Visits
from warehouse_fs.threads import side_by_side

ENOUGH_DECOYS = 400
CHEAP_CELLS = 600_000  # A smaller sample is used several times over, for more folds and more decoys.


@dataclass(frozen=True)
class Selection:
    measures: np.ndarray
    penalty: float
    thresholds: np.ndarray
    signal: bool
    auc_all: float
    auc_kept: float

    @property
    def weak(self) -> np.ndarray:
        return weak(self.measures, self.thresholds)

    @property
    def kept(self) -> np.ndarray:
        return kept(self.measures, self.thresholds)


@dataclass(frozen=True)
class _Fit:
    measures: np.ndarray
    decoys: np.ndarray
    fixed: np.ndarray  # the thresholds that are settled already; NaN for the others

    def thresholds(self, allowed: int) -> np.ndarray:
        chosen = thresholds_against(self.measures, self.decoys, allowed)
        return np.where(np.isnan(self.fixed), chosen, self.fixed)

    def kept(self, allowed: int) -> np.ndarray:
        return kept(self.measures, self.thresholds(allowed))


def select(visits: Visits, penalty: float | None, given: np.ndarray) -> Selection:
    """Measure every group. The penalty if None, and the thresholds that are NaN, come from the data."""
    repeats = max(1, CHEAP_CELLS // max(1, visits.bins.nnz))
    folds = split(visits, most=repeats)

    progress.report("Testing with everything")
    everything = forecast(folds)
    strength = penalty or defaults.choose_penalty(visits, everything)
    signal = defaults.has_signal(visits, everything)
    fixed = given if signal else np.nan_to_num(given, nan=np.inf)
    copies = min(repeats, ceil(ENOUGH_DECOYS / visits.n_groups)) if np.isnan(fixed).any() else 0

    def fit(users: Visits) -> _Fit:
        measures = measure(users.with_decoys(copies), strength)
        return _Fit(measures[: visits.n_groups], measures[visits.n_groups :], fixed)

    progress.report("Measuring")
    fits = [partial(fit, users) for users in [visits, *(fold.train for fold in folds)]]
    final, *trials = side_by_side(fits, AT_ONCE)
    progress.report("Testing what is kept")
    allowed, auc_kept = _strictest_allowance(folds, trials, everything)
    return Selection(final.measures, strength, final.thresholds(allowed), signal, everything.auc, auc_kept)


def _strictest_allowance(folds: list[Fold], fits: list[_Fit], everything: Forecast) -> tuple[int, float]:
    """Let more and more decoys pass until the kept groups predict as well as all; failing that, as can be."""
    aucs: dict[int, float] = {}
    previous: list[np.ndarray] = []
    for allowed in allowances(len(fits[0].decoys)):
        masks = [fit.kept(allowed) for fit in fits]
        if np.array_equal(masks, previous):
            continue
        previous = masks
        narrowed = forecast(list(map(Fold.of_groups, folds, masks, strict=True)))
        aucs[allowed] = narrowed.auc
        if narrowed.is_as_good_as(everything):
            return allowed, aucs[allowed]
    return max(aucs.items(), key=lambda item: item[1])
