"""Speed and memory of mRMR, JMI and CMIM: `python -m benchmarks.greedy [peers] [small] [tenfold]`.

Every column carries signal, so none is dropped as noise before the picking, which is our slowest case.
mrmrs and mrmr_selection go by an F statistic and correlations, which are quicker than mutual information.
`peers` runs by default, and needs `pip install mrmrs`. `tenfold` writes 3 GB of scratch files.
"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import warehouse_fs as wfs
from benchmarks.timing import alone, command, race

FACTORS = 10


def make_table(rows: int, columns: int = 200, seed: int = 0) -> pd.DataFrame:
    """Noisy views of a few hidden factors, all of which move the target."""
    random = np.random.default_rng(seed)
    factors = random.normal(size=(FACTORS, rows))
    views = {f"x{i}": factors[i % FACTORS] + random.normal(size=rows) for i in range(columns)}
    return pd.DataFrame(views | {"y": (factors.sum(axis=0) + random.normal(size=rows) > 0).astype(int)})


def compare(folder: Path, rows: int, columns: int, k: int) -> None:
    import mrmr
    import mrmrs
    import polars as pl

    table = make_table(rows, columns)
    table.to_parquet(path := folder / "table.parquet", row_group_size=50_000)
    peer = partial(mrmr.mrmr_classif, table.drop(columns="y"), table["y"], k, show_progress=False)
    X, y = pl.from_pandas(table.drop(columns="y")), pl.from_pandas(table["y"])
    contenders: dict[str, Any] = {
        "mrmrs": partial(mrmrs.mrmr, X, y, k, "classification"),
        "select_mrmr": partial(wfs.select_mrmr, table, target="y", k=k),
        "select_jmi": partial(wfs.select_jmi, table, target="y", k=k),
        "select_cmim": partial(wfs.select_cmim, table, target="y", k=k),
        "command: select mrmr, from Parquet": partial(
            command, "select", "mrmr", path, "--target", "y", f"-k{k}"
        ),
        "mrmr_selection, defaults": peer,
        "mrmr_selection, in one process": partial(peer, n_jobs=1),
    }
    race(f"{k} of {columns} columns, {rows:,} rows in memory", contenders, rounds=2)


def peers(folder: Path) -> None:
    compare(folder, 200_000, 200, 20)


def small(folder: Path) -> None:
    compare(folder, 5_000, 30, 10)


def select_from(source: str) -> None:
    wfs.select_mrmr(source, target="y", k=20)


def tenfold(folder: Path) -> None:
    for seed in range(10):
        make_table(200_000, seed=seed).to_parquet(
            folder / f"part{seed}.parquet", use_dictionary=False, row_group_size=50_000
        )
    print("\nselect_mrmr, 20 of 200 columns from Parquet, as a process")
    alone("200,000 rows", select_from, str(folder / "part0.parquet"))
    alone("2,000,000 rows", select_from, str(folder / "part*.parquet"))


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (peers, small, tenfold)}
    with TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or ["peers"]:
            jobs[name](Path(scratch))
