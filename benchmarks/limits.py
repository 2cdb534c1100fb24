"""`score` at ten times the usual size, at each limit, and past it. Run: python -m benchmarks.limits"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import warehouse_fs as wfs
from benchmarks import score_data
from benchmarks.timing import alone

ROWS = 2_000_000
KEYS = (12, 20, 120, 1_000, 5_000, 1_000_000)


def scored(path: Path, options: dict[str, Any]) -> None:
    wfs.score(path, **options)


def refused(path: Path, options: dict[str, Any]) -> None:
    try:
        wfs.score(path, memory_limit="200MB", **options)
    except wfs.InputError as error:
        if "memory" in str(error):
            raise
    else:
        raise AssertionError("It was not refused")


def main(folder: Path) -> None:
    random, table, keyed = np.random.default_rng(4), score_data.mixed(ROWS), folder / "keyed.parquet"
    for size in KEYS:
        table = table.append_column(f"k{size}", pa.array(random.integers(0, size, ROWS)))
    pq.write_table(table, keyed, row_group_size=125_000)
    wide = {columns: folder / f"{columns}.parquet" for columns in (200, 2_000, 20_000, 21_000)}
    for columns, path in wide.items():
        pq.write_table(score_data.wide(2_000, columns), path)

    def with_classes(size: int) -> dict[str, Any]:
        return {"target": f"k{size}", "categorical": f"k{size}", "exclude": "k*,y"}

    usual = {"target": "y", "exclude": "k*"}
    print("2 million rows x 50, from Parquet, each in a fresh process")
    alone("2 classes, 10 bins", scored, keyed, usual)
    for size in (20, 1_000):
        alone(f"{size:,} classes", scored, keyed, with_classes(size))
    for bins in (100, 256):
        alone(f"{bins} bins", scored, keyed, usual | {"bins": bins})
    for size in (12, 120, 5_000):
        alone(f"{size:,} segments", scored, keyed, usual | {"by": f"k{size}"})
    print("\n2,000 rows")
    for columns in (200, 2_000, 20_000):
        alone(f"{columns:,} columns", scored, wide[columns], {"target": "y"})
    print("\nRefused, with --memory-limit 200MB")
    alone("865,000 classes", refused, keyed, with_classes(1_000_000))
    alone("865,000 segments", refused, keyed, usual | {"by": "k1000000"})
    alone("1,000 bins", refused, keyed, usual | {"bins": 1_000})
    alone("21,000 columns", refused, wide[21_000], {"target": "y"})


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name))
