"""What the user pointed at, as a table inside an engine."""

from warehouse_fs.sources.opening import open_beside, open_table
from warehouse_fs.sources.options import Reading, Source, check_options
from warehouse_fs.sources.table import Table

__all__ = ["Reading", "Source", "Table", "check_options", "open_beside", "open_table"]
