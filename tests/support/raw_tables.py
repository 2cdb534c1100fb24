"""Seeded tables with the faults of raw exports, and the answers that an analyst would give."""

import numpy as np
import pandas as pd


def loans(rows=4_000, seed=0):
    random = np.random.default_rng(seed)
    branch, exposure = random.integers(0, 60, rows), random.lognormal(size=rows)
    risk = np.where(exposure > np.quantile(exposure, 0.995), 0.9, np.where(branch * 7 % 3, 0.02, 0.2))
    y = random.random(rows) < risk
    is_late = y & (random.random(rows) < 0.15)
    stray = np.arange(rows) == np.flatnonzero(~y)[0]
    is_filled = random.random(rows) < 0.4
    return pd.DataFrame(
        {
            "recovered": np.where(is_late | stray, random.lognormal(5, size=rows), 0),
            "settled_on": np.where(is_late, random.integers(1, 29, rows), np.nan),
            "hardship": np.where(is_late | stray, "Y", "N"),
            "zero_or_empty": np.where(is_late, 7.5, np.where(is_filled, 0, np.nan)),
            "exposure": exposure,
            "branch": branch * 13 + 1_000,
            "campaign": 120_210_000_000_000_000 + (branch * 7 % 3),
            "acct": random.integers(4 * 10**9, 5 * 10**9, rows),
            "reference": random.integers(3 * 10**8, 9 * 10**8, rows),
            "custid": random.integers(0, 10**6, rows),
            "holder": [f"h{row // 4}" for row in range(rows)],
            "customer_id": [f"c{number}" for number in random.integers(0, 150, rows)],
            "contact": np.where(is_filled, [f"u{n}@example.com" for n in random.integers(0, 90, rows)], None),
            "voucher": np.where(np.arange(rows) % 100 == 0, [f"v{row}" for row in range(rows)], None),
            "store_id": random.integers(0, 120, rows),
            "postcode": [f"AB{number}" for number in random.integers(0, rows, rows)],
            "price": random.integers(10**4, 9 * 10**4, rows) * 1_000,
            "opened": random.integers(1_600_000_000, 1_700_000_000, rows),
            "fee": np.where(is_filled, "see invoice", random.lognormal(size=rows).round(3).astype(str)),
            "y": y.astype(int),
        }
    )


LOAN_VERDICTS = {
    "suspicious": {"recovered", "settled_on", "hardship", "zero_or_empty"},
    "useful": {"exposure", "branch", "campaign"},
    "identifier": {"acct", "reference", "custid", "holder", "customer_id", "contact", "voucher"},
    "noise": {"store_id", "postcode", "price", "opened", "fee"},
}


def feed(rows=1_500, seed=0):
    """Nine stray rows, then three weeks. Each column but `steady` changes in the last."""
    random = np.random.default_rng(seed)
    week = np.repeat([8, 9, 10, 11], [9, rows, rows, rows])
    size, is_last = len(week), week == 11
    amount = np.where(random.random(size) < 0.3, 0, random.lognormal(size=size))
    flag, channel = random.integers(0, 2, size), random.integers(0, 2, size)
    shop = random.integers(0, 400, size)
    return pd.DataFrame(
        {
            "week": [f"week {number}" for number in week],
            "steady": random.standard_cauchy(size),
            "new_default": np.where(is_last & (amount == 0), -999, amount),
            "beyond": flag * np.where(is_last, 500, 1),
            "within": flag * np.where(is_last, 1, 500),
            "renamed": [
                f"{'T' if last else 'S'}{number}" for last, number in zip(is_last, shop, strict=True)
            ],
            "grew": [f"S{number}" for number in np.where(is_last & (flag == 1), 7, shop)],
            "channel": np.array(["web", "app"])[channel],
            "y": (random.random(size) < np.where(channel == is_last, 0.3, 0.1)).astype(int),
        }
    )


FEED_VERDICTS = dict.fromkeys(["new_default", "beyond", "within", "renamed", "grew"], "shifted") | {
    "steady": "stable",
    "channel": "reversed",
}


def by_verdict(scores):
    return {verdict: set(rows["feature"]) for verdict, rows in scores.groupby("verdict")}
