"""What a server's user relies on: few rights, a connection left as it was, safe passwords, clear failures."""

import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from urllib.parse import quote, urlsplit

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.conftest import need
from tests.support import oracle, servers
from tests.support.clickhouse_front import PASSWORDS
from tests.support.tables import mixed
from warehouse_fs.engines.server import ServerEngine

FRAME = mixed(0)
PASSWORD = PASSWORDS["reader"]
VARIABLES = {"postgres": "PGPASSWORD", "clickhouse": "CLICKHOUSE_PASSWORD"}
SLOW = {
    "postgres": "SELECT * FROM {} WHERE pg_sleep(60) IS NOT NULL",
    "trino": "SELECT t.* FROM {} t, UNNEST(sequence(1, 9999)) a (a), UNNEST(sequence(1, 9999)) b (b)"
    " WHERE xxhash64(to_utf8(town || CAST(a * b AS varchar))) = X'00'",
    "clickhouse": "SELECT t.* FROM {} t, numbers(9999999999) n WHERE cityHash64(town, n.number) = 0",
}
RUNNING = {
    "postgres": "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'",
    "trino": "SELECT count(*) FROM system.runtime.queries WHERE state = 'RUNNING' AND source = 'warehouse-fs'"
    " AND query LIKE '%wfs_source%'",
    "clickhouse": "SELECT count(*) FROM system.processes WHERE query LIKE '%wfs' || '_source%'",
}


def as_user(server, user, password=None):
    address = urlsplit(server.url)
    login = user + (f":{quote(password, safe='')}" if password else "")
    return address._replace(netloc=f"{login}@{address.hostname}:{address.port}").geturl()


def reader_url(server, *tables):
    """A user who can only SELECT. Trino takes a password over TLS alone, so there the user has none."""
    if server.dialect == "postgres":
        if not len(server.run("SELECT 1 FROM pg_roles WHERE rolname = 'reader'")):
            server.run(f"CREATE ROLE reader LOGIN PASSWORD '{PASSWORD}'")
            server.run("REVOKE TEMPORARY ON DATABASE postgres FROM PUBLIC")
        for table in tables:
            server.run(f"GRANT SELECT ON {table} TO reader")
    return as_user(server, "reader", None if server.dialect == "trino" else PASSWORD)


def failure(source, table="t", **options):
    with pytest.raises(wfs.InputError) as caught:
        wfs.score(source, table, target="y", **options)
    message = str(caught.value)
    assert "\n" not in message and len(message) < 500 and "s3cret" not in message, message
    return message


def wait_for(condition):
    deadline = time.monotonic() + 40
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_every_command_works_for_a_user_who_can_only_select(server, cli, tmp_path):
    name = server.load(FRAME.assign(half=FRAME.index % 2))
    url = reader_url(server, name)
    commands = [
        "score URL --target y --drift half -o report.html --save-bins bins.json",
        "apply bins.json URL --woe -o woe.csv",
        "apply bins.json URL -o bins.parquet",
        "sql URL --target y --dialect " + server.dialect + " -o score.sql",
        "construct URL --targets normal --trees 2 --save features.json",
        "select l1-gbdt URL --target y -o groups.html",
    ]
    for command in commands:
        words = [part for word in command.split() for part in ([url, name] if word == "URL" else [word])]
        done = cli(*words, cwd=tmp_path)
        assert done.returncode == 0 and "s3cret" not in done.stdout + done.stderr, done.stderr
    assert len(wfs.select_jmi(url, name, target="y", k=2)) == 2
    assert len(wfs.select_constraint(url, name, target="y", k=2)) == 2
    assert not [file for file in tmp_path.iterdir() if b"s3cret" in file.read_bytes()]
    expected = wfs.apply(tmp_path / "bins.json", FRAME.assign(half=FRAME.index % 2), woe=True)
    oracle.assert_same(*(f.sort_values(list(f)) for f in (pd.read_csv(tmp_path / "woe.csv"), expected)))
    assert len(pd.read_parquet(tmp_path / "bins.parquet")) == len(FRAME)
    assert len(server.run((tmp_path / "score.sql").read_text())) == FRAME.shape[1]


def test_a_wrong_port_or_database_gets_one_message(server):
    url, port = reader_url(server), urlsplit(server.url).port
    assert "that the server is running" in failure(url.replace(str(port), str(servers.free_port())))
    elsewhere = urlsplit(url)._replace(path="/nowhere").geturl()
    assert "nowhere" in failure(elsewhere) and "URL's path" in failure(elsewhere)
    server.load(FRAME), server.load(FRAME)
    assert "Name the table" in failure(server.url, None)
    assert "sslmod" in failure(f"{url}?sslmod=require")


@pytest.mark.parametrize("engine", VARIABLES)
def test_passwords(request, engine, monkeypatch):
    server = request.getfixturevalue(f"on_{engine}")
    name = server.load(FRAME)
    reader_url(server, name)
    assert VARIABLES[engine] in failure(as_user(server, "reader", "s3cret but wrong"))
    assert "ambiguous" in failure(as_user(server, "reader").replace("reader", "reader:s3cret/word"))
    monkeypatch.setenv(VARIABLES[engine], PASSWORD)
    assert len(wfs.score(as_user(server, "reader"), name, target="y")) == 6


def test_a_password_file(on_postgres, monkeypatch, tmp_path):
    name = on_postgres.load(FRAME)
    reader_url(on_postgres, name)
    (tmp_path / ".pgpass").write_text(f"*:*:*:reader:{PASSWORD}\n")
    (tmp_path / ".pgpass").chmod(0o600)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert len(wfs.score(as_user(on_postgres, "reader"), name, target="y")) == 6


def test_a_missing_privilege(on_postgres):
    assert "right to SELECT" in failure(reader_url(on_postgres), on_postgres.load(FRAME))


def test_a_missing_privilege_on_trino(on_trino):
    assert "right to SELECT" in failure(as_user(on_trino, "stranger"), on_trino.load(FRAME))


def test_tls_on_postgres(on_postgres):
    name, url = on_postgres.load(FRAME), f"{on_postgres.url}?sslmode=verify-full"
    is_encrypted = "(SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()) = true"
    assert len(
        wfs.score(f"{url}&sslrootcert={on_postgres.certificate}", name, target="y", where=is_encrypted)
    )
    assert "certificate" in failure(url, name)


def test_tls_on_clickhouse(on_clickhouse):
    name, url = (
        on_clickhouse.load(FRAME),
        f"clickhouse://{servers.HOST}:{on_clickhouse.secure_port}?secure=true",
    )
    assert len(wfs.score(f"{url}&ca_cert={on_clickhouse.certificate}", name, target="y"))
    assert len(wfs.score(f"{url}&verify=false", name, target="y"))
    assert "certificate" in failure(url, name)


def test_tls_and_a_password_on_trino(on_trino, tmp_path, monkeypatch):
    name = on_trino.load(FRAME)
    with servers.tls_proxy(urlsplit(on_trino.url).port, tmp_path) as (port, certificate, logins):
        url = f"trino://reader@{servers.HOST}:{port}/memory/default"
        monkeypatch.setenv("TRINO_PASSWORD", PASSWORD)
        assert len(wfs.score(f"{url}?verify={certificate}", name, target="y"))
        assert set(logins) == {f"reader:{PASSWORD}"}
        assert "certificate" in failure(url, name)
        assert "TRINO_PASSWORD" in failure(url.replace("reader", "reader:s3cret") + "?verify=false", name)
    assert "TLS" in failure(f"{on_trino.url}?SSL=false", name)


def test_a_replica(on_postgres):
    name = on_postgres.load(FRAME)
    with servers.postgres_replica(on_postgres.url) as replica:
        oracle.assert_same(wfs.score(replica, name, target="y"), wfs.score(FRAME, target="y"))
        assert len(wfs.select_l1_gbdt(replica, name, target="y")) == 6


def test_a_callers_transaction_and_settings_stay(on_postgres):
    import psycopg

    name = on_postgres.load(FRAME)
    settings = "SELECT name, setting FROM pg_settings ORDER BY name"
    options = "-c extra_float_digits=-5 -c standard_conforming_strings=off -c DateStyle=German"
    with psycopg.connect(on_postgres.url, options=options, row_factory=psycopg.rows.dict_row) as connection:
        oracle.assert_same(wfs.bins(connection, name, target="y"), wfs.bins(FRAME, target="y"))
        assert connection.info.transaction_status.name == "IDLE"
        connection.execute(f"DELETE FROM {name} WHERE colour = 'r'")
        before = connection.execute(settings).fetchall()
        assert "division by zero" in failure(connection, name, where="1 / (y - y) > 0")
        assert wfs.score(connection, name, target="y")["rows"][0] == (FRAME["colour"] != "r").sum()
        assert connection.execute(settings).fetchall() == before
        connection.execute(f"DELETE FROM {name} WHERE y = 1")
        connection.rollback()
    assert len(on_postgres.run(f"SELECT * FROM {name}")) == len(FRAME)


def test_a_query_cannot_write(on_postgres):
    name = on_postgres.load(FRAME)
    on_postgres.run(f"CREATE SEQUENCE {name}_next")
    assert "read-only" in failure(on_postgres.url, name, where=f"nextval('{name}_next') > 0")


def test_a_clients_row_limit_cuts_nothing(on_clickhouse, monkeypatch):
    monkeypatch.setattr(on_clickhouse.source, "query_limit", 5)
    oracle.assert_same(
        wfs.score(on_clickhouse.source, on_clickhouse.load(FRAME), target="y"), wfs.score(FRAME, target="y")
    )
    assert on_clickhouse.source.query_limit == 5


def slow_run(server):
    query = SLOW[server.dialect].format(server.load(FRAME))
    command = [sys.executable, "-m", "warehouse_fs", "score", server.url, "--query", query, "--target", "y"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    wait_for(lambda: server.run(RUNNING[server.dialect]).iloc[0, 0])
    return process


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_statement_on_the_server(server, sent):
    process = slow_run(server)
    process.send_signal(sent)
    assert process.wait(20) == 128 + sent and "Traceback" not in process.stderr.read()
    wait_for(lambda: not server.run(RUNNING[server.dialect]).iloc[0, 0])


def test_a_dropped_connection(on_postgres):
    process = slow_run(on_postgres)
    on_postgres.run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
    message = process.communicate(timeout=20)[1]
    assert process.returncode == 1 and message.count("\n") == 1 and "connection was lost" in message, message


def test_a_timeout(server):
    query = SLOW[server.dialect].format(server.load(FRAME))
    source = server.url + {"postgres": "?options=-c statement_timeout%3D500"}.get(server.dialect, "")
    if server.dialect == "clickhouse":
        source += "?send_receive_timeout=1"
    if server.dialect == "trino":
        source = server.connect(session_properties={"query_max_run_time": "3s"})
    assert "time limit" in failure(source, None, query=query)
    wait_for(lambda: not server.run(RUNNING[server.dialect]).iloc[0, 0])


@pytest.mark.parametrize("isolation", ["own", "read committed"])
def test_a_table_that_grows_meanwhile_gives_counts_of_one_moment(server, monkeypatch, isolation):
    """Rows arrive after the first pass, in a column that needs a second."""
    random, rows = np.random.default_rng(0), 60_000
    frame = pd.DataFrame({"x": 40.7 + random.random(rows) / 10, "y": np.arange(rows) % 2})
    frame.loc[::2, "x"] = random.random(rows // 2)
    name, late = server.load(frame), frame[:5000].assign(y=1)
    later, keep, source = server.load(late), ServerEngine.keep_locally, server.url

    def keep_and_insert(engine, select):
        kept = keep(engine, select)
        monkeypatch.undo()
        server.run(f"INSERT INTO {name} SELECT * FROM {later}")
        return kept

    is_steady = server.dialect == "postgres" and isolation == "own"
    if isolation != "own":
        source = server.connect()
        if server.dialect == "postgres":
            source.execute("BEGIN")
    monkeypatch.setattr(ServerEngine, "keep_locally", keep_and_insert)
    bins = wfs.bins(source, name, target="y")
    seen = frame if is_steady else pd.concat([frame, late])
    expected = seen["y"].groupby(oracle.placed(seen["x"], bins)).agg(["size", "sum"])
    assert bins[["rows", "events"]].to_numpy().tolist() == expected.to_numpy().tolist()


@pytest.mark.parametrize("dialect", ["postgres", "trino", "clickhouse"])
def test_a_missing_driver_gives_the_install_command(monkeypatch, dialect):
    monkeypatch.setitem(sys.modules, f"warehouse_fs.engines.{dialect}", None)
    assert f'pip install ".[{dialect}]"' in failure(f"{dialect}://analyst:s3cret@{servers.HOST}/shop")


@pytest.mark.parametrize(
    "source",
    ["mysql://a:s3cret@host/db", "postgresql:/a:s3cret@host/db", "host=h password=s3cret dbname=shop"],
)
def test_a_url_that_is_none_of_ours_is_not_repeated(source, fixtures):
    failure(source)
    failure(fixtures / "players.csv", source)


@pytest.mark.parametrize(
    "setting", ["verify=/none.pem", "cert=/none.pem", "timezone=Foo", "request_timeout=0"]
)
def test_a_bad_setting_is_refused_before_connecting(setting):
    need("trino", find_spec("trino"))
    assert setting[:4] in failure(f"trino://a@{servers.HOST}:{servers.free_port()}/memory?{setting}")


def test_a_password_among_the_settings_and_a_database_without_an_encoding(on_postgres, tmp_path):
    on_postgres.run(
        "CREATE DATABASE plain ENCODING SQL_ASCII LOCALE 'C' LOCALE_PROVIDER libc TEMPLATE template0"
    )
    url = on_postgres.url.removesuffix("postgres") + "plain?&password=a' s3cret"
    query = "SELECT n % 2 AS y, 'level ' || n % 4 AS x FROM generate_series(1, 200) AS n"
    assert list(wfs.report(url, query=query, target="y", output=tmp_path / "r.html")["bins"]) == [4]
    assert "s3cret" not in (tmp_path / "r.html").read_text()
