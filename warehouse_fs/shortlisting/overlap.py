"""How far two columns say the same: on the sample for every pair, and in the engine for likely duplicates."""

import numpy as np
import pandas as pd

from warehouse_fs.engines import Engine
from warehouse_fs.greedy.pairs import Pairs
from warehouse_fs.greedy.picking import DUPLICATE_FROM
from warehouse_fs.scoring import Counts
from warehouse_fs.shortlisting.pulling import Sample

MOST_ROWS = 4_000
MOST_CODES = 32
"""A column of numbers with no more values than this may be another's levels, recoded."""

WORTH_A_LOOK = 0.2
LIKELY_DUPLICATE = 0.99


def overlaps_of(sample: Sample) -> pd.DataFrame:
    """For each pair, from 0 to 1: the correlation of their ranks, or for levels Tschuprow's T.

    That is costly, so levels first stand as their mean outcomes. Where those differ, so do the columns.
    """
    values, outcomes = sample.values.head(MOST_ROWS), sample.outcomes.labels[:MOST_ROWS]
    ordered, recoded = np.zeros((2, *values.shape[::-1]), np.float32)
    coded = {}
    for place, (name, series) in enumerate(values.items()):
        codes, distinct = pd.factorize(series.to_numpy(), sort=True)
        ranks = np.where(codes < 0, codes[codes >= 0].sum() / max(1, np.sum(codes >= 0)), codes)
        means = (np.bincount(codes + 1, outcomes) / np.maximum(np.bincount(codes + 1), 1))[codes + 1]
        is_levels = name in sample.levelled
        if is_levels or len(distinct) <= MOST_CODES:
            coded[place] = codes + 1
        ordered[place] = 0 if is_levels and len(distinct) > 2 else ranks
        recoded[place] = means if place in coded else ranks
    overlaps, likeness = _correlations(ordered), _correlations(recoded)
    for one, other in np.argwhere(np.triu(likeness > np.maximum(overlaps, WORTH_A_LOOK), 1)).tolist():
        if one in coded and other in coded:
            likeness[one, other] = likeness[other, one] = _tschuprow(coded[one], coded[other])
    return pd.DataFrame(np.maximum(overlaps, likeness), list(values), list(values))


def _tschuprow(one: np.ndarray, other: np.ndarray) -> float:
    ones, others = np.bincount(one), np.bincount(other)
    cells, rows = np.unique(one * len(others) + other, return_counts=True)
    phi_squared = np.sum(rows**2 / ones[cells // len(others)] / others[cells % len(others)]) - 1
    freedom = (np.count_nonzero(ones) - 1) * (np.count_nonzero(others) - 1)
    return round(float(np.sqrt(max(phi_squared, 0) / np.sqrt(freedom))), 3)


def _correlations(rows: np.ndarray) -> np.ndarray:
    """Their sizes, and 0 beside a constant."""
    rows = (rows - rows.mean(axis=1, keepdims=True)) * (np.ptp(rows, axis=1, keepdims=True) > 0)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), np.finfo(rows.dtype).tiny)
    return np.abs(rows @ rows.T).astype(float).round(3).clip(max=1)


def duplicates(
    engine: Engine, counts: Counts, scores: pd.DataFrame, overlaps: pd.DataFrame, spared: list[str]
) -> dict[str, str]:
    """Each column that repeats an earlier one of `overlaps` in all rows, with that one."""
    is_likely = pd.DataFrame(np.triu(overlaps >= LIKELY_DUPLICATE, 1), overlaps.index, overlaps.columns)
    is_likely.loc[:, is_likely.columns.isin(spared)] = False
    originals = is_likely.index[is_likely.any(axis="columns")]
    if originals.empty:
        return {}
    involved = originals.union(is_likely.columns[is_likely.any()])
    pairs = Pairs.of(engine, counts, scores.loc[involved], by_class=False)
    found: dict[str, str] = {}
    for name in originals:
        if name not in found:
            likely = [other for other in is_likely.columns[is_likely.loc[name]] if other not in found]
            alike = pairs.measure(likely, name)["symmetric_uncertainty"]
            found |= dict.fromkeys(alike.index[alike >= DUPLICATE_FROM], name)
    return found
