"""What drift must see, what it must not, and what it compares with."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.raw_tables import FEED_VERDICTS, feed


@pytest.mark.parametrize("rows", [1_500, 30_000])
def test_each_kind_of_change_is_seen_past_a_stub(rows):
    drift = wfs.drift(feed(rows), by="week", target="y")
    verdicts = drift.pivot(index="feature", columns="week", values="verdict")
    assert verdicts["week 11"].to_dict() == FEED_VERDICTS
    assert set(verdicts["week 10"]) == {"stable"} and set(verdicts["week 8"]) == {"too few rows"}
    assert set(drift.loc[drift["is_baseline"], "week"]) == {"week 9"}


def test_gini_is_that_of_the_baselines_woe():
    frame = feed().assign(x=lambda frame: np.random.default_rng(1).normal(frame["y"] * 0.8))
    bins = wfs.bins(frame[frame["week"] == "week 9"], target="y", features="x")
    woe = bins["woe"].to_numpy()[oracle.placed(frame["x"], bins).astype(int) - 1]
    drift = wfs.drift(frame, by="week", target="y", features="x").set_index("week")
    for week in ["week 9", "week 10", "week 11"]:
        chosen = frame["week"] == week
        assert drift.loc[week, "gini"] == pytest.approx(
            2 * roc_auc_score(frame["y"][chosen], woe[chosen]) - 1
        )


def test_saved_bins_show_a_reversed_effect(tmp_path):
    frame, path = feed(), tmp_path / "bins.json"
    options = {"target": "y", "features": "channel,steady"}
    wfs.bins(frame, where="week = 'week 9'", save_bins=path, **options)
    for week, verdict in {"week 10": "useful", "week 11": "reversed"}.items():
        scores = wfs.score(frame, where=f"week = '{week}'", use_bins=path, **options)
        assert list(scores["verdict"]) == [verdict, "noise"]


@pytest.mark.parametrize(
    "periods",
    [
        ["8", "9", "10", "13"],
        ["Nov", "Dec"],
        ["April", "august", "Sept"],
        ["Dec-23", "Jan-24", "Feb-24"],
        ["Dec 2023", "Jan 2024", "Apr 2024"],
        ["Q4 2023", "Q1 2024", "Q2 2024"],
        ["2023-W52", "2024-W9", "2024-W10"],
        pd.CategoricalDtype(["Nov", "Dec", "Jan"], ordered=True),
        pd.CategoricalDtype(["pilot", "launch", "after"], ordered=True),
    ],
    ids=str,
)
def test_periods_come_in_their_real_order(periods):
    labels = list(getattr(periods, "categories", periods))
    column = pd.Series(labels[::-1] * 100, dtype=None if isinstance(periods, list) else periods)
    drift = wfs.drift(pd.DataFrame({"period": column, "x": column.index % 7}), by="period")
    assert list(drift["period"]) == labels


@pytest.mark.parametrize(
    ("baseline", "months"), [("2024-02", [2]), ("2024-02-17", [2]), ("2024-01..2024-02", [1, 2]), (2025, [1])]
)
def test_a_baseline_may_be_any_period_or_a_run(baseline, months):
    days = pd.to_datetime(["2024-01-05", "2024-02-05", "2024-03-05", "2025-01-05"]).repeat(500)
    level = np.random.default_rng(0).random(2_000) < np.repeat([0.2, 0.4, 0.6, 0.8], 500)
    drift = wfs.drift(pd.DataFrame({"day": days, "x": level}), by="day", baseline=baseline)
    is_base = days.month.isin(months) & (days.year == int(str(baseline)[:4]))
    expected = [oracle.psi(level[is_base], level[days == day]) for day in days.unique()]
    assert list(drift["psi"]) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("baseline", ["week 7", "week 11..week 9"])
def test_a_baseline_that_is_no_period_is_refused(on_duckdb, baseline):
    with pytest.raises(wfs.InputError, match="Its periods are 'week 8', 'week 9'"):
        wfs.drift(feed(), by="week", baseline=baseline)
    statement = wfs.sql(
        on_duckdb.source, on_duckdb.load(feed()), result="drift", by="week", baseline=baseline
    )
    with pytest.raises(Exception, match="baseline is not a period"):
        on_duckdb.run(statement)


@pytest.mark.parametrize("rows", [1_000, 5_000, 30_000])
@pytest.mark.slow
def test_two_samples_of_one_distribution_are_stable(rows):
    random, size = np.random.default_rng(rows), 2 * rows
    shapes = [
        lambda: random.standard_cauchy(size),
        lambda: random.pareto(0.5, size).round() * (random.random(size) < 0.3),
        lambda: np.char.add("z", random.zipf(1.1, size).clip(max=10**6).astype(str)),
        lambda: np.char.add("u", random.integers(0, 3_000, size).astype(str)),
        lambda: np.char.add("h", random.integers(0, 90, size).astype(str)),
    ]
    frame = pd.DataFrame({f"c{index}": shapes[index % 5]() for index in range(100)})
    frame = frame.assign(half=np.arange(size) // rows, y=random.random(size) < 0.2)
    verdicts = wfs.drift(frame, by="half", target="y").query("half == 1")["verdict"]
    assert (verdicts == "stable").mean() >= 0.99


def test_a_time_zone_is_named():
    moments = pd.date_range("2024-01-01", periods=1_500, freq="h", tz="Asia/Tokyo")
    drift = wfs.drift(pd.DataFrame({"at": moments, "x": np.arange(1_500) % 5}), by="at")
    assert list(drift["is_baseline"]) == [False, True, False, False]
    assert "time zone UTC" in " ".join(drift.attrs["notes"])
