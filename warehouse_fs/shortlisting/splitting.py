"""Which rows are held out for the final test, and the folds of the others."""

from dataclasses import replace

import numpy as np
import pandas as pd

from warehouse_fs.errors import InputError
from warehouse_fs.shortlisting.outcomes import Outcomes
from warehouse_fs.shortlisting.pulling import TooFewRows

FOLDS = 3
TEST_PARTS = 5
"""One in this many rows is held out."""
TESTED_ONE_IN = 3
"""Of the customers who have both early and late rows."""

TEST, UNUSED = -1, -2
"""In place of a fold's number."""

FEWEST_UNITS = 30
LEAST_REPEATED_SHARE = 0.1


def units_of(keys: pd.Series) -> np.ndarray:
    """A row without a key is a unit of its own."""
    units = pd.factorize(keys)[0]
    return np.where(units < 0, units.max() + np.cumsum(units < 0), units)


def repeating_key(identifiers: pd.DataFrame) -> str | None:
    """Of the identifiers that tie many rows together, the one that ties most, into enough small units."""
    sizes = {name: np.bincount(units_of(keys)) for name, keys in identifiers.items()}
    rows = len(identifiers)
    fitting = {
        name: len(units)
        for name, units in sizes.items()
        if len(units) <= rows * (1 - LEAST_REPEATED_SHARE) and units.max() * FEWEST_UNITS <= rows
    }
    return min(fitting, key=fitting.__getitem__, default=None)


def with_units(outcomes: Outcomes, keys: pd.Series) -> Outcomes:
    units = units_of(keys)
    if keys.nunique() < FEWEST_UNITS:
        raise InputError(
            f"--id {keys.name!r} has {keys.nunique()} values, too few to hold some out: it needs "
            f"{FEWEST_UNITS}. Name the column that tells customers apart, or drop --id."
        )
    if (largest := np.bincount(units).max() / len(units)) > 1 / TEST_PARTS:
        raise InputError(
            f"One value of --id {keys.name!r} holds {largest:.0%} of the rows, too many to keep on one side. "
            "If it means unknown, make it NULL with --query."
        )
    return replace(outcomes, units=units)


def deal(outcomes: Outcomes, hands: int) -> np.ndarray:
    """A number under `hands` for each row. A unit stays together, and each hand gets its share of a class."""
    _, first_rows, units = np.unique(outcomes.units, return_index=True, return_inverse=True)
    return (np.argsort(np.argsort(outcomes.strata[first_rows], kind="stable")) % hands)[units]


def split(outcomes: Outcomes, is_late: np.ndarray | None) -> np.ndarray:
    """Each row's fold, or TEST, or UNUSED. Without `is_late`, the test rows are drawn at random."""
    if is_late is None:
        is_test, is_used = deal(outcomes, TEST_PARTS) == 0, np.ones(len(outcomes), bool)
    else:
        is_test, is_used = is_late, _on_its_units_side(outcomes, is_late)
    folds = np.where(is_used, TEST, UNUSED)
    choosing = np.flatnonzero(is_used & ~is_test)
    folds[choosing] = deal(outcomes.of_rows(choosing), FOLDS)
    if is_late is not None and not outcomes.of_rows(folds == TEST).varies:
        raise InputError(
            "The latest rows all have the same outcome, so they cannot test a model. "
            "If their outcomes are not known yet, leave them out with --where."
        )
    if not all(outcomes.of_rows(folds == fold).varies for fold in (TEST, *range(FOLDS))):
        raise TooFewRows(
            "The events are in too few customers or periods to hold some out. "
            "Take more rows, or drop --id or --time."
        )
    return folds


def _on_its_units_side(outcomes: Outcomes, is_late: np.ndarray) -> np.ndarray:
    """A customer who has early and late rows keeps only those of one side."""
    late_share = (np.bincount(outcomes.units, is_late) / np.bincount(outcomes.units))[outcomes.units]
    is_on_one_side, is_tested = np.isin(late_share, [0, 1]), outcomes.units % TESTED_ONE_IN == 0
    return is_on_one_side | (is_late == is_tested)
