"""Leaks, keys, tails and codes, and how often each rule is wrong."""

import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.raw_tables import LOAN_VERDICTS, by_verdict, loans

LABELS = tomllib.loads((Path(__file__).parents[1] / "support" / "leaks_and_keys.toml").read_text())
KNOWN_FALSE_ALARMS = {"odor", "a01"}
"""One explains 90 % of mushroom's target, and the other is 0 only for bad radar returns."""


@pytest.mark.parametrize("rows", [4_000, 60_000])
def test_a_raw_table_reads_as_an_analyst_would(rows):
    frame = loans(rows)
    scores = wfs.score(frame, target="y")
    assert by_verdict(scores) == LOAN_VERDICTS
    found = scores.set_index("feature")
    assert "as levels" in found.loc["branch", "reason"] and "highest" in found.loc["exposure", "reason"]
    assert list(found.loc[["campaign", "fee"], "kind"]) == ["categorical", "numeric"]
    assert found.loc["campaign", "bins"] == 3


def test_a_wide_bin_that_the_target_chose_is_no_default_value():
    assert by_verdict(wfs.score(loans(), target="y", binning="mdl")) == LOAN_VERDICTS


def test_a_hidden_effect_ranks_by_its_strength_and_keeps_the_gain_of_its_bins():
    frame = loans(20_000)[["branch", "exposure", "y"]]
    frame["faint"] = np.random.default_rng(1).normal(0.35 * frame["y"])
    scores = wfs.score(frame, target="y")
    assert list(scores["feature"]) == ["branch", "exposure", "faint"]
    assert scores["held_out_gain"][0] < scores["held_out_gain"][2]
    oracle.assert_scores(scores, wfs.bins(frame, target="y"), frame, "y")


def test_words_among_amounts_have_a_bin_each_unless_the_column_is_called_numeric():
    frame = loans()[["fee", "y"]]
    words = (frame["fee"] == "see invoice").sum()
    bins = wfs.bins(frame, target="y").set_index("bin")
    assert (len(bins), bins.loc["see invoice", "rows"]) == (11, words)
    assert wfs.score(frame, target="y", numeric="fee")["missing"][0] == words


def test_a_field_filled_in_for_a_few_of_several_classes_is_suspicious():
    random = np.random.default_rng(0)
    status = random.choice(["paid", "current", "late", "charged off"], 5_000, p=[0.5, 0.35, 0.05, 0.1])
    luck = random.random(5_000)
    frame = pd.DataFrame(
        {
            "recovered": np.where((status == "charged off") & (luck < 0.2), luck, 0),
            "reminder": np.where(np.isin(status, ["late", "charged off"]) & (luck < 0.3), "sent", None),
            "honest": np.where(luck < np.where(status == "late", 0.3, 0.02), 1, 0),
            "status": status,
        }
    )
    assert by_verdict(wfs.score(frame, target="status")) == {
        "suspicious": {"recovered", "reminder"},
        "useful": {"honest"},
    }


@pytest.mark.parametrize(
    ("shifts", "towering"), [([2, 1.8, 0.6, 0.5, 0.4, 0.3, 0], 2), ([2, 1.7, 1.4, 1.1, 0.8, 0.6, 0.4], 0)]
)
def test_columns_above_a_cliff_are_asked_about(shifts, towering):
    random = np.random.default_rng(0)
    y = random.integers(0, 2, 3_000)
    frame = pd.DataFrame({f"x{n}": random.logistic(1.7 * shift * y) for n, shift in enumerate(shifts)})
    reasons = wfs.score(frame.assign(y=y), target="y")["reason"]
    notes = wfs.select_jmi(frame.assign(y=y), target="y", k=3).attrs["notes"]
    assert any("a leak unless" in note for note in notes) == bool(towering)
    assert list(reasons.str.contains("leak")) == [True] * towering + [False] * (len(shifts) - towering)


@pytest.mark.parametrize("weights", [False, True])
@pytest.mark.parametrize("rate", [0.002, 0.01, 0.1, 0.5])
def test_few_noise_columns_escape(rate, weights):
    rows, random = 20_000, np.random.default_rng(int(rate * 1_000))
    shapes = [
        lambda: random.lognormal(size=rows),
        lambda: random.integers(0, 60, rows),
        lambda: random.integers(0, 900, rows),
        lambda: random.geometric(0.2, rows),
        lambda: random.lognormal(size=rows) * (random.random(rows) < 0.05),
    ]
    frame = pd.DataFrame({f"c{index}": shapes[index % 5]() for index in range(250)})
    frame = frame.assign(y=random.random(rows) < rate, w=random.lognormal(0, weights, rows))
    assert (wfs.score(frame, target="y", weight="w")["verdict"] != "noise").mean() <= 0.02


@pytest.mark.parametrize("rate", [0.005, 0.01, 0.04])
def test_twenty_times_the_risk_in_a_thin_tail_is_found(rate):
    found = 0
    for seed in range(10):
        random = np.random.default_rng(seed)
        x = random.normal(size=20_000)
        y = random.random(20_000) < np.where(x > np.quantile(x, 0.995), 20 * rate, rate)
        reasons = wfs.score(pd.DataFrame({"top": x, "bottom": -x, "y": y}), target="y").set_index("feature")
        found += "highest" in reasons.loc["top", "reason"] and "lowest" in reasons.loc["bottom", "reason"]
    assert found >= 8


@pytest.mark.parametrize("file", LABELS)
def test_no_ordinary_column_of_a_public_table_is_accused_and_no_key_is_missed(public_data, file):
    labels = LABELS[file]
    found = by_verdict(wfs.score(public_data / file, target=labels["target"]))
    assert found.get("identifier", set()) - set(labels["doubtful"]) == set(labels["keys"])
    assert found.get("suspicious", set()) <= {*labels["leaks"], *labels["doubtful"], *KNOWN_FALSE_ALARMS}


def test_a_raw_loan_export_shows_its_leaks(public_data):
    found = wfs.score(public_data / "credit" / "lending_club.csv.gz", target="loan_status").set_index(
        "feature"
    )
    filled_later = found.filter(regex="recover|settlement", axis="index")
    assert list(filled_later["verdict"]) == ["suspicious"] * 9
    strong = ["last_fico_range_high", "last_fico_range_low", "last_pymnt_amnt", "total_rec_prncp"]
    assert found.loc[strong, "reason"].str.contains("leak").all()
