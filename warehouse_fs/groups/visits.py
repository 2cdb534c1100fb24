"""The sparse sample that both models learn from."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from warehouse_fs.learning.samples import scaled_weights


@dataclass(frozen=True)
class Visits:
    """Users by groups. Both matrices store the same cells: one for each user and group visited."""

    frequency: sparse.csr_array
    bins: sparse.csr_array  # the frequency's bin, from 1
    bin_counts: np.ndarray  # how many bins each group has
    clicked: np.ndarray
    weights: np.ndarray  # how many users each row stands for

    @property
    def n_groups(self) -> int:
        return len(self.bin_counts)

    @property
    def owners(self) -> np.ndarray:
        """The group of each column of `flags_and_bins`."""
        groups = np.arange(self.n_groups)
        return np.concatenate([groups, groups.repeat(self.bin_counts)])

    def of_users(self, rows: np.ndarray) -> Self:
        return type(self)(
            self.frequency[rows], self.bins[rows], self.bin_counts, self.clicked[rows], self.weights[rows]
        )

    def of_groups(self, kept: np.ndarray) -> Self:
        return replace(
            self, frequency=self.frequency[:, kept], bins=self.bins[:, kept], bin_counts=self.bin_counts[kept]
        )

    def with_decoys(self, copies: int) -> Self:
        """Append copies of every group, dealt out to other users: they show what noise can score."""
        random = np.random.default_rng(0)
        deals = [self._equally_busy(random) for _ in range(copies)]

        def widen(matrix: sparse.csr_array) -> sparse.csr_array:
            return sparse.hstack([matrix, *(matrix[deal] for deal in deals)], format="csr")

        return replace(
            self,
            frequency=widen(self.frequency),
            bins=widen(self.bins),
            bin_counts=np.tile(self.bin_counts, 1 + copies),
        )

    def _equally_busy(self, random: np.random.Generator) -> np.ndarray:
        """For each user, another who visits about as many groups.

        Busy users visit more of everything, so a useless group still hints at the useful. So must a decoy.
        """
        order = np.argsort(np.diff(self.bins.indptr) + random.random(len(self.clicked)))
        return np.roll(order, 1)[np.argsort(order)]

    def flags_and_bins(self) -> sparse.csr_array:
        """What the regression sees: every group's flag, then each group's bins as 0/1 columns."""
        first_column = np.cumsum(self.bin_counts) - self.bin_counts
        columns = (first_column[self.bins.indices] + self.bins.data - 1).astype(np.int32)
        shape = (len(self.clicked), self.bin_counts.sum())
        indicators = sparse.csr_array((np.ones(len(columns), bool), columns, self.bins.indptr), shape=shape)
        return sparse.hstack([self.frequency > 0, indicators], format="csr")

    def scaled_weights(self) -> np.ndarray:
        return scaled_weights(self.weights, self.clicked)
