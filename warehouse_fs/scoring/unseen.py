"""A look at how well saved levels fit a new table."""

from collections.abc import Mapping

from warehouse_fs.errors import some
from warehouse_fs.job import ColumnBins
from warehouse_fs.sources import Table

ROWS_SEEN = 10_000


def note_unseen_levels(table: Table, bins: Mapping[str, ColumnBins]) -> None:
    """A column that was recoded since would otherwise turn into (other) without a word."""
    levels = {name: saved.levels for name, saved in bins.items() if saved.levels is not None}
    if not levels:
        return
    macros = table.engine.macros
    columns = [
        {"name": name, "type": macros.type_family(table.types[name]), "levels": saved}
        for name, saved in levels.items()
    ]
    found = table.engine.fetch_small(macros.unseen_levels_query(table.sql, columns, ROWS_SEEN))
    examples = {name: answer[0].as_py() for name, answer in zip(levels, found.columns, strict=True)}
    if recoded := [name for name, example in examples.items() if example is not None]:
        table.notes.append(
            f"Most of the first values of {some(recoded)} were not saved, and count as (other). If the likes "
            f"of {examples[recoded[0]][:40]!r} were spelt otherwise before, mend them with --query."
        )
