"""From a raw table to the columns worth keeping. docs/shortlist.md explains the steps."""

from warehouse_fs.shortlisting.results import shortlist

__all__ = ["shortlist"]
