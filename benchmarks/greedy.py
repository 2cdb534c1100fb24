"""Picking 20 of 200 columns, against the mrmr_selection package: python -m benchmarks.greedy [ROWS]

Every column carries signal, so none is dropped as noise before the picking, which is our slowest case.
The package runs with its defaults (F statistic and correlation), which are quicker than mutual information.
"""

import sys
from functools import partial

import mrmr
import numpy as np
import pandas as pd

import warehouse_fs as wfs
from benchmarks.timing import race

COLUMNS, FACTORS, PICKS = 200, 10, 20


def make_table(rows: int) -> pd.DataFrame:
    """Noisy views of a few hidden factors, all of which move the target."""
    random = np.random.default_rng(0)
    factors = random.normal(size=(FACTORS, rows))
    columns = {f"x{i}": factors[i % FACTORS] + random.normal(size=rows) for i in range(COLUMNS)}
    return pd.DataFrame(columns | {"y": (factors.sum(axis=0) + random.normal(size=rows) > 0).astype(int)})


def main(rows: int) -> None:
    table = make_table(rows)
    X, y = table.drop(columns="y"), table["y"]
    peer = partial(mrmr.mrmr_classif, X, y, PICKS, show_progress=False)
    contenders = {
        "select_mrmr": partial(wfs.select_mrmr, table, target="y", k=PICKS),
        "select_jmi": partial(wfs.select_jmi, table, target="y", k=PICKS),
        "select_cmim": partial(wfs.select_cmim, table, target="y", k=PICKS),
        "mrmr_selection, defaults": peer,
        "mrmr_selection, in one process": partial(peer, n_jobs=1),
    }
    race(f"{PICKS} of {COLUMNS} columns, {rows:,} rows in memory", contenders, rounds=2)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200_000)
