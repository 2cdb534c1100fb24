"""Saved features as SQL, on each real engine."""

import io
import json
import subprocess
import sys
from datetime import date
from decimal import Decimal
from importlib.util import find_spec
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import warehouse_fs as wfs
from tests.conftest import need
from tests.support.spending import SPEND_TARGETS, spend
from warehouse_fs.sklearn import TargetSpecificFeatures

HOSTILE = ["it's", 'a"b`c', "{{ 7 * 7 }}", "${x}", "a;--", "back\\slash", "\x1b[2J\n", "=1+1", "", "北京"]


@pytest.fixture
def version_1(fixtures):
    return fixtures / "saved" / "features-v1.json"


def in_sql(warehouse, path, table):
    """The features of a table, from the SELECT rendered for that engine."""
    name = warehouse.load(table.assign(position=range(len(table))))
    select = wfs.apply(path, table=name, dialect=warehouse.dialect, keep="position")
    return warehouse.run(select).set_index("position").sort_index()


def in_python(model, table):
    output = pd.DataFrame(model.transform(table), columns=model.get_feature_names_out())
    return output.filter(regex=r"_tree_\d+$")


def splits(tree):
    return [tree, *splits(tree["yes"]), *splits(tree["no"])] if isinstance(tree, dict) else []


def test_sql_gives_pythons_features(warehouse, tmp_path):
    table = spend(500)
    table["epoch"] = 1.7e9 + table["age"] / 7  # float32 would merge all of these.
    table["share"] = (table["visits"] / 10 + table["children"]).astype("float32")
    table["price"] = [Decimal(int(amount)) / 100 for amount in table["food"]]
    table["seen"] = pd.Timestamp("2024-03-01 10:00") + pd.to_timedelta(table["home"].round(), unit="min")
    table["digits"] = table["children"].astype(str)
    table["seen"] = table["seen"].astype("datetime64[us]")
    table.loc[table["income"].isna(), "food"] += 300
    table.loc[table["region"].isna(), "home"] += 300
    X = table.drop(columns=["customer_id", *SPEND_TARGETS])
    model = TargetSpecificFeatures(trees=6, keep=80, leaves=24).fit(X, table[SPEND_TARGETS])
    model.save(path := tmp_path / "features.json")

    tests = [
        split for feature in json.loads(path.read_text())["features"] for split in splits(feature["tree"])
    ]
    assert {test["column"] for test in tests} == set(X)
    assert {test["column"] for test in tests if test.get("equals", "") is None} == {"income", "region"}
    variants = [X, X[:40].assign(region="unseen"), X[:40].assign(income=np.inf, epoch=-np.inf, digits="n/a")]
    variants += [X[:40].assign(**{name: None}) for name in X]
    for name in ("income", "epoch"):
        cuts = np.array([test["at_most"] for test in tests if test["column"] == name and "at_most" in test])
        on_and_beside = np.r_[cuts, np.nextafter(cuts, np.inf), np.nextafter(cuts, -np.inf)].repeat(8)
        variants.append(
            X.sample(len(on_and_beside), replace=True, random_state=0).assign(**{name: on_and_beside})
        )
    schema = pa.Schema.from_pandas(X, preserve_index=False)
    new = pa.concat_tables(pa.Table.from_pandas(rows, schema, preserve_index=False) for rows in variants)
    new = new.to_pandas(types_mapper=pd.ArrowDtype)

    np.testing.assert_array_equal(in_sql(warehouse, path, new), in_python(model, new))


def test_default_size_and_the_deepest_trees_run(warehouse, tmp_path):
    table = spend(2_000)
    X = table[["age", "income", "children", "region"]]
    for settings in ({"leaves": 32}, {"leaves": 256, "trees": 2}):
        model = TargetSpecificFeatures(keep=100, **settings).fit(X, table[SPEND_TARGETS])
        model.save(path := tmp_path / "features.json")
        np.testing.assert_array_equal(in_sql(warehouse, path, X[:200]), in_python(model, X[:200]))


def test_hostile_names_and_levels_stay_text(warehouse, tmp_path):
    # Hive's Parquet reader takes no space or brace in a name; the property test below has them.
    X = pd.DataFrame({"it's\"x": HOSTILE * 4, "select": np.arange(40.0) % 3, "Select!": np.arange(40) % 7})
    y = pd.DataFrame({"a\"b' --": np.arange(40) % 10 * 10 + X["select"] * 9 + X["Select!"] * 5})
    model = TargetSpecificFeatures(trees=8, keep=100, leaves=16).fit(X, y)
    model.save(path := tmp_path / "features.json")
    result, expected = in_sql(warehouse, path, X), in_python(model, X)
    assert list(result) == list(expected)
    np.testing.assert_array_equal(result, expected)


names = st.text(st.sampled_from("'\"`{}$%#;\\\n=*a1 é"), min_size=1, max_size=8)


@given(
    column=names, target=names, levels=st.lists(names.map("x{}".format), min_size=2, max_size=2, unique=True)
)
def test_any_name_survives_saving_and_applying(tmp_path_factory, column, target, levels):
    path = tmp_path_factory.mktemp("saved") / "features.json"
    table = pd.DataFrame({column: levels * 6, f"y{target}": [1.0, 3.0] * 6})
    wfs.construct(table, targets=[f"y{target}"], save=path, trees=1, keep=100, leaves=2)
    assert wfs.apply(path, table)[f"y{target}_tree_1"].tolist() == [-1, 1] * 6


def test_the_first_format_still_opens(warehouse, version_1):
    table = pa.table(
        {
            "age": [54, 55, None, 30],
            "income": [40_000.0, np.nan, None, 40_000.01],
            "region": ["city", None, "moon", "City"],
            "owner": [True, True, True, None],
            "joined": [date(2022, 1, 1), date(2022, 1, 2), None, date(2020, 1, 1)],
        }
    )
    name = warehouse.load(table.append_column("position", pa.array(range(4))))
    select = wfs.apply(version_1, table=name, dialect=warehouse.dialect, keep="position")
    result = warehouse.run(select).set_index("position").sort_index()
    assert result.to_dict("list") == {
        "food_tree_1": [-12.5, -60, -60, 75.25],
        "travel_tree_1": [90, 0, -30, -30],
        "home_tree_1": [20, 55, 55, -40],
    }


def test_a_new_table_may_spell_and_type_its_columns_otherwise(version_1):
    table = spend(50)
    other = table.astype({"age": str, "owner": str}).assign(owner=lambda t: t["owner"].str.lower())
    other = other.assign(joined=pd.to_datetime(table["joined"])).rename(columns=str.upper)
    pd.testing.assert_frame_equal(wfs.apply(version_1, other, keep=[]), wfs.apply(version_1, table, keep=[]))


def test_commands_save_and_apply(cli, fixtures, tmp_path):
    source, path = fixtures / "spend.csv", tmp_path / "features.json"
    cli("construct", source, "--targets", "food,travel,home", "--trees", 2, "--keep", 100, "--save", path)
    result = pd.read_csv(io.StringIO(cli("apply", path, source, "--format", "csv").stdout))
    assert list(result)[:12] == [*pd.read_csv(source), "food_tree_1"]
    means = (result["home"] - result["home"].mean()).groupby(result["home_tree_2"]).mean()
    assert len(means) > 3
    np.testing.assert_allclose(means, means.index)


def test_applying_does_not_import_scikit_learn(version_1, fixtures):
    code = "import sys, warehouse_fs as w; w.apply(*sys.argv[1:]); sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", code, version_1, fixtures / "spend.csv"], check=True)


def test_trees_that_test_nothing_still_apply(tmp_path):
    X = pd.DataFrame({"flat": [1.0] * 12})
    TargetSpecificFeatures(trees=1).fit(X, np.arange(12)).save(path := tmp_path / "features.json")
    assert wfs.apply(path, X, keep=[]).to_dict("list") == {"y0_tree_1": [0] * 12}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.drop(columns="income"), "lacks.*'income'"),
        (lambda table: table.assign(joined="last year"), "'joined'.*date"),
        (lambda table: table.assign(age=[[1]] * len(table)), "'age'.*integer"),
        (lambda table: table.assign(Food_tree_1=1), "already has a column named 'food_tree_1'"),
    ],
)
def test_a_table_that_does_not_fit(version_1, change, message):
    with pytest.raises(wfs.InputError, match=message):
        wfs.apply(version_1, change(spend(5)))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "newer"),
        ("\n ]\n}", "", "damaged"),
        ('"features": [', '"features": [], "others": [', "damaged"),
        ('"columns"', '"others"', "damaged"),
        ("-12.5", '"1 + 1"', "damaged"),
        ("-12.5", "NaN", "damaged"),
        ("-12.5", "9" * 400, "damaged"),
        ("54.5", "null", "damaged"),
        ('"no": 75.25', '"maybe": 75.25', "damaged"),
        ('"equals": "city"', '"equals": 3', "damaged"),
        ('"column": "age"', '"column": "region"', "damaged"),
        ('"column": "age"', '"column": "height"', "damaged"),
        ('"temporal"', '"spatial"', "damaged"),
        ('"type": "date"', '"type": "day"', "damaged"),
        ("home_tree_1", "food_tree_1", "damaged"),
        ("75.25", '{"column": "age", "equals": null, "yes": 1, "no": ' * 50 + "0" + "}" * 50, "damaged"),
    ],
    ids=lambda text: text[:20],
)
def test_a_damaged_or_newer_file(version_1, tmp_path, old, new, message):
    (path := tmp_path / "features.json").write_text(version_1.read_text().replace(old, new))
    with pytest.raises(wfs.InputError, match=f"json (is|was) .*{message}"):
        wfs.apply(path, spend(5))


def test_the_select_is_a_dbt_model(version_1, tmp_path):
    need("dbt-duckdb", find_spec("dbt"))
    (path := tmp_path / "features.json").write_text(version_1.read_text().replace("city", "{{ 7 * 7 }}"))
    table = spend(20).replace({"city": "{{ 7 * 7 }}"})
    with duckdb.connect(tmp_path / "shop.duckdb") as connection:
        connection.from_df(table).create("customers")
    (tmp_path / "models").mkdir()
    files = {
        "models/features.sql": wfs.apply(path, table="customers", dialect="duckdb"),
        "dbt_project.yml": "{name: shop, profile: shop, flags: {send_anonymous_usage_stats: false}}",
        "profiles.yml": "shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb}}}",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    subprocess.run([Path(sys.executable).with_name("dbt"), "run", "--quiet"], cwd=tmp_path, check=True)
    with duckdb.connect(tmp_path / "shop.duckdb") as connection:
        travel = connection.table("features").df()["travel_tree_1"]
    assert (travel == 90).tolist() == (table["region"] == "{{ 7 * 7 }}").tolist() != [False] * 20
