"""A source's rows, as the commands get them."""

from warehouse_fs.sources import open_table


def read(source, target=None, **options):
    """The columns' values, their types, and the notes."""
    with open_table(source, None, options, target=target) as table:
        return table.engine.fetch(f"FROM {table.sql}").to_pydict(), table.types, " ".join(table.notes)


def rows_of(source, *names, **options):
    """These columns, or all, as tuples in a fixed order."""
    found = read(source, **options)[0]
    return sorted(zip(*(found[name] for name in names or found), strict=True), key=repr)
