import re
import subprocess
import sys

import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.tables import melted, mixed
from tests.support.warehouses import collected

FRAME = mixed(0)


def test_a_dataframe_scores_as_on_duckdb_and_keeps_its_cache(on_spark):
    spark = on_spark.source
    frame = spark.table(on_spark.load(FRAME)).cache()
    tables = spark.catalog.listTables()
    oracle.assert_same(wfs.score(frame, target="y"), wfs.score(FRAME, target="y"))
    assert frame.storageLevel.useMemory
    assert spark.catalog.listTables() == tables


def test_a_session_and_a_name_give_bins_that_apply_without_leaving_spark(on_spark, tmp_path):
    name, path = on_spark.load(FRAME), tmp_path / "bins.json"
    options = {"target": "y", "where": "whole > 1", "binning": "mdl"}
    oracle.assert_same(wfs.bins(on_spark.source, name, save_bins=path, **options), wfs.bins(FRAME, **options))
    oracle.assert_same(
        collected(wfs.apply(path, on_spark.source, name, woe=True)),
        wfs.apply(path, FRAME, woe=True),
    )


@pytest.mark.parametrize(
    ("long", "column", "scans"), [(False, "normal", 3), (False, "town", 1), (True, "feature_value", 1)]
)
def test_the_plan_reads_doubles_thrice_and_the_rest_once(on_spark, tmp_path, long, column, scans):
    name = on_spark.load(melted(FRAME, "y") if long else FRAME)
    (tmp_path / "t.ddl").write_text(on_spark.schema(name))
    plan = on_spark.run(
        "EXPLAIN " + wfs.sql(schema=tmp_path / "t.ddl", target="y", long=long, dialect="spark")
    ).iloc[0, 0]
    assert len(re.findall(rf"FileScan \w+ [\w.]*\[[^]]*\b{column}#", plan)) == scans
    assert not re.search("SortMergeJoin|ShuffledHashJoin", plan)
    # Whatever goes to one partition has been through an aggregate since the scan.
    for below in plan.split("Exchange SinglePartition")[1:]:
        assert "Aggregate" in below.split("FileScan")[0]


def test_spark_connect(on_spark, tmp_path):
    FRAME.to_parquet(tmp_path / "t.parquet")
    script = """
import warehouse_fs as wfs
from pyspark.sql import SparkSession
options = {"spark.connect.grpc.binding.address": "127.0.0.1", "spark.ui.enabled": "false"}
spark = SparkSession.builder.remote("local[2]").config(map=options).getOrCreate()
frame = spark.read.parquet("t.parquet")
assert "connect" in type(frame).__module__
frame.createTempView("t")
wfs.score(frame, target="y").to_parquet("scores.parquet")
wfs.bins(spark, "t", target="y").to_parquet("bins.parquet")
spark.stop()
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stderr[-3000:]
    for name, function in {"scores": wfs.score, "bins": wfs.bins}.items():
        oracle.assert_same(pd.read_parquet(tmp_path / f"{name}.parquet"), function(FRAME, target="y"))


def test_apply_warns_on_the_training_rows_and_a_map_is_left_out(on_spark, tmp_path):
    frame = (
        on_spark.source.table(on_spark.load(FRAME)).repartition(3).selectExpr("*", "map('k', y) AS nested")
    )
    assert "nested" in wfs.select_l1_gbdt(frame, target="y", max_users=400).attrs["left_out"]
    wfs.construct(frame, targets="normal", trees=2, save=tmp_path / "features.json")
    with pytest.warns(UserWarning, match="--left-out"):
        wfs.apply(tmp_path / "features.json", frame)
