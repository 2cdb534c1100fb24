import io
import json
import signal
import subprocess
import sys

import duckdb
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support import oracle

COLUMNS = """feature kind verdict reason held_out_gain gain gain_ratio split_info target_entropy
symmetric_uncertainty chi_squared iv bins rows missing ranking_gain gini ks"""


def test_the_table_fits_a_terminal_and_notes_go_apart(cli, fixtures):
    done = cli("score", fixtures / "customers.csv", "--target", "churn")
    lines = done.stdout.splitlines()
    assert max(map(len, lines)) <= 80
    assert lines[2].startswith("refund_issued") and "█" in lines[2] and "suspicious" in lines[2]
    assert "the event is 'yes'" in done.stderr


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        (["bins", "--target", "churn"], "(missing)"),
        (["drift", "--by", "signed_up"], "shifted"),
        (["score", "--target", "churn", "--by", "region"], "region: 'north'"),
    ],
)
def test_other_tables_fit_too(cli, fixtures, command, shown):
    done = cli(command[0], fixtures / "customers.csv", *command[1:])
    assert shown in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 80


def test_every_format_keeps_full_precision(cli, fixtures, tmp_path):
    command = ["score", fixtures / "players.csv", "--target", "churned"]
    expected = wfs.score(fixtures / "players.csv", target="churned")
    assert list(expected) == COLUMNS.split()
    assert cli(*command, "-o", tmp_path / "s.parquet").stdout == ""
    for frame in [
        pd.read_csv(io.StringIO(cli(*command, "--format", "csv").stdout), converters={"gain": float}),
        pd.DataFrame(json.loads(cli(*command, "--format", "json").stdout)),
        pd.read_parquet(tmp_path / "s.parquet"),
    ]:
        oracle.assert_same(frame, expected)
        assert list(frame["gain"]) == list(expected["gain"])


@pytest.fixture(scope="module")
def bad(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bad")
    with duckdb.connect(folder / "shop.duckdb") as connection:
        connection.execute("""
            CREATE TABLE people AS SELECT i AS id, 'c' || i AS code, i % 2 AS churn, 1 AS same,
                i - 5 AS w, 'k' || i % 1500 AS town
            FROM range(6000) AS numbers (i);
            CREATE TABLE nobody AS FROM people LIMIT 0""")
    (folder / "broken.parquet").write_bytes(b"PAR1 and then nothing")
    return folder


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("shop.duckbd people --target churn", "Did you mean 'shop.duckdb'"),
        ("shop.duckdb peple --target churn", "Did you mean 'people'"),
        ("shop.duckdb --target churn", "'nobody', 'people'"),
        ("shop.duckdb people --target chrun", "Did you mean 'churn'"),
        ("shop.duckdb nobody --target churn", "no rows"),
        ("shop.duckdb people --target same", "one class"),
        ("shop.duckdb people --target id", "identifier"),
        ("shop.duckdb people --target code", "identifier"),
        ("shop.duckdb people --target town", "limit is 1,000"),
        ("shop.duckdb people --target churn --weight w", "negative"),
        ("shop.duckdb people --target churn --event 7", "not a class"),
        ("shop.duckdb people --target churn --bins 1000", "2 to 256"),
        ("shop.duckdb people --target churn --where age>1", "age"),
        ("shop.duckdb people --target churn --where true;DROP", "condition"),
        ("shop.duckdb --target churn --query CHECKPOINT", "one SELECT"),
        ("shop.duckdb people --target churn --save-bins shop.duckdb", "overwritten"),
        ("shop.duckdb people --target churn -o out.txt", ".csv"),
        ("shop.duckdb people --target churn -o nowhere/out.csv", "folder"),
        ("broken.parquet --target churn", "broken.parquet"),
        ("broken.parquet --target churn -o broken.parquet", "overwritten"),
    ],
)
def test_bad_input_gets_one_message_and_loses_nothing(cli, bad, arguments, message):
    before = {path: path.read_bytes() for path in bad.iterdir()}
    done = cli("score", *arguments.split(), cwd=bad)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr.splitlines()[-1] and "Traceback" not in done.stderr
    assert {path: path.read_bytes() for path in bad.iterdir()} == before


def test_a_locked_database_is_named_as_such(cli, bad):
    with duckdb.connect(bad / "shop.duckdb"):
        done = cli("score", bad / "shop.duckdb", "people", "--target", "churn")
    assert done.returncode == 1 and "is locked" in done.stderr


def test_a_long_run_shows_progress_and_ctrl_c_leaves_nothing(bad, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    endless = "SELECT i % 2 AS y, i AS x FROM range(10000000000000) AS numbers (i) WHERE hash(i) = 0"
    command = [
        sys.executable,
        "-m",
        "warehouse_fs",
        "score",
        bad / "shop.duckdb",
        "--target",
        "y",
        "--query",
        endless,
        "-o",
        tmp_path / "s.csv",
    ]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stderr.readline().endswith("...\n")
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert [path.name for path in tmp_path.iterdir() if "jinja" not in path.name] == []


def test_a_table_larger_than_memory_still_scores(cli, tmp_path, monkeypatch):
    duckdb.connect().execute(
        "COPY (SELECT md5(i::text) AS token, i % 7 AS x, "
        f"i % 7 < 2 AS y FROM range(2500000) AS numbers (i)) TO '{tmp_path}/t.parquet'"
    )
    (tmp_path / "spill").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "spill"))
    done = cli(
        "score",
        tmp_path / "t.parquet",
        "--target",
        "y",
        "--memory-limit",
        "100MB",
        "--threads",
        "1",
        "--format",
        "json",
    )
    assert [(row["verdict"], row["bins"]) for row in json.loads(done.stdout)] == [
        ("suspicious", 7),
        ("identifier", 2_500_000),
    ]
    assert not list((tmp_path / "spill").glob("warehouse-fs*"))


def test_scoring_loads_no_model_library(fixtures):
    script = f"""
import sys, warehouse_fs.cli.app, warehouse_fs as wfs
wfs.score({str(fixtures / "players.csv")!r}, target="churned")
print(sorted({{"sklearn", "lightgbm", "scipy", "sqlglot", "pyspark"}} & set(sys.modules)))"""
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
        == "[]\n"
    )


@pytest.mark.parametrize("suffix", ["csv", "parquet", "json"])
def test_apply_writes_every_row_and_keeps_large_ids(cli, fixtures, tmp_path, suffix):
    duckdb.connect().execute(f"""COPY (
        SELECT nullif(1000000000000000001 + i, 1000000000000000002) AS id, 'monthly' AS contract,
            i % 5 AS support_calls, DATE '2026-01-01' AS signed_up
        FROM range(120000) AS numbers (i)) TO '{tmp_path}/new.parquet'""")
    output = tmp_path / f"out.{suffix}"
    assert (
        cli("apply", fixtures / "saved" / "bins-v1.json", tmp_path / "new.parquet", "-o", output).returncode
        == 0
    )
    found = (
        duckdb.connect()
        .execute(f"SELECT count(*), min(id), count_if(support_calls::int = 3) FROM '{output}'")
        .fetchall()
    )
    assert found == [(120_000, 10**18 + 1, 72_000)]
