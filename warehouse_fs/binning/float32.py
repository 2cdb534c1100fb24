"""A float32 stands for its shortest decimal, as in a CSV file: -1.4, not -1.399999976158142.

Engines count the widened values, which sort alike. Only cuts are converted, on their way in and out.
"""

import numpy as np

_LARGEST = float(np.finfo(np.float32).max)


def as_written(number: float) -> float:
    """The decimal that a widened float32 stands for. Any other number stays as it is."""
    is_float32 = abs(number) <= _LARGEST and float(np.float32(number)) == number
    return float(str(np.float32(number))) if is_float32 else number


def threshold(cut: float) -> float:
    """What to compare widened values with, so that the one written as `cut` is not above it."""
    nearest = float(np.float32(cut)) if abs(cut) <= _LARGEST else cut
    return nearest if as_written(nearest) <= cut < nearest else cut


def level_as_written(level: str) -> str:
    """Earlier files spell the levels of such a column as widened."""
    try:
        number = float(level)
    except ValueError:
        return level
    return level if number.is_integer() or as_written(number) == number else str(as_written(number))
