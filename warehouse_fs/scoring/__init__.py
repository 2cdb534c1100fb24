"""Scores, bins and drift, all from one relation of counts."""

from warehouse_fs.scoring.arguments import Scoring
from warehouse_fs.scoring.counting import Counts, count
from warehouse_fs.scoring.planning import plan
from warehouse_fs.scoring.profile import Profile, profile
from warehouse_fs.scoring.results import bins, drift, score, scores_of
from warehouse_fs.scoring.saving import saved_bins
from warehouse_fs.scoring.statement import sql

__all__ = [
    "Counts",
    "Profile",
    "Scoring",
    "bins",
    "count",
    "drift",
    "plan",
    "profile",
    "saved_bins",
    "score",
    "scores_of",
    "sql",
]
