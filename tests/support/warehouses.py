"""The six real engines behind one face: load a table, run a statement."""

import subprocess
from urllib.parse import urlsplit
from uuid import uuid4

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tests.support.servers import postgres_programs
from tests.support.shadows import assert_no_shadows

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
    """A Spark DataFrame in pandas, by way of Arrow."""
    return frame.toArrow().to_pandas()


def as_pandas(frame):
    return frame if isinstance(frame, pd.DataFrame) else collected(frame)


class Warehouse:
    """`source` is what `wfs.score` takes beside a table's name. Hive has none: it only runs rendered SQL."""

    source = None
    widest = 500
    """How many columns to try in one statement."""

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

    def profile(self):
        """How dbt reaches a server."""
        address = urlsplit(self.url)
        place = {"host": address.hostname, "port": address.port, "user": address.username}
        return {"type": self.dialect, **place, **self.DBT_OPTIONS}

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


def as_frame(names, rows):
    """A driver's rows, in which a column of nothing but NULLs has no type."""
    frame = pd.DataFrame(map(tuple, rows), columns=names).infer_objects()
    return frame.astype({name: float for name in frame if frame[name].isna().all()})


class PostgresWarehouse(Warehouse):
    dialect = "postgres"
    widest = 1599
    DBT_OPTIONS = {"password": "", "dbname": "postgres", "schema": "public"}
    TYPES = {"int8": "smallint", "double": "float8", "float": "real", "string": "text"}

    def __init__(self, folder, url, certificate=None):
        super().__init__(folder)
        self.url, self.certificate = url, certificate
        self.source = self.connect()

    def connect(self):
        import psycopg

        return psycopg.connect(self.url, autocommit=True, options="-c TimeZone=UTC")

    def create(self, name, folder, schema):
        columns = ", ".join(f"{quoted(field.name)} {self.type_of(field.type)}" for field in schema)
        self.source.execute(f"CREATE TABLE {name} ({columns})")
        values = [f"to_json(#{n})" if f.type.num_fields else f"#{n}" for n, f in enumerate(schema, 1)]
        duckdb.sql(f"COPY (SELECT {', '.join(values)} FROM '{folder}/part.parquet') TO '{folder}/part.csv'")
        with self.source.cursor().copy(f"COPY {name} FROM STDIN (FORMAT csv, HEADER)") as copy:
            copy.write((folder / "part.csv").read_bytes())
        self.source.execute(f"VACUUM ANALYZE {name}")

    def type_of(self, arrow_type):
        if pa.types.is_nested(arrow_type):
            return "jsonb"
        return self.TYPES.get(hive_type(arrow_type), hive_type(arrow_type)).replace("tiny", "small")

    def run(self, statement):
        cursor = self.source.execute(statement)
        return cursor.description and as_frame([c.name for c in cursor.description], cursor.fetchall())

    def schema(self, name):
        command = [postgres_programs() / "pg_dump", "--schema-only", "--table", name, self.url]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


class TrinoWarehouse(Warehouse):
    dialect = "trino"
    widest = 2000
    DBT_OPTIONS = {"method": "none", "database": "memory", "schema": "default"}
    TYPES = {"string": "varchar", "float": "real", "timestamp": "timestamp(6)"}

    def __init__(self, folder, url):
        super().__init__(folder)
        self.url = url
        self.source = self.connect()

    def connect(self, **options):
        import trino

        place = {"host": urlsplit(self.url).hostname, "port": urlsplit(self.url).port}
        return trino.dbapi.connect(**place, user="owner", catalog="memory", schema="default", **options)

    def create(self, name, folder, schema):
        """The Hive connector reads the file, but takes fewer names than the memory connector does."""
        columns = ", ".join(f"c{place} {self.type_of(field.type)}" for place, field in enumerate(schema))
        place = f"WITH (format = 'PARQUET', external_location = 'file://{folder}')"
        self.run(f"CREATE TABLE files.default.{name} ({columns}) {place}")
        self.run(
            f"CREATE TABLE {name} ({', '.join(map(quoted, schema.names))}) AS TABLE files.default.{name}"
        )

    def type_of(self, arrow_type):
        if pa.types.is_nested(arrow_type):
            return "row(a bigint)" if pa.types.is_struct(arrow_type) else "array(bigint)"
        return self.TYPES.get(hive_type(arrow_type), hive_type(arrow_type))

    def run(self, statement):
        cursor = self.source.cursor().execute(statement)
        rows = cursor.fetchall()
        return as_frame([column.name for column in cursor.description or ()], rows)


class ClickHouseWarehouse(Warehouse):
    """A column admits NULL only if it holds one, as is usual there."""

    dialect = "clickhouse"
    widest = 2000
    DBT_OPTIONS = {"schema": "default"}

    def __init__(self, folder, url, secure_port=None, certificate=None):
        super().__init__(folder)
        self.url, self.secure_port, self.certificate = url, secure_port, certificate
        self.source = self.connect()

    def connect(self):
        import clickhouse_connect

        return clickhouse_connect.get_client(dsn=self.url)

    def create(self, name, folder, schema):
        table = pq.read_table(folder)
        fields = [field.with_nullable(table[field.name].null_count > 0) for field in table.schema]
        pq.write_table(table.cast(pa.schema(fields)), folder / "part.parquet")
        self.source.command(
            f"CREATE TABLE {name} ENGINE = MergeTree ORDER BY () "
            f"AS SELECT * FROM file('{folder}/part.parquet') "
            "SETTINGS schema_inference_make_columns_nullable = 'auto'"
        )

    def run(self, statement):
        assert_no_shadows(statement)
        is_wide = len(statement) > 2**18
        result = self.source.query(statement, settings={"max_query_size": 10**7} if is_wide else {})
        return as_frame(result.column_names, result.result_rows)


def quoted(name):
    return '"' + name.replace('"', '""') + '"'
