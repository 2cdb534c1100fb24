"""What the `conditional` variant learns from rows without a label.

Neighbours nearly always share a 0/1 flag or a level of a text column, whether or not it means anything.
So such features get the credit of a typical number for how close neighbours lie, and the labels decide.
"""

import numpy as np

from warehouse_fs.constraint.links import UNLABELLED
from warehouse_fs.constraint.margin import margin_weights, nearest


def guess_labels(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Give each unlabelled row the label of the nearest labelled one."""
    unknown = labels == UNLABELLED
    guessed = labels.copy()
    guessed[unknown] = labels[nearest(values, np.flatnonzero(unknown), np.flatnonzero(~unknown))]
    return guessed


def neighbour_links(values: np.ndarray, neighbours: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Weak links, as mean outer products: a row and its neighbour must link, two rows at random cannot."""
    steps, strides = values - neighbours, np.sqrt(2) * (values - values.mean(axis=0))
    is_flag, is_all_flags = _flags(values, owners)
    typical = 1 - np.square(steps[:, ~is_flag]).mean() / 2 if not is_flag.all() else 0
    credit = max(typical, 0) * is_all_flags / np.maximum(np.bincount(owners) - 1, 1)
    steps = np.where(is_flag, strides * np.sqrt(1 - credit[owners]), steps)
    return np.array([steps.T @ steps, strides.T @ strides]) / len(values)


def fair_weights(margin: np.ndarray, values: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """The margin's weights, with the median one for each feature that is all flags."""
    is_flag, is_all_flags = _flags(values, owners)
    weights = margin_weights(margin * ~is_flag, owners)
    weights[is_all_flags] = 1 if is_all_flags.all() else np.median(weights[~is_all_flags])
    return weights / (np.linalg.norm(weights) or 1)


def _flags(values: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which columns hold two values only, and which features have no other column."""
    is_flag = ((values == values.min(axis=0)) | (values == values.max(axis=0))).all(axis=0)
    return is_flag, np.bincount(owners, ~is_flag) == 0
