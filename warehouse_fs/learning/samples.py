"""How many rows to draw of each class, their order, and their weights."""

import numpy as np
import pandas as pd


def even_sizes(classes: np.ndarray, total: float) -> np.ndarray:
    """How many rows to draw of each class: as many of each as can be, with small classes kept whole."""
    sizes = np.zeros(len(classes))
    for done, place in enumerate(np.argsort(classes, kind="stable")):
        sizes[place] = min(classes[place], (total - sizes.sum()) / (len(classes) - done))
    return sizes


def shuffled(frame: pd.DataFrame, seed: int) -> pd.DataFrame:
    """In an order that depends on the values alone: engines return any order, and it decides the folds."""
    by_value = np.argsort(pd.util.hash_pandas_object(frame, index=False).to_numpy())
    return frame.iloc[np.random.default_rng(seed).permutation(by_value)].reset_index(drop=True)


def scaled_weights(weights: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """The weights, scaled so that they sum up the evidence of the rows at hand and no more.

    A tree's gain is then a chi-squared statistic whatever the sampling rate. Equal weights become 1.
    `outcomes` has one column, or one for each class.
    """
    errors = outcomes - np.average(outcomes, axis=0, weights=weights)
    squared_error = (errors**2).reshape(len(weights), -1).sum(axis=1)
    return weights / np.average(weights, weights=weights * squared_error)
