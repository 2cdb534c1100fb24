"""Seeded tables."""

import numpy as np
import pandas as pd

from tests.support import oracle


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


def coded(rows):
    """Numbers of each type, among which -9, 1 and 250.5 are codes: at an end, inside the range, or absent."""
    random = np.random.default_rng(0)
    y, luck = random.integers(0, 2, rows), random.random((3, rows))
    amount = np.select([luck[0] < 0.02, luck[0] < 0.023], [-9, 250.5], random.normal(200 + 40 * y, 90))
    return pd.DataFrame(
        {
            "score": np.where(luck[1] < 0.05 + 0.1 * y, -9, random.integers(0, 80, rows) + 10 * y),
            "amount": np.where(luck[2] < 0.03, np.nan, amount),
            "narrow": amount.astype("float32"),
            "spelt": np.where(luck[1] < 0.1, "-9.0", amount.round(3).astype(str)),
            "y": y,
        }
    )


def assert_coded_bins(frame, bins):
    for name, rows in bins.dropna(subset="bin").groupby("feature"):
        values, is_special = frame[name].astype(str).astype(float), rows["bin"].str.startswith("special")
        places = pd.Series(oracle.placed(values, rows[~is_special])).map("{:.0f}".format, na_action="ignore")
        labels = places.mask(values.isin([-9, 1, 250.5]), values.map("special {:g}".format))
        expected = frame["y"].groupby(labels).agg(rows="size", events="sum")
        assert rows.set_index("bin")[["rows", "events"]].to_dict() == expected.to_dict(), name
        assert is_special.any() and (~is_special).sum() > 1
