"""The definitions in docs/methods.md, in plain Python, sharing nothing with the SQL."""

import math
from collections import defaultdict

import numpy as np
import pandas as pd

MEASURES = [
    "held_out_gain",
    "gain",
    "gain_ratio",
    "split_info",
    "target_entropy",
    "symmetric_uncertainty",
    "chi_squared",
    "iv",
]


def entropy(weights):
    total = sum(weights)
    return -sum(w / total * math.log2(w / total) for w in weights if w)


def woe(events, others, all_events, all_others, row=1):
    """A bin of one class gets pseudo-rows at the base rate, as many as put half a row in the other."""
    if not events or not others:
        scale = row / 2 / (all_others if events else all_events)
        events, others = events + scale * all_events, others + scale * all_others
    return math.log(events / all_events / (others / all_others))


def measures(bins, classes, weights=None):
    """`bins` and `classes` label each row; a missing bin is a bin too."""
    weights = np.ones(len(bins)) if weights is None else np.asarray(weights, float)
    cells = defaultdict(list)
    for v, y, w in zip(bins, classes, weights, strict=True):
        cells[None if pd.isna(v) else v, y].append(w)
    vs, ys = list({v for v, _ in cells}), list({y for _, y in cells})
    n = {(v, y): sum(cells.get((v, y), ())) for v in vs for y in ys}
    n_v, n_y = {v: sum(n[v, y] for y in ys) for v in vs}, {y: sum(n[v, y] for v in vs) for y in ys}
    total, mean = weights.sum(), weights.mean()

    h_x, h_y = entropy(list(n_v.values())), entropy(list(n_y.values()))
    gain = h_y - sum(n_v[v] / total * entropy([n[v, y] for y in ys]) for v in vs)

    def held_out(a):
        bits = 0
        for (v, y), ws in cells.items():
            own, p = sum(w * w for w in ws) / sum(ws), n_y[y] / total
            bits += n[v, y] * math.log2((n[v, y] - own + a * p) / (n_v[v] - own + a) / p)
        return bits / total

    iv = math.nan
    if len(ys) == 2:
        iv = sum(
            (n[v, ys[0]] / n_y[ys[0]] - n[v, ys[1]] / n_y[ys[1]])
            * woe(n[v, ys[0]], n[v, ys[1]], n_y[ys[0]], n_y[ys[1]], mean)
            for v in vs
        )
    return {
        "held_out_gain": max(0, *(held_out(a * (weights**2).sum() / total) for a in (1, 4, 16, 64, 256))),
        "gain": gain,
        "gain_ratio": gain / h_x if h_x else 0,
        "split_info": h_x,
        "target_entropy": h_y,
        "symmetric_uncertainty": 2 * gain / (h_x + h_y),
        "chi_squared": sum(
            (n[v, y] - n_v[v] * n_y[y] / total) ** 2 / (n_v[v] * n_y[y] / total) for v, y in n
        ),
        "iv": iv,
    }


def placed(values, bins):
    """Each value's bin number, from the edges in one feature's rows of `bins`."""
    values = np.asarray(values, float)
    places = np.searchsorted(np.sort(bins["upper"].dropna().to_numpy(float)), values, side="left") + 1.0
    return np.where(np.isnan(values), np.nan, places)


def assert_scores(scores, bins, frame, target, weight=None):
    """Every measure of every feature is right for the cut points that `bins` reports."""
    frame = frame[frame[target].notna()]
    for row in scores.to_dict("records"):
        values = frame[row["feature"]]
        if row["kind"] == "numeric":
            values = placed(
                pd.to_numeric(values, errors="coerce").astype(float), bins[bins["feature"] == row["feature"]]
            )
        expected = measures(values, frame[target], weight and frame[weight])
        np.testing.assert_allclose(
            [row[name] for name in MEASURES], list(expected.values()), 1e-9, 1e-9, err_msg=row["feature"]
        )
        assert (row["rows"], row["missing"], row["bins"]) == (
            len(frame),
            pd.isna(values).sum(),
            pd.Series(values).nunique(dropna=False),
        )


def psi(reference, other):
    shares = [pd.Series(side).fillna("missing").value_counts(normalize=True) for side in (reference, other)]
    a, b = (side.fillna(0.0001) for side in shares[0].align(shares[1]))
    return float(((a - b) * np.log(a / b)).sum())


def assert_same(left, right):
    """Two results agree to 1e-9, whatever dtypes their engines gave them."""
    assert list(left.columns) == list(right.columns)
    assert len(left) == len(right)
    for name in left:
        a, b = left[name].reset_index(drop=True), right[name].reset_index(drop=True)
        if pd.api.types.is_numeric_dtype(a) and pd.api.types.is_numeric_dtype(b):
            np.testing.assert_allclose(a.astype(float), b.astype(float), 1e-9, 1e-9, err_msg=name)
        else:
            assert [None if pd.isna(x) else str(x) for x in a] == [
                None if pd.isna(x) else str(x) for x in b
            ], name
