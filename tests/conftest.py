import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support import servers, warehouses
from tests.support.hive import Hive
from tests.support.shadows import assert_no_shadows

ROOT = Path(__file__).parents[1]
SERVERS = ["postgres", "trino", "clickhouse"]
OTHER_ENGINES = [*SERVERS, "spark", "hive"]

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Workers, which start after this, would fight over the cores with their libraries' threads."""
    if config.getoption("numprocesses", None):
        os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="Run the slow tests too, and those on public data.")
    parser.addoption(
        "--engines", default="", help=f"Test these beside DuckDB: all, or some of {','.join(OTHER_ENGINES)}."
    )


def pytest_collection_modifyitems(config, items):
    for item in items:
        if not config.getoption("slow") and (
            item.get_closest_marker("slow") or "public_data" in item.fixturenames
        ):
            item.add_marker(pytest.mark.skip(reason="needs --slow"))


def need(what, is_there):
    """Skip without an optional tool, but never in CI, which installs them all."""
    if not is_there:
        (pytest.fail if os.environ.get("WFS_REQUIRE_ENGINES") else pytest.skip)(f"needs {what}")


def need_engine(config, name, what, is_there):
    """An engine takes minutes, so it runs only when asked for, and must then be there."""
    if not {"all", name} & set(config.getoption("engines").split(",")):
        pytest.skip(f"needs --engines {name}, and {what}")
    if not is_there:
        pytest.fail(f"needs {what}")


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "fixtures"


@pytest.fixture(scope="session")
def public_data():
    folder = Path(os.environ.get("WFS_PUBLIC_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the public data sets (see docs/architecture.md)")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Runs the command as a user would: cli("score", path, "--target", "y")."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "warehouse_fs", *map(str, arguments)]
        environment = os.environ | {"COLUMNS": "80"}
        return subprocess.run(
            command, capture_output=True, encoding="utf-8", env=environment, check=False, **options
        )

    return run


@pytest.fixture(scope="session")
def spark(tmp_path_factory, pytestconfig):
    need_engine(pytestconfig, "spark", "Java and pyspark", shutil.which("java") and find_spec("pyspark"))
    from pyspark.sql import SparkSession

    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    options = {
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("spark")),
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": "2",
        "spark.driver.memory": "3g",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    session = SparkSession.builder.master("local[2]").config(map=options).getOrCreate()
    session.sparkContext.setLogLevel("OFF")
    yield session
    session.stop()


@pytest.fixture(scope="session")
def on_duckdb(tmp_path_factory):
    return warehouses.DuckDBWarehouse(tmp_path_factory.mktemp("duckdb"))


@pytest.fixture(scope="session")
def on_spark(tmp_path_factory, spark):
    return warehouses.SparkWarehouse(tmp_path_factory.mktemp("spark"), spark)


@pytest.fixture(scope="session")
def on_hive(tmp_path_factory, pytestconfig):
    need_engine(pytestconfig, "hive", "a JDK and pyspark", shutil.which("javac") and find_spec("pyspark"))
    hive = Hive(tmp_path_factory.mktemp("hive"))
    yield warehouses.HiveWarehouse(tmp_path_factory.mktemp("tables"), hive)
    hive.close()


@pytest.fixture(scope="session")
def on_postgres(tmp_path_factory, pytestconfig):
    need_engine(
        pytestconfig,
        "postgres",
        "PostgreSQL's server and psycopg",
        servers.postgres_programs() and find_spec("psycopg"),
    )
    with servers.postgres() as server:
        yield warehouses.PostgresWarehouse(tmp_path_factory.mktemp("tables"), *server)


@pytest.fixture(scope="session")
def on_trino(tmp_path_factory, pytestconfig):
    need_engine(
        pytestconfig,
        "trino",
        "a Trino server in WFS_TRINO, and its client",
        servers.trino_home() and find_spec("trino"),
    )
    with servers.trino(tmp_path_factory.mktemp("trino")) as url:
        yield warehouses.TrinoWarehouse(tmp_path_factory.mktemp("tables"), url)


@pytest.fixture(scope="session")
def on_clickhouse(tmp_path_factory, pytestconfig):
    need_engine(
        pytestconfig,
        "clickhouse",
        "chdb and clickhouse-connect",
        find_spec("chdb") and find_spec("clickhouse_connect"),
    )
    with (
        servers.clickhouse(tmp_path_factory.mktemp("clickhouse")) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        from warehouse_fs.engines.clickhouse import ClickHouse

        whole = ClickHouse.whole
        patch.setattr(
            ClickHouse, "whole", lambda engine, select: assert_no_shadows(select) or whole(engine, select)
        )
        yield warehouses.ClickHouseWarehouse(tmp_path_factory.mktemp("tables"), *server)


@pytest.fixture(scope="session", params=["duckdb", *OTHER_ENGINES])
def warehouse(request):
    """Each engine that runs rendered SQL."""
    return request.getfixturevalue(f"on_{request.param}")


@pytest.fixture(params=["duckdb", "spark", *SERVERS])
def live(request):
    """Each engine that the functions take as a source."""
    return request.getfixturevalue(f"on_{request.param}")


@pytest.fixture(params=["spark", *SERVERS])
def remote(request):
    """Each of those but DuckDB."""
    return request.getfixturevalue(f"on_{request.param}")


@pytest.fixture(params=SERVERS)
def server(request):
    """Each engine that has a URL."""
    return request.getfixturevalue(f"on_{request.param}")
