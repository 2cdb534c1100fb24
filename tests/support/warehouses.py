"""The three real engines behind one face: load a table, run a statement."""

from uuid import uuid4

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

HIVE_TYPES = {
    "int8": "tinyint",
    "int16": "smallint",
    "int32": "int",
    "int64": "bigint",
    "bool": "boolean",
    "large_string": "string",
}


def as_arrow(data):
    return (
        pa.Table.from_pandas(data, preserve_index=False) if isinstance(data, pd.DataFrame) else pa.table(data)
    )


def collected(frame):
    """A Spark DataFrame in pandas, by way of Arrow. Spark 3.5 has no public way there."""
    if hasattr(type(frame), "toArrow"):
        return frame.toArrow().to_pandas()
    batches = frame._collect_as_arrow()
    return pa.Table.from_batches(batches).to_pandas() if batches else pd.DataFrame(columns=frame.columns)


class Warehouse:
    """`source` is what `wfs.score` takes beside a table's name. Hive has none: it only runs rendered SQL."""

    source = None

    def __init__(self, folder):
        self.folder = folder

    def load(self, data):
        """Store a pandas or Arrow table, and return its name."""
        name = f"t{uuid4().hex[:10]}"
        (self.folder / name).mkdir()
        table = as_arrow(data)
        pq.write_table(
            table, self.folder / name / "part.parquet", use_deprecated_int96_timestamps=self.dialect == "hive"
        )
        self.create(name, self.folder / name, table.schema)
        return name

    def schema(self, name):
        """The table's CREATE TABLE statement, as the engine prints it."""
        return "\n".join(self.run(f"SHOW CREATE TABLE {name}").iloc[:, 0])


class DuckDBWarehouse(Warehouse):
    dialect = "duckdb"

    def __init__(self, folder):
        super().__init__(folder)
        self.source = duckdb.connect()
        self.source.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")

    def create(self, name, folder, schema):
        self.source.execute(f"CREATE TABLE {name} AS FROM '{folder}/part.parquet'")

    def run(self, statement):
        return self.source.sql(statement).to_arrow_table().to_pandas()

    def schema(self, name):
        return self.source.sql(f"SELECT sql FROM duckdb_tables() WHERE table_name = '{name}'").fetchall()[0][
            0
        ]


class SparkWarehouse(Warehouse):
    dialect = "spark"

    def __init__(self, folder, session):
        super().__init__(folder)
        self.source = session

    def create(self, name, folder, schema):
        self.source.sql(f"CREATE TABLE {name} USING parquet LOCATION '{folder}'")

    def run(self, statement):
        return collected(self.source.sql(statement))


class HiveWarehouse(Warehouse):
    dialect = "hive"

    def __init__(self, folder, hive):
        super().__init__(folder)
        self.run = hive.run

    def create(self, name, folder, schema):
        columns = ", ".join(f"`{field.name.replace('`', '``')}` {hive_type(field.type)}" for field in schema)
        self.run(f"CREATE EXTERNAL TABLE {name} ({columns}) STORED AS PARQUET LOCATION '{folder}'")


def hive_type(arrow_type):
    if pa.types.is_struct(arrow_type):
        return f"struct<{', '.join(f'{field.name}: {hive_type(field.type)}' for field in arrow_type)}>"
    if pa.types.is_list(arrow_type):
        return f"array<{hive_type(arrow_type.value_type)}>"
    if pa.types.is_decimal(arrow_type):
        return f"decimal({arrow_type.precision}, {arrow_type.scale})"
    if pa.types.is_temporal(arrow_type):
        return "date" if pa.types.is_date(arrow_type) else "timestamp"
    return HIVE_TYPES.get(str(arrow_type), str(arrow_type))
