"""Delta and Iceberg tables, whose logs say which files and rows are live."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import PurePath
from typing import Any

lazy from pyarrow.fs import FileType

from warehouse_fs.engines.duckdb import DuckDB, OutOfMemory
from warehouse_fs.errors import InputError
from warehouse_fs.sources import s3
from warehouse_fs.sources.lakes.delta import read_delta
from warehouse_fs.sources.lakes.iceberg import METADATA_SUFFIX, current_metadata, metadata_files, read_iceberg
from warehouse_fs.sources.listing import File

_LIBRARIES = {"Delta": "deltalake", "Iceberg": "pyiceberg"}


def lake_kind(system: Any, path: str) -> str | None:
    """The table format of a folder on a pyarrow file system, if it has one."""
    if path.endswith(METADATA_SUFFIX):
        return "Iceberg"
    markers = system.get_file_info([f"{path}/{name}" for name in ("_delta_log", ".hoodie", "metadata")])
    is_delta, is_hudi, has_metadata = (marker.type == FileType.Directory for marker in markers)
    if is_delta or is_hudi:
        return "Delta" if is_delta else "Hudi"
    return "Iceberg" if has_metadata and metadata_files(system, path) else None


def refuse_parts_of_lakes(system: Any, files: list[File], root: PurePath) -> None:
    """A glob or folder that reaches into a table would count its stale files too."""
    folders = {
        root,
        *(parent for file in files for parent in file.path.parents if parent.is_relative_to(root)),
    }
    for below, parent in zip((root, *root.parents), root.parents, strict=False):
        if "=" not in below.name and below.name != "data":
            break
        folders.add(parent)
    # No table starts inside a partition, and asking about each would be slow on S3.
    for folder in sorted(folder.as_posix() for folder in folders if "=" not in folder.name or folder == root):
        if kind := lake_kind(system, folder):
            raise InputError(
                f"{folder} is a table in {kind} format, in which not every file is live. "
                "Name that folder itself, and choose rows with --where."
            )


def read_lake(engine: DuckDB, kind: str, system: Any, path: str, is_remote: bool, notes: list[str]) -> str:
    """SQL for the live rows."""
    name = f"s3://{path}" if is_remote else path
    if kind not in _LIBRARIES:
        raise InputError(f"{name} is a {kind} table, which cannot be read. Score it through Spark.")
    if not find_spec(_LIBRARIES[kind]):
        raise InputError(
            f"{name} is a table in {kind} format, which needs an extra: "
            f"pip install 'warehouse-fs[{kind.lower()}]'"
        )
    if kind == "Iceberg":
        path = current_metadata(system, path)
        notes.append(f"Read the Iceberg table as of {PurePath(path).name}.")
    with _plain_errors(name, _LIBRARIES[kind]):
        return (read_delta if kind == "Delta" else read_iceberg)(engine, path, is_remote)


@contextmanager
def _plain_errors(name: str, library: str) -> Iterator[None]:
    """The libraries' errors have no common base, and some arrive through DuckDB as it pulls the rows."""
    try:
        yield
    except OutOfMemory:
        raise
    except Exception as error:
        cause = s3.without_secrets(" ".join(str(error).split("Traceback")[0].split()) or type(error).__name__)
        raise InputError(
            f"{library} cannot read {name}: {cause.rstrip('.')}. If the table is sound and within reach, "
            f"upgrade {library}, or score it through Spark."
        ) from None
