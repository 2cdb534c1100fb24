"""DuckDB's dates reach infinity, and Python's end with the years 1 and 9999."""

from datetime import datetime

import pyarrow as pa
lazy import pyarrow.compute as pc

_ENDS = (datetime(1, 1, 1), datetime(9999, 12, 31, 23, 59, 59, 999_999))


def within_calendar(table: pa.Table) -> pa.Table:
    """A date beyond either end becomes that end, as in DuckDB's own Python results."""
    for place, field in enumerate(table.schema):
        if field.type == pa.date32() or pa.types.is_timestamp(field.type) and field.type.unit != "ns":
            plain = field.type if field.type == pa.date32() else pa.timestamp(field.type.unit)
            first, last = (pa.scalar(end, plain) for end in _ENDS)
            capped = pc.min_element_wise(table[place].cast(plain), last, skip_nulls=False)
            within = pc.max_element_wise(capped, first, skip_nulls=False)
            table = table.set_column(place, field, within.cast(field.type))
    return table
