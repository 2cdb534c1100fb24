"""Spark, on the caller's session: classic or Spark Connect."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from uuid import uuid4

import pyarrow as pa
from pyspark.errors import AnalysisException, PySparkException

from warehouse_fs.engines import Engine
from warehouse_fs.errors import InputError, not_found


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn Spark's errors into one message, without its query plan."""
    try:
        yield
    except PySparkException as error:
        raise InputError(f"Spark: {str(error).strip().splitlines()[0]}") from error


class Spark(Engine):
    dialect = "spark"

    def __init__(self, session: Any) -> None:
        self.session = session
        self.cleanup = ExitStack()
        self._views: dict[str, Any] = {}

    def fetch(self, select: str) -> pa.Table:
        with plain_errors():
            return self.session.sql(select).toArrow()

    def frame(self, select: str) -> Any:
        # Our views will be gone when the caller runs it, so hand Spark the frames behind them.
        template = select.replace("{", "{{").replace("}", "}}")
        for name in self._views:
            template = template.replace(name, f"{{{name}}}")
        with plain_errors():
            return self.session.sql(template, **self._views)

    def types(self, relation: str) -> dict[str, str]:
        with plain_errors():
            return dict(self.session.sql(f"SELECT * FROM {relation}").dtypes)

    def find_table(self, name: str | None) -> tuple[str, str]:
        if name is None:
            raise InputError("Name the table to read from the Spark session, or pass a DataFrame.")
        try:
            frame = self.session.table(name)
            frame.columns  # noqa: B018  Spark Connect looks the table up only now.
        except AnalysisException as error:
            schema, _, _ = name.rpartition(".")
            known = self.session.catalog.databaseExists(schema) if schema else True
            tables = self.session.catalog.listTables(schema or None) if known else []
            raise not_found("table", name, (f"{schema}.{t.name}".lstrip(".") for t in tables)) from error
        return name, self.name_frame(frame)

    def name_frame(self, frame: Any) -> str:
        name = f"wfs_temporary_{uuid4().hex}"
        with plain_errors():
            frame.createTempView(name)
        self._views[name] = frame
        self.cleanup.callback(self._forget, name)
        return name

    def _forget(self, name: str) -> None:
        # Dropping a view also drops the cache of any equal plan, which may be the caller's. So empty it
        # first.
        self.session.range(0).selectExpr(f"id AS {name}").createOrReplaceTempView(name)
        self.session.catalog.dropTempView(name)

    def keep(self, select: str) -> str:
        with plain_errors():
            return self.name_frame(self.session.sql(select).localCheckpoint())

    def register(self, table: pa.Table) -> str:
        return self.name_frame(self.session.createDataFrame(table))

    def close(self) -> None:
        self.cleanup.close()
