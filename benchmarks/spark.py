"""`score` on Spark beside the CUBE plan and Spark ML. Run: python -m benchmarks.spark"""

import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.ml.feature import QuantileDiscretizer, VectorAssembler
from pyspark.ml.stat import ChiSquareTest
from pyspark.sql import DataFrame, SparkSession

import warehouse_fs as wfs
from benchmarks.score_peers import CUBE_PLAN
from benchmarks.timing import race

ROWS, COLUMNS = 1_000_000, 30


def stored(
    spark: SparkSession, folder: Path, name: str, columns: list[np.ndarray], y: np.ndarray
) -> DataFrame:
    table = pa.table({f"c{index}": values for index, values in enumerate(columns)} | {"y": y})
    (folder / name).mkdir()
    for half in (0, 1):
        pq.write_table(table.slice(half * ROWS // 2, ROWS // 2), folder / name / f"{half}.parquet")
    frame = spark.read.parquet(str(folder / name))
    frame.createTempView(name)
    return frame


def spark_ml(frame: DataFrame) -> object:
    names = frame.columns[:-1]
    binned = [f"{name}_bin" for name in names]
    cut = QuantileDiscretizer(numBuckets=10, inputCols=names, outputCols=binned).fit(frame).transform(frame)
    return ChiSquareTest.test(
        VectorAssembler(inputCols=binned, outputCol="x").transform(cut), "x", "y"
    ).collect()


def main(folder: Path) -> None:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    options = {
        "spark.driver.memory": "4g",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    spark = SparkSession.builder.master("local[2]").config(map=options).getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    random = np.random.default_rng(0)
    y = random.integers(0, 2, ROWS)

    discrete = stored(
        spark,
        folder,
        "discrete",
        [random.integers(0, [2, 5, 10, 20, 100][index % 5], ROWS) for index in range(COLUMNS)],
        y,
    )
    cells = ", ".join(f"'{name}', CAST({name} AS string)" for name in discrete.columns[:-1])
    spark.sql(
        f"SELECT stack({COLUMNS}, {cells}) AS (feature_name, feature_value), y AS is_lost FROM discrete"
    ).createTempView("samples")
    statement = wfs.sql(discrete, "discrete", target="y", dialect="spark")
    contenders = {
        "score": partial(wfs.score, discrete, target="y"),
        "rendered SQL": lambda: spark.sql(statement).collect(),
        "the CUBE plan": lambda: spark.sql(CUBE_PLAN).collect(),
    }
    race("1 million rows x 30 discrete columns", contenders, rounds=4, patience=30)

    spark.table("samples").write.parquet(str(folder / "long"))
    spark.read.parquet(str(folder / "long")).createOrReplaceTempView("samples")
    contenders = {
        "score": partial(wfs.score, spark, "samples", target="is_lost", long=True),
        "the CUBE plan": contenders["the CUBE plan"],
    }
    race("The same, stored as a long table", contenders, patience=30)

    continuous = stored(
        spark, folder, "continuous", [random.lognormal(0.01 * index * y) for index in range(COLUMNS)], y
    )
    contenders = {
        "score": partial(wfs.score, continuous, target="y"),
        "QuantileDiscretizer + ChiSquareTest": partial(spark_ml, continuous),
    }
    race("1 million rows x 30 continuous columns", contenders, patience=30)


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name))
