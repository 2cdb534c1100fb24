"""Builds the project in the current folder with no customers, then batch by batch, and exports it.

It is one process, because a Spark session's tables last no longer than that. A server's are not exported.
"""

import json
import sys
from pathlib import Path

from dbt.cli.main import dbtRunner

adapter, customers = sys.argv[1:]


def dbt(*command, batch=0, may_fail=False):
    variables = json.dumps({"batch": batch, "customers": customers})
    outcome = dbtRunner().invoke([*command, "--target", adapter, "--vars", variables])
    assert not outcome.exception and (outcome.success or may_fail), outcome.exception or command
    return outcome.result


dbt("deps")
dbt("parse")
dbt("compile")
dbt("run-operation", "warehouse_fs.check_engine")
dbt("run", "--select", "+batch_counts", batch=0)
dbt("run", "--select", "+batch_counts", batch=1)
dbt("run", batch=2)
statuses = {test.node.name: str(test.status) for test in dbt("test", batch=2, may_fail=True)}
Path("tests.json").write_text(json.dumps(statuses))

for model in (
    ["scores", "bins", "drift", "rescored", "rebinned", "coded", "woe"]
    if adapter in ("duckdb", "spark")
    else []
):
    if adapter == "duckdb":
        import duckdb

        rows = duckdb.connect("shop.duckdb").table(model).to_arrow_table()
    else:
        from pyspark.sql import SparkSession

        rows = SparkSession.builder.getOrCreate().table(model).toArrow()
    rows.to_pandas().to_parquet(f"{model}.parquet")
