"""The constraint score as it is defined, pair by pair: the tests' oracle and the benchmark's peer."""

import numpy as np


def link_matrices(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The must-link and cannot-link graphs of the rows whose label is not -1."""
    both_known = np.outer(labels >= 0, labels >= 0) & ~np.eye(len(labels), dtype=bool)
    agree = labels[:, None] == labels[None, :]
    return (both_known & agree).astype(float), (both_known & ~agree).astype(float)


def laplacian(graph: np.ndarray) -> np.ndarray:
    """Each pair's weight is divided by the number of pairs."""
    return (np.diag(graph.sum(axis=1)) - graph) / (np.count_nonzero(graph) / 2)


def margin_weights(scaled: np.ndarray, cannot: np.ndarray) -> np.ndarray:
    margin = np.zeros(scaled.shape[1])
    neighbours = np.empty_like(scaled)
    for i, row in enumerate(scaled):
        distances = np.square(scaled - row).sum(axis=1)
        distances[i] = np.inf
        neighbours[i] = scaled[distances.argmin()]
    for i, row in enumerate(scaled):
        margin += (np.abs(row - neighbours[cannot[i] > 0]) - np.abs(row - neighbours[i])).sum(axis=0)
    margin = margin.clip(min=0)
    return margin / (np.linalg.norm(margin) or 1)


def literal_trace(
    values: np.ndarray,
    graphs: tuple[np.ndarray, np.ndarray],
    k: int,
    lambda_: float = 0.8,
    gamma: float = 0.1,
) -> list[tuple[int, float, float, float]]:
    """Return (column, score, constraint score, margin weight) for each pick."""
    scaled = (values - values.mean(axis=0)) / values.std(axis=0)
    weights = margin_weights(scaled, graphs[1])
    must, cannot = (np.diag(scaled.T @ laplacian(graph) @ scaled) for graph in graphs)
    picks: list[tuple[int, float, float, float]] = []
    for _ in range(k):
        picked = [pick[0] for pick in picks]
        candidates = []
        for column in sorted(set(range(values.shape[1])) - set(picked)):
            ratio = must[[*picked, column]].sum() / cannot[[*picked, column]].sum()
            score = lambda_ * ratio + (1 - lambda_) * gamma / (weights[column] + gamma)
            candidates.append((column, score, ratio, weights[column]))
        picks.append(min(candidates, key=lambda candidate: candidate[1]))
    return picks
