"""`score` inside PostgreSQL, Trino and ClickHouse, beside an export to pandas and scikit-learn.

Run: python -m benchmarks.servers [postgres trino clickhouse]. It starts the servers as the tests do.
"""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow.csv

import warehouse_fs as wfs
from benchmarks import score_data
from benchmarks.dbt_model import dbt_model
from benchmarks.score_peers import gains_of
from benchmarks.timing import alone, command, race
from tests.support import servers, warehouses

SIZES = [2_000_000, 200_000, 20_000]


@contextmanager
def started(engine: str, folder: Path) -> Iterator[warehouses.Warehouse]:
    if engine == "postgres":
        with servers.postgres() as server:
            yield warehouses.PostgresWarehouse(folder, *server)
    elif engine == "trino":
        with servers.trino(folder) as url:
            yield warehouses.TrinoWarehouse(folder, url)
    else:
        with servers.clickhouse(folder) as server:
            yield warehouses.ClickHouseWarehouse(folder, *server)


def exported(warehouse: warehouses.Warehouse, name: str) -> pd.DataFrame:
    """The quickest way that each usual client has."""
    if warehouse.dialect == "clickhouse":
        return warehouse.source.query_arrow(f"SELECT * FROM {name}").to_pandas()
    if warehouse.dialect == "postgres":
        file = io.BytesIO()
        with warehouse.source.cursor().copy(f"COPY {name} TO STDOUT (FORMAT csv, HEADER)") as copy:
            file.writelines(copy)
        return pyarrow.csv.read_csv(pyarrow.py_buffer(file.getbuffer())).to_pandas()
    cursor = warehouse.source.cursor(legacy_primitive_types=True).execute(f"SELECT * FROM {name}")
    names = [column.name for column in cursor.description]
    return pd.concat(pd.DataFrame(rows, columns=names) for rows in iter(lambda: cursor.fetchmany(50_000), []))


def score(url: str, name: str) -> None:
    wfs.score(url, name, target="y")


def compare(warehouse: warehouses.Warehouse, rows: int) -> None:
    name = warehouse.load(score_data.mixed(rows))
    statement = wfs.sql(warehouse.url, name, target="y", dialect=warehouse.dialect)
    contenders = {
        "score": partial(score, warehouse.url, name),
        "export, pandas and scikit-learn": lambda: gains_of(exported(warehouse, name)),
        "the command": partial(command, "score", warehouse.url, name, "--target", "y"),
        "rendered SQL": partial(warehouse.run, statement),
    }
    race(f"{warehouse.dialect}, {rows:,} rows by 50", contenders, rounds=2)
    profile = warehouse.profile()
    model = dbt_model(warehouse.folder / f"dbt_{name}", profile, name, {"schema": profile["schema"]})
    print(f"  {'a dbt model, without dbt starting':<46}{model():8.2f} s")
    alone("score, in a fresh process", score, warehouse.url, name)


if __name__ == "__main__":
    for engine in sys.argv[1:] or ["postgres", "trino", "clickhouse"]:
        with TemporaryDirectory() as folder, started(engine, Path(folder)) as warehouse:
            for rows in SIZES:
                compare(warehouse, rows)
