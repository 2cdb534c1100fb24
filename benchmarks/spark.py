"""`score` on Spark beside Spark ML and the CUBE plan.

Run: python -m benchmarks.spark [mixed discrete long keyed wide tenfold]
"""

import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.ml import Pipeline
from pyspark.ml.feature import QuantileDiscretizer, StringIndexer, VectorAssembler
from pyspark.ml.stat import ChiSquareTest
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql

import warehouse_fs as wfs
from benchmarks import score_data
from benchmarks.score_peers import CUBE_PLAN
from benchmarks.timing import race

ROWS = 1_000_000
ROUNDS = 4
"""Java is still compiling in the first two."""

DISCRETE = [f"{kind}{index}" for kind in "is" for index in range(15)]


def stored(spark: SparkSession, folder: Path, name: str, parts: Iterable[pa.Table]) -> DataFrame:
    (folder / name).mkdir()
    for number, part in enumerate(parts):
        pq.write_table(part, folder / name / f"{number}.parquet")
    frame = spark.read.parquet(str(folder / name))
    frame.createOrReplaceTempView(name)
    return frame


def halves(table: pa.Table) -> list[pa.Table]:
    return [table[: len(table) // 2], table[len(table) // 2 :]]


def spark_ml(frame: DataFrame) -> object:
    """Ten quantile bins for each number, an index for each string, and a chi-squared test of each."""
    texts = [name for name, type in frame.dtypes if type == "string"]
    numbers = [name for name in frame.columns if name not in (*texts, "y")]
    filled = frame.select(
        *(sql.coalesce(sql.col(name).cast("double"), sql.lit(float("nan"))).alias(name) for name in numbers),
        *texts,
        "y",
    )
    bins, indexes = [f"{name}_bin" for name in numbers], [f"{name}_index" for name in texts]
    stages = [
        QuantileDiscretizer(numBuckets=10, inputCols=numbers, outputCols=bins, handleInvalid="keep"),
        StringIndexer(inputCols=texts, outputCols=indexes, handleInvalid="keep"),
        VectorAssembler(inputCols=bins + indexes, outputCol="x"),
    ]
    return ChiSquareTest.test(Pipeline(stages=stages).fit(filled).transform(filled), "x", "y").collect()


def ours(frame: DataFrame, name: str, **options: object) -> dict[str, Callable[[], object]]:
    statement = wfs.sql(frame, name, dialect="spark", **options)
    return {
        "score": partial(wfs.score, frame, **options),
        "rendered SQL": lambda: frame.sparkSession.sql(statement).collect(),
    }


def stacked(table: DataFrame) -> DataFrame:
    cells = ", ".join(f"'{name}', CAST({name} AS string)" for name in DISCRETE)
    return table.selectExpr(f"stack(30, {cells}) AS (feature_name, feature_value)", "y AS is_lost")


def cube_plan(samples: DataFrame) -> dict[str, Callable[[], object]]:
    samples.createOrReplaceTempView("samples")
    return {"the CUBE plan": lambda: samples.sparkSession.sql(CUBE_PLAN).collect()}


def mixed(table: DataFrame, folder: Path) -> None:
    contenders = ours(table, "t", target="y") | {"Spark ML": partial(spark_ml, table)}
    race("1 million rows x 50 mixed columns", contenders, ROUNDS, patience=60)


def discrete(table: DataFrame, folder: Path) -> None:
    contenders = ours(table, "t", target="y", features=DISCRETE) | cube_plan(stacked(table))
    race("Its 30 discrete columns", contenders, ROUNDS, patience=60)


def long(table: DataFrame, folder: Path) -> None:
    stacked(table).write.parquet(str(folder / "long"))
    samples = table.sparkSession.read.parquet(str(folder / "long"))
    peer = cube_plan(samples)
    race("The same, stored long", ours(samples, "samples", target="is_lost", long=True) | peer, patience=60)


def keyed(table: DataFrame, folder: Path) -> None:
    frame = stored(table.sparkSession, folder, "keyed", halves(score_data.keyed(ROWS)))
    race("1 million rows x 54, with three IDs", ours(frame, "keyed", target="y"), rounds=2, patience=60)


def wide(table: DataFrame, folder: Path) -> None:
    frame = stored(table.sparkSession, folder, "wide", halves(score_data.repeated(ROWS // 10, 10)))
    race("100,000 rows x 500 mixed columns", ours(frame, "wide", target="y"), rounds=2, patience=30)


def tenfold(table: DataFrame, folder: Path) -> None:
    parts = (score_data.mixed(ROWS, seed) for seed in range(10))
    frame = stored(table.sparkSession, folder, "tenfold", parts)
    race("10 million rows x 50 mixed columns", ours(frame, "tenfold", target="y"), rounds=1)


def main(folder: Path) -> None:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    options = {
        "spark.driver.memory": "4g",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    spark = SparkSession.builder.master("local[2]").config(map=options).getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    table = stored(spark, folder, "t", halves(score_data.mixed(ROWS)))
    parts = {part.__name__: part for part in (mixed, discrete, long, keyed, wide, tenfold)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen](table, folder)


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name))
