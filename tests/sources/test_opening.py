import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.tables import mixed

FRAME = mixed(0).assign(part=lambda frame: frame.index % 3)


@pytest.fixture(scope="module")
def expected():
    return wfs.score(FRAME, target="y")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    FRAME.to_csv(folder / "it's [1].csv", index=False)
    FRAME.to_parquet(folder / "one.parquet")
    FRAME.to_parquet(folder / "lake", partition_cols=["part"])
    (folder / "lake" / "_SUCCESS").touch()
    with duckdb.connect(folder / "shop.duckdb") as connection:
        connection.execute(f"CREATE SCHEMA crm; CREATE TABLE crm.people AS FROM '{folder}/one.parquet'")
        connection.execute('CREATE VIEW "my view" AS FROM shop.crm.people')
    return folder


@pytest.mark.parametrize(
    ("path", "table"),
    [
        ("it's [1].csv", None),
        ("one.parquet", None),
        ("lake", None),
        ("lake/*/*.parquet", None),
        ("shop.duckdb", "crm.people"),
        ("shop.duckdb", "PEOPLE"),
        ("shop.duckdb", "my view"),
    ],
)
def test_files(folder, expected, path, table):
    oracle.assert_same(wfs.score(folder / path, table, target="Y"), expected)


@pytest.mark.parametrize(
    "convert",
    [
        pl.from_pandas,
        lambda frame: pl.from_pandas(frame).lazy(),
        pa.table,
        lambda frame: pa.table(frame).to_reader(),
        duckdb.from_df,
        lambda frame: frame.astype({"colour": "category", "town": object, "whole": "Int64"}),
        lambda frame: frame.set_index("part"),
    ],
)
def test_frames(expected, convert):
    oracle.assert_same(wfs.score(convert(FRAME), target="y"), expected)


def test_a_callers_connection_is_left_as_it_was(expected):
    connection = duckdb.connect()
    connection.register("people", FRAME)
    connection.execute("SET threads = 1; CREATE TEMPORARY TABLE other AS SELECT 1")

    def state():
        return connection.execute("FROM duckdb_settings()").fetchall(), connection.execute(
            "SHOW ALL TABLES"
        ).fetchall()

    before = state()
    oracle.assert_same(wfs.score(connection, "people", target="y"), expected)
    with pytest.raises(wfs.InputError, match="one class"):
        wfs.score(connection, "people", target="y", where="y = 1")
    assert state() == before


def test_a_database_is_not_written_and_may_be_read_by_others(folder):
    before = (folder / "shop.duckdb").read_bytes()
    with duckdb.connect(folder / "shop.duckdb", read_only=True):
        wfs.score(folder / "shop.duckdb", "people", target="y")
    assert (folder / "shop.duckdb").read_bytes() == before


def test_where_and_query_choose_rows(folder):
    expected = wfs.score(FRAME[FRAME["part"] > 0], target="y")
    for source, options in [
        (folder / "one.parquet", {"where": "part > 0 -- not the first"}),
        (folder / "one.parquet", {"query": "SELECT * FROM one WHERE part > 0;"}),
        (FRAME, {"query": "WITH a AS (FROM source) SELECT * FROM a", "where": "part > 0"}),
        (folder / "shop.duckdb", {"query": "FROM crm.people WHERE part > 0"}),
    ]:
        oracle.assert_same(wfs.score(source, target="y", **options), expected)


def test_a_random_filter_gives_every_column_the_same_rows():
    assert wfs.score(FRAME, target="y", where="random() < 0.5")["rows"].nunique() == 1


def test_columns_are_chosen_by_name_and_pattern():
    assert set(wfs.score(FRAME, target="y", features="*O*, skewed", exclude=["tow?"])["feature"]) == {
        "normal",
        "whole",
        "zeros",
        "colour",
        "skewed",
    }


def test_mixed_objects_are_levels_and_twin_names_are_refused():
    frame = pd.DataFrame({"x": [1, "a", None, 2.5], "y": [0, 1, 0, 1]})
    assert list(wfs.score(frame, target="y").loc[0, ["kind", "bins", "missing"]]) == ["categorical", 4, 1]
    with pytest.raises(wfs.InputError, match="apart"):
        wfs.score(frame.assign(X=1), target="y")


@pytest.mark.parametrize("rows", [1_000, 60_000])
def test_nan_is_missing_though_parquet_statistics_leave_it_out(tmp_path, rows):
    random, path, saved = np.random.default_rng(0), tmp_path / "t.parquet", tmp_path / "bins.json"
    x = np.where(np.arange(rows) % 10, random.random(rows), np.nan)
    pq.write_table(pa.table({"x": pa.array(x, from_pandas=False), "y": random.integers(0, 2, rows)}), path)
    connection = duckdb.connect()
    connection.execute(f"CREATE VIEW t AS FROM '{path}'")
    wfs.score(path, target="y", save_bins=saved)

    for options in [{}, {"use_bins": saved}, {"categorical": "x"}]:
        statement = wfs.sql(connection, "t", target="y", **options)
        assert list(connection.sql(statement).df()["missing"]) == [rows // 10]
        assert list(wfs.score(path, target="y", **options)["missing"]) == [rows // 10]
    assert list(wfs.score(path, target="x")["rows"]) == [rows - rows // 10]
    assert list(wfs.score(connection, "t", target="x")["rows"]) == [rows - rows // 10]
    for applied in [wfs.apply(saved, path), wfs.apply(saved, connection, "t")]:
        assert list(applied["x"].isna()) == list(np.isnan(x))


def test_a_stray_word_is_not_taken_for_a_files_table(folder):
    with pytest.raises(wfs.InputError, match="'town' names nothing"):
        wfs.score(folder / "one.parquet", "town", target="y", exclude="colour,")


@pytest.mark.parametrize(
    ("rows", "misread"),
    [("1.5,a\n ,b\n2,a", None), ("1.5,a\nNA,b\n2,a", "x"), ('"1,500.5",a\n2,b', "x"), ("1,a\n2,b\n3,A", "y")],
)
def test_no_statement_reads_a_file_otherwise_than_score(tmp_path, rows, misread):
    (path := tmp_path / "t.csv").write_text(f"x,y\n{rows}\n")
    if misread:
        with pytest.raises(wfs.InputError, match=f"would read '{misread}'"):
            wfs.sql(path, target="y")
    else:
        oracle.assert_same(duckdb.sql(wfs.sql(path, target="y")).df(), wfs.score(path, target="y"))


@pytest.mark.parametrize(
    ("last", "rows", "kind"), [("Total,60,", 3, "numeric"), ("Total,7,b", 4, "categorical")]
)
def test_a_row_of_totals_is_left_out_if_it_adds_up(tmp_path, last, rows, kind):
    (path := tmp_path / "t.csv").write_text(f"n,spend,y\n1,10,a\n2,20,b\n5,30,a\n{last}\n")
    scores = wfs.score(path, target="y", features="n")
    assert list(scores.loc[0, ["rows", "kind"]]) == [rows, kind]
    assert any("adds up" in note for note in scores.attrs["notes"]) == (rows == 3)


def test_nor_does_its_condition(tmp_path):
    (path := tmp_path / "t.csv").write_text(
        "at,plan,y\n2020-01-01T10:00:00Z, a,0\n2020-01-02T10:00:00+02:00,a,1\n"
    )
    assert duckdb.sql(wfs.sql(path, target="y", features="at")).df()["kind"][0] == "temporal"
    with pytest.raises(wfs.InputError, match="would read 'plan'"):
        wfs.sql(path, target="y", features="at", where="Plan = 'a'")


def test_a_descending_default_order_changes_no_score(expected):
    connection = duckdb.connect()
    connection.register("people", FRAME)
    statement = wfs.sql(connection, "people", target="y")
    connection.execute("SET default_order = 'desc'")
    oracle.assert_same(connection.sql(statement).df(), expected)
    with pytest.raises(wfs.InputError, match="RESET default_order"):
        wfs.score(connection, "people", target="y")


def test_a_series_is_no_table():
    with pytest.raises(wfs.InputError, match="Series"):
        wfs.score(pd.Series([0, 1], name="y"), target="y")


def test_an_index_that_partly_repeats_the_columns():
    frame = pd.DataFrame({"shop": [1, 2], "day": [3, 4], "y": [0, 1]})
    indexed = frame.set_index(["shop", "day"], drop=False).drop(columns="day")
    assert set(wfs.score(indexed, target="y")["feature"]) == {"day", "shop"}
