"""Throwaway servers on 127.0.0.1, each on a free port. They end with the tests."""

import os
import shutil
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from base64 import b64decode
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.request import Request, urlopen

from tests.support.clickhouse_front import PASSWORDS

HOST = "127.0.0.1"
SECONDS_TO_START = 180


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, is_ready, folder, **options):
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log, cwd=folder, **options)
    try:
        deadline = time.monotonic() + SECONDS_TO_START
        while not _passes(is_ready):
            assert process.poll() is None and time.monotonic() < deadline, (folder / "log").read_text()[
                -3000:
            ]
            time.sleep(0.2)
        yield process
    finally:
        process.send_signal(2)
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
        process.kill()


def _passes(attempt):
    try:
        attempt()
    except Exception:
        return False
    return True


def certificate(folder):
    """A self-signed certificate for this machine, and its key."""
    files = folder / "server.crt", folder / "server.key"
    request = f"req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN={HOST} -addext subjectAltName=IP:{HOST}"
    subprocess.run(
        ["openssl", *request.split(), "-out", files[0], "-keyout", files[1]], check=True, capture_output=True
    )
    files[1].chmod(0o600)
    return files


def postgres_programs():
    """Debian keeps the server's programs off the PATH."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    return next((Path(program).parent for program in found if program), None)


def as_postgres_owner():
    """PostgreSQL will not run as root."""
    return {"user": "postgres"} if os.geteuid() == 0 else {}


@contextmanager
def postgres_folder():
    with tempfile.TemporaryDirectory(prefix="wfs-postgres-") as name:
        if as_postgres_owner():
            shutil.chown(name, "postgres")
        yield Path(name)


@contextmanager
def serving_postgres(folder):
    import psycopg

    port = free_port()
    settings = f"-c listen_addresses={HOST} -p {port} -c unix_socket_directories= -c fsync=off"
    command = [postgres_programs() / "postgres", "-D", folder / "data", *settings.split()]
    url = f"postgresql://postgres@{HOST}:{port}/postgres"
    with running(command, lambda: psycopg.connect(url).close(), folder, **as_postgres_owner()):
        yield url


@contextmanager
def postgres():
    """Its URL and its certificate. It sorts as en-US. Only the role postgres needs no password."""
    with postgres_folder() as folder:
        options = "-U postgres -A trust -E UTF8 --no-sync --locale=C.UTF-8 --locale-provider=icu"
        subprocess.run(
            [postgres_programs() / "initdb", "-D", folder / "data", *options.split(), "--icu-locale=en-US"],
            check=True,
            capture_output=True,
            cwd=folder,
            **as_postgres_owner(),
        )
        files = certificate(folder / "data")
        for file in files if as_postgres_owner() else ():
            shutil.chown(file, "postgres")
        (folder / "data" / "postgresql.auto.conf").write_text("ssl = on\n")
        (folder / "data" / "pg_hba.conf").write_text(
            f"host all,replication postgres {HOST}/32 trust\nhost all all {HOST}/32 scram-sha-256\n"
        )
        with serving_postgres(folder) as url:
            yield url, files[0]


@contextmanager
def postgres_replica(url):
    with postgres_folder() as folder:
        copy = [postgres_programs() / "pg_basebackup", "-d", url, "-D", folder / "data", "-R", "-c", "fast"]
        subprocess.run(copy, check=True, cwd=folder, **as_postgres_owner())
        with serving_postgres(folder) as replica:
            yield replica


def trino_home():
    """The conda environment that holds conda-forge's trino-server, as WFS_TRINO names it."""
    named = os.environ.get("WFS_TRINO")
    return (
        next((found.parent for found in Path(named).glob("*/trino-server*/plugin")), None) if named else None
    )


@contextmanager
def trino(folder):
    """Its URL. The user `reader` can only SELECT, and `stranger` cannot even do that."""
    import trino as client

    home, port = trino_home(), free_port()
    (folder / "etc" / "catalog").mkdir(parents=True)
    (folder / "plugin").mkdir()
    for plugin in ("memory", "hive"):
        (folder / "plugin" / plugin).symlink_to(home / "plugin" / plugin)
    files = {
        "catalog/memory.properties": "connector.name=memory\nmemory.max-data-per-node=2GB",
        "catalog/files.properties": f"""connector.name=hive
            hive.metastore=file
            hive.metastore.catalog.dir=file://{folder}/metastore
            hive.parquet.use-column-names=false
            hive.timestamp-precision=MICROSECONDS""",
        "access-control.properties": "access-control.name=file\nsecurity.config-file=etc/rules.json",
        "rules.json": """{"tables": [
            {"user": "reader", "privileges": ["SELECT"]}, {"user": "stranger", "privileges": ["INSERT"]},
            {"privileges": ["SELECT", "INSERT", "DELETE", "UPDATE", "OWNERSHIP", "GRANT_SELECT"]}]}""",
        "config.properties": f"""coordinator=true
            node-scheduler.include-coordinator=true
            http-server.http.port={port}
            http-server.log.enabled=false
            discovery.uri=http://{HOST}:{port}
            node.environment=test
            node.id=one
            query.max-memory-per-node=4GB
            node.bind-ip={HOST}
            node.internal-address={HOST}
            plugin.dir={folder / "plugin"}""",
    }
    for name, text in files.items():
        (folder / "etc" / name).write_text(text)

    def has_a_worker():
        with client.dbapi.connect(host=HOST, port=port, user="owner") as connection:
            connection.cursor().execute("CREATE SCHEMA IF NOT EXISTS files.default").fetchall()
            for catalog in ("memory", "files"):  # The worker announces each some time after it starts.
                table = f"{catalog}.default.ready_{time.time_ns()}"
                connection.cursor().execute(f"CREATE TABLE {table} AS SELECT 1 AS one").fetchall()
                assert connection.cursor().execute(f"SELECT sum(one) FROM {table}").fetchall() == [[1]]

    java = [
        Path(os.environ["WFS_TRINO"], "bin", "java"),
        "-Xmx6g",
        "-Duser.timezone=UTC",
        "-Djdk.attach.allowAttachSelf=true",
    ]
    main = ["-Dconfig=etc/config.properties", "-cp", home / "lib" / "*", "io.trino.server.TrinoServer"]
    with running(java + main, has_a_worker, folder):
        yield f"trino://owner@{HOST}:{port}/memory/default"


@contextmanager
def tls_proxy(port, folder):
    """A gateway that takes TLS and checks the password, before Trino. Its port, certificate and logins."""
    logins, files = [], certificate(folder)

    class Gateway(BaseHTTPRequestHandler):
        def forward(self):
            logins.append(b64decode(self.headers["Authorization"][6:]).decode())
            if logins[-1] != f"reader:{PASSWORDS['reader']}":
                return self.send_error(401)
            headers = {name: value for name, value in self.headers.items() if name.startswith("X-Trino")}
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))) or None
            with urlopen(
                Request(f"http://{HOST}:{port}{self.path}", body, headers, method=self.command)
            ) as got:
                answer = got.read().replace(f"http://{HOST}:{port}".encode(), outside.encode())
            self.send_response(got.status)
            self.end_headers()
            self.wfile.write(answer)

        do_GET = do_POST = do_DELETE = forward

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*files)
    with ThreadingHTTPServer((HOST, 0), Gateway) as gateway:
        gateway.socket = context.wrap_socket(gateway.socket, server_side=True)
        outside = f"https://{HOST}:{gateway.server_port}"
        Thread(target=gateway.serve_forever, daemon=True).start()
        yield gateway.server_port, files[0], logins
        gateway.shutdown()


@contextmanager
def clickhouse(folder):
    """Its URL, and the port and the certificate of its TLS."""
    port, secure_port, files = free_port(), free_port(), certificate(folder)
    command = [sys.executable, Path(__file__).with_name("clickhouse_front.py"), port, secure_port, *files]
    with running(command, lambda: socket.create_connection((HOST, port)).close(), folder):
        yield f"clickhouse://default@{HOST}:{port}/default", secure_port, files[0]
