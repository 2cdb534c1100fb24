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
    lam: float = 0.8,
    gamma: float = 0.1,
    reuse: bool = True,
) -> list[tuple[int, float, float, float]]:
    """Return (column, score, constraint score, margin weight) for each pick.

    The definition takes f'Lf anew for each candidate set. With `reuse`, each column's is taken once.
    """
    scaled = (values - values.mean(axis=0)) / values.std(axis=0)
    weights = margin_weights(scaled, graphs[1])
    laplacians = [laplacian(graph) for graph in graphs]

    def forms(columns: np.ndarray) -> np.ndarray:
        return np.array([np.diag(columns.T @ matrix @ columns) for matrix in laplacians])

    of_each_column = forms(scaled)
    picks: list[tuple[int, float, float, float]] = []
    for _ in range(k):
        picked = [pick[0] for pick in picks]
        candidates = []
        for column in sorted(set(range(values.shape[1])) - set(picked)):
            chosen = [*picked, column]
            must, cannot = (of_each_column[:, chosen] if reuse else forms(scaled[:, chosen])).sum(axis=1)
            score = lam * must / cannot + (1 - lam) * gamma / (weights[column] + gamma)
            candidates.append((column, score, must / cannot, weights[column]))
        picks.append(min(candidates, key=lambda candidate: candidate[1]))
    return picks
