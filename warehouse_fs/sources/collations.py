"""Columns with a collation, as plain text with one spelling for the values that it makes equal.

Left as they are, they would lend their collation to every column that is counted beside them.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

import pyarrow as pa

from warehouse_fs.engines.duckdb import PrivateDuckDB
from warehouse_fs.render import Macros
from warehouse_fs.sources.table import Table

Levels = Mapping[str, Sequence[str] | None]

_MOST_SPELLINGS = 10_000
"""Past a column's commonest levels, the others stay in their folded form."""


def without_collations(table: Table, inputs: Collection[str] | None) -> Table:
    """Each level takes its commonest spelling. Given `inputs`, the other columns stay as they are."""
    engine, wanted = table.engine, None if inputs is None else {name.strip().casefold() for name in inputs}
    types = {n: type for n, type in table.types.items() if wanted is None or n.strip().casefold() in wanted}
    collations, commonest = engine.collations(table.sql, types), {}
    for name, rules in collations.items():
        select = engine.macros.commonest_spellings_query(table.sql, name, rules, _MOST_SPELLINGS)
        commonest[name] = engine.fetch(select)[0].to_pylist()
    return spelt_as(replace(table, collations=collations), commonest)


def spelt_as(table: Table, levels: Levels) -> Table:
    """The table in which each collated value that equals one of its column's `levels` is spelt as that."""
    return replace(
        table, sql=spelt_rows(table.engine.macros, table.sql, table.types, table.collations, levels)
    )


def spelt_rows(
    macros: Macros, rows: str, names: Iterable[str], collations: dict[str, list[str]], levels: Levels
) -> str:
    """The same as SQL. Any other value of a column in `levels` takes its folded form."""
    values = {name: macros.quote(name) for name in names}
    collated = [name for name in values if name in collations and name in levels]
    for name in collated:
        spellings = _by_form(levels[name] or [], collations[name])
        folded = macros.folded(values[name], collations[name])
        values[name] = macros.lookup(
            folded, list(spellings), list(map(macros.text, spellings.values())), folded
        )
    columns = ", ".join(f"{value} AS {macros.quote(name)}" for name, value in values.items())
    return f"(SELECT {columns} FROM {rows}) AS spelt" if collated else rows


def _by_form(levels: Sequence[str], rules: list[str]) -> dict[str, str]:
    """Python folds letters otherwise than the database does."""
    with closing(PrivateDuckDB()) as engine:
        listed = engine.register(pa.table({"level": pa.array(levels, pa.string())}))
        forms = engine.fetch(f"SELECT {engine.macros.folded('level', rules)} FROM {listed}")[0].to_pylist()
    return dict(zip(reversed(forms), reversed(levels), strict=True))
