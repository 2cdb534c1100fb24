import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs


def verdicts(source, target="y", **options):
    return wfs.score(source, target=target, **options).set_index("feature")["verdict"]


def sampling_weights(name, y, random):
    spread = {
        "none": np.ones(len(y)),
        "by class": np.where(y == 1, 1.0, 20.0),
        "lognormal": random.lognormal(0, 1, len(y)),
    }
    return spread[name]


@pytest.mark.parametrize("weights", ["none", "by class", "lognormal"])
@pytest.mark.parametrize(("rows", "rate"), [(2_000, 0.5), (20_000, 0.05)])
def test_noise_stays_noise(rows, rate, weights):
    random = np.random.default_rng(rows)
    sizes = np.geomspace(2, min(6000, rows // 3), 150).astype(int)
    frame = pd.DataFrame({f"c{index}": random.integers(0, size, rows) for index, size in enumerate(sizes)})
    frame["y"] = (random.random(rows) < rate).astype(int)
    frame["w"] = sampling_weights(weights, frame["y"], random)
    assert (verdicts(frame, weight="w", categorical="c*") != "noise").mean() <= 0.02


@pytest.mark.parametrize("weights", ["none", "by class", "lognormal"])
def test_a_real_effect_shows_through_weights(weights):
    random = np.random.default_rng(0)
    x = random.normal(size=20_000)
    y = (random.random(20_000) < 1 / (1 + np.exp(1 - 0.5 * x))).astype(int)
    row = wfs.score(
        pd.DataFrame({"x": x, "y": y, "w": sampling_weights(weights, y, random)}), target="y", weight="w"
    ).iloc[0]
    assert row["verdict"] == "useful"
    assert row["held_out_gain"] > 0.85 * row["gain"]


@pytest.mark.parametrize("rows", [3_000, 120_000])
def test_no_id_outranks_a_real_column(rows):
    random = np.random.default_rng(1)
    customer = np.arange(rows) // 6
    y = (customer >= customer.max() * 0.7).astype(int)
    frame = pd.DataFrame(
        {
            "row_number": np.arange(rows),
            "as_double": np.arange(rows) + 1000.0,
            "as_text": np.arange(rows).astype(str),
            "shuffled": random.permutation(rows),
            "vast": 10**18 + np.arange(rows),
            "token": [f"u{number:x}" for number in random.permutation(rows)],
            "repeating": [f"c{number}" for number in customer],
            "customer_id": customer,
            "real": random.normal(y * 0.5),
            "amount": random.integers(0, rows, rows),
            "cents": random.integers(0, rows * 1000, rows),
            "y": y,
        }
    )
    found = verdicts(frame)
    assert found[:3].to_dict() == {"real": "useful", "amount": "noise", "cents": "noise"}
    assert set(found[3:]) == {"identifier"}


@pytest.mark.parametrize("rows", [4_000, 150_000])
def test_leaks_are_suspicious_and_near_misses_are_not(rows):
    random = np.random.default_rng(2)
    delay = random.normal(20, 30, rows)
    y = (delay > 60).astype(int)
    frame = pd.DataFrame(
        {
            "copy": np.where(y, "late", "on time"),
            "delay": delay,
            "refund": y * (random.random(rows) < 0.6),
            "blurred": delay + random.normal(0, 25, rows),
            "y": y,
        }
    )
    assert verdicts(frame).to_dict() == {
        "copy": "suspicious",
        "delay": "suspicious",
        "refund": "suspicious",
        "blurred": "useful",
    }


def test_ranges_that_overlap_by_one_row_are_not_called_apart():
    x = np.random.default_rng(3).permutation(200_000) / 7
    y = (x > 199_950 / 7).astype(int)
    frame = pd.DataFrame({"apart": x, "touching": np.where(x == 0, 199_952 / 7, x), "y": y})
    reasons = wfs.score(frame, target="y").set_index("feature")["reason"]
    assert "do not overlap" in reasons["apart"] and "overlap" not in reasons["touching"]


def test_a_real_but_tiny_effect_is_weak():
    frame = pd.DataFrame({"x": list("aabb"), "y": [0, 1, 0, 1], "n": [51_000, 49_000, 49_000, 51_000]})
    assert verdicts(frame, count="n")["x"] == "weak"


@pytest.mark.parametrize(
    ("file", "target", "first", "expected"),
    [
        (
            "WA_Fn-UseC_-Telco-Customer-Churn.csv",
            "Churn",
            "Contract",
            {"customerID": "identifier", "gender": "noise", "TotalCharges": "useful"},
        ),
        (
            "titanic.csv",
            "Survived",
            "Sex",
            {"PassengerId": "identifier", "Name": "identifier", "Ticket": "identifier", "Fare": "useful"},
        ),
        ("bank-full.csv", "y", "duration", {"poutcome": "useful", "default": "weak"}),
        ("adult.parquet", "income", "relationship", {"education": "useful"}),
        ("mushroom.csv", "class", "odor", {"odor": "suspicious", "veil-type": "constant"}),
        ("ionosphere.csv", "class", None, {"a02": "constant", "a05": "useful"}),
        ("flights.parquet", "arr_delay", "dep_delay", {"year": "constant", "carrier": "useful"}),
    ],
)
def test_public_tables_read_as_an_analyst_would(public_data, file, target, first, expected):
    found = verdicts(public_data / file, target)
    assert found[list(expected)].to_dict() == expected
    assert first in (None, found.index[0])
