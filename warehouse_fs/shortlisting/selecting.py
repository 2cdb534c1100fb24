"""The SELECT of the kept columns."""

import os
from collections.abc import Mapping
from typing import Any

from warehouse_fs.engines.registry import names_a_database
from warehouse_fs.shortlisting.assessing import Assessment
from warehouse_fs.sources import Source, Table, user_sql
from warehouse_fs.sources.files import database_file
from warehouse_fs.sources.schemas import table_name

READ_BY_NAME = (".parquet", ".csv", ".csv.gz")
"""DuckDB reads such a file in FROM. Anything else is `source`, as it is in --query."""


def kept_select(source: Source, table: Table, assessment: Assessment, typed: Mapping[str, Any]) -> str:
    """With the columns that have a role, and the `query` and `where` of `typed` as they stand."""
    macros, roles = table.engine.macros, assessment.named.roles
    first, last = (
        [roles[role] for role in pair if role in roles] for pair in [("id", "time"), ("weight", "target")]
    )
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    if typed.get("query"):
        relation = f"({user_sql.without_semicolons(typed['query'], table.engine.dialect)}\n) AS queried"
    elif names_a_database(source) or path and database_file(path):
        relation = table_name(table.name, table.engine.dialect)
    else:
        relation = macros.text(path) if path.lower().endswith(READ_BY_NAME) else "source"
    return macros.kept_columns_query([*first, *assessment.choice.kept, *last], relation, typed.get("where"))
