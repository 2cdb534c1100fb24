"""The rows that are held out: the latest, and whole customers."""

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support.planted import kept, labelled
from warehouse_fs.sklearn import ShortlistSelector


@pytest.fixture(scope="module")
def loans():
    """Five years. `fashion` reverses in the fourth, and `price` jumps in the fifth."""
    random, rows = np.random.default_rng(0), 10_000
    issued = pd.Timestamp("2013-01-01") + pd.to_timedelta(np.arange(rows) * 1826 // rows, "D")
    steady, fashion, price = random.normal(size=(3, rows))
    risk = steady + np.where(issued.year < 2016, 1, -1) * fashion + price
    data = {
        "issued": issued,
        "steady": steady,
        "fashion": fashion,
        "price": price + 3 * (issued.year == 2017),
    }
    return pd.DataFrame(data).assign(y=random.logistic(size=rows) < risk)


@pytest.mark.parametrize(
    "spell", [lambda day: day, lambda day: day.dt.year, lambda day: day.dt.strftime("FY %Y")]
)
def test_columns_that_shift_or_reverse_go_and_the_latest_rows_test(loans, spell):
    found = wfs.shortlist(loans.assign(issued=spell(loans["issued"])), target="y", time="issued")
    reasons = found.set_index("feature")["reason"].str.replace("FY ", "")
    assert kept(found) == {"steady"}
    assert reasons["fashion"].startswith("reverses in 2016") and reasons["price"].startswith("shifts in 2017")
    assert found.attrs["summary"]["rows_held_out"] == (loans["issued"].dt.year == 2017).sum()


def test_the_latest_outcomes_have_no_say_in_the_choice(loans):
    is_late = loans["issued"].dt.year == 2017
    spoilt = loans.assign(y=loans["y"] ^ is_late)
    found = wfs.shortlist(spoilt, target="y", time="issued", allow="*")
    assert {"steady", "price"} <= kept(found)
    assert found.attrs["summary"]["skill_kept"] < 0.5
    assert any("no better than chance" in note for note in found.attrs["notes"])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: {"issued": rows["issued"].dt.strftime("%d/%m/%Y")}, "dates as text"),
        (lambda rows: {"issued": rows.index > 100}, "cannot hold out about a fifth"),
        (lambda rows: {"customer": np.maximum(rows.index, 7_000)}, "holds 70% of the rows"),
    ],
)
def test_splits_that_would_mislead_are_refused(loans, spoil, message):
    with pytest.raises(wfs.InputError, match=message):
        wfs.shortlist(
            loans.assign(customer=loans.index).assign(**spoil(loans)),
            target="y",
            time="issued",
            id="customer",
        )


def test_latest_rows_without_events_are_refused(loans):
    with pytest.raises(wfs.InputError, match="latest rows all have the same outcome"):
        wfs.shortlist(
            loans.assign(y=loans["y"] & (loans["issued"].dt.year < 2017)), target="y", time="issued"
        )


@pytest.fixture(scope="module")
def months():
    """Twelve rows of each customer. Their traits tell them apart, and say nothing of a new one."""
    random = np.random.default_rng(0)
    customers = pd.DataFrame(random.normal(size=(300, 4))).add_prefix("trait")
    customers = customers.assign(customer=[f"C{n:05}" for n in range(300)], y=random.random(300) < 0.4)
    return customers.merge(pd.DataFrame({"month": range(12)}), how="cross")


@pytest.mark.parametrize("options", [{"id": "customer"}, {}, {"id": "customer", "time": "month"}])
def test_a_customer_stays_on_one_side(months, options):
    assert kept(wfs.shortlist(months.drop(columns="customer"), target="y", allow="*"))
    found = wfs.shortlist(months, target="y", allow="trait*", **options)
    assert kept(found) == set()
    assert any("each 'customer' stayed on one side" in note for note in found.attrs["notes"])
    assert np.ptp(found.attrs["summary"]["interval_all"]) > 0.15  # As for under 100 customers, not 720 rows.


def test_each_engine_gives_the_same_shortlist(live, tmp_path):
    data = labelled(1_500).drop(columns=[f"noise{place}" for place in range(2, 8)])
    data["day"] = (pd.Timestamp("2024-01-01") + pd.to_timedelta(data.index // 4, "D")).date
    data["amount"] = (data["y"] + data["noise1"]).round(3)
    name, options = live.load(data), {"target": "y", "time": "day", "exclude": "amount"}
    found = wfs.shortlist(live.source, name, **options)
    pd.testing.assert_frame_equal(found, wfs.shortlist(data, **options))
    assert len(live.run(found.attrs["select"])) == len(data)

    options = {"target": "amount", "features": "noise1,plan", "sample": 1_000, "id": "customer_id"}
    sampled = wfs.shortlist(live.source, name, output=tmp_path / "page.html", **options)
    assert "noise1" in kept(sampled) and 900 < sampled.attrs["summary"]["rows_sampled"] < 1_100
    mean = data.loc[data["noise1"].rank() > 1_350, "amount"].mean()
    assert f'<td class="mean">{mean:.2f}' in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_the_end_of_time_is_no_time(loans):
    is_open = loans.index % 4 == 0
    issued = loans["issued"].astype("datetime64[s]").mask(is_open, np.datetime64("9999-12-31", "s"))
    found = wfs.shortlist(
        loans.assign(issued=issued, steady=loans["steady"] + 5 * is_open), target="y", time="issued"
    )
    assert "steady" in kept(found) and any("the latest, of 2017." in note for note in found.attrs["notes"])


def test_a_selector_on_too_few_rows_keeps_no_key(months):
    few = months.iloc[::100]
    with pytest.warns(UserWarning, match="too few"):
        selector = ShortlistSelector(id="customer", time="month").fit(few.drop(columns="y"), few["y"])
    assert list(selector.get_feature_names_out()) == [f"trait{place}" for place in range(4)]
