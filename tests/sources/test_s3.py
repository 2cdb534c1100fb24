import subprocess
import sys
from importlib.util import find_spec
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pyarrow.parquet as pq
import pytest
from pyarrow import csv, fs

import warehouse_fs as wfs
from tests.conftest import ROOT, need
from tests.support import oracle
from tests.support.lakes import as_rows, delta, iceberg, numbered
from tests.support.reading import read, rows_of

KEY, SECRET, REGION = "test-key", "test-secret", "us-east-1"
ROWS = numbered(0, 150_000).append_column("x", [np.random.default_rng(0).random(150_000)])
"""Enough that reading a file's footer twice counts for little."""


@pytest.fixture(scope="module")
def endpoint():
    need("moto, for S3", find_spec("moto"))
    command = [sys.executable, "-m", "tests.support.s3_server"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.terminate()


@pytest.fixture
def store(endpoint, monkeypatch):
    settings = {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ENDPOINT_URL_S3": endpoint,
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_REGION": REGION,
        "AWS_EC2_METADATA_DISABLED": "true",
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    system = fs.S3FileSystem(
        endpoint_override=endpoint,
        access_key=KEY,
        secret_key=SECRET,
        region=REGION,
        allow_bucket_creation=True,
    )
    system.create_dir("lake")
    return system


def bytes_sent(endpoint):
    with build_opener(ProxyHandler({})).open(f"{endpoint}/sent") as answer:
        return int(answer.read())


def write(kind, store, endpoint, folder):
    """The table ROWS. A lake table has a stale file too."""
    address = f"s3://lake/{kind}"
    if kind == "delta":
        for rows in (numbered(0, 9).append_column("x", [[0.5] * 9]), ROWS):
            delta().write_deltalake(
                address, rows, mode="overwrite", storage_options={"AWS_ALLOW_HTTP": "true"}
            )
    elif kind == "iceberg":
        reach = {"endpoint": endpoint, "region": REGION, "access-key-id": KEY, "secret-access-key": SECRET}
        iceberg(folder, address, ROWS[:9], **{f"s3.{k}": value for k, value in reach.items()}).overwrite(ROWS)
    else:
        with store.open_output_stream(f"lake/{kind}/t.{kind}") as out:
            (pq.write_table if kind == "parquet" else csv.write_csv)(ROWS, out)
        return f"{address}/t.{kind}"
    return address


@pytest.mark.parametrize("kind", ["parquet", "csv", "delta", "iceberg"])
def test_each_byte_is_fetched_about_once(store, endpoint, tmp_path, kind):
    address = write(kind, store, endpoint, tmp_path)
    listed = store.get_file_info(fs.FileSelector(f"lake/{kind}", recursive=True))
    size, before = max(file.size or 0 for file in listed), bytes_sent(endpoint)
    oracle.assert_same(wfs.score(address, target="y"), wfs.score(ROWS, target="y"))
    assert 0.95 < (bytes_sent(endpoint) - before) / size < 1.1


@pytest.mark.parametrize("pattern", ["", "/", "/*/*.parquet", "/**/*.parquet"])
def test_folders_and_globs(store, pattern):
    pq.write_to_dataset(numbered(0, 9), "lake/env=prod", ["part"], store, basename_template="{i}.parquet")
    pq.write_table(numbered(9, 12), "lake/env=prod/_temporary/0.parquet", filesystem=store)
    assert rows_of(f"s3://lake/env=prod{pattern}", "id", "part", "y") == as_rows(range(9))


def test_a_glob_inside_a_delta_table_is_refused(store):
    delta().write_deltalake("s3://lake/small", numbered(0, 9), storage_options={"AWS_ALLOW_HTTP": "true"})
    with pytest.raises(wfs.InputError, match="Delta format"):
        read("s3://lake/small/*.parquet")


@pytest.mark.parametrize("address", ["s3://lake/absent.csv", "s3://absent/t.csv"])
def test_a_wrong_path_is_named(store, address):
    with pytest.raises(wfs.InputError, match=f"{address}.*Check the path"):
        read(address)
