"""Room on disk for copies of a source."""

from pathlib import Path
from tempfile import TemporaryDirectory

from warehouse_fs.engines.duckdb import DuckDB


def scratch_folder(engine: DuckDB) -> Path:
    """A new folder, which is removed when the engine closes."""
    return Path(engine.cleanup.enter_context(TemporaryDirectory(prefix="warehouse-fs-")))
