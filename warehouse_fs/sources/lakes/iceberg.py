"""An Iceberg table, through pyiceberg, without a catalog."""

import re
from typing import Any

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.errors import InputError
from warehouse_fs.sources import s3
from warehouse_fs.sources.lakes.live_files import in_place, streamed

METADATA_SUFFIX = ".metadata.json"

_VERSION = re.compile(r"v?(\d+)[-.]")
_LOCAL_PATH = re.compile(r"(?:file:(?://)?)?(/.*)")


def metadata_files(system: Any, folder: str) -> dict[str, int]:
    """Each with its version."""
    from pyarrow.fs import FileSelector

    return {
        info.path: int(version[1])
        for info in system.get_file_info(FileSelector(f"{folder}/metadata"))
        if info.path.endswith(METADATA_SUFFIX) and (version := _VERSION.match(info.base_name))
    }


def current_metadata(system: Any, path: str) -> str:
    """The file named, or else the newest. Only a catalog could choose between two of one version."""
    if path.endswith(METADATA_SUFFIX):
        return path
    versions = metadata_files(system, path)
    newest = max(versions.values())
    current = [file for file, version in versions.items() if version == newest]
    # Two first versions are two tables: one was dropped, and the folder used again.
    if len(current) > 1 or [*versions.values()].count(0) > 1:
        raise InputError(
            f"{path} holds rival versions of an Iceberg table. "
            f"Name the {METADATA_SUFFIX} file that your catalog calls current."
        )
    return current[0]


def read_iceberg(engine: DuckDB, path: str, is_remote: bool) -> str:
    """`path` is that of a metadata file."""
    from pyiceberg.catalog.noop import NoopCatalog
    from pyiceberg.io.pyarrow import PyArrowFileIO
    from pyiceberg.serializers import FromInputFile
    from pyiceberg.table import StaticTable

    # StaticTable.from_metadata would let the table's own properties choose the server and the code to import.
    settings = {"s3.endpoint": s3.endpoint(), "s3.region": is_remote and s3.region(path)}
    io = PyArrowFileIO({name: value for name, value in settings.items() if value})
    location = f"s3://{path}" if is_remote else path
    metadata = FromInputFile.table_metadata(io.new_input(location))
    scan = StaticTable(("source",), metadata, location, io, NoopCatalog("source")).scan()
    return _in_place(engine, scan) or streamed(engine, scan.to_arrow_batch_reader())


def _in_place(engine: DuckDB, scan: Any) -> str | None:
    tasks, schema = list(scan.plan_files()), scan.projection()
    paths = []
    for task in tasks:
        local = _LOCAL_PATH.fullmatch(task.file.file_path)
        if task.delete_files or task.file.file_format != "PARQUET" or not local:
            return None
        paths.append(local[1])
    stored_as = _stored_names(paths, schema, scan.table_metadata)
    return None if stored_as is None else in_place(engine, schema.as_arrow(), paths, {}, stored_as)


def _stored_names(paths: list[str], schema: Any, metadata: Any) -> dict[str, str] | None:
    """Iceberg matches columns by number. None unless each has one name, its own, in all the files."""
    import pyarrow.parquet as pq

    files = [
        {f.name: int((f.metadata or {}).get(b"PARQUET:field_id", -1)) for f in pq.read_schema(path)}
        for path in paths
    ]
    by_number = {number: name for stored in files for name, number in stored.items()}
    names = {field.name: by_number.get(field.field_id, field.name) for field in schema.fields}
    return names if all(_goes_by_name(stored, names, schema, metadata) for stored in files) else None


def _goes_by_name(stored: dict[str, int], names: dict[str, str], schema: Any, metadata: Any) -> bool:
    """Whether one file has each column under its name in `names`, or else holds no value for it."""
    in_partitions = {field.source_id for spec in metadata.partition_specs for field in spec.fields}
    for field in schema.fields:
        name = names[field.name]
        if stored.get(name) == field.field_id:
            continue
        is_absent = name.lower() not in map(str.lower, stored) and field.field_id not in stored.values()
        if (
            not is_absent
            or -1 in stored.values()
            or field.field_id in in_partitions
            or field.initial_default is not None
        ):
            return False
    return True
