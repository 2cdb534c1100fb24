"""The features against a literal transcription of the steps, and what they promise."""

from math import ceil
from statistics import fmean, pvariance

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

from tests.support.spending import related
from warehouse_fs.multitarget import forest, narrowing
from warehouse_fs.sklearn import TargetSpecificFeatures


def ranks(train, rows):
    """How many training values lie below the training value nearest to each of `rows`."""
    return np.array(
        [
            [
                np.sum(known < known[np.argmin(np.abs(known - value))])
                for known, value in zip(train.T, row, strict=True)
            ]
            for row in rows
        ]
    )


def literal_features(X, y, new, L, t, P, leaves, seed):
    """One target's features for its training rows and for new rows, one row at a time."""
    random = np.random.default_rng(seed)
    y = y - fmean(y)
    X, new = ranks(X, X), ranks(X, new)

    # Step 1: L regression trees, each on t randomly chosen features.
    trees = []
    for _ in range(L):
        chosen = sorted(random.choice(X.shape[1], t, replace=False))
        tree = DecisionTreeRegressor(
            splitter="random",
            max_leaf_nodes=leaves,
            max_depth=12,
            min_samples_leaf=2,
            random_state=random.integers(2**31),
        ).fit(X[:, chosen], y / max(abs(y)))
        trees.append((tree.apply(X[:, chosen]), tree.apply(new[:, chosen])))

    # Step 2: rank all their leaves by the target's variance, and keep the lowest P %.
    members = {}
    for number, (leaf_of_row, _) in enumerate(trees):
        for row, leaf in enumerate(leaf_of_row):
            members.setdefault((number, leaf), []).append(row)
    variance = {leaf: pvariance(y[rows]) for leaf, rows in members.items()}
    last_kept = sorted(variance.values())[ceil(len(members) * P / 100) - 1]

    # Step 3: a tree's output is its leaf's mean, without the row itself, or 0 if the leaf is not kept.
    def output(leaf, own=None):
        return fmean(y[row] for row in members[leaf] if row != own) if variance[leaf] <= last_kept else 0

    return (
        [[output((n, tree[0][row]), row) for n, tree in enumerate(trees)] for row in range(len(X))],
        [[output((n, tree[1][row])) for n, tree in enumerate(trees)] for row in range(len(new))],
    )


@pytest.mark.parametrize(("L", "t", "P", "leaves"), [(5, 3, 50, 8), (3, 6, 100, 32), (8, 1, 15, 5)])
def test_features_equal_a_literal_transcription(L, t, P, leaves):
    X, y = (frame.to_numpy(copy=True) for frame in related(160, 6, 2))
    X[:, 3] = np.round(X[:, 3] * 4)
    X, new, y = X[:120], X[120:], y[:120]
    model = TargetSpecificFeatures(trees=L, tree_columns=t, keep=P, leaves=leaves, random_state=5)
    seen, unseen = zip(*(literal_features(X, each, new, L, t, P, leaves, 5) for each in y.T), strict=True)

    np.testing.assert_allclose(model.fit_transform(X, y), np.hstack([X, *seen]), atol=1e-12)
    np.testing.assert_allclose(model.transform(new), np.hstack([new, *unseen]), atol=1e-12)


def test_leaves_average_every_row_when_splits_come_from_some(monkeypatch):
    monkeypatch.setattr(forest, "SPLIT_ROWS", 50)
    X, y = related(400, 5, 1)
    feature = TargetSpecificFeatures(trees=1, keep=100, leaves=6).fit(X, y).transform(X)[:, -1]
    means = (y["y0"] - y["y0"].mean()).groupby(feature).mean()
    assert len(means) == 6
    np.testing.assert_allclose(means, means.index)


def test_a_large_wide_table_is_narrowed_unless_t_is_given(monkeypatch):
    monkeypatch.setattr(narrowing, "MOST_CELLS", 0)
    monkeypatch.setattr(narrowing, "FEWEST_COLUMNS", 3)
    X, _ = related(600, 40, 1)
    X["plan"] = np.random.default_rng(1).choice(list("abcdef"), 600)
    y = X["x7"] + 4 * (X["x30"] - 0.5) ** 2 + (X["plan"] == "c")
    narrowed, published = (TargetSpecificFeatures(tree_columns=t).fit(X, y).features_ for t in (None, 2))
    assert set(narrowed.rests_on("y0").index) == {"x7", "x30", "plan"}
    assert len(published.rests_on("y0")) > 20


def test_a_row_that_lacks_one_target_trains_the_others():
    X, y = related(200, 5, 2)
    holed = y.assign(y0=y["y0"].mask(y.index % 2 == 0))
    settings = {"trees": 4, "keep": 100, "leaves": 8}
    model = TargetSpecificFeatures(**settings)
    features = model.fit_transform(X, holed)
    np.testing.assert_array_equal(
        features[:, -4:], TargetSpecificFeatures(**settings).fit_transform(X, y["y1"])[:, -4:]
    )
    # Those rows are in none of the first target's leaves, so there is nothing to leave out.
    np.testing.assert_array_equal(features[::2, 5:9], model.transform(X)[::2, 5:9])


@pytest.mark.parametrize(("shift", "scale"), [(1.7e9, 1), (0, 1e-12), (0, 1e60)])
def test_units_do_not_matter_even_where_float32_would_merge_values(shift, scale):
    X, y = related(150, 5, 1)
    model = TargetSpecificFeatures(trees=4, keep=100, leaves=8)
    moved = model.fit_transform(X * scale + shift, y * scale)[:, 5:]
    np.testing.assert_allclose(moved / scale, model.fit_transform(X, y)[:, 5:])


def test_inner_validation_gives_small_trees_to_noise_and_large_ones_to_detail():
    X, _ = related(700, 5, 1)
    noise = np.random.default_rng(1).normal(size=700)
    y = pd.DataFrame({"noise": noise, "detail": np.sin(25 * X["x0"]) + noise / 20})
    forests = TargetSpecificFeatures().fit(X, y).features_.forests
    assert forests["noise"].recipe.leaves < forests["detail"].recipe.leaves


def test_inner_validation_drops_leaves_where_only_noise_is_left():
    random = np.random.default_rng(0)
    X = random.uniform(size=(300, 4))
    y = random.normal(size=(300, 6))
    forests = TargetSpecificFeatures(leaves=32).fit(X, y).features_.forests
    assert {forest.recipe.leaves for forest in forests.values()} == {32}
    assert min(forest.recipe.keep for forest in forests.values()) < 100
