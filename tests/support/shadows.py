"""On ClickHouse, an alias hides the column of its name from the rest of its SELECT, often silently."""

import sqlglot
from sqlglot import exp

LONGEST_CHECKED = 100_000


def assert_no_shadows(statement):
    if len(statement) > LONGEST_CHECKED or not statement.lstrip().startswith(("--", "WITH", "SELECT")):
        return
    for select in sqlglot.parse_one(statement, read="clickhouse").find_all(exp.Select):
        aliases = {
            item.alias: item
            for item in select.expressions
            if isinstance(item, exp.Alias)
            and not (isinstance(item.this, exp.Column) and item.this.name == item.alias)
        }
        hidden = {
            column.name
            for column in select.find_all(exp.Column)
            if column.parent_select is select
            and not column.table
            and column.name in aliases
            and column.find_ancestor(exp.Alias, exp.Select) is not aliases[column.name]
            and column.find_ancestor(exp.Order, exp.Select) is not select.args.get("order")
        }
        assert not hidden, f"Qualify {sorted(hidden)} in {select.parent and select.parent.alias}: {select}"
