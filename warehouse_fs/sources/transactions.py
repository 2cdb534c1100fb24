"""A caller's open transaction, which DuckDB aborts when any statement in it fails."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from warehouse_fs.errors import InputError
from warehouse_fs.sources.options import Source

_ABORTED = (
    "The open transaction on your connection is now aborted, so its changes are lost and COMMIT will not "
    "save them. Run ROLLBACK, and repeat them."
)


@contextmanager
def minding_transaction(source: Source) -> Iterator[None]:
    """DuckDB has no savepoints, and its COMMIT of an aborted transaction discards it without a word."""
    try:
        yield
    except BaseException as error:
        if not _is_aborted(source):
            raise
        if isinstance(error, InputError):
            raise InputError(f"{error} {_ABORTED}") from error
        error.add_note(_ABORTED)
        raise


def _is_aborted(source: Source) -> bool:
    try:
        if isinstance(source, duckdb.DuckDBPyConnection):
            source.execute("SELECT 1").fetchall()
        elif isinstance(source, duckdb.DuckDBPyRelation):
            source.limit(0).fetchall()
    except duckdb.Error as error:
        return "transaction is aborted" in str(error)
    return False
