"""On each live engine, a method's sample and result depend on the rows alone."""

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.warehouses import as_pandas
from warehouse_fs.constraint import pulling
from warehouse_fs.render import macros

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


@pytest.fixture
def stored(remote):
    """The same rows in two orders, each as a source and a table's name."""

    def store(frame):
        return [
            (remote.source, remote.load(order)) for order in (frame, frame.sample(frac=1, random_state=1))
        ]

    return store


@pytest.mark.parametrize(("select", "weight"), [("mrmr", None), ("jmi", "w"), ("cmim", None)])
def test_greedy_picks(stored, rows, select, weight):
    rows = rows.assign(town=[f"town {number % 90}" for number in rows.index], w=1 + rows.index % 2)
    function, options = getattr(wfs, f"select_{select}"), {"target": "y", "k": 3, "weight": weight}
    oracle.assert_same(function(*stored(rows)[1], **options), function(rows, **options))


def test_constraint(stored, rows, monkeypatch):
    partly = rows.assign(y=rows["y"].mask(rows.index % 4 == 0))
    tables, options = stored(partly), {"target": "y", "k": 3}
    oracle.assert_same(wfs.select_constraint(*tables[0], **options), wfs.select_constraint(partly, **options))
    monkeypatch.setattr(pulling, "EXACT_ROWS", 300)
    one, other = (wfs.select_constraint(*table, **options) for table in tables)
    assert any("repeatable sample" in note for note in one.attrs["notes"])
    assert list(one.attrs["left_out"]) == ["leak"]
    oracle.assert_same(one, other)


def test_constraint_with_pairs_from_outside(remote, rows, monkeypatch):
    users = rows.drop(columns=["y", "leak"]).reset_index(names="id")
    links = np.where(rows["y"][:60].to_numpy() == rows["y"][60:120].to_numpy(), "must", "cannot")
    options = {
        "pairs": pd.DataFrame({"one": range(60), "other": range(60, 120), "link": links}),
        "id": "id",
        "k": 2,
    }
    table = remote.source, remote.load(users)
    oracle.assert_same(wfs.select_constraint(*table, **options), wfs.select_constraint(users, **options))
    monkeypatch.setattr(pulling, "EXACT_ROWS", 300)
    assert len(wfs.select_constraint(*table, **options)) == 2


def test_l1_gbdt_on_a_wide_table(stored, rows):
    tables = stored(rows.assign(nested=[[1]] * len(rows)))
    one, other = (wfs.select_l1_gbdt(*table, target="y", max_users=400) for table in tables)
    assert 300 < one.attrs["summary"]["users_sampled"] < 500
    assert set(one.attrs["left_out"]) == {"leak", "nested"}
    oracle.assert_same(one, other)
    options = {"target": "y", "exclude": "nested"}
    expected = wfs.select_l1_gbdt(rows.assign(nested=1), **options)
    oracle.assert_same(wfs.select_l1_gbdt(*tables[0], **options), expected)


def test_l1_gbdt_on_a_log(remote, rows):
    users = rows[["y"]].reset_index(names="user")
    log = rows[["a", "b", "c", "leak"]].reset_index(names="user").melt("user", var_name="site").dropna()
    log = pd.concat([log, log])
    options = {"target": "y", "id": "user", "group": "site", "frequency": "value", "max_users": 400}
    expected = wfs.select_l1_gbdt(users, events=log, **options)
    assert expected.attrs["summary"]["users_sampled"] < 500 and list(expected.attrs["left_out"]) == ["leak"]
    found = wfs.select_l1_gbdt(remote.source, remote.load(users), events=remote.load(log), **options)
    oracle.assert_same(found, expected)


@pytest.mark.filterwarnings("ignore:Warning")
def test_construct(stored, rows, tmp_path):
    for place, table in enumerate(stored(rows)):
        result = wfs.construct(*table, targets="c", sample=200, trees=2, save=tmp_path / f"{place}.json")
        assert result["rows"].tolist() == [200]
    assert (tmp_path / "0.json").read_text() == (tmp_path / "1.json").read_text()
    found = as_pandas(wfs.apply(tmp_path / "0.json", *table, left_out=True))["c_tree_1"]
    expected = wfs.apply(tmp_path / "0.json", rows, left_out=True)["c_tree_1"]
    np.testing.assert_allclose(sorted(found), sorted(expected))


def test_equal_rows_are_drawn_one_by_one(remote):
    ones = remote.load(pd.DataFrame({"one": [1] * 2000}))
    sample = macros(remote.dialect).sample_rows(f"SELECT one FROM {ones}", ["one"], 0.25, 0)
    assert 400 < len(remote.run(sample)) < 600
