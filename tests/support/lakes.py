"""Small Delta and Iceberg tables, written by their own libraries."""

from importlib.util import find_spec

import pyarrow as pa

from tests.conftest import need


def numbered(start, stop):
    ids = range(start, stop)
    return pa.table({"id": ids, "part": [["a b%", "c", None][n % 3] for n in ids], "y": [n % 2 for n in ids]})


def as_rows(ids):
    """The rows of `numbered`, in the order of `rows_of`."""
    return sorted(((n, ["a b%", "c", None][n % 3], n % 2) for n in ids), key=repr)


def delta():
    need("deltalake", find_spec("deltalake"))
    import deltalake

    return deltalake


def iceberg(folder, location, rows, **properties):
    """A table at `location`, whose catalog is in `folder`."""
    need("pyiceberg", find_spec("pyiceberg"))
    from pyiceberg.catalog.sql import SqlCatalog

    properties["py-io-impl"] = "pyiceberg.io.pyarrow.PyArrowFileIO"
    catalog = SqlCatalog(
        "test", uri=f"sqlite:///{folder}/catalog.db", warehouse=folder.as_uri(), **properties
    )
    catalog.create_namespace("shop")
    table = catalog.create_table("shop.t", rows.schema, location=location)
    table.append(rows)
    return table
