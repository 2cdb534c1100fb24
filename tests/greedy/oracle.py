"""The three rules, transcribed from docs/redundancy.md over plain lists of bins."""

from collections import Counter
from math import log2


def held_out(xs, ys, weights):
    cells, squares, bins, classes = Counter(), Counter(), Counter(), Counter()
    for x, y, weight in zip(xs, ys, weights, strict=True):
        cells[x, y] += weight
        squares[x, y] += weight**2
        bins[x] += weight
        classes[y] += weight
    total = sum(weights)
    unit = sum(squares.values()) / total

    def saved(a):
        for (x, y), n in cells.items():
            prior, own = classes[y] / total, squares[x, y] / n
            yield n / total * log2((n - own + a * unit * prior) / (bins[x] - own + a * unit) / prior)

    return max(0, *(sum(saved(a)) for a in (1, 4, 16, 64, 256)))


def entropy(xs, weights):
    bins = Counter()
    for x, weight in zip(xs, weights, strict=True):
        bins[x] += weight
    total = sum(weights)
    return -sum(n / total * log2(n / total) for n in bins.values())


def select(method, columns, ys, k, weights=None):
    """(feature, score) for each pick."""
    weights = weights or [1] * len(ys)
    relevance = {name: held_out(xs, ys, weights) for name, xs in columns.items()}

    def paired(x, s):
        return list(zip(columns[x], columns[s], strict=True))

    def repeats(x, s):
        apart = entropy(columns[x], weights) + entropy(columns[s], weights)
        return 2 * (apart - entropy(paired(x, s), weights)) / apart >= 0.95

    def merit(x):
        if not picks:
            return relevance[x]
        if method == "mrmr":
            return relevance[x] - sum(held_out(columns[x], columns[s], weights) for s in picks) / len(picks)
        joint = {s: held_out(paired(x, s), ys, weights) for s in picks}
        return sum(joint.values()) if method == "jmi" else min(joint[s] - relevance[s] for s in picks)

    picks, left = {}, sorted(columns, key=lambda name: (-round(relevance[name], 12), name))
    while left and len(picks) < k:
        merits = {name: round(merit(name), 12) for name in left}
        best = max(left, key=merits.get)
        picks[best] = merits[best]
        left = [name for name in left if name != best and not repeats(name, best)]
    return list(picks.items())
