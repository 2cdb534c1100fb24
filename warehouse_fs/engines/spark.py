"""Spark, on the caller's session: classic or Spark Connect."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
from py4j.protocol import Py4JError
from pyspark.errors import AnalysisException, PySparkException

from warehouse_fs.engines.base import temporary_name
from warehouse_fs.engines.remote import RemoteEngine
from warehouse_fs.errors import InputError, not_found

_JAVA_CLASS = re.compile(r"\(?\b(?:[a-z]\w*\.)+\w*(?:Exception|Error)\b[:)]? ?")


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn Spark's errors into one message, without its query plan or its stack."""
    try:
        yield
    except (PySparkException, Py4JError) as error:
        raise InputError(f"Spark: {_cause(str(error))}") from error


def _cause(text: str) -> str:
    """A failed job wraps the error of its last task, and Py4J wraps that."""
    lines = [line.strip(": ") for line in text.splitlines() if line.strip()] or ["it stopped"]
    if lines[0].startswith("An exception was thrown from the Python worker"):
        raised = [line for line in lines if re.match(r"[\w.]+(Error|Exception)\b", line)]
        return f"a Python function in the table's plan failed: {(raised or lines)[-1]}"
    told = next((line for line in lines if not line.startswith("An error occurred while calling")), lines[0])
    if "awaitResult" in told:
        told = next((line for line in lines if line.startswith("Caused by:")), told)
    return _JAVA_CLASS.split(told)[-1].strip() or told


class Spark(RemoteEngine):
    dialect = "spark"
    title = "Spark"
    is_lazy = True
    quotes_hint = ""  # Double quotes hold text here.

    def __init__(self, session: Any) -> None:
        super().__init__()
        self.session = session
        self._views: dict[str, Any] = {}

    @classmethod
    def is_database(cls, source: Any) -> bool:
        return hasattr(type(source), "builder")

    @classmethod
    def is_frame(cls, source: Any) -> bool:
        return hasattr(type(source), "sparkSession")

    @classmethod
    def borrow(cls, source: Any) -> Spark:
        return cls(source if cls.is_database(source) else source.sparkSession)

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

    def zone_of(self, sql_type: str) -> str | None:
        return self.session.conf.get("spark.sql.session.timeZone") if sql_type == "timestamp" else None

    def name_frame(self, frame: Any) -> str:
        name = temporary_name()
        with plain_errors():
            # Dropping a view drops the cache of any equal plan, which may be the caller's. So make it differ.
            frame.where(f"'{name}' IS NOT NULL").createTempView(name)
        self._views[name] = frame
        self.cleanup.callback(self.session.catalog.dropTempView, name)
        return name

    def keep(self, select: str) -> str:
        """A cache, unlike a local checkpoint, survives the loss of an executor."""
        with plain_errors():
            name = self.name_frame(self.session.sql(select).persist())
        self.cleanup.callback(self.drop, name)
        return name

    def drop(self, name: str) -> None:
        self._views[name].unpersist()

    def register(self, table: pa.Table) -> str:
        return self.name_frame(self.session.createDataFrame(table))
