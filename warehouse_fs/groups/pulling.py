"""What Python takes from the engine: totals over all users, and the sparse rows of a sample of them."""

from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd
from scipy import sparse

from warehouse_fs import progress
from warehouse_fs.errors import InputError, table_changed
from warehouse_fs.groups.layouts import Layout
from warehouse_fs.groups.visits import Visits
from warehouse_fs.learning.samples import even_sizes

MOST_USERS = 50_000
# Users with many visits make the sample smaller, though not below FEWEST_USERS.
MOST_CELLS = 3_000_000
FEWEST_USERS = 5_000
MOST_LEVELS = 32

# Counting visits holds every pair of user and group at once, so a long log may go in parts.
ROWS_PER_PART = 8_000_000


@dataclass(frozen=True)
class Totals:
    classes: np.ndarray
    """How many users did not click, and how many did."""
    users: np.ndarray
    """How many of them each group reaches."""
    log_rows: np.ndarray
    """How many rows of the log, or filled cells of a wide table, that takes."""
    reach: pd.DataFrame
    """The rows behind those two. A log's are by `clicked` and `frequency` too."""


def count_classes(layout: Layout, fewest: int) -> np.ndarray:
    (counted,) = layout.ask("visit_users_query").to_pylist()
    classes = np.array([counted["users"] - counted["clicks"], counted["clicks"]])
    if classes.min() < fewest:
        raise InputError(
            f"There are too few events: the rarer class has {classes.min()} rows, and needs {fewest}. "
            "Take a longer period, or a commoner target."
        )
    return classes


def count_visits(layout: Layout, classes: np.ndarray) -> Totals:
    counted = []
    parts = int(np.clip(ceil(layout.log_rows / ROWS_PER_PART), 1, layout.table.engine.most_parts))
    for part in range(parts):
        progress.report(f"Counting {layout.words['visits']}", part, parts)
        counted.append(layout.ask("visit_reach_query", part, parts).to_pandas())
    reach = pd.concat(counted, ignore_index=True)
    sums = (
        reach.groupby("feature")[["users", "log_rows"]].sum().reindex(range(len(layout.names)), fill_value=0)
    )
    totals = Totals(classes, sums["users"].to_numpy(), sums["log_rows"].to_numpy(), reach)
    if layout.log_rows and not totals.log_rows.any():
        raise InputError(
            f"No id in the log matches a labelled user in {layout.table.name}. "
            "Check --id, and that both tables spell ids alike (prefixes, letter case, leading zeros)."
        )
    return totals


def sample_sizes(totals: Totals, max_users: int | None) -> np.ndarray:
    """How many users to draw of each class. The rarer is kept whole, up to half of the sample."""
    cells_per_user = max(1, totals.users.sum() / totals.classes.sum())
    size = max_users or np.clip(MOST_CELLS / cells_per_user, FEWEST_USERS, MOST_USERS)
    return even_sizes(totals.classes, size)


def choose_bins(events: float) -> int:
    """Three bins for hundreds of events, and one more for each further factor of ten."""
    return max(2, 1 + int(np.log10(events)))


def pull_sample(layout: Layout, totals: Totals, sizes: np.ndarray, bins: int) -> Visits:
    progress.report("Pulling a sample")
    engine, macros = layout.table.engine, layout.table.engine.macros
    share_of_others, share_of_clicked = sizes / totals.classes
    sample = engine.keep(layout.sql("visit_sample_query", share_of_clicked, share_of_others))
    users = engine.fetch(macros.sampled_users_query(layout.job, sample))
    cells = engine.keep_locally(layout.sql("visit_cells_query", sample))
    # Users are numbered anew by each statement of an engine that stores nothing.
    if not engine.stores_results and users != engine.fetch(macros.sampled_users_query(layout.job, sample)):
        raise table_changed()
    binned = engine.local.fetch(engine.local.macros.binned_visits_query(cells, bins, MOST_LEVELS))

    clicked = users["clicked"].to_numpy()
    stands_for = (totals.classes / np.bincount(clicked))[clicked.astype(int)]
    places = (binned["visitor"].to_numpy(), binned["feature"].to_numpy())
    frequency, bin = (
        sparse.csr_array((binned[name].to_numpy(), places), shape=(len(clicked), len(layout.names)))
        for name in ("frequency", "bin")
    )
    bin_counts = bin.max(axis=0).toarray().astype(int)
    return _in_fixed_order(
        Visits(frequency, bin, bin_counts, clicked, users["weight"].to_numpy() * stands_for)
    )


def _in_fixed_order(visits: Visits) -> Visits:
    """Sort users by their content, so that folds and decoys do not depend on how the table is stored."""
    fingerprint = visits.frequency @ np.random.default_rng(0).normal(size=visits.n_groups)
    return visits.of_users(np.lexsort([visits.weights, fingerprint, visits.clicked]))


def count_visitors(layout: Layout, kept: np.ndarray) -> tuple[int, int]:
    """How many users visit any group, and how many a kept one."""
    progress.report("Counting the savings")
    (visitors,) = layout.ask("visitors_query", np.flatnonzero(kept).tolist()).to_pylist()
    return visitors["of_any"], visitors["of_kept"]
