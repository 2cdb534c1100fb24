"""The contract of fine counts above 50,000 rows, where each engine goes its own way."""

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.tables import shapes
from warehouse_fs.engines import Engine

ROWS = 60_000
CONTINUOUS = slice("uniform", "mostly_null")


def awkward(rows=ROWS):
    """Beside every shape of doubles: a burst in a long range, keys of three types, and numbers as text."""
    random = np.random.default_rng(0)
    frame = shapes(rows)
    burst = np.where(random.random(rows) < 0.99, random.random(rows), random.random(rows) * 10**6)
    frame.insert(1, "burst", 1.7e9 + burst)
    frame.insert(1, "cents", random.lognormal(10, 1, rows).astype(int))
    return frame.assign(
        row_number=np.arange(rows),
        as_double=np.arange(rows) + 5.0,
        token=[f"u{number}" for number in random.permutation(rows)],
        spelt=random.normal(size=rows).astype(str),
    )


def assert_rules_hold(frame, bins):
    bins = {name: rows[rows["bin"].notna()] for name, rows in bins.groupby("feature")}
    for name in [*frame.loc[:, CONTINUOUS], "spelt"]:
        expected = frame["y"].groupby(oracle.placed(frame[name], bins[name])).agg(["size", "sum"])
        assert bins[name][["rows", "events"]].to_numpy().tolist() == expected.to_numpy().tolist(), name
        shares = bins[name]["rows"].cumsum() / bins[name]["rows"].sum()
        np.testing.assert_allclose(shares, np.arange(1, 11) / 10, atol=0.01, err_msg=name)
    for name, value in {"zeros": 0, "sentinel": -9999, "middle_spike": 0.25}.items():
        assert bins[name].set_index("upper").loc[value, "rows"] == (frame[name] == value).sum()
    assert list(bins["rare_values"]["rows"]) == list(frame["rare_values"].value_counts().sort_index())


def test_a_rendered_statement_keeps_every_rule_for_bins(rendered):
    frame = awkward()
    assert_rules_hold(frame, rendered(frame, target="y", result="bins", exclude="token"))


def test_the_functions_keep_every_rule_for_bins(live):
    frame = awkward()
    name = live.load(frame)
    bins, scores = wfs.bins(live.source, name, target="y"), wfs.score(live.source, name, target="y")
    assert_rules_hold(frame, bins)
    assert set(scores.loc[scores["verdict"] == "identifier", "feature"]) == {
        "row_number",
        "as_double",
        "token",
    }
    frame["spelt"] = frame["spelt"].map(float)
    oracle.assert_scores(scores[scores["feature"].isin(["token", "spelt", "burst"])], bins, frame, "y")
    assert bins.set_index(["feature", "bin"]).loc[("token", "(other)"), "rows"] == ROWS - 10_000


@pytest.mark.parametrize("way", ["function", "statement"])
def test_on_spark_the_result_does_not_depend_on_how_the_rows_are_split(on_spark, tmp_path, way):
    frame = awkward()[["sorted", "latitude", "middle_spike", "cents", "as_double", "token", "y"]]
    results = []
    for files, rows in [(1, frame), (7, frame.sample(frac=1, random_state=0))]:
        name = on_spark.load(rows)
        on_spark.source.table(name).repartition(files).write.parquet(str(tmp_path / name))
        split = on_spark.source.read.parquet(str(tmp_path / name))
        split.createTempView(f"{name}_split")
        statement = wfs.sql(split, f"{name}_split", target="y", dialect="spark")
        results.append(wfs.score(split, target="y") if way == "function" else on_spark.run(statement))
    oracle.assert_same(*results)
    assert list(results[0]["verdict"]).count("identifier") == 2


@pytest.mark.parametrize("weight", [None, "w"])
def test_what_reaches_sparks_driver_does_not_grow_with_the_table(spark, monkeypatch, weight):
    fetched, keep = [], Engine.keep_locally

    def counted(engine, select):
        name = keep(engine, select)
        fetched[-1] += engine.local.fetch(f"FROM {name}").num_rows
        return name

    monkeypatch.setattr(Engine, "keep_locally", counted)
    for rows in (100_000, 400_000):
        fetched.append(0)
        frame = spark.range(rows).selectExpr(
            "id",
            "concat('u', id) AS token",
            "40.7 + rand(1) / 10 AS lat",
            "1 + rand(2) AS w",
            "id % 3 = 0 AS y",
        )
        scores = wfs.score(frame, target="y", weight=weight).set_index("feature")
        assert scores.loc["token", "bins"] == rows
    assert 0 < fetched[1] < 1.3 * fetched[0] < 150_000


def test_spark_analyses_the_deepest_statements_with_room_to_spare(on_spark, tmp_path):
    """It gives up after 100 rounds by default, and each step of a statement takes one or more."""
    frame = pd.DataFrame({"d": [0.5], "i": 1, "s": "a", "period": "Jan", "y": 1.5})
    (tmp_path / "t.ddl").write_text(on_spark.schema(on_spark.load(frame)))
    options = {"schema": tmp_path / "t.ddl", "dialect": "spark", "target": "y"}
    on_spark.source.conf.set("spark.sql.analyzer.maxIterations", 96)
    try:
        for chosen in [{"features": "i,s"}, {"by": "period"}, {"by": "period", "result": "drift"}]:
            assert "verdict" in on_spark.source.sql(wfs.sql(**chosen, **options)).columns
    finally:
        on_spark.source.conf.unset("spark.sql.analyzer.maxIterations")
