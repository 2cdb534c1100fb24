"""Speed and memory of the constraint score.

python -m benchmarks.constraint [small] [large] [wide] [literal] [tenfold]

The first three run by default. `literal` takes a minute or two, and `tenfold` writes 3 GB of scratch files.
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
from tests.constraint.literal import link_matrices, literal_trace
from warehouse_fs.constraint.links import Moments
from warehouse_fs.constraint.method import Evidence, rank


def loans(rows: int, columns: int, labelled: float = 0.2, seed: int = 0) -> pd.DataFrame:
    """Numbers, of which the first eight move with the outcome `y`."""
    rng = np.random.default_rng(seed)
    outcome = rng.random(rows) < 0.3
    values = rng.normal(size=(rows, columns))
    values[:, :8] += np.outer(outcome, np.linspace(1, 0.3, 8))
    return (
        pd.DataFrame(values).add_prefix("x").assign(y=np.where(rng.random(rows) < labelled, outcome, np.nan))
    )


def select(source: Any, variant: str = "conditional") -> None:
    wfs.select_constraint(source, target="y", k=10, variant=variant)


def small(_: Path) -> None:
    for labelled in (0.2, 1):
        race(f"5,000 rows x 50, {labelled:.0%} labelled", _small_contenders(loans(5_000, 50, labelled)))


def _small_contenders(frame: pd.DataFrame) -> dict[str, Any]:
    from warehouse_fs.sklearn import ConstraintSelector

    values, labels = frame.drop(columns="y").to_numpy(), frame["y"].fillna(-1).to_numpy(int)

    def from_arrays() -> None:
        scaled = (values - values.mean(axis=0)) / values.std(axis=0)
        moments = Moments.of_rows(scaled, labels)
        rank(Evidence(scaled, labels, np.arange(values.shape[1]), moments, None), 10, "trace", 0.8, 0.1)

    return {
        "select_constraint, trace": partial(select, frame, "trace"),
        "select_constraint, conditional": partial(select, frame),
        "ConstraintSelector": lambda: ConstraintSelector(10).fit(values, labels),
        "trace on arrays, without SQL": from_arrays,
        "pairwise, each f'Lf computed once": lambda: literal_trace(values, link_matrices(labels), 10),
    }


def literal(_: Path) -> None:
    frame = loans(5_000, 50)
    values, labels = frame.drop(columns="y").to_numpy(), frame["y"].fillna(-1).to_numpy(int)
    contenders: dict[str, Any] = {
        "select_constraint, trace": partial(select, frame, "trace"),
        "select_constraint, conditional": partial(select, frame),
        "pairwise, f'Lf for each candidate set": lambda: literal_trace(
            values, link_matrices(labels), 10, reuse=False
        ),
    }
    race("5,000 rows x 50, a fifth labelled, against the definition word for word", contenders)


def large(folder: Path) -> None:
    path = folder / "large.parquet"
    loans(1_000_000, 40).to_parquet(path, row_group_size=100_000)
    contenders: dict[str, Any] = {
        "score": partial(wfs.score, path, target="y"),
        "select_constraint, conditional": partial(select, path),
        "select_constraint, trace": partial(select, path, "trace"),
        "command: score": partial(command, "score", path, "--target", "y"),
        "command: select constraint": partial(command, "select", "constraint", path, "--target", "y"),
    }
    race("1,000,000 rows x 40 in Parquet, a fifth labelled", contenders)
    alone("select_constraint, as a process", select, path)


def wide(_: Path) -> None:
    frame = loans(200, 2_000)
    contenders: dict[str, Any] = {
        "score": partial(wfs.score, frame, target="y"),
        "select_constraint": partial(select, frame),
    }
    race("200 rows x 2,000", contenders, rounds=1)


def tenfold(folder: Path) -> None:
    for seed in range(10):
        loans(1_000_000, 40, seed=seed).to_parquet(folder / f"part{seed}.parquet", row_group_size=100_000)
    print("\n10,000,000 rows x 40 in Parquet, a fifth labelled")
    alone("select_constraint, as a process", select, str(folder / "part*.parquet"))


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (small, large, wide, literal, tenfold)}
    with TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or ["small", "large", "wide"]:
            jobs[name](Path(scratch))
