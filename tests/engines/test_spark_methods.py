"""On live Spark, a method's sample and result depend on the rows alone."""

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support import oracle
from warehouse_fs.constraint import pulling

DISTINCT, COPIES = 400, 3


@pytest.fixture(scope="module")
def rows():
    """Every row comes three times, and a and b swap their NULLs, which Spark's hashes skip."""
    random = np.random.default_rng(0)
    y = random.integers(0, 2, DISTINCT)
    value, is_first = random.poisson(1 + 2 * y).astype(float), random.random(DISTINCT) < 0.5
    frame = pd.DataFrame(
        {
            "a": np.where(is_first, value, np.nan),
            "b": np.where(is_first, np.nan, value),
            "c": random.poisson(0.5 + y),
            "colour": np.where(random.random(DISTINCT) < 0.3 + 0.3 * y, "red", "blue"),
            "leak": 5 * y,
            "y": y,
        }
    )
    return pd.concat([frame] * COPIES, ignore_index=True)


@pytest.fixture(scope="module")
def splits(on_spark):
    """The same rows in one file, and shuffled into three partitions."""

    def split(frame):
        tables = [on_spark.load(order) for order in (frame, frame.sample(frac=1, random_state=1))]
        return on_spark.source.table(tables[0]), on_spark.source.table(tables[1]).repartition(3)

    return split


@pytest.mark.parametrize("select", ["select_mrmr", "select_jmi"])
def test_greedy_picks(splits, rows, select):
    expected = getattr(wfs, select)(rows, target="y", k=2)
    oracle.assert_same(getattr(wfs, select)(splits(rows)[1], target="y", k=2), expected)


def test_constraint(splits, rows, monkeypatch):
    monkeypatch.setattr(pulling, "EXACT_ROWS", 300)
    partly = rows.assign(y=rows["y"].mask(rows.index % 4 == 0))
    one, other = (wfs.select_constraint(frame, target="y", k=3) for frame in splits(partly))
    assert any("repeatable sample" in note for note in one.attrs["notes"])
    assert list(one.attrs["left_out"]) == ["leak"]
    oracle.assert_same(one, other)
    assert one.attrs == other.attrs


def test_l1_gbdt_on_a_wide_table_with_a_map(splits, rows):
    frames = [frame.selectExpr("*", "map('k', c) AS nested") for frame in splits(rows)]
    one, other = (wfs.select_l1_gbdt(frame, target="y", max_users=400) for frame in frames)
    assert 300 < one.attrs["summary"]["users_sampled"] < 500
    assert set(one.attrs["left_out"]) == {"leak", "nested"}
    oracle.assert_same(one, other)


def test_l1_gbdt_on_a_log(splits, rows):
    users = rows[["y"]].reset_index(names="user")
    log = rows[["a", "b", "c", "leak"]].reset_index(names="user").melt("user", var_name="site").dropna()
    log = pd.concat([log, log])
    options = {"target": "y", "id": "user", "group": "site", "frequency": "value", "max_users": 400}
    expected = wfs.select_l1_gbdt(users, events=log, **options)
    assert expected.attrs["summary"]["users_sampled"] < 500 and list(expected.attrs["left_out"]) == ["leak"]
    oracle.assert_same(wfs.select_l1_gbdt(splits(users)[1], events=splits(log)[1], **options), expected)


def test_construct(splits, rows, tmp_path):
    for place, frame in enumerate(splits(rows)):
        result = wfs.construct(frame, targets="c", sample=200, trees=2, save=tmp_path / f"{place}.json")
        assert result["rows"].tolist() == [200]
    assert (tmp_path / "0.json").read_text() == (tmp_path / "1.json").read_text()
    with pytest.warns(UserWarning, match="--left-out"):
        wfs.apply(tmp_path / "0.json", frame)
    found = wfs.apply(tmp_path / "0.json", frame, left_out=True).collect()
    expected = wfs.apply(tmp_path / "0.json", rows, left_out=True)["c_tree_1"]
    np.testing.assert_allclose(sorted(row["c_tree_1"] for row in found), sorted(expected))


def test_equal_rows_are_drawn_one_by_one(on_spark):
    from warehouse_fs.render import macros

    sample = macros("spark").sample_rows("SELECT 1 AS one FROM range(2000)", ["one"], 0.25, 0)
    assert 400 < len(on_spark.run(sample)) < 600
