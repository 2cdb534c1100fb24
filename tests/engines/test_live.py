"""One suite for the functions, on each engine that they take as a source. DuckDB is the yardstick."""

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.awkward import HOSTILE, engine_traps, traps
from tests.support.raw_tables import feed, loans
from tests.support.tables import melted, mixed
from tests.support.warehouses import as_pandas

FRAME = mixed(0)


@pytest.fixture
def same(remote):
    """Asserts that a function gives on the engine what it gives on DuckDB."""

    def check(function, data, **options):
        found = function(remote.source, remote.load(data), **options)
        oracle.assert_same(found, function(data, **options))
        return found

    return check


@pytest.mark.parametrize("table", [traps, engine_traps])
def test_every_trap(same, table):
    same(wfs.score, table(), target="y")
    same(wfs.bins, table(), target="y")


def test_raw_tables(same):
    same(wfs.score, loans(), target="y")
    same(wfs.drift, feed(), target="y", by="week")


def test_weights_segments_periods_and_a_numeric_target(same):
    frame = FRAME.assign(
        w=0.5 + FRAME.index % 4,
        n=FRAME.index % 4,
        day=(pd.Timestamp("1969-11-20") + pd.to_timedelta(FRAME.index // 9, "D")).date,
    )
    same(wfs.score, frame, target="y", weight="w", count="n", by="colour", where="whole > 1")
    same(wfs.drift, frame, target="y", by="day", period="week", baseline="1970-01-01")
    same(wfs.bins, frame, target="normal", features="skewed,colour")


def test_two_thousand_features_of_a_long_table(same):
    names = [*HOSTILE, "loan_no", "order key\n", *(f"f{number}" for number in range(2000))]
    values = np.random.default_rng(0).integers(0, 4, (12, len(names)))
    same(
        wfs.score,
        melted(pd.DataFrame(values, columns=names).assign(y=[0, 1] * 6), "y"),
        target="y",
        long=True,
    )


def test_saved_bins_count_and_apply(remote, same, tmp_path):
    table, path = traps().drop_columns(["nested", "listed"]), tmp_path / "bins.json"
    name = remote.load(table)
    wfs.bins(remote.source, name, target="y", where="row_number < 60", save_bins=path, binning="mdl")
    same(wfs.score, table, target="y", use_bins=path)
    for woe in (False, True):
        applied = as_pandas(wfs.apply(path, remote.source, name, woe=woe, keep="row_number,vast"))
        expected = wfs.apply(path, table, woe=woe, keep="row_number,vast")
        assert sorted(applied["vast"]) == list(expected["vast"])
        oracle.assert_same(applied.sort_values("row_number"), expected)


def test_the_report(remote, tmp_path):
    name, page = remote.load(feed()), tmp_path / "report.html"
    found = wfs.report(remote.source, name, target="y", drift="week", output=page, where="y >= 0")
    oracle.assert_same(found, wfs.score(feed(), target="y"))
    assert name in page.read_text()


@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("WA_Fn-UseC_-Telco-Customer-Churn.csv", "churn"),
        ("titanic.csv", "survived"),
        ("adult.parquet", "income"),
    ],
)
def test_public_tables(same, public_data, file, target):
    frame = (pd.read_csv if file.endswith("csv") else pd.read_parquet)(public_data / file)
    same(wfs.score, frame.rename(columns=str.lower), target=target)


def test_mistakes_get_a_plain_message(remote):
    name = remote.load(FRAME)
    with pytest.raises(wfs.InputError, match=f"Did you mean '{name}'"):
        wfs.score(remote.source, name + "x", target="y")
    with pytest.raises(wfs.InputError, match="age") as caught:
        wfs.score(remote.source, name, target="y", where="age > 1")
    assert len(str(caught.value)) < 500
    with pytest.raises(wfs.InputError, match="no rows to score"):
        wfs.score(remote.source, name, target="y", where="whole > 1000")


def test_very_many_columns(remote, same):
    random = np.random.default_rng(0)
    kinds = [
        random.normal(size=120),
        *[random.integers(0, 5, 120, "int16")] * 2,
        random.choice(list("abc"), 120),
    ]
    columns = {f"c{index}": random.permutation(kinds[index % 4]) for index in range(remote.widest)}
    same(wfs.score, pd.DataFrame(columns | {"y": np.arange(120) % 2}), target="y")
