"""Every `select` method leaves out what `score` calls suspicious, says so, and takes `allow`."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import warehouse_fs as wfs
from warehouse_fs.sklearn import ConstraintSelector, L1GbdtSelector

ROWS = 600


@pytest.fixture(scope="module")
def table():
    """Only events get a refund. Everyone gets letters, but events get more than anyone else."""
    random = np.random.default_rng(0)
    y = (random.random(ROWS) < 0.3).astype(int)
    return pd.DataFrame(
        {
            "refund": y * (random.random(ROWS) < 0.8),
            "letters": random.integers(1, 4, ROWS) + 3 * y,
            "calls": random.poisson(0.5 + y),
            "y": y,
        }
    )


def from_log(table, **options):
    users = table.reset_index(names="user")
    log = users.drop(columns="y").melt("user", var_name="site").query("value > 0")
    return wfs.select_l1_gbdt(users, events=log, id="user", group="site", frequency="value", **options)


def picked(result):
    return set(result["feature"] if "feature" in result else result.loc[result["selected"], "group"])


every_method = pytest.mark.parametrize(
    "select", [wfs.select_jmi, wfs.select_constraint, wfs.select_l1_gbdt, from_log], ids=lambda f: f.__name__
)


@every_method
def test_leaks_are_left_out_with_the_reason(select, table):
    result = select(table, target="y")
    assert picked(result) == {"calls"}
    for leak in ("refund", "letters"):
        assert result.attrs["left_out"][leak].startswith("suspicious: ")
        assert any(note.startswith(f"Left out {leak!r} as suspicious") for note in result.attrs["notes"])
    assert any("--allow" in note for note in result.attrs["notes"])


@every_method
@pytest.mark.parametrize(
    "naming", [{"allow": "ref*"}, {"features": "refund,c*,l*"}], ids=["allow", "features"]
)
def test_naming_one_lets_it_compete(select, table, naming):
    result = select(table, target="y", **naming)
    assert "refund" in picked(result) and list(result.attrs["left_out"]) == ["letters"]


@every_method
def test_nothing_is_picked_from_leaks_alone(select, table):
    result = select(table.drop(columns="calls"), target="y")
    assert not picked(result) and set(result.attrs["left_out"]) == {"refund", "letters"}


@every_method
def test_a_misspelt_name_is_refused(select, table):
    with pytest.raises(wfs.InputError, match="Did you mean 'refund'"):
        select(table, target="y", allow="refnud")


def test_groups_with_the_same_counts_share_a_verdict(table):
    result = from_log(table.assign(again=table["refund"], zero=table["calls"]), target="y")
    assert set(result.attrs["left_out"]) == {"again", "refund", "letters"}


def test_a_log_whose_counts_are_all_zero_has_no_leak(table):
    users = table.reset_index(names="user").assign(site="a", visits=0)
    result = wfs.select_l1_gbdt(users, target="y", events=users, id="user", group="site", frequency="visits")
    assert not picked(result) and not result.attrs["left_out"]


def test_blank_labels_are_no_class_that_could_hide_a_leak(table):
    labels = table["y"].map({0: "no", 1: "yes"}).mask(table.index % 2 == 0, " ")
    assert picked(wfs.select_constraint(table.assign(y=labels), target="y")) == {"calls"}


def test_a_flag_goes_with_its_leaking_frequency(table):
    paired = table[["calls", "y"]].assign(letter=1, letter_freq=table["letters"])
    assert list(wfs.select_l1_gbdt(paired, target="y").attrs["left_out"]) == ["letter"]
    assert "letter" in picked(wfs.select_l1_gbdt(paired, target="y", allow="letter"))


@pytest.mark.parametrize("method", ["constraint", "l1-gbdt"])
def test_the_commands(cli, fixtures, method):
    arguments = ["select", method, fixtures / "customers.csv", "--target", "churn", "--format", "csv"]
    assert "Left out 'refund_issued' as suspicious" in cli(*arguments).stderr
    assert "refund_issued" in cli(*arguments, "--allow", "refund_issued").stdout.splitlines()[1]


@pytest.mark.parametrize(
    ("selector", "shape"),
    [(ConstraintSelector, np.asarray), (L1GbdtSelector, np.asarray), (L1GbdtSelector, sparse.csr_array)],
)
def test_the_estimators_warn(selector, shape, table):
    X, y = shape(table[["refund", "calls"]].to_numpy()), table["y"]
    with pytest.warns(UserWarning, match="Left out 'x0' as suspicious"):
        assert selector().fit(X, y).get_support().tolist() == [False, True]
    assert selector(allow="x0").fit(X, y).get_support()[0]
