"""Scores, bins and drift, all from one relation of counts."""

from warehouse_fs.scoring.counting import count
from warehouse_fs.scoring.job import Job, Scoring, plan
from warehouse_fs.scoring.profile import Profile, profile
from warehouse_fs.scoring.results import bins, bins_of, score, scores_of

__all__ = ["Job", "Profile", "Scoring", "bins", "bins_of", "count", "plan", "profile", "score", "scores_of"]
