"""float32, categories, collations and infinite dates mean what they declare."""

import json

import duckdb
import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs


def narrow(rows):
    random = np.random.default_rng(rows)
    x = random.normal(size=rows)
    columns = {
        "tenths": x.round(1),
        "fine": random.lognormal(size=rows),
        "few": random.integers(1, 5, rows) / 10,
    }
    return pd.DataFrame(columns, dtype="float32").assign(y=(x + random.normal(size=rows) > 0).astype(int))


@pytest.mark.parametrize(
    ("rows", "options"), [(900, {}), (900, {"binning": "mdl"}), (900, {"categorical": "few"}), (60_000, {})]
)
def test_float32_is_read_as_its_csv_is(rows, options, tmp_path):
    frame, csv = narrow(rows), tmp_path / "t.csv"
    frame.to_csv(csv, index=False)
    ours = wfs.bins(frame, target="y", save_bins=tmp_path / "a.json", **options)
    theirs = wfs.bins(csv, target="y", save_bins=tmp_path / "b.json", **options)
    pd.testing.assert_frame_equal(ours, theirs, check_exact=False, rtol=1e-12)
    saved = [json.loads((tmp_path / name).read_text())["columns"] for name in ("a.json", "b.json")]
    assert [column["cuts"] for column in saved[0]] == [column["cuts"] for column in saved[1]]
    for source in (frame, csv):
        assert list(wfs.bins(source, target="y", use_bins=tmp_path / "a.json")["rows"]) == list(ours["rows"])
        placed = wfs.apply(tmp_path / "a.json", source)
        for name, bins in theirs.groupby("feature"):
            assert placed[name].value_counts().to_dict() == bins.set_index("bin")["rows"].to_dict()


def test_float32_classes_and_segments_are_as_written():
    assert "rows_0.1" in wfs.bins(narrow(900), target="few")
    assert set(wfs.score(narrow(900), target="y", by="few")["few"].dropna()) == {0.1, 0.2, 0.3, 0.4}


def test_each_engine_cuts_float32_as_written(live, tmp_path):
    name = live.load(narrow(900)[["few", "y"]])
    bins = wfs.bins(live.source, name, target="y", save_bins=tmp_path / "bins.json")
    rendered = live.run(wfs.sql(live.source, name, target="y", dialect=live.dialect, result="bins"))
    again = wfs.bins(live.source, name, target="y", use_bins=tmp_path / "bins.json")
    for result in (bins, rendered, again):
        assert list(result["upper"][:3]) == [0.1, 0.2, 0.3]
        assert list(result["rows"]) == list(narrow(900)["few"].value_counts().sort_index())
    placed = live.run(wfs.apply(tmp_path / "bins.json", name, dialect=live.dialect))
    assert list(placed["few"].value_counts().sort_index()) == list(bins["rows"])


def test_widened_cuts_and_levels_of_earlier_files_hold(tmp_path):
    values = np.array([0.1, 0.7, 0.8], "float32")
    long_name, shared = str(float(values[0])), {"type": "float", "missing_woe": None}
    columns = [
        shared | {"name": "a", "cuts": values[:2].tolist(), "levels": None, "woe": {"1": 1, "2": 2, "3": 3}},
        shared | {"name": "b", "cuts": None, "levels": [long_name], "woe": {long_name: 5}},
    ]
    content = {"format": "warehouse-fs bins", "version": 1, "event": "1", "supervised": False}
    (path := tmp_path / "bins.json").write_text(json.dumps(content | {"columns": columns}))
    frame = pd.DataFrame({"a": values, "b": values})
    assert wfs.apply(path, frame).to_dict("list") == {"a": list("123"), "b": [long_name, *["(other)"] * 2]}
    assert list(wfs.bins(frame.assign(y=[0, 1, 0]), target="y", use_bins=path)["rows"]) == [1, 1, 1, 2, 1]


@pytest.mark.parametrize("spelling", [int, str])
def test_declared_codes_are_levels(spelling, tmp_path):
    codes = np.arange(3000) % 60
    frame = pd.DataFrame({"code": pd.Categorical(map(spelling, codes)), "y": codes % 2})
    frame.to_parquet(tmp_path / "t.parquet")
    for source in (frame, tmp_path / "t.parquet"):
        assert wfs.score(source, target="y")[["kind", "bins"]].to_numpy().tolist() == [["categorical", 60]]
        assert wfs.score(source, target="y", numeric="code")["kind"][0] == "numeric"
    long = frame.rename(columns={"code": "feature_value"}).assign(feature_name="code")
    assert wfs.score(long, target="y", long=True)["kind"][0] == "numeric"


@pytest.mark.parametrize("rows", [600, 60_000])
def test_each_column_keeps_its_own_collation(rows, tmp_path):
    database, path, third = duckdb.connect(), tmp_path / "bins.json", rows // 3
    database.execute(f"""
        CREATE TABLE t (plain varchar, loose varchar COLLATE NOCASE, bare varchar COLLATE NOACCENT, y int);
        INSERT INTO t SELECT ['a', 'A', 'A'][i % 3 + 1], ['Fr', 'Fr', 'FR', 'de', 'de', 'DE'][i % 6 + 1],
            ['é', 'é', 'e', 'E', 'E', 'E'][i % 6 + 1], i % 2 FROM range({rows}) AS r (i)
    """)
    halves = [rows // 2] * 2
    expected = {
        "plain": {"a": third, "A": 2 * third},
        "loose": dict(zip(["Fr", "de"], halves, strict=True)),
        "bare": dict(zip(["é", "E"], halves, strict=True)),
    }

    def sizes(bins):
        return {name: part.set_index("bin")["rows"].to_dict() for name, part in bins.groupby("feature")}

    assert sizes(wfs.bins(database, "t", target="y", save_bins=path)) == expected
    rendered = sizes(database.sql(wfs.sql(database, "t", target="y", result="bins")).df())
    assert (rendered["plain"], list(rendered["loose"].values())) == (expected["plain"], halves)
    assert list(wfs.score(database, query="FROM t", target="y")["bins"]) == [2, 2, 2]
    assert {
        name: wfs.apply(path, database, "t")[name].value_counts().to_dict() for name in expected
    } == expected
    database.execute("UPDATE t SET loose = upper(loose)")
    assert sizes(wfs.bins(database, "t", target="y", use_bins=path)) == expected
    assert set(wfs.apply(path, database, "t")["loose"]) == {"Fr", "de"}
    assert set(database.sql(wfs.apply(path, database, "t", dialect="duckdb")).df()["loose"]) == {"Fr", "de"}


@pytest.mark.parametrize("type", ["date", "timestamp", "timestamptz"])
def test_infinite_dates_work(type, tmp_path):
    database = duckdb.connect().execute(f"""
        SET TimeZone = 'UTC';
        CREATE TABLE t AS SELECT ['2024-01-05', '2024-02-05', 'infinity', '-infinity'][i % 4 + 1]::{type}
            AS until, i % 7 AS x, i % 3 = 0 AS y FROM range(800) AS r (i)
    """)
    wfs.bins(database, "t", target="y", features="x", save_bins=tmp_path / "bins.json")
    assert [day.year for day in wfs.apply(tmp_path / "bins.json", database, "t")["until"][:4]] == [
        *[2024, 2024, 9999, 1]
    ]
    assert list(wfs.score(database, "t", target="y", by="until")["rows"]) == [800, *[200] * 4]
    assert list(wfs.drift(database, "t", by="until", features="x")["rows"]) == [200, 200]
