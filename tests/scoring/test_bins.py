"""The rules for the bins of a number, on the exact path (small tables) and on the tuned one."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.tables import shapes
from warehouse_fs.render import macros

SIZES = [5_000, 200_000]


@pytest.fixture(
    scope="module", params=[(rows, way) for rows in SIZES for way in ("function", "statement")], ids=str
)
def binned(request, on_duckdb):
    rows, way = request.param
    frame = shapes(rows)
    name = on_duckdb.load(frame)
    bins = (
        wfs.bins(frame, target="y")
        if way == "function"
        else on_duckdb.run(wfs.sql(on_duckdb.source, name, target="y", result="bins"))
    )
    return frame, {name: rows[rows["bin"].notna()] for name, rows in bins.groupby("feature")}


def test_counts_are_exact_for_the_cut_points_reported(binned):
    frame, bins = binned
    for name, rows in bins.items():
        expected = frame["y"].groupby(oracle.placed(frame[name], rows)).agg(["size", "sum"])
        assert rows[["rows", "events"]].to_numpy().tolist() == expected.to_numpy().tolist(), name
        assert list(rows["lower"][1:]) == list(rows["upper"][:-1])
        assert pd.isna(rows["lower"].iloc[0]) and pd.isna(rows["upper"].iloc[-1])


def test_cut_points_are_deciles_whatever_the_shape(binned):
    frame, bins = binned
    for name in frame.loc[:, :"mostly_null"]:
        shares = bins[name]["rows"].cumsum() / bins[name]["rows"].sum()
        slack = 0.01 if len(frame) > 50_000 else 2 / frame[name].count()
        np.testing.assert_allclose(shares, np.arange(1, 11) / 10, atol=slack, err_msg=name)


@pytest.mark.parametrize(("name", "value"), [("zeros", 0), ("sentinel", -9999), ("middle_spike", 0.25)])
def test_a_heavy_value_gets_its_own_bin_and_the_rest_are_still_split(binned, name, value):
    frame, bins = binned
    assert bins[name].set_index("upper").loc[value, "rows"] == (frame[name] == value).sum()
    assert len(bins[name]) == 10


def test_a_column_with_few_values_gets_a_bin_for_each(binned):
    frame, bins = binned
    assert list(bins["rare_values"]["rows"]) == list(frame["rare_values"].value_counts().sort_index())


@pytest.mark.parametrize("rows", SIZES)
def test_integers_and_the_same_doubles_agree(rows):
    random = np.random.default_rng(1)
    whole = pd.DataFrame(
        {
            "few": random.integers(0, 300, rows),
            "many": random.integers(-(10**7), 10**7, rows),
            "y": random.integers(0, 2, rows),
        }
    )
    pd.testing.assert_frame_equal(
        wfs.bins(whole, target="y"), wfs.bins(whole.astype(float), target="y"), check_exact=True
    )


def test_zero_has_no_sign_and_nan_is_missing():
    relation = duckdb.sql(
        "SELECT unnest([0.0, -0.0e0, 1, 'NaN', NULL, -1, -100]::double[]) AS x, unnest([0, 1, 0, 1, "
        "0, 1, 0]) AS y"
    )
    bins = wfs.bins(relation, target="y")
    assert list(bins["rows"]) == [1, 1, 2, 1, 2]
    assert list(bins["bin"].isna()) == [False] * 4 + [True]
    assert list(wfs.bins(relation, target="y", categorical="x")["bin"][:4]) == ["-1", "-100", "0", "1"]


def test_row_order_does_not_matter_up_to_fifty_thousand_rows():
    frame = shapes(50_000)[["sorted", "cauchy", "zeros", "y"]]
    pd.testing.assert_frame_equal(
        wfs.bins(frame, target="y"), wfs.bins(frame.sample(frac=1, random_state=0), target="y")
    )


def test_threads_do_not_change_a_digit(tmp_path):
    shapes(300_000).to_parquet(tmp_path / "t.parquet", row_group_size=20_000)
    one, many = (wfs.score(tmp_path / "t.parquet", target="y", threads=threads) for threads in (1, 4))
    pd.testing.assert_frame_equal(one, many, check_exact=True)


def test_dates_bin_as_seconds():
    days = pd.Series(pd.date_range("2024-01-01", periods=100))
    bins = wfs.bins(pd.DataFrame({"day": days, "y": [0, 1] * 50}), target="y", bins=4)
    assert list(pd.to_datetime(bins["upper"][:3], unit="s")) == [days[24], days[49], days[74]]


@given(
    st.lists(st.tuples(st.integers(-20, 20), st.sampled_from([1, 1, 2, 5, 40])), min_size=2, max_size=40),
    st.integers(2, 12),
)
def test_any_small_column_keeps_the_rules(runs, asked):
    values = pd.Series(np.repeat(*zip(*runs, strict=True)))
    bins = wfs.bins(pd.DataFrame({"x": values, "y": values.index % 2}), target="y", bins=asked)
    places = pd.Series(oracle.placed(values, bins))
    assert list(bins["rows"]) == list(places.value_counts().sort_index())
    for value, rows in values.value_counts().items():
        if rows * asked >= len(values) or values.nunique() <= asked:
            assert (places == places[values == value].iloc[0]).sum() == rows


@pytest.mark.parametrize(
    "grid",
    [
        {"shift": 0, "factor": 2**46 + 1},
        {"shift": 0, "factor": 2**47 + 1},
        {"shift": -0.3, "factor": 2**46 + 1},
        {"shift": 1.5 * 2**44, "factor": 1},
    ],
)
def test_buckets_never_reorder_neighbouring_doubles(grid):
    edges = np.concatenate([np.arange(-1024, 1025) / 512, 2.0 ** np.arange(-1074, 900, 7)])
    values = pd.DataFrame(
        {"x1": np.unique(np.concatenate([edges + step * np.spacing(edges) for step in range(-3, 4)]))}
    )
    bucket = macros("duckdb").on_grid("x1", *macros("duckdb").grid_literals(grid))
    assert duckdb.from_df(values).project(bucket).df().iloc[:, 0].is_monotonic_increasing


@pytest.mark.parametrize("asked", [2, 7, 10, 32])
def test_merging_values_between_quantiles_changes_no_cut(on_duckdb, asked):
    """The function merges a small table's values, and the statement keeps them all."""
    random = np.random.default_rng(asked)
    frame = pd.DataFrame(
        {f"c{size}": random.integers(0, size, 2_240) ** 2 for size in np.geomspace(20, 10**6, 24).astype(int)}
    )
    frame = frame.mask(random.random(frame.shape) < np.arange(24) % 3 / 4).assign(
        y=random.integers(0, 2, len(frame))
    )
    statement = wfs.sql(on_duckdb.source, on_duckdb.load(frame), target="y", bins=asked, result="bins")
    oracle.assert_same(
        wfs.bins(frame, target="y", bins=asked), on_duckdb.run(statement).drop(columns="class_rows")
    )
