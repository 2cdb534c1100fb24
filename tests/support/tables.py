"""Seeded tables."""

import numpy as np
import pandas as pd


def mixed(seed, rows=800, classes=2):
    """Numbers and levels of several shapes, each with some signal and some NULLs."""
    random = np.random.default_rng(seed)
    y = random.choice(classes, rows, p=random.dirichlet(np.full(classes, 8)))
    frame = pd.DataFrame(
        {
            "normal": random.normal(y * 0.5),
            "skewed": random.lognormal(y * 0.3, 2),
            "whole": random.poisson(3 + y).astype(float),
            "zeros": np.where(random.random(rows) < 0.8, 0, random.normal(y)),
            "colour": np.array(list("rgbk"))[
                (y * (random.random(rows) < 0.3) + random.integers(0, 2, rows)) % 4
            ],
            "town": [f"town {number}" for number in random.integers(0, 60, rows)],
        }
    )
    frame = frame.mask(random.random(frame.shape) < 0.05)
    return frame.assign(y=y)


def melted(frame, *kept):
    """The same table in long form, with its values as text."""
    long = frame.melt(list(kept), var_name="feature_name", value_name="feature_value")
    return long.assign(feature_value=long["feature_value"].map(str, na_action="ignore").astype("string"))
