"""Scores, bins and drift, all from one relation of counts."""

from warehouse_fs.scoring.arguments import Scoring
from warehouse_fs.scoring.counting import count
from warehouse_fs.scoring.frozen import FrozenBins
from warehouse_fs.scoring.job import Job
from warehouse_fs.scoring.planning import plan, plan_with_bins
from warehouse_fs.scoring.profile import Profile, profile
from warehouse_fs.scoring.results import bins, bins_of, drift, score, scores_of
from warehouse_fs.scoring.statement import sql
from warehouse_fs.scoring.unseen import note_unseen_levels

__all__ = [
    "FrozenBins",
    "Job",
    "Profile",
    "Scoring",
    "bins",
    "bins_of",
    "count",
    "drift",
    "note_unseen_levels",
    "plan",
    "plan_with_bins",
    "profile",
    "score",
    "scores_of",
    "sql",
]
