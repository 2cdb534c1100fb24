"""Multi-target speed: `python -m benchmarks.multitarget [building|fitting|applying|scaling|wide]`."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from sklearn.multioutput import MultiOutputRegressor
from sklearn.tree import DecisionTreeRegressor

import warehouse_fs as wfs
from benchmarks.timing import alone, race
from tests.support.spending import related
from warehouse_fs.sklearn import MultiTargetRegressor, TargetSpecificFeatures


def tree_loop(X: pd.DataFrame, y: pd.DataFrame, splitter: str) -> np.ndarray:
    """The same 20 trees of 32 leaves per target, on half of the columns each, with every leaf kept."""
    random = np.random.default_rng(0)
    matrix = np.asfortranarray(X, np.float32)
    features = []
    for target in (y - y.mean()).to_numpy().T:
        for _ in range(20):
            subspace = matrix[:, random.choice(X.shape[1], X.shape[1] // 2, replace=False)]
            tree = DecisionTreeRegressor(splitter=splitter, max_leaf_nodes=32, min_samples_leaf=2)
            features.append(tree.fit(subspace, target).predict(subspace))
    return np.column_stack(features)


def building() -> None:
    X, y = related(100_000, 30, 5, seed=1)
    tuned, fixed = TargetSpecificFeatures(), TargetSpecificFeatures(leaves=32, keep=100)
    race(
        "Building features: 100,000 rows x 30, 5 targets",
        {
            "TargetSpecificFeatures(), which also tunes": lambda: tuned.fit_transform(X, y),
            "the same with leaves=32, keep=100": lambda: fixed.fit_transform(X, y),
            "wfs.construct": lambda: wfs.construct(X.join(y), targets="y*"),
            "loop over scikit-learn trees, random cuts": lambda: tree_loop(X, y, "random"),
            "loop over scikit-learn trees": lambda: tree_loop(X, y, "best"),
        },
        rounds=2,
    )


def fitting() -> None:
    narrow = related(1_000, 8, 2, seed=3)
    for title, (X, y) in {
        "1,000 rows x 30, 5 targets": related(1_000, 30, 5, seed=2),
        "1,000 rows x 8 of seven values each, 2 targets": ((narrow[0] * 6).round(), narrow[1]),
    }.items():
        models = {
            "LightGBM per target, on one thread": MultiOutputRegressor(LGBMRegressor(n_jobs=1, verbose=-1)),
            "MultiTargetRegressor()": MultiTargetRegressor(),
        }
        race(f"Fitting: {title}", {name: partial(model.fit, X, y) for name, model in models.items()})


def applying() -> None:
    X, y = related(1_000_000, 30, 5, seed=4)
    features = TargetSpecificFeatures(leaves=32, keep=100).fit(X.head(10_000), y.head(10_000))
    with TemporaryDirectory() as folder, duckdb.connect() as connection:
        connection.from_df(X).create("customers")
        features.save(Path(folder, "features.json"))
        select = wfs.apply(Path(folder, "features.json"), connection, "customers", dialect="duckdb")
        race(
            "Applying 100 trees to 1,000,000 rows",
            {
                "the SELECT, in DuckDB": lambda: connection.execute(f"CREATE OR REPLACE TABLE t AS {select}"),
                "transform": lambda: features.transform(X),
            },
            rounds=2,
        )


def construct_from(path: Path, sample: int | None) -> None:
    wfs.construct(path, targets="y*", sample=sample)


def scaling() -> None:
    construct_alone([(100_000, 30, None), (1_000_000, 30, None), (1_000_000, 30, 1_000_000)])


def wide() -> None:
    construct_alone([(10_000, 200, None), (10_000, 2_000, None)])


def construct_alone(shapes: list[tuple[int, int, int | None]]) -> None:
    print("\nconstruct from Parquet, 5 targets, as a process, without imports")
    for rows, columns, sample in shapes:
        with TemporaryDirectory() as folder:
            pd.concat(related(rows, columns, 5), axis="columns").to_parquet(path := Path(folder, "t.parquet"))
            alone(f"{rows:,} rows x {columns:,}, sample={sample}", construct_from, path, sample)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (building, fitting, applying, scaling, wide)}
    for name in sys.argv[1:] or ["building", "fitting"]:
        jobs[name]()
