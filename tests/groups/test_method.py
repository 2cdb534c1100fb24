"""With fixed settings, the product is the published method."""

import numpy as np
import pandas as pd
import pytest

from tests.groups import literal
from warehouse_fs.groups import measures as models
from warehouse_fs.groups.thresholds import thresholds_against, weak

MEASURES = ["weight", "n_split", "gain"]


@pytest.mark.parametrize(
    ("bins", "cuts", "penalty"), [(3, [2, 4, 6], 2), (2, [3, 6], 8), (6, range(1, 7), 4)]
)
def test_measures_equal_the_literal_method(select, counts, clicks, bins, cuts, penalty):
    expected = literal.measures(counts, clicks["clicked"], cuts, penalty)
    found = select(bins=bins, penalty=penalty).set_index("group").sort_index()
    # The literal method uses another solver, run to convergence.
    np.testing.assert_allclose(found["weight"], expected["weight"], atol=0.003)
    np.testing.assert_array_equal(found["n_split"], expected["n_split"])
    np.testing.assert_allclose(found["gain"], expected["gain"], rtol=1e-4)


@pytest.mark.parametrize(
    "shares", [(0.1, 0.1, 0.1), (0.8, 0.05, 0.9), (0.02, 0.9, 0.9), (1, 1, 0.2), (0, 2, 2)]
)
def test_weak_sets_and_reasons_equal_the_literal_method(select, counts, clicks, shares):
    expected = literal.weak_sets(literal.measures(counts, clicks["clicked"], [2, 4, 6], 4), *shares)
    found = select(**dict(zip(["a1", "a2", "a3"], shares, strict=True))).set_index("group")
    assert [
        set(found.index[column]) for column in weak(found[MEASURES].to_numpy(), np.array(shares)).T
    ] == expected

    by_weight, by_splits, by_gain = expected
    assert set(found.index[~found["selected"]]) == by_weight & by_splits & by_gain
    assert set(found.index[found["reason"] == "kept by the trees alone"]) == by_weight - (by_splits & by_gain)
    assert (
        set(found.index[found["reason"] == "kept by the regression alone"])
        == (by_splits & by_gain) - by_weight
    )


def test_a_vast_table_gives_the_trees_its_most_promising_groups(select, counts, clicks, monkeypatch):
    monkeypatch.setattr(models, "MOST_TREE_CELLS", 0)
    monkeypatch.setattr(models, "FEWEST_TREE_GROUPS", 3)
    expected = literal.measures(counts[list("abc")], clicks["clicked"], [2, 4, 6], 4)
    found = select().set_index("group").sort_index()
    assert found["n_split"].tolist() == [*expected["n_split"], 0, 0, 0, 0, 0]
    np.testing.assert_allclose(found["gain"][:3], expected["gain"], rtol=1e-4)


def test_weights_count_as_repeated_users_in_the_regression(select, counts, clicks):
    copies = 1 + 2 * (counts["d"] > 0) * clicks["clicked"]
    rows = clicks.index.repeat(copies)
    expected = literal.measures(
        counts.loc[rows].reset_index(drop=True), clicks["clicked"][rows].to_numpy(), [2, 4, 6], 4
    )
    found = select(clicks.assign(w=copies), weight="w").set_index("group").sort_index()
    np.testing.assert_allclose(found["weight"], expected["weight"], atol=0.003)
    assert found["selected"]["d"]


@pytest.mark.parametrize(
    ("allowed", "expected"), [(0, [1, np.inf, 0.5]), (1, [0.25, 1, 0.5]), (2, [0.25, 0.5, 0.5])]
)
def test_a_threshold_lets_pass_only_what_beats_the_decoys(allowed, expected):
    measures = pd.DataFrame({"weight": [8, 2, 0], "n_split": [4, 2, 0], "gain": [10, 5, 0]})
    decoys = pd.DataFrame({"weight": [2, 1], "n_split": [4, 3], "gain": [0, 0]})
    assert thresholds_against(measures.to_numpy(), decoys.to_numpy(), allowed).tolist() == expected
