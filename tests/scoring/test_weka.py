"""Weka's scores and cut points, on the public tables."""

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support.tables import mixed

TABLES = ["weather.nominal", "weather.numeric", "credit-g", "vote", "iris", "ionosphere", "mushroom"]
NAMES = {
    "info_gain": "gain",
    "gain_ratio": "gain_ratio",
    "symmetrical_uncertainty": "symmetric_uncertainty",
    "chi_squared": "chi_squared",
}


def reference(public_data, file, table):
    rows = pd.read_csv(public_data / "weka" / file)
    path = public_data / f"{table}.csv"
    return rows[rows["dataset"] == table].set_index("attribute"), path, pd.read_csv(path).columns[-1]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("binning", ["quantile", "mdl"])
def test_scores(public_data, table, binning):
    expected, path, target = reference(public_data, "scores.csv", table)
    if binning == "quantile":
        expected = expected[expected["type"] == "nominal"]
    if expected.empty:
        expected, binning = reference(public_data, "scores.csv", table)[0], "mdl"
    scores = wfs.score(path, target=target, binning=binning).set_index("feature")
    np.testing.assert_allclose(
        scores.loc[expected.index, list(NAMES.values())], expected[list(NAMES)], rtol=1e-9, atol=1e-9
    )


@pytest.mark.parametrize("table", ["weather.numeric", "credit-g", "iris", "ionosphere"])
def test_cut_points(public_data, table):
    expected, path, target = reference(public_data, "cutpoints.csv", table)
    bins = wfs.bins(path, target=target, binning="mdl")
    assert len(expected)
    for name, cuts in expected["cut_points"].fillna("").astype(str).items():
        found = bins.loc[bins["feature"] == name, "upper"].dropna()
        assert list(found) == pytest.approx(
            [float(cut) for cut in cuts.replace(";", " ").split()], abs=1e-9
        ), name


def test_noise_does_not_turn_useful_through_cuts_that_saw_the_target():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(60, 250))).add_prefix("c").assign(y=np.arange(60) % 2)
    scores = wfs.score(frame, target="y", binning="mdl")
    assert (scores["bins"] > 1).sum() > 0
    assert (scores["verdict"] != "noise").mean() <= 0.02


@pytest.mark.parametrize("rows", [3_000, 80_000])
def test_a_step_is_found_and_an_identifier_is_still_one(rows):
    frame = mixed(0, rows).assign(
        number=np.arange(rows), y=lambda frame: (frame["normal"] > 0.7) ^ (frame.index % 10 == 0)
    )
    bins = wfs.bins(frame, target="y", binning="mdl", features="normal")
    assert np.abs(bins["upper"].dropna() - 0.7).max() < 0.03
    assert (
        wfs.score(frame, target="y", binning="mdl").set_index("feature").loc["number", "verdict"]
        == "identifier"
    )
