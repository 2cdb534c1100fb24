"""Columns that were declared as categories, as ENUMs, so that codes are not taken for numbers."""

import re

import pyarrow as pa

from warehouse_fs.engines import Engine
from warehouse_fs.sources.options import Purpose

type Levels = dict[str, list[str]]
"""Each column's levels, in order. They may repeat."""

_WORD = re.compile(r"(?i)(?! *(inf|infinity|nan) *$) *[^\W\d]")
_MOST_LEVELS = 100_000
"""Past this, an ENUM costs much and says little: the column keeps the type of its values."""


def levels_of(column: pa.ChunkedArray) -> list[str] | None:
    """Those of a dictionary of text or numbers. Dates stay dates, so that they can be grouped in periods."""
    if not pa.types.is_dictionary(column.type):
        return None
    type = column.type.value_type
    is_text = type in (pa.string(), pa.large_string(), pa.string_view())
    if not (is_text or pa.types.is_integer(type) or pa.types.is_floating(type)):
        return None
    values = pa.chunked_array([chunk.dictionary for chunk in column.chunks], type)
    distinct = (values.cast(pa.large_string()) if is_text else values).unique().drop_null()
    if len(distinct) > _MOST_LEVELS:
        return None
    return [value if is_text else str(value).removesuffix(".0") for value in distinct.to_pylist()]


def arrow_levels(table: pa.Table) -> Levels:
    """Of the columns that would be read otherwise as plain text."""
    named = zip(table.column_names, map(levels_of, table.columns), strict=True)
    return {
        name: levels
        for name, levels in named
        if levels and not (are_words(levels) and levels == sorted(levels))
    }


def are_words(levels: list[str]) -> bool:
    """Such a column is levels whatever its type, and a cast to an ENUM would only cost time."""
    return bool(levels) and all(map(_WORD.match, levels))


def as_level(value: str, type: str) -> str:
    """SQL for a value as `levels_of` spells it. One NaN makes pandas hold whole codes as floats."""
    text = f"CAST({value} AS varchar)"
    return rf"regexp_replace({text}, '\.0$', '')" if type in ("FLOAT", "DOUBLE") else text


def with_enums(engine: Engine, rows: str, levels: Levels, purpose: Purpose) -> str:
    """SQL for the rows with those columns as ENUMs. A caller's database gets no type of ours."""
    if not levels:
        return rows
    types, casts = engine.types(rows), []
    inputs = None if purpose.inputs is None else {name.strip().casefold() for name in purpose.inputs}
    for name, listed in levels.items():
        distinct = list(dict.fromkeys(listed))
        passes_through = inputs is not None and name.strip().casefold() not in inputs
        if passes_through or name not in types or not 0 < len(distinct) <= _MOST_LEVELS:
            continue
        quoted = engine.macros.quote(name)
        enum = _spelt_out(engine, distinct) if purpose.is_rendered else engine.enum_of(distinct)
        if enum:
            casts.append(f"CAST({as_level(quoted, types[name])} AS {enum}) AS {quoted}")
    return f"(SELECT * REPLACE ({', '.join(casts)}) FROM {rows})" if casts else rows


def _spelt_out(engine: Engine, levels: list[str]) -> str:
    """An ENUM takes plain literals only, and some text cannot be pasted as one."""
    literals = [engine.macros.text(level) for level in levels]
    return f"ENUM({', '.join(literals)})" if all(text.startswith("'") for text in literals) else "varchar"
