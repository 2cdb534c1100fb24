"""Monotone and optimal bins, against a brute-force search and their own constraints."""

import json
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

import warehouse_fs as wfs
from tests.support import oracle


def small_table(seed, values=8, rows=600):
    random = np.random.default_rng(seed)
    x = random.choice(values, rows, p=random.dirichlet(np.full(values, 2)))
    rates = np.clip(np.cumsum(random.normal(0, 0.17, values)) + 0.45, 0.05, 0.95)
    return pd.DataFrame({"x": x, "y": (random.random(rows) < rates[x]).astype(int)})


def turns(rates):
    return int(np.count_nonzero(np.diff(np.sign(np.diff(rates)))))


def keeps_the_rules(table, least_rows):
    """`table` has a row for each bin, with its non-events and its events."""
    if len(table) > 1 and table.sum(axis=1).min() < least_rows:
        return False
    pairs = (np.array(pair) for pair in pairwise(table))
    return all(pair.sum(axis=0).all() and chi2_contingency(pair, False).pvalue < 0.05 for pair in pairs)


def best_iv_by_search(frame, least_rows, most_turns):
    values, best = np.unique(frame["x"]), 0
    for cuts in (cuts for size in range(1, len(values)) for cuts in combinations(values[:-1], size)):
        bins = np.searchsorted(cuts, frame["x"])
        table = np.bincount(2 * bins + frame["y"], minlength=2 * len(cuts) + 2).reshape(-1, 2)
        if turns(table[:, 1] / table.sum(axis=1)) <= most_turns and keeps_the_rules(table, least_rows):
            best = max(best, oracle.measures(pd.Series(bins), frame["y"])["iv"])
    return best


@pytest.mark.parametrize("seed", range(12))
def test_the_merge_equals_a_brute_force_search(seed, monkeypatch):
    monkeypatch.setattr("warehouse_fs.binning.monotone.TURN_COST", 0)
    frame, min_bin = small_table(seed), [0.05, 0.15][seed % 2]
    for binning, most_turns in [("monotone", 0), ("optimal", 1)]:
        [iv] = wfs.score(frame, target="y", binning=binning, min_bin=min_bin)["iv"]
        assert iv == pytest.approx(best_iv_by_search(frame, min_bin * len(frame), most_turns), abs=1e-9)


@given(st.integers(0, 10**6), st.sampled_from([0.01, 0.05, 0.2]), st.sampled_from([None, "up", "down"]))
def test_every_constraint_holds(seed, min_bin, direction):
    frame = small_table(seed, values=[12, 300][seed % 2], rows=2000)
    frame = frame.assign(x=frame["x"].mask(frame.index % 11 == 0), level="l" + (frame["x"] % 30).astype(str))
    binning, directions = ["monotone", "optimal"][seed // 2 % 2], direction and {"x": direction}
    bins = wfs.bins(frame, target="y", binning=binning, min_bin=min_bin, direction=directions).dropna(
        subset="bin"
    )
    numbers, levels = bins[bins["feature"] == "x"], bins[bins["feature"] == "level"].sort_values("event_rate")
    for rows in (numbers, levels):
        table = np.column_stack([rows["rows"] - rows["events"], rows["events"]]).astype(int)
        assert keeps_the_rules(table, min_bin * len(frame))
    assert turns(numbers["event_rate"]) <= (binning == "optimal" and not direction)
    assert not direction or (np.diff(numbers["event_rate"]) * {"up": 1, "down": -1}[direction] > 0).all()
    assert list(numbers["rows"]) == list(
        pd.Series(oracle.placed(frame["x"], numbers)).value_counts().sort_index()
    )


def test_only_optimal_bins_turn_and_only_with_evidence():
    random = np.random.default_rng(0)
    x, other = random.normal(size=(2, 60_000))
    frame = pd.DataFrame({"valley": x, "rising": other})
    frame["y"] = random.random(len(x)) < 1 / (1 + np.exp(2 - 0.5 * x**2 - other))
    for binning, expected in [("monotone", [0, 0]), ("optimal", [0, 1])]:
        rates = wfs.bins(frame, target="y", binning=binning).groupby("feature")["event_rate"]
        assert list(rates.agg(turns)) == expected and rates.size().min() > 1


@pytest.mark.parametrize("weight", [None, "w"])
def test_the_means_of_a_numeric_target_only_fall(weight):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=8000), "w": random.uniform(1, 5, 8000)})
    frame["y"] = random.lognormal(-0.4 * frame["x"] + 0.3 * np.sin(5 * frame["x"]))
    bins = wfs.bins(frame, target="y", features="x", binning="monotone", weight=weight)
    weights, places = frame["w"] if weight else pd.Series(1, frame.index), oracle.placed(frame["x"], bins)
    sizes = weights.groupby(places).sum()
    assert len(bins) > 2 and sizes.min() >= 0.05 * weights.sum()
    assert ((frame["y"] * weights).groupby(places).sum() / sizes).is_monotonic_decreasing


def test_counts_are_rows_and_the_scale_of_weights_is_nothing():
    frame = small_table(3)
    counted = frame.value_counts().reset_index(name="n")
    expected = wfs.bins(frame, target="y", binning="optimal")
    oracle.assert_same(wfs.bins(counted, target="y", count="n", binning="optimal"), expected)
    oracle.assert_same(wfs.bins(frame.assign(w=1000.0), target="y", weight="w", binning="optimal"), expected)


@pytest.mark.parametrize("binning", ["monotone", "optimal"])
@pytest.mark.slow
def test_noise_does_not_get_through(binning):
    random = np.random.default_rng(1)
    columns = {f"n{place}": random.normal(size=3000) for place in range(150)}
    columns |= {
        f"l{size}": np.char.add("v", random.integers(0, size, 3000).astype(str)) for size in range(3, 600, 4)
    }
    scores = wfs.score(
        pd.DataFrame(columns).assign(y=random.random(3000) < 0.15), target="y", binning=binning
    )
    assert (~scores["verdict"].isin(["noise", "identifier"])).mean() <= 0.02


def test_many_levels_become_a_few_groups_and_rare_ones_pool():
    random = np.random.default_rng(0)
    zips = np.minimum(random.zipf(1.2, 40_000), 800)
    frame = pd.DataFrame(
        {"zip": np.char.add("z", zips.astype(str)), "token": [f"u{n}" for n in range(40_000)]}
    )
    frame["y"] = random.random(len(frame)) < 0.05 + 0.1 * (zips % 3)
    bins = wfs.bins(frame, target="y", binning="monotone", features="zip")
    groups = {
        level: label
        for label, levels in zip(bins["bin"], bins["levels"].map(json.loads), strict=True)
        for level in levels
    }
    assert 3 <= len(bins) <= 8 and "(other)" in groups and "z799" not in groups
    placed = frame["zip"].map(groups).fillna(groups["(other)"])
    assert bins.set_index("bin")["events"].to_dict() == frame["y"].groupby(placed).sum().to_dict()
    scores = wfs.score(frame, target="y", binning="monotone").set_index("feature")
    assert list(scores["verdict"]) == ["useful", "identifier"]
    assert scores.loc["zip", "iv"] == pytest.approx(oracle.measures(placed, frame["y"])["iv"])


def test_a_leak_in_fewer_rows_than_a_bin_is_still_named():
    y = np.arange(20_000) % 10 == 0
    frame = pd.DataFrame({"fee": np.where(np.arange(20_000) % 50 == 0, np.arange(20_000) + 1.5, 0), "y": y})
    assert list(wfs.score(frame, target="y", binning="optimal")["verdict"]) == ["suspicious"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_bin": 0.1}, "need --binning monotone"),
        ({"binning": "optimal", "min_bin": 5}, "a share from 0 to 0.5"),
        ({"binning": "optimal", "direction": {"x": "sideways"}}, "up or down"),
        ({"binning": "optimal", "categorical": "y"}, "two classes or an amount"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(wfs.InputError, match=message):
        wfs.bins(small_table(0).assign(y=lambda frame: frame.index % 3), target="y", **options)


@pytest.mark.slow
def test_noise_seldom_turns_and_bins_says_that_it_is_noise():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(3000, 100))).add_prefix("c").assign(y=random.random(3000) < 0.2)
    bins = wfs.bins(frame, target="y", binning="optimal")
    assert bins.groupby("feature")["event_rate"].agg(turns).mean() <= 0.05
    assert "may differ by chance alone" in " ".join(bins.attrs["notes"])


def test_drift_never_goes_by_merged_bins(tmp_path):
    frame = small_table(0, values=300, rows=2000).assign(half=np.arange(2000) // 1000)
    frame["channel"] = np.where((frame.index % 5 == 0) == frame["half"], "shop", "web")
    with pytest.raises(wfs.InputError, match="hide a shift"):
        wfs.drift(frame, target="y", by="half", binning="optimal")
    wfs.report(frame, target="y", drift="half", binning="optimal", min_bin=0.1, output=tmp_path / "r.html")
    assert (
        f"{oracle.psi(frame['channel'][:1000], frame['channel'][1000:]):.3f}"
        in (tmp_path / "r.html").read_text()
    )


def test_a_key_that_a_filter_made_common_is_in_no_group(tmp_path):
    frame = pd.DataFrame(
        {"contact": [f"p{n % 10}@example.com" for n in range(100)], "y": np.arange(100) % 10 < 5}
    )
    wfs.report(
        frame, target="y", binning="optimal", output=tmp_path / "r.html", save_bins=tmp_path / "b.json"
    )
    assert not [file for file in tmp_path.iterdir() if "@example" in file.read_text()]


def test_a_special_level_joins_no_group_and_levels_take_no_direction():
    frame = small_table(0).assign(x=lambda frame: frame["x"].mask(frame.index % 100 == 0, -9))
    options = {"target": "y", "categorical": "x", "binning": "optimal"}
    assert wfs.bins(frame, special=-9, **options).set_index("bin").loc["-9", "rows"] == 6
    with pytest.raises(wfs.InputError, match="no direction"):
        wfs.bins(frame, direction={"x": "up"}, **options)


def test_a_wrong_direction_gets_a_note():
    frame = pd.DataFrame({"x": np.arange(1000) % 4, "y": np.arange(1000) % 4 + np.arange(1000) % 7 > 5})
    scores = wfs.score(frame, target="y", binning="monotone", direction={"x": "down"})
    assert "'x' merged into one bin" in " ".join(scores.attrs["notes"])


def test_a_special_bin_does_not_hide_that_the_rest_merged():
    x = np.arange(1000) % 4
    frame = pd.DataFrame({"x": np.where(np.arange(1000) % 25 == 0, -9, x), "y": x + np.arange(1000) % 7 > 5})
    scores = wfs.score(frame, target="y", binning="monotone", direction={"x": "down"}, special=-9)
    assert "'x' merged into one bin" in " ".join(scores.attrs["notes"])


def test_a_special_level_is_known_in_any_spelling():
    frame = small_table(0).assign(
        x=lambda frame: frame["x"].mask(frame.index % 100 == 0, -9).map("{:.2f}".format)
    )
    bins = wfs.bins(frame, target="y", categorical="x", binning="optimal", special=-9)
    assert bins.set_index("bin").loc["-9.00", "rows"] == 6
