"""Each format gives the same result, and the others are refused by name."""

import bz2
import gzip
import io
import lzma
import os
import pickle
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from datetime import datetime

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.reading import read
from tests.support.tables import mixed

FRAME = mixed(1, rows=300).round(6)
SAVERS = {
    "t.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "t.jsonl.gz": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "t.json": lambda path: FRAME.to_json(path, orient="records"),
    "indented.json": lambda path: FRAME.to_json(path, orient="records", indent=2),
    "t.feather": FRAME.to_feather,
    "t.arrow": lambda path: pl.from_pandas(FRAME).write_ipc_stream(path),
    "t.orc": FRAME.to_orc,
    "t.parquet": FRAME.to_parquet,
    "t.csv": lambda path: FRAME.to_csv(path, index=False),
}


@pytest.fixture(scope="module")
def expected():
    return wfs.score(FRAME, target="y")


@pytest.mark.parametrize("name", SAVERS)
def test_a_format_from_a_file_and_from_a_pipe(tmp_path, expected, name):
    SAVERS[name](path := tmp_path / name)
    oracle.assert_same(wfs.score(path, target="y"), expected)
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[path.read_bytes()], daemon=True).start()
    assert read(pipe)[0] == read(path)[0]


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_standard_input(expected, name):
    command = [sys.executable, "-m", "warehouse_fs", "score", name, "--target", "y", "--format", "csv"]
    done = subprocess.run(command, input=FRAME.to_parquet(), capture_output=True, check=True)
    oracle.assert_same(pd.read_csv(io.BytesIO(done.stdout)), expected)


def test_every_json_row_counts(save):
    found = read(save('{"a": 1, "d": "01-02-2024"}\n' * 30_000 + '{"a": "x", "late": 2}\n', "t.jsonl"))[0]
    assert {name: values[-2:] for name, values in found.items()} == {
        "a": ["1", "x"],
        "d": ["01-02-2024", None],
        "late": [None, 2],
    }


def test_only_iso_times_in_json_are_times(save):
    row = '{"a": "2024-01-02T10:00:00.000", "b": "2024-01-02T12:00:00+02:00", "c": "01-02-2024 10:00:00"}'
    ten = datetime(2024, 1, 2, 10)
    assert read(save(row, "t.json"))[0] == {"a": [ten], "b": [ten], "c": ["01-02-2024 10:00:00"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7\n", "a PDF document"),
        (b"<!DOCTYPE html>\n<p>", "HTML"),
        (b"Obj\x01\x04", "Avro"),
        (pickle.dumps([1]), "pickle"),
        (bz2.compress(b"x,y\n"), "bzip2"),
        (lzma.compress(b"x,y\n"), "xz"),
        (gzip.compress(FRAME.to_parquet()), "packed by gzip"),
        (b'{"a": 1}\n{"a": \n', "not a JSON table"),
        (b"[[1, 2], [3, 4]]", "an object for each row"),
        (b"[]", "an object for each row"),
        (FRAME.to_json().encode(), "orient='records'"),
        (b"ARROW1\0\0abc", "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_by_what_they_are(save, content, cause):
    with pytest.raises(wfs.InputError, match=cause):
        read(save(content))


def test_sqlite_is_named(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as connection:
        connection.execute("CREATE TABLE t (x)")
    with pytest.raises(wfs.InputError, match="shop.db is an SQLite database"):
        read(tmp_path / "shop.db")


@pytest.mark.parametrize("name", ["ORCID", "PAR1", "12345678DUCKS", "[id]", "{a}", "<table_id>"])
def test_a_header_is_no_signature(save, name):
    assert read(save(f"{name},y\n1,a\n"))[0] == {name: [1], "y": ["a"]}


@pytest.mark.parametrize("address", ["ftp://me:hunter2@127.0.0.1/t.csv", "s3://me:hunter2@bucket/t.csv"])
def test_a_password_in_an_address_is_not_repeated(address):
    with pytest.raises(wfs.InputError, match="s3://") as refusal:
        read(address)
    assert "hunter2" not in str(refusal.value)


@settings(max_examples=8)
@given(
    seed=st.integers(0, 1000),
    classes=st.sampled_from([["Yes", "No"], ["Yes", "yes", "NO", "No", "NA"], [0, 1, 2]]),
)
def test_the_same_rows_give_one_result_from_every_source(tmp_path_factory, seed, classes):
    random, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("same")
    frame = mixed(seed, rows=200, classes=len(classes))
    frame["y"] = [classes[place] for place in frame["y"]]
    frame["plan"] = pd.Categorical(random.choice(["plus", "basic", None], len(frame)))
    frame["seen"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 10**7, len(frame)), "s")
    frame.to_csv(folder / "t.csv", index=False)
    frame.to_parquet(folder / "t.parquet")
    expected = wfs.score(frame, target="y")
    assert expected["rows"][0] == sum(frame["y"] != "NA")
    for source in (folder / "t.csv", folder / "t.parquet"):
        for options in ({}, {"query": "SELECT * FROM source"}):
            oracle.assert_same(wfs.score(source, target="y", **options), expected)


CODES = pd.Categorical(["20", "3", None, "100"], ["3", "20", "100"], ordered=True)


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame, path: frame,
        lambda frame, path: frame.assign(c=CODES.rename_categories(int)),
        lambda frame, path: frame.assign(c=CODES.rename_categories(float)),
        lambda frame, path: pa.table(frame),
        lambda frame, path: duckdb.from_df(frame),
        lambda frame, path: pl.from_pandas(frame).cast({"c": pl.Enum(list(CODES.categories))}),
        lambda frame, path: frame.to_parquet(path) or path,
        lambda frame, path: frame.assign(c=CODES.rename_categories(int)).to_parquet(path) or path,
        lambda frame, path: frame.to_feather(path) or path,
    ],
)
def test_categories_arrive_as_enums_in_their_order(tmp_path, convert):
    found, types, _ = read(convert(pd.DataFrame({"c": CODES}), tmp_path / "t"))
    assert (found["c"], types["c"]) == (["20", "3", None, "100"], "ENUM('3', '20', '100')")


def test_each_files_categories_are_kept_and_can_be_rendered(tmp_path):
    for name, levels in {"a": ["1", "it's"], "b": ["2", "1"]}.items():
        pd.DataFrame({"c": pd.Categorical(levels), "y": [0, 1]}).to_parquet(tmp_path / f"{name}.parquet")
    assert read(tmp_path)[0]["c"] == ["1", "it's", "2", "1"]
    assert duckdb.sql(wfs.sql(tmp_path, target="y")).df()["bins"][0] == 3


@pytest.mark.parametrize("options", [{}, {"where": "x > 0"}, {"query": "FROM source"}])
def test_a_frames_target_has_one_class_for_all_letter_cases(options):
    frame = pd.DataFrame({"x": range(1, 8), "y": ["Yes", "Yes", "yes", "No", "No ", "No", "NA"]})
    listed = wfs.bins(frame, target="y", **options)
    assert (listed.attrs["event"], listed["rows"].sum(), listed["events"].sum()) == ("Yes", 6, 3)


def test_na_is_a_class_among_regions():
    assert read(pd.DataFrame({"y": ["EU", "NA", "APAC"]}), "y")[0]["y"] == ["EU", "NA", "APAC"]


@pytest.mark.parametrize("name", ["t.parquet", "t.csv"])
def test_names_that_differ_in_case_are_not_confused(tmp_path, name):
    frame = pd.DataFrame({"y": [0, 1], "Y": [1, 0]})
    getattr(frame, f"to_{name[2:]}")(tmp_path / name, index=False)
    with pytest.raises(wfs.InputError, match="'Y' may mean 'y' or 'Y_"):
        wfs.score(tmp_path / name, target="Y")


def test_columns_may_be_named_by_numbers():
    frame = pd.DataFrame({0: [1, 2] * 20, 1: [5] * 20 + [6] * 20, 2: [0, 1] * 20})
    assert set(wfs.drift(frame, by=1, features=0)["feature"]) == {"0"}
    assert list(wfs.score(frame, target=0, exclude=1, categorical=2)["kind"]) == ["categorical"]


def test_a_caller_hears_that_their_transaction_was_aborted():
    connection = duckdb.connect()
    connection.execute("CREATE TABLE t AS SELECT 'a' AS x, 1 AS y")
    with pytest.raises(wfs.InputError) as refusal:
        wfs.score(connection, "t", target="y", where="x::int > 1")
    assert "ROLLBACK" not in str(refusal.value)
    connection.execute("BEGIN; INSERT INTO t VALUES ('b', 0)")
    with pytest.raises(wfs.InputError, match="changes are lost.*ROLLBACK"):
        wfs.score(connection, "t", target="y", where="x::int > 1")
