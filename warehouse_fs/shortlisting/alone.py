"""What each column shows alone, in the rows that the choice is made on. `score` has seen the others too."""

import numpy as np
from scipy.special import chdtrc

from warehouse_fs.learning.samples import scaled_weights
from warehouse_fs.learning.skill import explained
from warehouse_fs.shortlisting.pulling import Sample

BANDS = 6
MOST_CLASSES = 3
ROWS_FOR_CUTS = 2_000


def p_values(sample: Sample, rows: np.ndarray) -> np.ndarray:
    """For each column, the chance that noise would part the outcomes as well as its levels or bands do."""
    outcomes = sample.outcomes.of_rows(rows)
    weights = scaled_weights(outcomes.weights, outcomes.values)
    errors = outcomes.values.T[:MOST_CLASSES] - np.average(outcomes.values, 0, weights)[:MOST_CLASSES, None]
    errors = errors * weights
    errors /= np.maximum(errors.std(axis=1, keepdims=True), np.finfo(float).tiny)
    found = []
    for name, series in sample.values.items():
        values = series.to_numpy()[rows]
        bands = values if name in sample.levelled else _bands(values)
        least = min(chdtrc(*explained(bands, error)) for error in errors)
        found.append(least * len(errors))
    return np.nan_to_num(found, nan=1)


def first_known(numbers: np.ndarray) -> np.ndarray:
    """Enough of them to find quantiles by, in ascending order. The sample is shuffled."""
    return np.sort(numbers[~np.isnan(numbers)][:ROWS_FOR_CUTS])


def _bands(numbers: np.ndarray) -> np.ndarray:
    """Missing numbers come last."""
    first = first_known(numbers)
    cuts = np.unique(first[np.arange(1, BANDS) * len(first) // BANDS]) if len(first) else first
    return np.where(np.isnan(numbers), BANDS, np.searchsorted(cuts, numbers))
