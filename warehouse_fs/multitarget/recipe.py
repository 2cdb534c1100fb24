"""The settings of the published steps."""

from dataclasses import dataclass
from math import ceil
from typing import Any

from warehouse_fs.errors import check_number, check_whole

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
        check_whole("trees", self.trees, 1, MOST_TREES)
        check_whole("seed", self.seed, 0, 2**32 - 1)
        if self.leaves is not None:
            check_whole("leaves", self.leaves, 2, MOST_LEAVES)
        if self.keep is not None:
            check_number("keep", self.keep, lambda x: 0 < x <= 100, "a percentage, above 0 and up to 100")

    def columns_per_tree(self, columns: int) -> int:
        if self.tree_columns is None:
            # Two at least, or no tree could see an interaction.
            return min(columns, max(2, ceil(columns / 2)))
        check_whole("tree_columns", self.tree_columns, 1, columns)
        return self.tree_columns


def given_recipe(**settings: Any) -> Recipe:
    """A setting of None takes its default."""
    return Recipe(**{name: value for name, value in settings.items() if value is not None})
