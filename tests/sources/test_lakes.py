import json
import shutil
import string
import struct
import sys
from datetime import UTC, date, datetime

import pyarrow as pa
import pytest

import warehouse_fs as wfs
from tests.support.lakes import as_rows, delta, iceberg, numbered
from tests.support.reading import read, rows_of

COLUMNS = ("id", "part", "y")


@pytest.mark.parametrize("partitions", [None, ["part"]])
@pytest.mark.parametrize("features", [{}, {"delta.enableDeletionVectors": "true"}])
def test_delta_gives_the_live_rows(tmp_path, partitions, features):
    library, path = delta(), tmp_path / "env=my lake"
    library.write_deltalake(path, numbered(100, 130), partition_by=partitions, configuration=features)
    library.write_deltalake(path, numbered(0, 30), mode="overwrite")
    library.write_deltalake(path, numbered(30, 60), mode="append")
    library.DeltaTable(path).delete("id < 10")
    assert rows_of(path, *COLUMNS) == as_rows(range(10, 60))
    library.DeltaTable(path).optimize.compact()
    assert wfs.score(path, target="y", where="id < 50")["rows"][0] == 40
    library.write_deltalake(
        path, numbered(60, 61).append_column("new", [[1.5]]), mode="append", schema_mode="merge"
    )
    assert rows_of(path, "id", "new", where="id > 58") == [(59, None), (60, 1.5)]
    library.DeltaTable(path).delete()
    with pytest.raises(wfs.InputError, match="no rows"):
        wfs.score(path, target="y")


def test_deltas_partitions_keep_their_types(tmp_path):
    row = {
        "day": [date(2024, 1, 2)],
        "at": [datetime(2024, 1, 2, 3, tzinfo=UTC)],
        "code": ["7"],
        "on": [True],
    }
    delta().write_deltalake(tmp_path, pa.table(row | {"x": [1]}), partition_by=list(row))
    assert read(tmp_path)[0] == row | {"x": [1]}


def test_rows_in_a_deletion_vector_are_gone(tmp_path):
    """deltalake writes none, so this follows the Delta protocol: a roaring bitmap, inline, in Z85."""
    delta().write_deltalake(tmp_path, numbered(0, 9), configuration={"delta.enableDeletionVectors": "true"})
    actions = map(json.loads, (tmp_path / "_delta_log" / f"{0:020}.json").read_text().splitlines())
    [added] = [action["add"] for action in actions if "add" in action]
    deleted = [2, 5]
    bitmap = struct.pack("<IQI IIHHI 2H", 1681511377, 1, 0, 12346, 1, 0, len(deleted) - 1, 16, *deleted)
    z85 = string.digits + string.ascii_letters + ".-:+=^!/*?&<>()[]{}@%$#"
    text = "".join(
        z85[word // 85**power % 85]
        for (word,) in struct.iter_unpack(">I", bitmap)
        for power in range(4, -1, -1)
    )
    vector = {"storageType": "i", "pathOrInlineDv": text, "sizeInBytes": len(bitmap), "cardinality": 2}
    commit = [
        {"remove": {"path": added["path"], "dataChange": True}},
        {"add": added | {"deletionVector": vector}},
    ]
    (tmp_path / "_delta_log" / f"{1:020}.json").write_text("\n".join(map(json.dumps, commit)))
    assert rows_of(tmp_path, *COLUMNS) == as_rows([0, 1, 3, 4, 6, 7, 8])


@pytest.mark.parametrize("partitions", [None, ["part"]])
@pytest.mark.parametrize("mode", ["name", "id"])
def test_delta_with_mapped_columns(tmp_path, mode, partitions):
    mapping = {"delta.columnMapping.mode": mode}
    delta().write_deltalake(tmp_path, numbered(0, 9), configuration=mapping, partition_by=partitions)
    assert rows_of(tmp_path, *COLUMNS) == as_rows(range(9))


def test_a_delta_feature_from_the_future_is_refused(tmp_path):
    delta().write_deltalake(tmp_path, numbered(0, 9))
    protocol = {
        "minReaderVersion": 3,
        "minWriterVersion": 7,
        "readerFeatures": ["x9"],
        "writerFeatures": ["x9"],
    }
    (tmp_path / "_delta_log" / f"{1:020}.json").write_text(json.dumps({"protocol": protocol}))
    with pytest.raises(wfs.InputError, match="deltalake cannot read.*x9"):
        read(tmp_path)


@pytest.mark.parametrize("inside", ["t/**/*.parquet", "t/part=c", "t/part=c/*", "."])
def test_a_way_round_the_log_is_refused(tmp_path, inside):
    delta().write_deltalake(tmp_path / "t", numbered(0, 9), partition_by=["part"])
    with pytest.raises(wfs.InputError, match="Delta format.*Name that folder itself"):
        read(tmp_path / inside)


@pytest.mark.filterwarnings("ignore:Delete operation did not match")
def test_iceberg_gives_the_live_rows(tmp_path):
    table = iceberg(tmp_path, (path := tmp_path / "t").as_uri(), numbered(100, 130))
    from pyiceberg.types import LongType

    first = table.metadata_location.removeprefix("file://")
    table.overwrite(numbered(0, 30))
    table.append(numbered(30, 60))
    table.delete("id < 10")
    assert rows_of(path, *COLUMNS) == as_rows(range(10, 60))
    assert rows_of(first, *COLUMNS) == as_rows(range(100, 130))
    with pytest.raises(wfs.InputError, match="Iceberg format"):
        read(path / "data")

    table.update_schema().delete_column("y").commit()
    table.update_schema().add_column("y", LongType()).commit()
    assert set(read(path)[0]["y"]) == {None}
    table.update_schema().rename_column("part", "zone").commit()
    assert rows_of(path, "id", "zone", where="id = 10") == [(10, "c")]


def test_icebergs_columns_may_swap_names(tmp_path):
    table = iceberg(tmp_path, (path := tmp_path / "t").as_uri(), numbered(0, 9))
    for old, new in [("id", "spare"), ("y", "id"), ("spare", "y")]:
        table.update_schema().rename_column(old, new).commit()
    assert rows_of(path, "y", "part", "id") == as_rows(range(9))
    table.append(numbered(9, 12).rename_columns(["y", "part", "id"]))
    assert rows_of(path, "y", "part", "id") == as_rows(range(12))


def test_iceberg_with_rival_versions_or_lost_files_is_refused(tmp_path):
    iceberg(tmp_path, (path := tmp_path / "t").as_uri(), numbered(0, 9))
    shutil.rmtree(path / "data")
    with pytest.raises(wfs.InputError, match="pyiceberg cannot read"):
        read(path)
    (path / "metadata" / "00001-rival.metadata.json").write_text("{}")
    with pytest.raises(wfs.InputError, match="rival versions"):
        read(path)


@pytest.mark.parametrize(
    ("marker", "cause"),
    [
        ("_delta_log/0.json", r"pip install 'warehouse-fs\[delta\]'"),
        ("metadata/v1.metadata.json", r"pip install 'warehouse-fs\[iceberg\]'"),
        (".hoodie/hoodie.properties", "Hudi"),
    ],
)
def test_without_its_library_a_table_is_refused(save, tmp_path, monkeypatch, marker, cause):
    save("{}", marker)
    save("x,y\n1,a\n")
    for library in ("deltalake", "pyiceberg"):
        monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(wfs.InputError, match=cause):
        read(tmp_path)
