"""The hypothesis margin: how much nearer a row lies to its own neighbour than to those of other classes."""

import numpy as np

from warehouse_fs.constraint.links import UNLABELLED, Pairs

BLOCK_ROWS = 256  # whose distances are held at once; smaller blocks make BLAS's threads wait on each other
TIE = 1e-7  # squared distances this close are equal, so rounding in other units cannot change a neighbour


def nearest(values: np.ndarray, rows: np.ndarray, among: np.ndarray) -> np.ndarray:
    """For each of `rows`, the closest other row of `among`. Both are positions; a tie goes to the first."""
    # |a - b|^2 less |a|^2, which is the same for every b, is one product: (a, 1) . (-2b, |b|^2).
    candidates = np.vstack([-2 * values[among].T, np.square(values[among]).sum(axis=1)])
    queries = np.column_stack([values[rows], np.ones(len(rows))])
    own_place = np.full(len(values), -1)
    own_place[among] = np.arange(len(among))
    found = np.empty(len(rows), dtype=int)
    for start in range(0, len(rows), BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        distances = queries[block] @ candidates
        own = own_place[rows[block]]
        distances[own >= 0, own[own >= 0]] = np.inf
        found[block] = (distances <= distances.min(axis=1, keepdims=True) + TIE).argmax(axis=1)
    return among[found]


def label_margin(values: np.ndarray, neighbours: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Per column, the sum of `|x_i - H(x_j)| - |x_i - H(x_i)|` over ordered pairs with different labels.

    `neighbours` holds `H(x)` for each row of `values`.
    """
    known = labels != UNLABELLED
    values, neighbours, labels = values[known], neighbours[known], labels[known]
    far = _gaps_between(values, neighbours)
    for label in np.unique(labels):
        far -= _gaps_between(values[labels == label], neighbours[labels == label])
    partners = len(labels) - np.bincount(labels)[labels]
    return far - partners @ np.abs(values - neighbours)


def listed_margin(values: np.ndarray, neighbours: np.ndarray, pairs: Pairs) -> np.ndarray:
    """The same sum over the listed cannot-link pairs, in both orders."""
    ends = np.array([pairs.first, pairs.second])[:, ~pairs.must]
    own, other = ends.ravel(), ends[::-1].ravel()
    return (np.abs(values[own] - neighbours[other]) - np.abs(values[own] - neighbours[own])).sum(axis=0)


def margin_weights(margin: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Clip at 0 and scale to unit length. A feature of several columns gets the length of its part."""
    squares = np.bincount(owners, np.square(margin.clip(min=0)))
    return np.sqrt(squares / (squares.sum() or 1))


def _gaps_between(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Per column, the sum of `|a - b|` over every `a` of `left` and `b` of `right`."""
    return _gaps_within(np.vstack([left, right])) - _gaps_within(left) - _gaps_within(right)


def _gaps_within(values: np.ndarray) -> np.ndarray:
    """Once sorted, a value is added for each one below it and subtracted for each one above."""
    count = len(values)
    return (2.0 * np.arange(count) - (count - 1)) @ np.sort(values, axis=0)
