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
from tests.conftest import ROOT, need
from tests.support import oracle
from warehouse_fs.render import Macros

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def customers(fixtures):
    frame = pd.read_csv(fixtures / "customers.csv")
    frame["{{ 7 * 7 }} it's"] = frame["tenure"] % 5
    return frame.assign(
        signed_up=pd.to_datetime(frame["signed_up"]).dt.date,
        batch=frame.index % 2 + 1,
        nested=[{"a": 1}] * len(frame),
    )


@pytest.fixture(scope="module", params=["duckdb", "spark"])
def built(request, tmp_path_factory, customers):
    need(f"dbt-{request.param}", find_spec("dbt") and find_spec(f"dbt.adapters.{request.param}"))
    need("Java, for dbt-spark", request.param == "duckdb" or shutil.which("java"))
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
    customers.to_parquet(project / "customers.parquet")
    environment = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "DO_NOT_TRACK": "1"}
    done = subprocess.run(
        [sys.executable, HERE / "drive.py", request.param],
        cwd=project,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-2000:]
    return project


def assert_model(project, model, expected, *keys):
    found = pd.read_parquet(project / f"{model}.parquet").drop(columns="class_rows", errors="ignore")
    oracle.assert_same(found.sort_values(list(keys)), expected.sort_values(list(keys)))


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


def test_counts_taken_batch_by_batch_equal_a_full_run(built, customers):
    bins, scores = (pd.read_parquet(built / f"{model}.parquet") for model in ("rebinned", "rescored"))
    assert sorted(bins["upper"].dropna()) == [6, 12, 24, 40, 60.5]
    assert set(scores["feature"]) == {"tenure", "monthly_charge", "contract"}
    oracle.assert_scores(scores, bins, customers, "churn")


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
