"""The columns that no model gets, judged on all rows in the engine, each with its fate and reason."""

from typing import NamedTuple

import pandas as pd

from warehouse_fs.candidates import is_left_out
from warehouse_fs.shortlisting.options import Named
from warehouse_fs.shortlisting.timeline import ERA

MOST_CANDIDATES = 1_500
"""PostgreSQL returns up to 1,664 columns."""

# Words from the reasons of `score` (results/verdicts.sql).
ACTS_AS_LEVELS = "as levels, and little in order"
TOWERS = "a leak, unless it is known before the outcome"


class Fate(NamedTuple):
    fate: str
    reason: str


def in_order(scores: pd.DataFrame, named: Named) -> list[str]:
    """The required columns, then the strongest alone. Of exact copies, the first in the table."""
    gains = scores["ranking_gain"].fillna(-1).round(9)
    return sorted(named.features, key=lambda name: (name not in named.required, -gains[name]))


def by_verdict(scores: pd.DataFrame, named: Named) -> dict[str, Fate]:
    out = scores[is_left_out(scores, True, named.asked, named.allowed)]
    return {name: Fate(verdict, why) for name, verdict, why in out[["verdict", "reason"]].itertuples()}


def past_the_limit(candidates: list[str]) -> dict[str, Fate]:
    reason = f"not among the {MOST_CANDIDATES:,} strongest alone, so no model saw it"
    return dict.fromkeys(candidates[MOST_CANDIDATES:], Fate("not tried", reason))


def by_drift(drift: pd.DataFrame) -> dict[str, Fate]:
    """A reason names the first era that was amiss."""
    baseline = drift[drift["is_baseline"]].drop_duplicates("feature").set_index("feature")
    fates = {}
    for verdict in ("shifted", "reversed"):
        for era in drift[drift["verdict"] == verdict].drop_duplicates("feature").to_dict("records"):
            was = baseline.loc[era["feature"]]
            if verdict == "reversed":
                reason = (
                    f"reverses in {era[ERA]}: Gini {era['gini']:.2f}, from {was['gini']:.2f} in {was[ERA]}"
                )
            else:
                reason = f"shifts in {era[ERA]}: PSI {era['psi']:.2f} against {was[ERA]}"
            fates[era["feature"]] = Fate(verdict, reason)
    return fates


def as_duplicates(originals: dict[str, str]) -> dict[str, Fate]:
    return {name: Fate("duplicate", f"repeats {original}") for name, original in originals.items()}
