import io
import json

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import warehouse_fs as wfs
from tests.multitarget.accuracy import DESIGN_SETS, compare
from tests.support.spending import SPEND_TARGETS, related, spend
from warehouse_fs import progress
from warehouse_fs.multitarget import encoding
from warehouse_fs.multitarget.recipe import Recipe
from warehouse_fs.multitarget.validation import cross_validate
from warehouse_fs.sklearn import MultiTargetRegressor

SMALL = {"trees": 3, "keep": 100, "leaves": 6}


def test_summary_names_the_columns_that_each_target_rests_on(fixtures):
    result = wfs.construct(fixtures / "spend.csv", targets="FOOD,travel,home")
    table = pd.read_csv(fixtures / "spend.csv")
    assert result["target"].tolist() == SPEND_TARGETS
    assert result["rows"].tolist() == table[SPEND_TARGETS].count().tolist()
    shares = result.attrs["rests_on"]
    assert set(list(shares["food"])[:3]) == {"income", "children", "age"}
    assert set(list(shares["travel"])[:4]) == {"income", "children", "age", "region"}
    assert sum(shares["home"].values()) == pytest.approx(1)
    assert "customer_id" not in shares["home"]
    assert result.attrs["notes"][0].startswith("Left out 'customer_id' (identifier")


def test_an_identifier_is_used_if_named():
    table = pd.DataFrame({"week": range(50), "sales": np.sqrt(range(50))})
    with pytest.raises(wfs.InputError, match="name columns with --features"):
        wfs.construct(table, targets="sales")
    assert wfs.construct(table, targets="sales", features="Week")["rests_on"].item() == "week 100%"


@pytest.mark.parametrize("reading", [{}, {"query": "FROM source"}])
def test_exclude_may_match_a_target_and_works_on_a_query(reading):
    options = {"exclude": "food,travel,home,age", "categorical": "age,children"}
    result = wfs.construct(spend(100), targets="food", **options, **reading, **SMALL)
    assert set(result.attrs["rests_on"]["food"]) <= {
        "income",
        "children",
        "region",
        "owner",
        "joined",
        "visits",
    }


@pytest.mark.parametrize("seed", [3, 4])
def test_the_smallest_sample_is_filled(seed):
    assert wfs.construct(spend(200), targets="food", sample=10, seed=seed, **SMALL)["rows"].item() == 10


def test_too_many_targets_are_refused_before_any_count():
    stages = []
    with (
        progress.listening(lambda stage, *_: stages.append(stage)),
        pytest.raises(wfs.InputError, match="limit of 100"),
    ):
        wfs.construct(pd.concat(related(20, 5, 101), axis="columns"), targets="y*")
    assert stages == ["Reading"]


def test_the_sample_is_capped_repeatable_and_announced(live, tmp_path):
    table = spend(3_000).sort_values("age")
    table.loc[table.index[::3], SPEND_TARGETS] = np.nan
    name = live.load(table)
    for path in (tmp_path / "a.json", tmp_path / "b.json"):
        result = wfs.construct(live.source, name, targets=SPEND_TARGETS, sample=400, save=path, **SMALL)
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
    rows = result["rows"][0]
    assert rows == 400
    assert f"a repeatable sample of {rows} of the 2,000 rows" in result.attrs["notes"][1]
    assert "1,000 more have no target" in result.attrs["notes"][1]


def test_neither_engine_nor_row_order_changes_the_features(live, tmp_path):
    table = spend(300)
    wfs.construct(table, targets=SPEND_TARGETS, save=tmp_path / "a.json", **SMALL)
    wfs.construct(
        live.source, live.load(table[::-1]), targets=SPEND_TARGETS, save=tmp_path / "b.json", **SMALL
    )
    first, second = (json.loads((tmp_path / name).read_text()) for name in ("a.json", "b.json"))
    assert first["features"] == second["features"]


def test_a_callers_connection_gains_nothing():
    connection = duckdb.connect()
    connection.from_df(spend(100)).create("spend")
    wfs.construct(connection, query="FROM spend WHERE age > 30", targets=SPEND_TARGETS, **SMALL)
    assert connection.sql("SHOW ALL TABLES").df()["name"].tolist() == ["spend"]


def test_cross_validation_equals_scikit_learns_on_the_same_folds():
    X, y = related(90, 5, 2)
    errors = cross_validate(X, y, Recipe(**SMALL), 3)

    def rmse(model):
        predicted = cross_val_predict(model, X, y, cv=KFold(3, shuffle=True, random_state=0))
        return ((predicted - y) ** 2).mean() ** 0.5

    ridge = make_pipeline(StandardScaler(), RidgeCV(np.logspace(-3, 5, 17), alpha_per_target=True))
    np.testing.assert_allclose(errors["ridge_rrmse"], rmse(ridge) / rmse(DummyRegressor()))
    np.testing.assert_allclose(errors["rrmse"], rmse(MultiTargetRegressor(**SMALL)) / rmse(DummyRegressor()))
    added = errors[["features_add", "blend_adds", "latent_adds"]].sum(axis="columns")
    np.testing.assert_allclose(errors["ridge_rrmse"] - added, errors["rrmse"])


@pytest.mark.slow
def test_pure_noise_is_not_predicted():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(200, 8))).add_prefix("x")
    shared = random.normal(size=200)  # One target must not give the other away.
    table = table.assign(a=shared + random.normal(size=200) / 10, b=shared)
    stages = []
    with progress.listening(lambda *stage: stages.append(stage)):
        result = wfs.construct(table, targets="a,b", cv=5)
    assert result["rrmse"].between(0.98, 1.05).all()
    assert (result["ridge_with_features_rrmse"] > 0.98).all()
    assert stages[-1] == ("Cross-validating", 20, 20)


def test_accuracy_on_public_data(public_data):
    mean = compare(public_data / "mulan", DESIGN_SETS).mean()
    assert mean["MultiTargetRegressor"] <= min(0.47, 0.95 * mean["LightGBM"])
    assert mean["ridge with features"] <= 0.9 * mean["ridge"]


def test_command_compares_with_the_baselines(cli, fixtures):
    arguments = ["construct", fixtures / "spend.csv", "--targets", "travel", "--exclude", "food,home"]
    run = cli(*arguments, "--cv", 2, "--cv-rows", 300, "--format", "csv")
    [row] = pd.read_csv(io.StringIO(run.stdout)).to_dict("records")
    assert row["rrmse"] < row["ridge_with_features_rrmse"] < row["ridge_rrmse"] < 1
    assert row["lightgbm_rrmse"] < row["ridge_rrmse"]
    assert "over 2 folds on 300 of those rows" in run.stderr


def test_command_prints_names_as_text(cli, tmp_path):
    X, y = related(40, 5, 1)
    X.rename(columns={"x3": "[red]\x1b[2J"}).assign(**{"[b]y": y["y0"]}).to_parquet(tmp_path / "t.parquet")
    run = cli("construct", tmp_path / "t.parquet", "--targets", "[b]y", "--cv", 2, "--trees", 4, "--keep", 90)
    assert "latent adds" in run.stdout
    assert "[b]y" in run.stdout
    assert "[red]\\x1b[2J" in run.stdout
    assert "\x1b" not in run.stdout + run.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"targets": "food,region"}, "'region' does not hold numbers"),
        ({"targets": "joined"}, "'joined' does not hold numbers"),
        ({"targets": "children", "where": "children = 1"}, r"'children' is constant \(1\)"),
        ({"targets": "region", "where": "region = 'city'"}, "'region' does not hold numbers"),
        ({"where": "customer_id < 9"}, "Too few rows.*in 8 of"),
        ({"where": "customer_id = 1"}, "Too few rows.*in 1 of"),
        ({"where": "false"}, "(?i)no rows|too few rows"),
        ({"targets": "travel", "where": "travel IS NULL"}, "Too few rows.*in 0 of"),
        ({"where": "customer_id <= 12", "cv": 2}, "a fold would train on 6"),
        ({"where": "customer_id <= 12", "cv": 13}, "cannot fill 13 folds"),
        ({"query": "SELECT age, 1 / children AS food FROM source"}, "holds infinity"),
        ({"query": "SELECT age, [food] AS food FROM source"}, "'food' does not hold numbers"),
        ({"targets": "fod"}, "Did you mean 'food'"),
        ({"targets": ""}, "Name the columns to predict"),
        ({"cv": 1}, "cv must be a whole number from 2"),
        ({"trees": 501}, "trees must be a whole number from 1 to 500"),
        ({"leaves": 257}, "leaves must be"),
        ({"keep": 0}, "keep must be a percentage"),
        ({"tree_columns": 10}, "from 1 to 9"),
        ({"save": "no/such/folder.json"}, "Cannot write"),
    ],
)
def test_bad_input_gets_a_clear_message(options, message):
    with pytest.raises(wfs.InputError, match=message):
        wfs.construct(spend(100), **{"targets": "food"} | options)


def test_saving_never_overwrites_the_source(tmp_path):
    spend(50).to_csv(path := tmp_path / "spend.csv")
    with pytest.raises(wfs.InputError, match="also an input"):
        wfs.construct(path, targets="food", save=path)


def test_too_many_cells_are_refused_before_they_are_pulled(monkeypatch):
    monkeypatch.setattr(encoding, "MOST_CELLS", 500)
    stages = []
    with (
        progress.listening(lambda stage, *_: stages.append(stage)),
        pytest.raises(wfs.InputError, match="cells"),
    ):
        wfs.construct(spend(100), targets="food")
    assert "Pulling a sample" not in stages
