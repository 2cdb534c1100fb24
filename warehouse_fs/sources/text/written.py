"""Columns that only pass through, which must come out as they were written."""

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.sources.text.kinds import TextColumn
from warehouse_fs.sources.text.spellings import DECIMAL, matches

_SHORT_DECIMAL = r"-?(?:[1-9]\d{0,6}\.(?:\d{0,7}[1-9]|0)|0\.0{0,3}[1-9](?:\d{0,9}[1-9])?)|0\.0"
"""A double of up to 15 digits, with no needless zero, is sure to print as it was written."""
_SHEET_NUMBER = r"-?(?:0|[1-9]\d*|[1-9]\d{0,2}\.\d{3}0)"
"""Where a sheet's doubles do not print as written, it was excel.py that wrote them so."""


def changed_by_reading(
    engine: DuckDB, table: str, columns: list[TextColumn], is_sheet: bool
) -> dict[str, str]:
    """Of the columns loaded twice, those whose values would not print as written, each with its twin."""
    decimals = {c.name: c.twin for c in columns if c.twin and c.spellings[0] is DECIMAL}
    others = {c.name: c.twin for c in columns if c.twin and c.name not in decimals}
    # One match for a whole row costs far less than printing each of its doubles.
    joined = f"concat_ws(chr(31), {', '.join(decimals.values())}, '')"
    is_sure = matches(joined, rf"(?:(?:{_SHORT_DECIMAL})\x1f)*")
    excused = _SHEET_NUMBER if is_sheet else None
    unsure = f"{table} WHERE NOT {is_sure}"
    return _differing(engine, table, others, None) | _differing(engine, unsure, decimals, excused)


def _differing(engine: DuckDB, rows: str, twins: dict[str, str], excused: str | None) -> dict[str, str]:
    if not twins:
        return {}
    differ = [
        f"bool_or({engine.macros.quote(name)}::varchar IS DISTINCT FROM {twin}"
        + (f" AND NOT {matches(twin, excused)})" if excused else ")")
        for name, twin in twins.items()
    ]
    answers = engine.fetch(f"SELECT [{', '.join(differ)}] FROM {rows}")[0][0].as_py()
    return {name: twin for (name, twin), differs in zip(twins.items(), answers, strict=True) if differs}
