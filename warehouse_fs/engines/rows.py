"""A driver's Python values as Arrow, by their SQL types. No value is changed on the way."""

import json
import re
from collections.abc import Sequence
from types import NoneType
from typing import Any

import pyarrow as pa

from warehouse_fs.render import Macros

MOST_DECIMAL_DIGITS = 38

_BY_NAME = {"uint64": pa.uint64(), "bytea": pa.binary(), "varbinary": pa.binary()}
_BY_FAMILY = {"integer": pa.int64(), "float": pa.float64(), "boolean": pa.bool_(), "date": pa.date32()}


def arrow_type(macros: Macros, sql_type: str, has_zone: bool) -> pa.DataType:
    """Text, for a type whose values Arrow may not be able to hold."""
    name, family = macros.plain_type(sql_type), macros.type_family(sql_type)
    if size := re.fullmatch(r"(?:decimal|numeric)\((\d+), *(\d+)\)", name):
        digits, places = map(int, size.groups())
        return pa.decimal128(digits, places) if digits <= MOST_DECIMAL_DIGITS else pa.string()
    if re.match(r"decimal|numeric|u?int(128|256)", name):
        return pa.string()
    if family == "timestamp":
        return pa.timestamp("us", "UTC" if has_zone else None)
    if macros.is_float32(sql_type):
        return pa.float32()
    return _BY_NAME.get(name) or _BY_FAMILY.get(family, pa.string())


def as_batch(columns: Sequence[Sequence[Any]], schema: pa.Schema) -> pa.RecordBatch:
    arrays = [_array(values, field.type) for values, field in zip(columns, schema, strict=True)]
    return pa.RecordBatch.from_arrays(arrays, schema=schema)


def _array(values: Sequence[Any], wanted: pa.DataType) -> pa.Array:
    if wanted == pa.string() and set(map(type, values)) - {str, NoneType}:
        values = list(map(_as_text, values))
    return pa.array(values, wanted, from_pandas=pa.types.is_decimal(wanted))  # A decimal may be NaN.


def _as_text(value: Any) -> str | None:
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return None if value is None else str(value)
