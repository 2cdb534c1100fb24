"""Gini, KS, and saved bins on later rows."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score, roc_curve

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.tables import mixed


def gini_and_ks(y, risk, weights=None):
    false, true, _ = roc_curve(y, risk, sample_weight=weights, drop_intermediate=False)
    return 2 * roc_auc_score(y, risk, sample_weight=weights) - 1, np.abs(true - false).max()


@pytest.mark.parametrize("weight", [None, "w"])
def test_gini_and_ks_are_those_of_the_bins_by_event_rate(weight):
    frame = mixed(0).assign(w=lambda frame: 1.0 + frame.index % 3 if weight else 1.0)
    options = {"target": "y", "weight": weight, "features": "normal,zeros,colour,town"}
    bins = wfs.bins(frame, **options)
    for row in wfs.score(frame, **options).to_dict("records"):
        values = frame[row["feature"]]
        if row["kind"] == "numeric":
            values = oracle.placed(values, bins[bins["feature"] == row["feature"]])
        sums = (
            pd.DataFrame({"e": frame["y"] * frame["w"], "w": frame["w"]})
            .groupby(values, dropna=False)
            .transform("sum")
        )
        assert (row["gini"], row["ks"]) == pytest.approx(
            gini_and_ks(frame["y"], sums["e"] / sums["w"], frame["w"])
        )
    assert wfs.score(mixed(0, classes=3), target="y")[["gini", "ks"]].isna().all(axis=None)


@pytest.mark.parametrize("binning", ["quantile", "optimal"])
def test_saved_bins_are_validated_on_later_rows(tmp_path, binning):
    earlier, later, path = mixed(0, 3000), mixed(1, 2000), tmp_path / "bins.json"
    earlier.loc[:9, "town"] = [f"hamlet {number}" for number in range(10)]
    later = later.assign(normal=-later["normal"], colour=later["colour"].replace("r", "new")).dropna(
        subset="whole"
    )
    wfs.bins(earlier, target="y", save_bins=path, binning=binning, special={"zeros": 0})
    for row in wfs.score(later, target="y", use_bins=path).to_dict("records"):
        name = row["feature"]
        before, now = (wfs.apply(path, frame, woe=True)[name] for frame in (earlier, later))
        assert (row["gini"], row["ks"]) == pytest.approx(gini_and_ks(later["y"], now), abs=1e-9), name
        assert row["saved_gini"] == pytest.approx(gini_and_ks(earlier["y"], before)[0], abs=1e-9), name
        assert row["psi"] == pytest.approx(
            oracle.psi(*(wfs.apply(path, f)[name] for f in (earlier, later)))
        ), name


def test_the_terminal_shows_the_validation(cli, fixtures):
    saved = fixtures / "saved" / "bins-v2.json"
    shown = cli("score", fixtures / "customers.csv", "--target", "churn", "--use-bins", saved).stdout
    assert shown.split()[:6] == ["feature", "bits", "gini", "was", "psi", "verdict"]


def test_the_first_format_has_no_shares_to_compare_with(fixtures):
    scores = wfs.score(
        fixtures / "customers.csv", target="churn", use_bins=fixtures / "saved" / "bins-v1.json"
    )
    assert scores[["saved_gini", "psi"]].isna().all(axis=None) and scores["gini"].notna().all()


def test_the_second_format_gives_the_values_that_it_holds(fixtures):
    path, frame = fixtures / "saved" / "bins-v2.json", pd.read_csv(fixtures / "customers.csv")
    document = json.loads(path.read_text())
    contract, calls = (
        next(c for c in document["columns"] if c["name"] == n) for n in ("contract", "support_calls")
    )
    woe = wfs.apply(path, fixtures / "customers.csv", woe=True)
    assert document["version"] == 2 and ["one year", "two years"] in map(sorted, contract["groups"])
    assert set(woe.loc[frame["contract"] != "monthly", "contract"]) == {min(contract["woe"].values())}
    assert set(woe.loc[frame["support_calls"] == 0, "support_calls"]) == {calls["woe"]["special 0"]}
