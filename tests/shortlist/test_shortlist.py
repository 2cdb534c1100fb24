"""What a shortlist keeps, and what it says of it."""

import io

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import warehouse_fs as wfs
from tests.support.planted import USEFUL, kept, labelled, planted
from warehouse_fs.learning import skill
from warehouse_fs.sklearn import ShortlistSelector

ONE_OF_EACH_COPY = {"income_cents": "income", "plan_code": "plan"}


def originals(result):
    return {ONE_OF_EACH_COPY.get(name, name) for name in kept(result)}


@pytest.fixture(scope="module")
def table():
    data = labelled(8_000)
    return data.assign(refund=np.where(data["y"] & (data.index % 3 == 0), 25.0, 0))


@pytest.fixture(scope="module")
def result(table):
    return wfs.shortlist(table, target="y")


def test_every_column_gets_its_fate(table, result):
    rows = result.set_index("feature")
    assert sorted(rows.index) == sorted(table.columns.drop("y"))
    assert kept(result) == USEFUL
    assert list(result["rank"].dropna()) == list(range(1, 15))
    fates = {
        "customer_id": "identifier",
        "country": "constant",
        "refund": "suspicious",
        "shop": "adds little",
    }
    assert rows.loc[list(fates), "fate"].to_dict() == fates
    assert rows.loc[["income_cents", "plan_code"], "reason"].tolist() == ["repeats income", "repeats plan"]
    assert "acts together with right" in rows.loc["left", "reason"]
    assert rows.loc["noise0", "reason"].startswith("adds under 0.00")


def test_the_interval_holds_the_skill_that_fresh_rows_allow(result):
    _, risk, y = planted(200_000, seed=1)
    summary = result.attrs["summary"]
    low, high = summary["interval_kept"]
    assert low < roc_auc_score(y, risk) - 0.01 < high < low + 0.06
    assert (summary["rows_held_out"], summary["rows_choosing"]) == (1_600, 6_400)
    assert result.loc[4, "skill"] == summary["skill_kept"]
    assert result.loc[0, "skill"] < summary["skill_kept"] - 0.05


def test_the_result_does_not_depend_on_the_order_of_the_rows(table, result):
    pd.testing.assert_frame_equal(wfs.shortlist(table.sample(frac=1, random_state=1), target="y"), result)


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_labels_keep_nothing(seed):
    data = labelled(1_500, seed)
    found = wfs.shortlist(data.assign(y=np.random.default_rng(seed).permutation(data["y"])), target="y")
    assert kept(found) == set() and not found.attrs["summary"]["signal"]


def test_a_pair_alone_among_noise_is_found():
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(4_000, 60))).add_prefix("x")
    data["y"] = (data["x7"] * data["x41"] > 0) ^ (random.random(4_000) < 0.25)
    assert kept(wfs.shortlist(data, target="y")) == {"x7", "x41"}


@pytest.mark.parametrize(("kind", "measure"), [("amount", "R²"), ("classes", "AUC")])
def test_amounts_and_many_classes(kind, measure):
    data, risk, _ = planted(6_000)
    amount = risk + np.random.default_rng(5).normal(size=len(risk))
    y = 1e9 + 1e3 * amount if kind == "amount" else pd.qcut(amount, 4, list("abcd")).astype(str)
    found = wfs.shortlist(data.assign(y=y), target="y")
    assert (originals(found), found.attrs["summary"]["measure"]) == (USEFUL, measure)
    if kind == "amount":
        assert found.attrs["summary"]["skill_kept"] == pytest.approx(r2_score(amount, risk), abs=0.07)


def test_a_narrow_table_loses_nothing_to_noise_and_a_few_events_count():
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(4_000, 3)), columns=list("abc"))
    found = wfs.shortlist(data.assign(y=data["a"] + 0.7 * random.normal(size=4_000)), target="y")
    assert kept(found) == {"a"} and abs(found.attrs["summary"]["skill_change"]) < 0.01
    assert "a" in kept(wfs.shortlist(data.assign(y=data["a"].rank() > 3_985), target="y", allow="a"))


def test_weights_decide_which_rows_matter():
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(6_000, 2)), columns=["a", "b"])
    is_first = random.random(6_000) < 0.5
    data["y"] = np.where(is_first, data["a"], data["b"]) + random.normal(size=6_000) > 0
    for heavy, expected in [(is_first, {"a"}), (~is_first, {"b"})]:
        assert (
            kept(wfs.shortlist(data.assign(w=np.where(heavy, 500, 0.5)), target="y", weight="w")) == expected
        )


def test_a_sample_favours_the_rare_class_and_is_repeatable():
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(150_000, 3)), columns=list("abc"))
    data["y"] = random.logistic(size=150_000) < 1.5 * data["a"] - 6
    first, again = (wfs.shortlist(data, target="y", sample=2_000) for _ in range(2))
    pd.testing.assert_frame_equal(first, again)
    summary = first.attrs["summary"]
    assert kept(first) == {"a"} and 1_800 < summary["rows_sampled"] < 2_200
    assert np.ptp(summary["interval_kept"]) < 0.1  # An even sample would hold out two or three events.


def test_k_require_and_allow(table):
    found = wfs.shortlist(table, target="y", k=3, require="noise1", allow="refund").set_index("feature")
    assert set(found.index[found["selected"]]) == {"noise1", "refund", "income"}
    assert "required" in found.loc["noise1", "reason"] and "suspicious" in found.loc["refund", "reason"]
    assert found.loc["town", "fate"] == "past k"


def test_columns_that_leak_only_together_are_named():
    data, random = labelled(4_000), np.random.default_rng(0)
    data["lent"] = random.choice([10.0, 20.0, 40.0, 80.0], 4_000)
    data["repaid"] = data["lent"] * np.where(data["y"], 0.5, 1)
    found = wfs.shortlist(data, target="y", allow="repaid")
    assert set(found.attrs["summary"]["suspects"]) == {"lent", "repaid"}
    assert any(note.startswith("Suspiciously good") for note in found.attrs["notes"])


def test_nothing_usable_is_a_result(table):
    found = wfs.shortlist(table[["customer_id", "country", "y"]], target="y")
    assert list(found["fate"]) == ["identifier", "constant"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "k must be"),
        ({"k": 1, "require": "plan,town"}, "more than -k"),
        ({"require": "plan", "exclude": "plan"}, "--require names 'plan'"),
        ({"time": "y"}, "different columns"),
        ({"time": "country"}, "two values or more"),
        ({"id": "plan"}, "too few to hold some out"),
        ({"where": "customer_id < 100030"}, "too few"),
        ({"output": "list.csv"}, r"\.html"),
    ],
)
def test_bad_input(table, options, message):
    with pytest.raises(wfs.InputError, match=message):
        wfs.shortlist(table, target="y", **options)


def test_the_command_and_its_select(cli, table, result, tmp_path):
    table.to_parquet(path := tmp_path / "it's.parquet")
    listed = pd.read_csv(io.StringIO(cli("shortlist", path, "--target", "y", "--format", "csv").stdout))
    assert listed["reason"].tolist() == result["reason"].tolist()
    assert "repeats income" in cli("shortlist", path, "--target", "y").stdout
    rows = duckdb.sql(cli("shortlist", path, "--target", "y", "--where", "noise0 < 1", "--sql").stdout).df()
    assert (set(rows), len(rows)) == (USEFUL | {"y"}, (table["noise0"] < 1).sum())


def test_auc_and_its_error_match_scikit_learn_and_a_bootstrap():
    random = np.random.default_rng(0)
    y, weights = random.random(600) < 0.3, random.uniform(0.2, 3, 600)
    scores = (y + random.normal(size=600)).round(1)
    for ours, theirs in [(skill.auc, roc_auc_score), (skill.r_squared, r2_score)]:
        found = ours(y, scores / 3, weights)
        assert found.value == pytest.approx(theirs(y, scores / 3, sample_weight=weights))
        draws = [theirs(y, scores / 3, sample_weight=weights * random.poisson(1, 600)) for _ in range(300)]
        assert found.error(np.arange(600)) == pytest.approx(np.std(draws), rel=0.15)


def test_the_selector_keeps_what_the_function_does(table, result):
    with pytest.warns(UserWarning, match="Left out 'refund'"):
        selector = ShortlistSelector().fit(table.drop(columns="y"), table["y"])
    assert set(selector.get_feature_names_out()) == kept(result)


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks([ShortlistSelector()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)
