"""A real dbt project, which installs the package from a git URL."""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.conftest import ROOT, SERVERS, need, need_engine
from tests.support import oracle
from warehouse_fs.render import Macros

HERE = Path(__file__).parent
SAVED = ROOT / "fixtures" / "saved" / "bins-v2.json"


@pytest.fixture(scope="module")
def customers(fixtures):
    frame = pd.read_csv(fixtures / "customers.csv")
    frame["{{ 7 * 7 }} it's"] = frame["tenure"] % 5
    return frame.assign(
        signed_up=pd.to_datetime(frame["signed_up"]).dt.date,
        batch=frame.index % 2 + 1,
        nested=[{"a": 1}] * len(frame),
    )


@pytest.fixture(scope="module", params=["duckdb", "spark", *SERVERS])
def built(request, tmp_path_factory, customers):
    adapter = request.param
    server = request.getfixturevalue(f"on_{adapter}") if adapter in SERVERS else None
    if adapter == "spark":
        need_engine(request.config, "spark", "Java", shutil.which("java"))
    need(f"dbt-{adapter}", find_spec("dbt") and find_spec(f"dbt.adapters.{adapter}"))
    package, project = tmp_path_factory.mktemp("package"), tmp_path_factory.mktemp("project")
    shutil.copytree(ROOT / "sql_templates", package / "sql_templates")
    for command in [
        "init -b main",
        "add .",
        "-c user.name=test -c user.email=test@example.com commit -m Package",
    ]:
        subprocess.run(["git", *command.split()], cwd=package, check=True, capture_output=True)
    shutil.copytree(HERE / "project", project, dirs_exist_ok=True)
    (project / "packages.yml").write_text(
        json.dumps(
            {"packages": [{"git": package.as_uri(), "subdirectory": "sql_templates", "revision": "main"}]}
        )
    )
    file = project / "customers.parquet"
    customers.to_parquet(file)
    table = {"duckdb": f"'{file}'", "spark": f"parquet.`{file}`"}.get(adapter) or server.load(customers)
    woe = wfs.apply(SAVED, dialect=adapter, woe=True, keep="customer_id", dbt_ref="customers")
    (project / "models" / "woe.sql").write_text(woe)
    if server:
        profiles = {"shop": {"target": adapter, "outputs": {adapter: server.profile()}}}
        (project / "profiles.yml").write_text(json.dumps(profiles))
        settings = project / "dbt_project.yml"
        settings.write_text(settings.read_text().replace("+file_format: parquet", ""))
    environment = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "DO_NOT_TRACK": "1"}
    done = subprocess.run(
        [sys.executable, HERE / "drive.py", adapter, table],
        cwd=project,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-2000:]
    assert f"{adapter} passed all 19 cases" in done.stdout
    for model in ["scores", "bins", "drift", "rescored", "rebinned", "coded", "woe"] if server else []:
        server.run(f"SELECT * FROM {model}").to_parquet(project / f"{model}.parquet")
    return project


def assert_model(project, model, expected, *keys):
    found = pd.read_parquet(project / f"{model}.parquet").drop(columns="class_rows", errors="ignore")
    oracle.assert_same(found.sort_values(list(keys)), expected.sort_values(list(keys)))


@pytest.mark.slow
def test_models_equal_the_functions(built, customers):
    assert_model(built, "scores", wfs.score(customers, target="churn", exclude="batch"), "feature")
    assert_model(
        built, "bins", wfs.bins(customers, target="churn", features="tenure,contract"), "feature", "bin"
    )
    assert_model(
        built,
        "drift",
        wfs.drift(customers, by="signed_up", features="monthly_charge,contract"),
        "feature",
        "signed_up",
    )


@pytest.mark.slow
def test_special_values_cuts_and_saved_woe(built, customers):
    options = {
        "features": "tenure,support_calls",
        "special": {"support_calls": 0},
        "cuts": {"tenure": [6, 12]},
    }
    assert_model(built, "coded", wfs.bins(customers, target="churn", **options), "feature", "bin")
    assert_model(built, "woe", wfs.apply(SAVED, customers, woe=True, keep="customer_id"), "customer_id")


@pytest.mark.slow
def test_counts_taken_batch_by_batch_equal_a_full_run(built, customers):
    bins, scores = (pd.read_parquet(built / f"{model}.parquet") for model in ("rebinned", "rescored"))
    assert sorted(bins["upper"].dropna()) == [6, 12, 24, 40, 60.5]
    assert set(scores["feature"]) == {"tenure", "monthly_charge", "contract"}
    oracle.assert_scores(scores, bins, customers, "churn")


@pytest.mark.slow
def test_generic_tests_catch_a_leak_and_a_drift(built):
    statuses = json.loads((built / "tests.json").read_text())
    assert statuses == {
        "clean_columns": "pass",
        "steady_columns": "pass",
        "leaking_column": "fail",
        "drifting_column": "fail",
    }


def test_an_adapter_that_has_not_been_run_is_refused():
    with pytest.raises(wfs.InputError, match="has not been run on the snowflake adapter"):
        Macros("snowflake").score(SimpleNamespace(is_cte=False), target="churn")


@pytest.mark.parametrize(
    ("child", "parent"), [(Macros("databricks", "spark"), "spark"), (Macros("athena"), "trino")]
)
def test_a_child_adapter_gets_its_parents_sql(child, parent):
    def statement(macros):
        job = macros.job("shop.customers", {"tenure": "int", "churn": "string"}, "churn", features=["tenure"])
        return macros.score_query(job)

    assert statement(child) == statement(Macros(parent)) != statement(Macros("duckdb"))


def test_athena_is_checked_before_each_model(on_trino, customers, tmp_path):
    """dbt-trino stands in for it, under its name. Then Trino loses a spelling, as another engine might."""
    package = shutil.copytree(ROOT / "sql_templates", tmp_path / "package")
    interface, dialect = (package / "macros" / "dialects" / name for name in ("interface.sql", "trino.sql"))
    for path in (interface, package / "macros" / "dbt" / "operations.sql"):
        text = path.read_text().replace("adapter.type()", "'athena'")
        path.write_text(text.replace("dispatch(name, 'warehouse_fs')", "warehouse_fs['default__' ~ name]"))
    files = {
        "dbt_project.yml": {"name": "shop", "profile": "shop"},
        "profiles.yml": {"shop": {"target": "t", "outputs": {"t": on_trino.profile()}}},
        "packages.yml": {"packages": [{"local": str(package)}]},
    }
    project = tmp_path / "project"
    (project / "models").mkdir(parents=True)
    for name, content in files.items():
        (project / name).write_text(json.dumps(content))
    (project / "models" / "kept.sql").write_text(f"SELECT tenure, churn FROM {on_trino.load(customers)}")
    (project / "models" / "checked.sql").write_text("{{ warehouse_fs.score(ref('kept'), target='churn') }}")

    def dbt(command):
        return subprocess.run(
            [Path(sys.executable).with_name("dbt"), command],
            cwd=project,
            env=os.environ | {"DO_NOT_TRACK": "1"},
            capture_output=True,
            text=True,
        )

    assert dbt("deps").returncode == 0
    assert (done := dbt("run")).returncode == 0, done.stdout[-3000:]
    dialect.write_text(dialect.read_text().replace("trino__trimmed", "trino__unused"))
    assert (done := dbt("run")).returncode == 1
    assert "does not give the known answers for: tabs" in done.stdout


@pytest.mark.parametrize("batches", [[1], [1, 2]], ids=["alone", "appended to"])
def test_counts_stored_by_the_first_release_give_the_same_values(on_duckdb, customers, fixtures, batches):
    """The fixture is what its `counts` macro gave for the first batch of the guide's incremental model."""
    macros, name = Macros("duckdb"), on_duckdb.load(customers)
    stored = f"{name}_counts"
    path, types = fixtures / "saved" / "counts-v1.csv", {"class": "varchar", "key_values": "bigint"}
    on_duckdb.source.execute(f"CREATE TABLE {stored} AS FROM read_csv('{path}', types = {types})")
    if 2 in batches:
        options = {
            "by": "batch",
            "where": "batch = 2",
            "features": ["tenure", "monthly_charge", "contract"],
            "cuts": {"tenure": [6, 12, 24], "monthly_charge": [40, 60.5]},
        }
        columns = dict(on_duckdb.run(macros.describe(name)).iloc[:, :2].to_numpy())
        job = macros.job(name, columns, **macros.dbt_arguments(columns, "churn", options))
        on_duckdb.source.execute(f"INSERT INTO {stored} BY NAME {macros.stored_counts_query(job)}")
    scores, bins = on_duckdb.run(macros.score_counts(stored)), on_duckdb.run(macros.bins_counts(stored))
    rows = customers[customers["batch"].isin(batches)]
    assert len(scores) == 3 and sorted(bins["upper"].dropna()) == [6, 12, 24, 40, 60.5]
    oracle.assert_scores(scores, bins, rows, "churn")
    events = (rows["churn"] == "yes").groupby(
        oracle.placed(rows["tenure"], bins.query("feature == 'tenure'"))
    )
    assert bins.query("feature == 'tenure'")["events"].tolist() == events.sum().tolist()


def test_counts_under_different_cuts_are_not_added_up(on_duckdb, customers):
    name = on_duckdb.load(customers)
    batches = [
        wfs.sql(
            on_duckdb.source,
            name,
            target="churn",
            features="monthly_charge",
            result="counts",
            where=f"batch = {batch}",
        )
        for batch in (1, 2)
    ]
    with pytest.raises(Exception, match="different cuts"):
        on_duckdb.run(Macros("duckdb").score_counts(f"(({batches[0]}) UNION ALL ({batches[1]}))"))


def run_macro(engine, frame, query, must_add_up=False, **options):
    macros, name = Macros("duckdb"), engine.load(frame)
    types = dict(engine.run(macros.describe(name)).iloc[:, :2].to_numpy())
    job = macros.job(name, types, **macros.dbt_arguments(types, "churn", options, must_add_up))
    return engine.run(getattr(macros, query)(job))


@pytest.fixture(scope="module")
def long_customers(customers):
    features = customers[["churn", "tenure", "monthly_charge", "contract"]].astype("string")
    return features.melt("churn", var_name="feature_name", value_name="feature_value")


def test_cuts_on_a_long_table_leave_its_other_features_in(on_duckdb, long_customers):
    bins = run_macro(on_duckdb, long_customers, "bins_query", long=True, cuts={"tenure": [6, 12]})
    assert set(bins["feature"]) == {"tenure", "monthly_charge", "contract"}
    assert bins.query("feature == 'tenure'")["upper"].dropna().tolist() == [6, 12]


def test_counts_of_a_long_table_take_the_named_features(on_duckdb, long_customers):
    options = {"long": True, "cuts": {"tenure": [6, 12]}, "categorical": ["contract"]}
    counts = run_macro(on_duckdb, long_customers, "stored_counts_query", True, **options)
    assert counts.groupby("feature")["row_count"].sum().to_dict() == {"contract": 3000, "tenure": 3000}
    with pytest.raises(wfs.InputError, match="'monthly_charge' has no cuts"):
        run_macro(
            on_duckdb, long_customers, "stored_counts_query", True, features=["monthly_charge"], **options
        )


def test_patterns_in_cuts_and_special_reach_every_match(on_duckdb):
    values = [-9, -1, 1, 2, 3, 4] * 50
    frame = pd.DataFrame({"pay1": values, "pay2": values, "churn": ["yes", "no", "no"] * 100})
    bins = run_macro(on_duckdb, frame, "bins_query", cuts={"pay*": [2]}, special={"pay*": [-9], "pay2": [-1]})
    assert bins.groupby("feature")["bin"].agg(set).to_dict() == {
        "pay1": {"1", "2", "special -9"},
        "pay2": {"1", "2", "special -9", "special -1"},
    }


def test_counts_refuse_a_segment_named_as_one_of_their_columns(on_duckdb, customers):
    with pytest.raises(wfs.InputError, match="column 'class' of their own"):
        run_macro(on_duckdb, customers.rename(columns={"batch": "class"}), "stored_counts_query", by="class")
