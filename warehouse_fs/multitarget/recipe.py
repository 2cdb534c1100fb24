"""The settings of the published steps."""

from dataclasses import dataclass
from math import ceil
from numbers import Integral, Real
from typing import Any

from warehouse_fs.errors import InputError

MOST_TREES = 500
MOST_LEAVES = 256
MOST_DEPTH = 12  # Keeps the nested CASE within what each engine's parser takes.


@dataclass(frozen=True)
class Recipe:
    """L is `trees`, t is `tree_columns` and P is `keep`. Inner validation chooses what is None."""

    trees: int = 20
    tree_columns: int | None = None  # Half of the columns, by default.
    keep: float | None = None
    leaves: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        require_whole("trees", self.trees, 1, MOST_TREES)
        require_whole("seed", self.seed, 0, 2**32 - 1)
        require_whole("leaves", self.leaves, 2, MOST_LEAVES)
        if self.keep is not None and not (isinstance(self.keep, Real) and 0 < float(self.keep) <= 100):
            raise InputError(f"keep is a percentage of leaves, above 0 and up to 100, not {self.keep!r}.")

    def columns_per_tree(self, columns: int) -> int:
        if self.tree_columns is None:
            # Two at least, or no tree could see an interaction.
            return min(columns, max(2, ceil(columns / 2)))
        require_whole("tree_columns", self.tree_columns, 1, columns)
        return self.tree_columns


def given_recipe(**settings: Any) -> Recipe:
    """A setting of None takes its default."""
    return Recipe(**{name: value for name, value in settings.items() if value is not None})


def require_whole(setting: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not (isinstance(value, Integral) and least <= value <= most):
        raise InputError(f"{setting} must be a whole number from {least:,} to {most:,}, not {value!r}.")
