"""A made-up table in which each column's worth is known."""

import numpy as np
import pandas as pd

USEFUL = {"income", "plan", "town", "left", "right"}


def planted(rows, seed=0):
    """`left` and `right` act only together. `risk` is what `y`, `grade` and `amount` are drawn from."""
    random = np.random.default_rng(seed)
    income, left, right = random.normal(size=rows), *random.integers(0, 2, (2, rows))
    plan, town = random.integers(0, 3, rows), random.integers(0, 40, rows)
    risk = 1.2 * income + (plan == 1) + 1.2 * (town % 3 == 0) + 1.5 * (left ^ right) - 2.5
    table = pd.DataFrame(
        {
            "customer_id": random.permutation(rows) + 100_000,
            "country": "FR",
            "income": np.where(random.random(rows) < 0.05, np.nan, income),
            "plan": np.array(["basic", "plus", "max"])[plan],
            "town": np.char.add("town ", town.astype(str)),
            "left": left,
            "right": right,
            "shop": np.char.add("shop ", random.integers(0, 150, rows).astype(str)),
            **{f"noise{place}": random.normal(size=rows) for place in range(8)},
        }
    )
    table["income_cents"], table["plan_code"] = table["income"] * 100, plan * 7
    y = (random.logistic(size=rows) < risk).astype(int)
    return table, risk, y


def labelled(rows, seed=0):
    table, _, y = planted(rows, seed)
    return table.assign(y=y)


def kept(result):
    return set(result.loc[result["selected"], "feature"])
