import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support import oracle
from warehouse_fs.output.drift import worst_periods


def loans(per_month):
    random = np.random.default_rng(0)
    month = np.repeat([0, 1, 2], per_month)
    rows = len(month)
    income = random.normal(np.where(month == 2, 1, 0))
    return pd.DataFrame(
        {
            "opened": pd.Timestamp("2024-01-01")
            + pd.to_timedelta(month * 31 + random.integers(0, 28, rows), "D"),
            "income": np.where(random.random(rows) < 0.1, np.nan, income),
            "emptied": np.where(month == 1, np.abs(income), income),
            "channel": np.where(
                (month == 2) & (random.random(rows) < 0.3), "app", random.choice(["web", "shop"], rows)
            ),
            "postcode": [
                f"p{number}" for number in random.integers(0, 900, rows) * (random.random(rows) < 0.7)
            ],
            "token": [f"t{number}" for number in range(rows)],
            "switched_on": np.where(month == 2, random.integers(0, 2, rows), 0),
            "bad": (random.random(rows) < np.where((income > 0) & (month == 0), 0.6, 0.2)).astype(float),
        }
    )


@pytest.fixture(scope="module")
def frame():
    return loans(2_000)


@pytest.fixture(scope="module")
def drift(frame):
    return wfs.drift(frame, by="opened").set_index("feature")


def test_psi_follows_its_definition_under_the_first_periods_cuts(frame, drift):
    months = [rows for _, rows in frame.groupby(frame["opened"].dt.month)]
    bins = wfs.bins(months[0], target="bad")
    for name in ["income", "emptied", "channel"]:
        labels = [
            rows[name]
            if name == "channel"
            else oracle.placed(rows[name], bins[bins["feature"] == name]).astype(str)
            for rows in months
        ]
        assert list(drift.loc[name, "psi"]) == pytest.approx(
            [oracle.psi(labels[0], other) for other in labels], abs=1e-9
        )
    assert list(drift.loc["income", "verdict"]) == ["stable", "stable", "shifted"]
    assert list(drift.loc["income", "opened"].astype(str)) == ["2024-01-01", "2024-02-01", "2024-03-01"]


def test_many_values_raise_no_alarm_and_an_identifier_is_not_assessed(drift):
    assert drift.loc["postcode", "psi"].max() < 0.02
    assert drift.loc["token", "psi"].isna().all()


def test_a_column_that_was_constant_can_shift(drift):
    assert list(drift.loc["switched_on", "verdict"]) == ["stable", "stable", "shifted"]


def test_gain_moves_and_rows_without_a_target_still_count_for_psi(frame, drift):
    recent = frame.assign(bad=frame["bad"].mask((frame["opened"] >= "2024-03-01") | (frame.index % 5 == 0)))
    with_target = wfs.drift(recent, by="opened", target="bad").set_index("feature").loc["channel"]
    assert list(with_target["psi"]) == list(drift.loc["channel", "psi"])
    gains = [
        oracle.measures(rows["channel"], rows["bad"])["gain"]
        for _, rows in recent.dropna(subset="bad").groupby(frame["opened"].dt.month)
    ]
    assert list(with_target["gain"]) == pytest.approx([*gains, np.nan], nan_ok=True)
    assert with_target["gain_change"].iloc[1] == pytest.approx(gains[1] - gains[0])


def test_a_large_table_gives_nearly_the_exact_value():
    large = loans(40_000)
    first, last = large["income"][:40_000], large["income"][80_000:]
    edges = [-np.inf, *first.quantile(np.arange(1, 10) / 10), np.inf]
    expected = oracle.psi(*(pd.cut(values, edges, labels=False).astype(str) for values in (first, last)))
    assert wfs.drift(large, by="opened", target="bad", features="income")["psi"].iloc[-1] == pytest.approx(
        expected, rel=0.03
    )


@pytest.mark.parametrize(("period", "frequency"), [("day", "D"), ("week", "W")])
def test_dates_group_by_day_and_week(frame, period, frequency):
    found = wfs.drift(frame, by="opened", period=period, features="channel")
    assert list(found["rows"]) == list(frame.groupby(frame["opened"].dt.to_period(frequency)).size())


def test_one_period_is_refused(frame):
    with pytest.raises(wfs.InputError, match="two periods"):
        wfs.drift(frame[:100], by="opened")


def test_small_periods_raise_no_false_alarm(frame):
    verdicts = wfs.drift(frame[:2_000].assign(batch=np.arange(2_000) // 110), by="batch", exclude="opened")[
        "verdict"
    ]
    assert "too few rows" in set(verdicts) and not {"moving", "shifted"} & set(verdicts)


def test_a_tiny_first_period_is_not_called_stable(frame):
    drift = wfs.drift(frame[1_970:], by="opened", features="income,channel", baseline="2024-01")
    assert set(worst_periods(drift)["verdict"]) == {"too few rows"}
    assert "only 30 rows" in drift.attrs["notes"][-1]


def test_a_tiny_last_period_does_not_hide_the_others(frame):
    drift = wfs.drift(frame[:4_010], by="opened", features="income,emptied")
    assert drift["verdict"].iloc[-1] == "too few rows"
    assert list(worst_periods(drift)["verdict"]) == ["shifted", "stable"]


def test_a_period_needs_dates(frame):
    with pytest.raises(wfs.InputError, match="--period groups dates"):
        wfs.drift(frame, by="channel", period="month")
    assert "alphabetical" in wfs.drift(frame, by="channel", features="income").attrs["notes"][-1]
