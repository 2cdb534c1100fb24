"""Which files of a folder count, and which folders are partitions."""

from datetime import date

import duckdb
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support.reading import read, rows_of

WRITERS = {
    "parquet": lambda frame, path: frame.to_parquet(path),
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "orc": lambda frame, path: frame.to_orc(path),
}


@pytest.fixture(params=WRITERS)
def suffix(request):
    return request.param


@pytest.fixture
def put(save, suffix):
    def write(name, **columns):
        path = save("", f"{name}.{suffix}")
        WRITERS[suffix](pd.DataFrame(columns), path)
        return path

    return write


def test_a_folder_never_replaces_a_stored_column(put, tmp_path):
    path = put("lake/contract=all/c", contract=["a", "b"])
    for source in (path, path.parent, tmp_path / "lake"):
        assert read(source)[0] == {"contract": ["a", "b"]}


def test_only_folders_below_the_path_are_partitions(put, tmp_path, suffix):
    put("env=prod/t/day=2024-01-02/n=7/s=a%20b/a", x=[1])
    put("env=prod/t/day=2024-01-03/n=__HIVE_DEFAULT_PARTITION__/s=007/a", x=[2])
    expected = {"x": [1, 2], "day": [date(2024, 1, 2), date(2024, 1, 3)], "n": [7, None], "s": ["a b", "007"]}
    assert read(tmp_path / "env=prod/t")[0] == expected
    assert read(tmp_path / f"env=prod/t/**/*.{suffix}")[0] == expected
    assert read(tmp_path)[0] == expected | {"env": ["prod", "prod"]}


@pytest.mark.parametrize("pattern", ["", "**/*"])
def test_markers_and_unfinished_files_do_not_count(put, save, tmp_path, suffix, pattern):
    put("t/_day=1/part-0", x=[1])
    put("t/_day=2/part-0", x=[2])
    for stale in ("_temporary/0/_day=1/part-1", "_day=1/.part-2", "_day=1/_part-3"):
        put(f"t/{stale}", x=[9])
    save("", f"t/_day=2/part-1.{suffix}")
    save("half", f"t/_day=2/part-2.{suffix}._COPYING_")
    assert rows_of(tmp_path / "t" / pattern) == [(1, 1), (2, 2)]


def test_a_rendered_statement_has_the_same_partitions(tmp_path):
    frame = pd.DataFrame({"part": [0, 1] * 20, "y": [0, 1] * 20})
    frame.to_parquet(lake := tmp_path / "env=prod", partition_cols=["part"])
    assert duckdb.sql(wfs.sql(lake, target="y")).df()[["feature", "gain"]].values.tolist() == [["part", 1]]


def test_mixed_formats_are_named(save, tmp_path):
    save("x\n1\n", "a.csv")
    pd.DataFrame({"x": [1]}).to_parquet(tmp_path / "b.parquet")
    with pytest.raises(wfs.InputError, match="a.csv is text, and .*b.parquet is parquet"):
        read(tmp_path)


def test_a_readme_does_not_hide_a_folders_data(tmp_path):
    (tmp_path / "README.txt").write_text("hello\n")
    (tmp_path / "a.jsonl").write_text('{"x": 1, "y": 0}\n{"x": 2, "y": 1}\n')
    assert wfs.score(tmp_path, target="y")["rows"].tolist() == [2]
