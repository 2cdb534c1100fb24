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
_HARMLESS_FEATURES = {"timestampNtz"}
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
    """No rows are marked as deleted, no columns are mapped, and no feature is new to us."""
    protocol = table.protocol()
    if protocol.min_reader_version != _FEATURES_VERSION:
        return protocol.min_reader_version == 1
    features = set(protocol.reader_features or ()) - _HARMLESS_FEATURES
    if features == {"deletionVectors"}:
        return not any(batch.num_rows for batch in table.deletion_vectors())
    return not features


def _in_place(engine: DuckDB, table: Any, root: str) -> str | None:
    added = pa.table(table.get_add_actions(flatten=True))
    names = added["path"].to_pylist() if added.num_rows else []
    if not names or any(urlsplit(name).scheme for name in names):
        return None
    partitions = {key: added[f"partition.{key}"] for key in table.metadata().partition_columns}
    paths = [str(Path(root, unquote(name))) for name in names]
    return in_place(engine, pa.schema(table.schema().to_arrow()), paths, partitions)
