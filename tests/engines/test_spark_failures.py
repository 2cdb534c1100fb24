"""A failed job gives one clear message, and the session's settings do not change a result."""

import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.tables import mixed

FRAME = mixed(0)[["whole", "colour", "y"]]
LONGEST_MESSAGE = 500


def message_of(source, table=None):
    with pytest.raises(wfs.InputError) as caught:
        wfs.score(source, table, target="y")
    message = str(caught.value)
    assert message.startswith("Spark") and "\n" not in message and len(message) < LONGEST_MESSAGE, message
    assert "org.apache" not in message and "Traceback" not in message, message
    return message


def test_an_expression_that_fails(on_spark):
    frame = on_spark.source.table(on_spark.load(FRAME))
    assert "bad row" in message_of(frame.selectExpr("y", "IF(whole > 2, raise_error('bad row'), 1) AS x"))


def test_a_python_function_that_fails(on_spark):
    from pyspark.sql.functions import udf

    frame = on_spark.source.table(on_spark.load(FRAME))
    assert "ZeroDivisionError" in message_of(frame.withColumn("x", udf(lambda y: 1 // y, "long")("y")))


def test_a_corrupt_file(on_spark):
    name = on_spark.load(FRAME)
    (on_spark.folder / name / "torn.parquet").write_bytes(b"half of a file")
    on_spark.source.catalog.refreshTable(name)
    assert "torn.parquet" in message_of(on_spark.source, name)


def test_what_a_backslash_means_changes_nothing(on_spark):
    frame = FRAME.assign(
        whole=FRAME["whole"].map("{:.0f}".format, na_action="ignore"),
        colour=FRAME["colour"] + pd.Series(["\\n", "'s"] * (len(FRAME) // 2)),
    )
    name, setting = on_spark.load(frame), "spark.sql.parser.escapedStringLiterals"
    on_spark.source.conf.set(setting, "true")
    try:
        live = wfs.bins(on_spark.source, name, target="y")
        rendered = on_spark.run(wfs.sql(frame, name, target="y", dialect="spark"))
    finally:
        on_spark.source.conf.unset(setting)
    assert set(live.loc[live["feature"] == "whole", "kind"]) == {"numeric"}
    oracle.assert_same(live, wfs.bins(frame, target="y"))
    oracle.assert_same(rendered, wfs.score(frame, target="y"))
