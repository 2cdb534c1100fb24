import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def loans(fixtures):
    return pd.read_csv(fixtures / "loans.csv", parse_dates=["opened"])


@pytest.fixture
def numbers():
    """Three classes, a third of the rows labelled, and six columns of falling use."""
    rng = np.random.default_rng(3)
    classes = rng.integers(0, 3, 240)
    values = rng.normal(size=(240, 6)) + np.outer(classes, [1.5, 1, 0.6, 0.3, 0, 0])
    return pd.DataFrame(values, columns=list("abcdef")).assign(
        y=np.where(rng.random(240) < 1 / 3, classes, np.nan)
    )
