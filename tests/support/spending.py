"""Made-up tables with several related targets. Run as a module, it prints fixtures/spend.csv."""

import numpy as np
import pandas as pd

SPEND_TARGETS = ["food", "travel", "home"]


def spend(rows: int, seed: int = 0) -> pd.DataFrame:
    """Customers and next month's spend. `visits` is noise, and some incomes and amounts are missing."""
    random = np.random.default_rng(seed)
    age = random.integers(18, 80, rows)
    income = random.lognormal(10.5, 0.5, rows).round(-2)
    children = random.poisson(1.0, rows)
    region = random.choice(["city", "coast", "country", "suburb"], rows)
    owner = random.random(rows) < age / 90
    days = random.integers(0, 2_000, rows)
    means = (income / 36_000) ** 0.6
    amounts = {
        "food": means * (180 + 90 * np.minimum(children, 2) * (age < 55)),
        "travel": means * (40 + 260 * (children == 0) * (region == "city") + 150 * (age > 62)),
        "home": means * (50 + 200 * owner * np.exp(-(((age - 42) / 14) ** 2)) + 80 * (days > 1_600)),
    }
    table = pd.DataFrame(
        {
            "customer_id": np.arange(1, rows + 1),
            "age": age,
            "income": np.where(random.random(rows) < 0.04, np.nan, income),
            "children": children,
            "region": pd.Series(region).mask(random.random(rows) < 0.03),
            "owner": owner,
            "joined": (np.datetime64("2019-01-01") + days.astype("timedelta64[D]")).astype(object),
            "visits": random.poisson(6, rows),
            **{name: (mean * random.lognormal(0, 0.15, rows)).round(2) for name, mean in amounts.items()},
        }
    )
    return table.assign(travel=table["travel"].mask(random.random(rows) < 0.1))


def related(rows: int, columns: int, targets: int, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Targets that mix the same four effects of the first five columns, with noise."""
    random = np.random.default_rng(seed)
    x = random.uniform(size=(columns, rows))
    effects = [10 * np.sin(np.pi * x[0] * x[1]), 20 * (x[2] - 0.5) ** 2, 10 * x[3], 8 * (x[4] > x[0] + 0.3)]
    y = np.transpose(effects) @ random.normal(size=(4, targets)) + random.normal(size=(rows, targets))
    return pd.DataFrame(x.T).add_prefix("x"), pd.DataFrame(y).add_prefix("y")


if __name__ == "__main__":
    print(spend(600).to_csv(index=False), end="")
