"""JSON Lines and JSON arrays, parsed once by DuckDB into a temporary table."""

import re
from glob import escape
from itertools import compress

from warehouse_fs.engines.duckdb import DuckDB, OutOfMemory
from warehouse_fs.errors import InputError
from warehouse_fs.sources.formats import is_gzip
from warehouse_fs.sources.listing import File
from warehouse_fs.sources.partitions import FILE_COLUMN, with_partitions

_ISO_TIME = r"^\d{4}-\d\d-\d\d[T ]\d\d:\d\d"
_SHAPE = (
    'It must be UTF-8, with an object for each row: one a line, or all in one array, as in [{"age": 41}].'
)


def read_json(engine: DuckDB, files: list[File]) -> str:
    """Every row counts towards the columns and their types. Of text, only ISO dates become dates."""
    paths = engine.macros.text_array([escape(str(file.path)) for file in files])
    label = files[0].name if len(files) == 1 else "A file"
    try:
        table = engine.keep(f"""
            FROM read_json({paths}, records = true, sample_size = -1, union_by_name = true,
                map_inference_threshold = -1, field_appearance_threshold = 0,
                dateformat = '%Y-%m-%d', timestampformat = '%Y-%m-%d %H:%M:%S',
                compression = '{"gzip" if is_gzip(files[0].path) else "uncompressed"}',
                hive_partitioning = false, filename = '{FILE_COLUMN}')""")
    except OutOfMemory:
        raise
    except InputError as error:
        place = re.search(r"in (line|record/value) \d+", str(error))
        raise InputError(
            f"{label} is not a JSON table{f' ({place[0]})' if place else ''}. {_SHAPE}"
        ) from error
    types = engine.types(table)
    is_nested = any(type.startswith("STRUCT") or type.endswith("]") for type in types.values())
    if is_nested and engine.fetch(f"SELECT count(*) FROM {table}")[0][0].as_py() == 1:
        raise InputError(f"{label} holds one nested object. {_SHAPE} In pandas, that is orient='records'.")
    # DuckDB leaves a column of both numbers and words as JSON.
    for name in (engine.macros.quote(name) for name, type in types.items() if type == "JSON"):
        engine.execute(f"ALTER TABLE {table} ALTER {name} TYPE varchar USING {name} ->> '$'")
    _type_timestamps(
        engine, table, [engine.macros.quote(n) for n, type in types.items() if type == "VARCHAR"]
    )
    return with_partitions(engine, table, files)


def _type_timestamps(engine: DuckDB, table: str, texts: list[str]) -> None:
    """DuckDB takes one format for all columns, or else guesses whether the day or the month comes first."""
    if not texts:
        return
    questions = [
        f"count({name}) > 0 AND count({name}) = count(CASE WHEN regexp_matches({name}, '{_ISO_TIME}') "
        f"THEN TRY_CAST({name} AS timestamptz) END)"
        for name in texts
    ]
    answers = engine.fetch(f"SELECT [{', '.join(questions)}] FROM {table}")[0][0].as_py()
    for name in compress(texts, answers):
        engine.execute(
            f"ALTER TABLE {table} ALTER {name} TYPE timestamp USING timezone('UTC', {name}::timestamptz)"
        )
