"""A Delta table, through deltalake."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import pyarrow as pa

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.sources import s3
from warehouse_fs.sources.lakes.live_files import in_place, streamed

_FEATURES_VERSION = 3
"""The reader version from which a table lists its features."""
_HARMLESS_FEATURES = {"timestampNtz", "columnMapping"}
_MAPPING_VERSION = 2
_STORED_NAME = "delta.columnMapping.physicalName"
_SESSION = {"datafusion.execution.parquet.metadata_size_hint": "16384"}
"""By default, the last 512 KB of each file are fetched again in search of its footer."""


def read_delta(engine: DuckDB, path: str, is_remote: bool) -> str:
    from deltalake import DeltaTable

    table = (
        DeltaTable(f"s3://{path}", storage_options=_storage(path)) if is_remote else DeltaTable(Path(path))
    )
    if not is_remote and _has_whole_files(table) and (sql := _in_place(engine, table, path)):
        return sql
    return streamed(engine, table.scan(session_config=_SESSION))


def _storage(path: str) -> dict[str, str]:
    options = {"AWS_REGION": s3.region(path)}
    if endpoint := s3.endpoint():
        options |= {
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_ALLOW_HTTP": str(endpoint.startswith("http://")).lower(),
        }
    return options


def _has_whole_files(table: Any) -> bool:
    """No rows are marked as deleted, and no feature is new to us."""
    protocol = table.protocol()
    if protocol.min_reader_version != _FEATURES_VERSION:
        return protocol.min_reader_version <= _MAPPING_VERSION
    features = set(protocol.reader_features or ()) - _HARMLESS_FEATURES
    if features == {"deletionVectors"}:
        return not any(batch.num_rows for batch in table.deletion_vectors())
    return not features


def _in_place(engine: DuckDB, table: Any, root: str) -> str | None:
    added = pa.table(table.get_add_actions(flatten=True))
    names = added["path"].to_pylist() if added.num_rows else []
    if not names or any(urlsplit(name).scheme for name in names):
        return None
    schema, stored_as = pa.schema(table.schema().to_arrow()), {}
    mode = table.metadata().configuration.get("delta.columnMapping.mode", "none")
    if mode == "name":
        stored_as = {
            field.name: field.metadata.get(_STORED_NAME, field.name) for field in table.schema().fields
        }
    keys = {key: f"partition.{stored_as.get(key, key)}" for key in table.metadata().partition_columns}
    # Columns mapped by number, and the fields inside mapped ones, are left to the library.
    is_nested = any(pa.types.is_nested(field.type) for field in schema)
    if (
        mode not in ("none", "name")
        or stored_as
        and is_nested
        or not set(keys.values()) <= set(added.column_names)
    ):
        return None
    partitions = {key: added[column] for key, column in keys.items()}
    paths = [str(Path(root, unquote(name))) for name in names]
    return in_place(engine, schema, paths, partitions, stored_as)
