"""Merged bins beside a plain `score` and the peers: python -m benchmarks.binning [plain peers wide encoder]

`peers` needs `pip install fastbinning optbinning`.
"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import warehouse_fs as wfs
from benchmarks import score_data
from benchmarks.timing import race
from warehouse_fs.sklearn import WoeEncoder

ROWS = 2_000_000
BINNERS = ["quantile", "mdl", "monotone", "optimal"]


def with_fastbinning(path: Path, numbers: list[str]) -> None:
    from fastbinning import NumericalBinning

    frame = pd.read_parquet(path, columns=[*numbers, "y"])
    for name in numbers:
        NumericalBinning(10, 0.05, 1).fit(frame[name].to_numpy(float), frame["y"].to_numpy("int32"))


def with_optbinning(path: Path, numbers: list[str]) -> None:
    from optbinning import BinningProcess

    frame = pd.read_parquet(path, columns=[*numbers, "y"])
    trends = {name: {"monotonic_trend": "auto_asc_desc"} for name in numbers}
    BinningProcess(numbers, min_bin_size=0.05, max_pvalue=0.05, binning_fit_params=trends).fit(
        frame[numbers], frame["y"]
    )


def scores(path: Path) -> dict:
    return {f"score --binning {name}": partial(wfs.score, path, target="y", binning=name) for name in BINNERS}


def peers(folder: Path) -> None:
    path, _ = score_data.store(folder, "mixed", [score_data.mixed(ROWS)])
    numbers = [f"d{index}" for index in range(20)] + [f"i{index}" for index in range(15)]
    contenders = {
        "bins --binning monotone": partial(wfs.bins, path, target="y", features=numbers, binning="monotone"),
        "fastbinning": partial(with_fastbinning, path, numbers),
        "optbinning": partial(with_optbinning, path, numbers),
    }
    race("35 numbers, 2 million rows, from Parquet", contenders)


def plain(folder: Path) -> None:
    for name in ("mixed", "dated"):
        path, _ = score_data.store(folder, name, [score_data.FAMILY[name](ROWS)])
        race(f"The {name} table, 2 million rows", scores(path), rounds=5)


def wide(folder: Path) -> None:
    path, _ = score_data.store(folder, "wide", [score_data.wide(10_000, 2000)])
    race("10,000 rows by 2,000", scores(path), rounds=1)


def encoder(folder: Path) -> None:
    for rows in (1000, ROWS):
        X = score_data.mixed(rows).to_pandas()
        y, fitted = X.pop("y"), WoeEncoder()
        steps = {"fit": partial(fitted.fit, X, y), "transform": partial(fitted.transform, X)}
        race(f"WoeEncoder, {rows:,} rows by 50", steps, rounds=2)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (plain, peers, wide, encoder)}
    for name in sys.argv[1:] or jobs:
        with TemporaryDirectory() as folder:
            jobs[name](Path(folder))
