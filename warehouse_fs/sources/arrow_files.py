"""Feather, Arrow and ORC files, read whole by pyarrow."""

import pyarrow as pa
lazy from pyarrow import ipc, orc

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.errors import InputError
from warehouse_fs.sources.categories import arrow_levels, with_enums
from warehouse_fs.sources.frames import as_arrow
from warehouse_fs.sources.listing import File
from warehouse_fs.sources.options import Purpose
from warehouse_fs.sources.partitions import FILE_COLUMN, with_partitions


def read_arrow(engine: DuckDB, files: list[File], format: str, purpose: Purpose) -> str:
    try:
        table = as_arrow(
            pa.concat_tables([_read(file, format) for file in files], promote_options="permissive")
        )
    except pa.ArrowException as error:
        raise InputError(f"These files do not make one table ({error}). Name one file.") from error
    levels = arrow_levels(table)
    return with_enums(engine, with_partitions(engine, engine.register(table), files), levels, purpose)


def _read(file: File, format: str) -> pa.Table:
    path = str(file.path)
    try:
        if format == "orc":
            table = orc.read_table(path)
        else:
            table = (ipc.open_file if format == "feather" else ipc.open_stream)(
                pa.memory_map(path)
            ).read_all()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{file.name} is damaged or cut short ({error}). Export it again.") from error
    paths = pa.DictionaryArray.from_arrays(pa.repeat(pa.scalar(0, pa.int8()), table.num_rows), [path])
    return table.append_column(FILE_COLUMN, paths)
