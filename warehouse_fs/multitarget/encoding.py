"""Columns of numbers and text, with NULLs, as the matrices that trees and base models read."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from warehouse_fs.errors import InputError
from warehouse_fs.privacy import is_rare

MOST_LEVELS = 32
MOST_CELLS = 200_000_000
FEWEST_LEVEL_ROWS = 3
MOST_CUTS = 1_000
LARGEST = 1e100  # Sums of squares stay finite.


@dataclass(frozen=True)
class Number:
    """A numeric column, with its mean in place of NULL."""

    column: str
    fill: float
    low: float
    high: float
    cuts: np.ndarray
    suffix = ""

    @classmethod
    def learn(cls, column: str, values: pd.Series) -> Self:
        finite = np.clip(values.to_numpy()[np.isfinite(values)], -LARGEST, LARGEST)
        distinct, rows = np.unique(finite if len(finite) else [0.0], return_counts=True)
        # A cut repeats once per row below it, so a random rank falls where the rows are.
        cuts = np.repeat((distinct[:-1] + distinct[1:]) / 2, rows[:-1])
        mean = float(np.average(distinct, weights=rows))
        return cls(column, mean, distinct[0], distinct[-1], cuts[:: len(cuts) // MOST_CUTS + 1].copy())

    def encode(self, values: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        finite = np.nan_to_num(values.to_numpy(), nan=self.fill, neginf=self.low, posinf=self.high)
        return np.clip(finite, -LARGEST, LARGEST), np.searchsorted(self.cuts, finite)


@dataclass(frozen=True)
class Flag:
    """Whether a column holds one level; the level None asks whether it is NULL."""

    column: str
    level: str | None

    @property
    def suffix(self) -> str:
        """What follows the column's name in this input's name."""
        return " is NULL" if self.level is None else f"={self.level}"

    def encode(self, values: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        flags = (values.isna() if self.level is None else values == self.level).to_numpy()
        return flags, flags


Input = Number | Flag


@dataclass(frozen=True)
class Rows:
    """Encoded rows: one matrix column per input.

    Base models read `values`. Trees read `ranks`, the number of cuts below each value. scikit-learn's
    trees compare in float32, which holds a rank exactly, so each of their tests is also an exact
    comparison of doubles that SQL can repeat. Ranks also keep an outlier from drawing the random cuts.
    """

    inputs: list[Input]
    values: np.ndarray
    ranks: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> Rows:
        return Rows(self.inputs, self.values[rows], np.asfortranarray(self.ranks[rows]))

    @property
    def owners(self) -> np.ndarray:
        """Each input's column, numbered from 0. A text column owns an input for each level."""
        return pd.Index([source.column for source in self.inputs]).factorize()[0]

    def of_columns(self, columns: np.ndarray) -> Rows:
        positions = np.flatnonzero(np.isin(self.owners, columns))
        if len(positions) == len(self.inputs):
            return self
        return Rows(
            [self.inputs[at] for at in positions], self.values[:, positions], self.ranks[:, positions]
        )


def learn_inputs(table: pd.DataFrame) -> list[Input]:
    """The inputs of a table whose columns are float64 or, for text, of pandas' category type."""
    inputs: list[Input] = []
    for column in table:
        values = table[column]
        if isinstance(values.dtype, pd.CategoricalDtype):
            rows = values.value_counts(sort=False).sort_values(ascending=False, kind="stable")
            largest = rows[rows >= FEWEST_LEVEL_ROWS].head(MOST_LEVELS)
            inputs += [
                Flag(column, level) for level, size in largest.items() if not is_rare(size, len(table))
            ]
        else:
            inputs.append(Number.learn(column, values))
        if values.hasnans:
            inputs.append(Flag(column, None))
    if not inputs:
        raise InputError(
            f"There is nothing to learn from: add a numeric column, or text whose values repeat "
            f"in {FEWEST_LEVEL_ROWS} rows or more, and are not rare."
        )
    return inputs


def check_size(rows: int, inputs: int) -> None:
    if rows * inputs > MOST_CELLS:
        raise InputError(
            f"{rows:,} rows of {inputs:,} numbers and text levels pass the limit of {MOST_CELLS:,} cells. "
            "Use fewer rows (--sample) or fewer columns (--features)."
        )


def encode(table: pd.DataFrame, inputs: list[Input]) -> Rows:
    shape = (len(table), len(inputs))
    check_size(*shape)
    rows = Rows(inputs, np.empty(shape, order="F"), np.empty(shape, np.float32, order="F"))
    for position, source in enumerate(inputs):
        rows.values[:, position], rows.ranks[:, position] = source.encode(table[source.column])
    return rows
