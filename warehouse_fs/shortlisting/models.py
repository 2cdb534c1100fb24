"""Boosted trees on some of a split's columns."""

from dataclasses import dataclass
from functools import partial
from math import ceil, inf
from typing import Any

import lightgbm
import numpy as np

from warehouse_fs.learning.samples import scaled_weights
from warehouse_fs.learning.skill import Skill, beats_chance, centred_ranks
from warehouse_fs.learning.trees import TREES
from warehouse_fs.shortlisting.inputs import Split
from warehouse_fs.threads import side_by_side

MOST_ROUNDS = 60
SIGNAL_ROUNDS = 10
PATIENCE = 5
LEAST_PROGRESS = 1e-4

FEWEST_DRAWN = 4
"""Each split draws half of the inputs, so that weak ones get their turn, but at least this many."""

SMALL_ROWS = 1_500
ROWS_PER_GAIN = 2_500
"""On few rows a real effect gains as little as noise does, so a split needs 1 for this many rows, up to 5."""


@dataclass(frozen=True)
class Fit:
    scores: np.ndarray
    """Raw, for the testing rows."""
    gains: np.ndarray
    """By column."""
    rounds: int


@dataclass(frozen=True)
class Trial:
    """How some columns fare on the folds."""

    columns: list[int]
    """The most gainful first."""
    skill: Skill
    gains: np.ndarray
    rounds: int
    errors: np.ndarray
    """Of the tested rows, times their weights."""
    squared_error: float


def _settings(split: Split, inputs: int) -> dict[str, Any]:
    rows = len(split.train)
    own = {
        "min_gain_to_split": min(TREES["min_gain_to_split"], rows / ROWS_PER_GAIN),
        "num_leaves": 6 if rows < SMALL_ROWS else 12,
        "max_bin": 31 if rows < SMALL_ROWS else TREES["max_bin"],
        "feature_fraction_bynode": max(0.5, min(1, FEWEST_DRAWN / inputs)),
        "max_delta_step": 3,  # Where a class is rare, Newton's step overshoots.
        "min_data_per_group": TREES["min_data_in_leaf"],
        "max_cat_to_onehot": 8,
        "bin_construct_sample_cnt": 5_000,
        "enable_bundle": False,
        "feature_pre_filter": False,
        "force_row_wise": False,
        "force_col_wise": True,
    }
    return TREES | split.train.objective | own


def _booster(split: Split, inputs: np.ndarray) -> lightgbm.Booster:
    settings, train = _settings(split, len(inputs)), split.train
    weights = scaled_weights(train.weights, train.values) if np.ptp(train.weights) else None
    rows = lightgbm.Dataset(
        split.inputs[inputs, : len(train)].T,
        train.labels,
        weight=weights,
        categorical_feature=np.flatnonzero(split.is_levels[inputs]).tolist(),
        params=settings,
    )
    return lightgbm.Booster(settings, rows)


def _scores(booster: lightgbm.Booster, inputs: np.ndarray, rounds: int | None = None) -> np.ndarray:
    scores = booster.predict(inputs.T, num_iteration=rounds, raw_score=True, num_threads=1)
    return np.reshape(scores, (inputs.shape[1], -1))


def fit(split: Split, columns: list[int], rounds: int | None = None) -> Fit:
    """Without `rounds`, the testing rows say when to stop."""
    inputs = split.inputs_of(columns)
    booster, tested = _booster(split, inputs), split.inputs[inputs, len(split.train) :]
    if rounds is None:
        test = split.test
        weights = test.weights if np.ptp(test.weights) else None
        rows = booster.train_set.create_valid(tested.T, test.labels, weights, params=booster.train_set.params)
        booster.add_valid(rows, "test")
        rounds = _grow_while_it_helps(booster)
    else:
        _grow(booster, rounds)
    gains = booster.feature_importance("gain", rounds).repeat(2) / 2
    by_column = np.bincount(split.owners[inputs].ravel(), gains, split.owners.max() + 1)
    return Fit(_scores(booster, tested, rounds), by_column, rounds)


def _grow(booster: lightgbm.Booster, rounds: int) -> None:
    """A round that draws only useless columns grows no tree, and does not count."""
    idle = 0
    while (grown := booster.current_iteration()) < rounds and idle < PATIENCE:
        booster.update()
        idle = idle + 1 if booster.current_iteration() == grown else 0


def _grow_while_it_helps(booster: lightgbm.Booster) -> int:
    least_loss, best, idle = inf, 1, 0
    while booster.current_iteration() < MOST_ROUNDS and idle < PATIENCE:
        booster.update()
        idle += 1
        if (loss := booster.eval_valid()[0][2]) < least_loss * (1 - LEAST_PROGRESS):
            least_loss, best, idle = loss, booster.current_iteration(), 0
    return best


def trial(folds: list[Split], columns: list[int]) -> Trial:
    fits = side_by_side(partial(fit, fold, columns) for fold in folds)
    forecasts = [fold.test.forecasts(one.scores) for fold, one in zip(folds, fits, strict=True)]
    skills = [fold.test.skill(forecast) for fold, forecast in zip(folds, forecasts, strict=True)]
    influence = np.concatenate([skill.influence for skill in skills]) / len(folds)
    gains = np.array([one.gains for one in fits])
    errors = np.concatenate([fold.test.values for fold in folds]) - np.concatenate(forecasts)
    weights = np.concatenate([fold.test.weights for fold in folds])[:, None]
    return Trial(
        sorted(columns, key=lambda column: -gains[:, column].sum()),
        Skill(float(np.mean([skill.value for skill in skills])), influence),
        gains,
        ceil(np.mean([one.rounds for one in fits])),
        errors * weights,
        float(np.sum(errors**2 * weights)),
    )


def tested_units(folds: list[Split]) -> np.ndarray:
    """Those of the rows of a trial's skill."""
    return np.concatenate([fold.test.units for fold in folds])


def has_signal(folds: list[Split], columns: list[list[int]]) -> bool:
    """With each fold's own columns. The rounds are fixed, since stopping at the best would flatter noise."""
    fits = side_by_side(partial(fit, *given, SIGNAL_ROUNDS) for given in zip(folds, columns, strict=True))
    forecasts = [fold.test.forecasts(one.scores) for fold, one in zip(folds, fits, strict=True)]
    outcomes, scores = (
        np.concatenate([np.apply_along_axis(centred_ranks, 0, values) for values in by_fold]).T
        for by_fold in ([fold.test.values for fold in folds], forecasts)
    )
    return any(
        beats_chance(*of_class, tested_units(folds)) for of_class in zip(outcomes, scores, strict=True)
    )


def skill_of(split: Split, columns: list[int], rounds: int) -> Skill:
    if not columns:
        return Skill(split.test.chance, np.zeros(len(split.test)))
    return split.test.skill(split.test.forecasts(fit(split, columns, rounds).scores))
