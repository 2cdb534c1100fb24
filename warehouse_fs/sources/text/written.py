"""Columns that only pass through, which must come out as they were written."""

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.sources.text.kinds import TextColumn


def changed_by_reading(engine: DuckDB, table: str, columns: list[TextColumn]) -> dict[str, str]:
    """Of the columns loaded twice, those whose values would not print as written, each with its twin."""
    twins = {column.name: column.twin for column in columns if column.twin}
    if not twins:
        return {}
    differ = [
        f"bool_or({engine.macros.quote(n)}::varchar IS DISTINCT FROM {twin})" for n, twin in twins.items()
    ]
    answers = engine.fetch(f"SELECT [{', '.join(differ)}] FROM {table}")[0][0].as_py()
    return {name: twin for (name, twin), differs in zip(twins.items(), answers, strict=True) if differs}
