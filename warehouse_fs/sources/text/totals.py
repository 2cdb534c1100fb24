"""The row of totals that a spreadsheet leaves under its data."""

import re

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.sources.text.kinds import TextColumn

_LABEL = re.compile(r"(grand )?totals?\b.*|sum:?", re.IGNORECASE)


def totals_label(engine: DuckDB, table: str, columns: list[TextColumn], files: int) -> str | None:
    """The first value of the last row, if it says "total", once a file, and most of its numbers are sums."""
    first = engine.macros.quote(columns[0].name)
    numbers = [engine.macros.quote(c.name) for c in columns if c.spellings[0].type in ("BIGINT", "DOUBLE")]
    if not numbers or columns[0].spellings[0].type != "VARCHAR":
        return None
    label = engine.fetch_small(f"SELECT {first} FROM {table} ORDER BY rowid DESC LIMIT 1")[0][0].as_py()
    if not label or not _LABEL.fullmatch(label):
        return None
    is_total = f"{first} = {engine.macros.text(label)}"
    are_sums = ", ".join(
        f"abs(2 * sum({name}) FILTER ({is_total}) - sum({name})) < 1e-3 * abs(sum({name})) + 1e-9"
        for name in numbers
    )
    select = f"SELECT count_if({is_total}) <= {files} AND list_avg([{are_sums}]::int[]) > 0.5 FROM {table}"
    return label if engine.fetch_small(select)[0][0].as_py() else None
