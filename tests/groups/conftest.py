import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs


@pytest.fixture(scope="session")
def counts():
    """Users by sites. Each site has 600 visitors, a hundred at each frequency from 1 to 6."""
    random = np.random.default_rng(0)
    column = np.concatenate([np.arange(1, 7).repeat(100), np.zeros(1400, int)])
    return pd.DataFrame({site: random.permutation(column) for site in "abcdefgh"}).rename_axis("user")


@pytest.fixture(scope="session")
def clicks(counts):
    """a acts by a visit, b by heavy use, and c by a middle band."""
    log_odds = -2 + 1.5 * (counts["a"] > 0) + 2 * (counts["b"] > 4) + 2 * counts["c"].between(3, 4)
    clicked = np.random.default_rng(1).random(len(counts)) < 1 / (1 + np.exp(-log_odds))
    return clicked.astype(int).rename("clicked").reset_index()


@pytest.fixture(scope="session")
def log(counts):
    return counts.rename_axis(columns="site").stack().rename("n").reset_index().query("n > 0")


@pytest.fixture(scope="session")
def select(clicks, log):
    """Select from the log, with fixed settings unless told otherwise."""

    def run(source=clicks, table=None, **options):
        usual = {"events": log, "id": "user", "group": "site", "frequency": "n"}
        fixed = {"bins": 3, "penalty": 4, "a1": 0.3, "a2": 0.3, "a3": 0.3}
        return wfs.select_l1_gbdt(source, table, target="clicked", **usual | fixed | options)

    return run
