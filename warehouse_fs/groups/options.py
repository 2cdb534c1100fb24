"""What a user can set."""

from math import inf
from numbers import Integral, Real
from typing import Any

from warehouse_fs.columns import Choosing
from warehouse_fs.errors import InputError
from warehouse_fs.sources import Reading

THRESHOLDS = ("a1", "a2", "a3")
SMALLEST_SAMPLE = 100


class Options(Reading, Choosing, total=False):
    event: Any
    weight: str | None
    bins: int | None
    penalty: float | None
    a1: float | None
    a2: float | None
    a3: float | None
    max_users: int | None


def check_settings(options: Options) -> None:
    def require(name: str, kind: Any, low: float, high: float, wanted: str) -> None:
        value: Any = options.get(name)
        if value is not None and not (isinstance(value, kind) and low <= value <= high):
            raise InputError(f"{name} must be {wanted}, not {value!r}. Leave it out for the default.")

    require("bins", Integral, 2, 256, "a whole number from 2 to 256")
    require("penalty", Real, 1e-6, 1e12, "a number from 1e-6 to 1e12")
    require("max_users", Integral, SMALLEST_SAMPLE, inf, f"a whole number of at least {SMALLEST_SAMPLE}")
    for name in THRESHOLDS:
        require(name, Real, 0, inf, "a share of the largest value, such as 0.1")
