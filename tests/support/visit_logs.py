"""Visit logs in which the sites that matter are known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import brentq
from scipy.special import expit

REAL = 24


@dataclass(frozen=True)
class Log:
    counts: sparse.csr_array  # users by sites
    clicked: np.ndarray
    real: np.ndarray  # the columns that move the click rate

    def users(self) -> pd.DataFrame:
        return pd.DataFrame({"user_id": np.arange(len(self.clicked)), "clicked": self.clicked})

    def visits(self) -> pd.DataFrame:
        """Already counted: one row for each user and site."""
        cells = self.counts.tocoo()
        names = [f"site{number:04}.example" for number in range(self.counts.shape[1])]
        sites = pd.Categorical.from_codes(cells.col, names)
        return pd.DataFrame({"user_id": cells.row, "site": sites, "visits": cells.data})


def generate(
    users: int, sites: int = 400, seed: int = 0, click_rate: float = 0.1, tower: bool = False
) -> Log:
    """Popularity has a long tail. Busy users visit more of everything, so noise correlates with clicks."""
    random = np.random.default_rng(seed)
    reach = random.permutation(0.5 / np.arange(1, sites + 1) ** 0.6)
    real = random.choice(sites, REAL, replace=False)
    reach[real] = random.uniform(0.05, 0.2, REAL)
    busyness = random.lognormal(-0.125, 0.5, users)
    visitors = [np.flatnonzero(random.random(users) < share * busyness) for share in reach]
    starts = np.cumsum([0, *map(len, visitors)])
    counts = sparse.csc_array(
        (random.geometric(0.25, starts[-1]), np.concatenate(visitors), starts), (users, sites)
    )

    effects = _effects(counts[:, real].toarray(), random, tower)
    base = brentq(lambda base: expit(base + effects).mean() - click_rate, -30, 30)
    return Log(counts.tocsr(), random.random(users) < expit(base + effects), real)


def _effects(counts: np.ndarray, random: np.random.Generator, tower: bool) -> np.ndarray:
    """Log-odds: 8 sites act by a visit, 7 by heavy use, 7 by a middle band, and 2 only together."""
    visit, heavy, band, pair = np.split(counts, [8, 15, 22], axis=1)
    causes = np.column_stack([visit > 0, heavy >= 6, (band >= 3) & (band <= 5), (pair > 0).all(axis=1)])
    sizes = np.concatenate([random.uniform(0.6, 1, 8), random.uniform(1, 1.4, 14), [2]])
    sizes[3::4] *= -1
    if tower:
        sizes[0] = 6
    return causes @ sizes
