"""Ours: the penalty that the data call for, and whether there is any signal at all."""

import numpy as np
from scipy.special import bdtr, expit

from warehouse_fs.groups.held_out import Forecast
from warehouse_fs.groups.visits import Visits
from warehouse_fs.learning.skill import beats_chance, centred_ranks


def choose_penalty(visits: Visits, everything: Forecast) -> float:
    """Under half of the pull that chance alone exerts on the median group's coefficient.

    That is mild on purpose: faint groups get a weight, and the decoys then tell which weights mean anything.
    """
    reach = np.maximum(visits.bins.count_nonzero(axis=0), 1)
    errors = everything.weights * (everything.clicked - expit(everything.log_odds))
    return float(0.4 * np.sqrt(np.median(reach) * np.mean(errors**2)))


def has_signal(visits: Visits, everything: Forecast) -> bool:
    """One strong group shows in its own counts; many faint ones show in the forecast."""
    clicked, scores = centred_ranks(everything.clicked), centred_ranks(everything.log_odds)
    return _best_feature_p_value(visits) < 1e-3 or beats_chance(clicked, scores, np.arange(len(scores)))


def _best_feature_p_value(visits: Visits) -> float:
    """Binomial tails of every flag and bin, with Bonferroni's correction."""
    features = visits.flags_and_bins()
    users, clicks = features.sum(axis=0), features[visits.clicked].sum(axis=0)
    rate = visits.clicked.mean()
    tails = np.concatenate([bdtr(clicks, users, rate), bdtr(users - clicks, users, 1 - rate)])
    return float(tails.min() * len(tails))
