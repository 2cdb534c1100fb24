"""What a user can set."""

from typing import Any

from warehouse_fs.candidates import Selecting
from warehouse_fs.errors import check_number, check_whole
from warehouse_fs.sources import Reading

THRESHOLDS = ("a1", "a2", "a3")
SMALLEST_SAMPLE = 100


class Options(Reading, Selecting, total=False):
    event: Any
    weight: str | None
    bins: int | None
    penalty: float | None
    a1: float | None
    a2: float | None
    a3: float | None
    max_users: int | None


def check_settings(options: Options) -> None:
    given = {name: value for name, value in options.items() if value is not None}
    check_whole("bins", given.get("bins", 2), 2, 256)
    check_whole("max_users", given.get("max_users", SMALLEST_SAMPLE), SMALLEST_SAMPLE)
    check_number(
        "penalty", given.get("penalty", 1), lambda x: 1e-6 <= x <= 1e12, "a number from 1e-6 to 1e12"
    )
    for name in THRESHOLDS:
        check_number(name, given.get(name, 0), lambda x: x >= 0, "a share of the largest value, such as 0.1")
