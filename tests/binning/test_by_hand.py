"""Special values and the user's own cuts."""

import json

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.tables import assert_coded_bins, coded, melted


@pytest.mark.parametrize("binning", ["quantile", "mdl", "monotone", "optimal"])
@pytest.mark.parametrize("rows", [3000, 60_000])
def test_special_values_get_their_own_bins(binning, rows, tmp_path):
    frame, path = coded(rows), tmp_path / "bins.json"
    bins = wfs.bins(frame, target="y", special=[-9, 1, 250.5], binning=binning, save_bins=path)
    assert_coded_bins(frame, bins)
    oracle.assert_same(wfs.bins(frame, target="y", use_bins=path), bins)
    applied = wfs.apply(path, frame)
    for name, rows in bins.dropna(subset="bin").groupby("feature"):
        assert applied[name].value_counts().to_dict() == rows.set_index("bin")["rows"].to_dict(), name


def test_special_values_by_column_in_a_wide_and_a_long_table():
    frame = coded(3000)[["score", "amount", "y"]]
    bins = wfs.bins(frame, target="y", special={"SCORE": -9})
    assert list(bins.loc[bins["bin"] == "special -9", "feature"]) == ["score"]
    options = {"target": "y", "special": {"score": [-9]}, "cuts": {"amount": [100, 300]}}
    oracle.assert_same(wfs.bins(melted(frame, "y"), long=True, **options), wfs.bins(frame, **options))


def test_a_special_value_in_one_row_or_in_none_keeps_its_bin(tmp_path):
    frame = pd.DataFrame({"x": [-9, *range(1, 41)] + [*range(1, 41)] * 20})
    wfs.bins(frame.assign(y=frame["x"] % 2), target="y", special=[-9, -8], save_bins=tmp_path / "b.json")
    later = pd.DataFrame({"x": [-9, -8, -7]})
    assert list(wfs.apply(tmp_path / "b.json", later)["x"]) == ["special -9", "special -8", "1"]
    assert list(np.sign(wfs.apply(tmp_path / "b.json", later, woe=True)["x"])[:2]) == [1, 0]


def test_a_note_proposes_codes_and_not_scales():
    random = np.random.default_rng(0)
    luck, usual = random.random(2000), random.integers(0, 80, 2000)
    frame = pd.DataFrame(
        {
            "months": np.where(luck < 0.1, random.choice([-9, -8], 2000), usual),
            "income": np.where(luck < 0.01, 99_999_999, usual * 1000),
            "delta": np.where(luck < 0.05, -999, usual - 40),
            "rating": usual % 5 - 2,
            "percent": random.integers(0, 100, 2000),
            "change": random.integers(-9, 10, 2000),
            "y": luck < 0.3,
        }
    )
    [note] = [note for note in wfs.score(frame, target="y").attrs["notes"] if "--special" in note]
    assert "In 'delta', 'income', 'months'," in note and "--special=-999,-9,-8,99999999 " in note
    notes = wfs.bins(frame, target="y", special=[-999, -9, -8, 99_999_999]).attrs["notes"]
    assert not [note for note in notes if "--special" in note]


@pytest.mark.parametrize("binning", ["quantile", "optimal"])
def test_cuts_by_hand_leave_the_other_columns_to_the_binner(cli, fixtures, binning):
    customers, options = fixtures / "customers.csv", {"target": "churn", "binning": binning}
    done = cli(
        *["bins", customers, "--target", "churn", "--binning", binning, "--format", "json"],
        *["--cuts", "tenure=12,6", "--cuts", "signed_up=20260228", "--special", "support_calls=0"],
    )
    bins, frame = pd.DataFrame(json.loads(done.stdout)).set_index("feature"), pd.read_csv(customers)
    assert list(bins.loc["tenure", "rows"]) == list(
        pd.cut(frame["tenure"], [-1, 6, 12, 999]).value_counts(sort=False)
    )
    assert bins.loc["signed_up", "rows"].iloc[0] == (frame["signed_up"] <= "2026-02-28").sum()
    assert "special 0" in list(bins.loc["support_calls", "bin"])
    expected = wfs.bins(customers, features="monthly_charge", **options)
    assert list(bins.loc[["monthly_charge"], "rows"]) == list(expected["rows"])


def test_the_target_can_be_cut_by_hand():
    frame = coded(3000)
    scores = wfs.score(frame, target="amount", features="score", cuts={"amount": [200]})
    oracle.assert_same(
        scores.drop(columns=["gini", "ks"]),
        wfs.score(
            frame.assign(amount=(frame["amount"] > 200).where(frame["amount"].notna())),
            target="amount",
            features="score",
        ).drop(columns=["gini", "ks"]),
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"special": "a,b"}, "must be numbers"),
        ({"special": {"scor": [1]}}, "Did you mean 'score'"),
        ({"cuts": {"score": "1;2"}}, "must be numbers"),
        ({"cuts": [1, 2]}, "dictionary by column"),
        ({"cuts": {"score": [1]}, "exclude": "score"}, "is not scored"),
        ({"cuts": {"score": [1]}, "categorical": "score"}, "cannot be cut"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(wfs.InputError, match=message):
        wfs.bins(coded(200), target="y", **options)


def test_cuts_and_groups_can_be_edited_and_refitted(fixtures, tmp_path):
    customers, path, refitted = fixtures / "customers.csv", tmp_path / "a.json", tmp_path / "b.json"
    wfs.bins(customers, target="churn", features="contract,tenure", binning="optimal", save_bins=path)
    document = json.loads(path.read_text())
    contract, tenure = document["columns"]
    contract["groups"], tenure["cuts"], tenure["special"] = (
        [["monthly"], ["one year", "two years"]],
        [10],
        [1],
    )
    path.write_text(json.dumps(document))
    with pytest.raises(wfs.InputError, match="'contract', 'tenure' .* were changed"):
        wfs.apply(path, customers, woe=True)
    unfitted = wfs.score(customers, target="churn", use_bins=path)
    assert unfitted[["gini", "psi"]].isna().all(axis=None) and "were edited" in " ".join(
        unfitted.attrs["notes"]
    )
    wfs.bins(customers, target="churn", use_bins=path, save_bins=refitted)
    frame, woe = pd.read_csv(customers), wfs.apply(refitted, customers, woe=True)
    is_event, places = frame["churn"] == "yes", np.where(frame["tenure"] == 1, 2, frame["tenure"] > 10)
    for name, bins in {"contract": frame["contract"] == "monthly", "tenure": places}.items():
        rate = is_event.groupby(bins).transform("mean")
        np.testing.assert_allclose(woe[name], np.log(rate / (1 - rate) * (~is_event).sum() / is_event.sum()))
    contract["groups"][0].append("one year")
    path.write_text(json.dumps(document))
    with pytest.raises(wfs.InputError, match="'one year' of 'contract' is in two groups"):
        wfs.bins(customers, target="churn", use_bins=path)


def test_a_long_table_takes_a_cut_with_an_exponent():
    frame = pd.DataFrame({"feature_name": "rate", "feature_value": [1e-6, 1e-4] * 50, "y": [0, 1] * 50})
    bins = wfs.bins(frame, target="y", long=True, cuts={"rate": [1e-5]})
    assert bins["upper"].dropna().tolist() == [1e-5]
