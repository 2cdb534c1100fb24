"""Tables on which engines silently differ."""

import datetime
import decimal

import numpy as np
import pyarrow as pa

HOSTILE = [
    "it's",
    "back\\slash",
    "\\'",
    '"x"',
    "${env:HOME}",
    "${hiveconf:x}",
    "{{ 7 * 7 }}",
    "a;b",
    "-- c",
    "/* d */",
    "年龄",
    "%s",
    "\\u0041",
    "=1+1",
]


def traps(rows=400):
    random = np.random.default_rng(0)
    y = random.integers(0, 2, rows)
    noisy = y + random.integers(0, 3, rows)

    def pick(*values):
        return [values[index % len(values)] for index in noisy * 7 + np.arange(rows) % 2]

    columns = {
        "order": random.normal(y),
        "count": pick(-100, -1, None, 0, 2_000_000_000),
        "feature": pick(0.0, -0.0, float("nan"), None, 1e7, 1.5, float("inf"), float("-inf")),
        "select": noisy * 1e-7 + 48.85,
        "hostile": pick(*HOSTILE, "", " ", None),
        "digits": pick("1", "1.0", " 2 ", "1e3", "-.5", "", None, "+7", "1e300"),
        "not_digits": pick("1", "1_000", "1d", "0x10"),
        "postcode": pick("01234", "75001", "69002"),
        "flag": pick(True, False, None),
        "price": pa.array(pick(*map(decimal.Decimal, ["0.10", "1.50", "19.99"]), None), pa.decimal128(8, 2)),
        "day": [
            datetime.date(2020, 1, 1) + datetime.timedelta(int(days))
            for days in random.integers(0, 90, rows) + 30 * y
        ],
        "moment": pa.array(
            1_600_000_000_000_000 + random.integers(0, 10**6, rows) * 10**6, pa.timestamp("us")
        ),
        "nested": [{"a": 1}] * rows,
        "listed": [[1, 2]] * rows,
        "same": ["one"] * rows,
        "nothing": pa.nulls(rows, pa.float64()),
        "row_number": np.arange(rows),
        "vast": 10**18 + np.arange(rows),
        "token": [f"u{number}" for number in range(rows)],
        "leak": y * 100 + random.random(rows),
        "y": [None if index % 23 == 0 else bool(label) for index, label in enumerate(y)],
    }
    return pa.table(
        {
            name: pa.array(values, from_pandas=False) if isinstance(values, list) else values
            for name, values in columns.items()
        }
    )


def engine_traps(rows=300):
    """Columns named as our own steps name theirs, and values that one engine or another reads its own way."""
    random = np.random.default_rng(1)
    y = random.integers(0, 2, rows)

    def pick(*values, type=None):
        return pa.array([values[index % len(values)] for index in y + random.integers(0, 99, rows)], type)

    return pa.table(
        {
            "x2": pick(1, 2, 3, 7),
            "x1": pick(0.5, 2.5, 12.0, -2.7),
            "class": pick("a", "B", "b", "A", "é", "Z", "a ", ""),
            "weight": pick(0.1, 16777216.0, 1.0000001, 1.0000002, None, type=pa.float32()),
            "row_count": pick(float("nan"), 1.0, 1e-300, 1e300),
            "bucket": pick("inf", "-Infinity", "1e999", "1e-999", " 1", "2", "NaN"),
            "ends_in_a_line": pick("1", "2", "3\n"),
            "tabbed": pick("1", "2", "\t"),
            "_under": pick(True, False),
            "long_ago": pick(
                datetime.date(1931, 5, 1), datetime.date(1969, 12, 31), datetime.date(2100, 1, 1)
            ),
            '{{ it\'s }} \\ "a" `b` %s 年': pick(*HOSTILE),
            "y": pa.array(np.where(y, "Oui", "non")),
        }
    )
