"""Delimited text, parsed once into a temporary table."""

from glob import escape
from pathlib import Path

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.sources.options import Reading


def load_text(
    engine: DuckDB, files: list[Path], target: str | None, reading: Reading, notes: list[str]
) -> str:
    paths = engine.macros.text_array([escape(str(file)) for file in files])
    types = "['BIGINT', 'DOUBLE', 'DATE', 'TIMESTAMP', 'VARCHAR']"
    return engine.keep(f"FROM read_csv({paths}, header = true, auto_type_candidates = {types})")
