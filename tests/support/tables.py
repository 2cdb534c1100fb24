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


def shapes(rows):
    """Doubles of every shape that a grid or a sample could get wrong."""
    random = np.random.default_rng(rows)
    normal, luck = random.normal(size=rows), random.random(rows)
    return pd.DataFrame(
        {
            "uniform": random.random(rows),
            "sorted": np.sort(random.lognormal(0, 2, rows)),
            "descending": -np.sort(normal),
            "cauchy": random.standard_cauchy(rows),
            "vast_tail": random.lognormal(0, 12, rows),
            "latitude": 48.85 + normal / 1e4,
            "epoch": 1.7e9 + random.integers(0, 86_400, rows),
            "outlier": np.where(np.arange(rows) == 7, 1e300, normal),
            "infinite": np.where(
                luck < 0.004, np.inf, np.where(luck > 0.996, -np.inf, random.standard_cauchy(rows))
            ),
            "two_clusters": np.where(luck < 0.5, 1e6, -1e9) + normal / 100,
            "late_start": np.where(np.arange(rows) < 3000, normal * 1e6, normal),
            "mostly_null": np.where(luck < 0.9, np.nan, normal),
            "zeros": np.where(luck < 0.96, 0.0, random.lognormal(size=rows)),
            "sentinel": np.where(luck < 0.3, -9999.0, normal),
            "middle_spike": np.where(luck < 0.3, 0.25, normal),
            "rare_values": np.where(np.arange(rows) == rows - 1, 0.5000001, np.where(luck < 0.5, 0.5, 7.0)),
            "y": random.integers(0, 2, rows),
        }
    )
