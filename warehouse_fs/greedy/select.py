"""`select_mrmr`, `select_jmi` and `select_cmim`. docs/redundancy.md explains them."""

import os
from collections.abc import Iterator
from typing import Any, Unpack, cast

import pandas as pd

from warehouse_fs.candidates import Selecting, asked_for, is_left_out, left_out_notes, reasons_of
from warehouse_fs.columns import find_columns
from warehouse_fs.errors import check_whole, some
from warehouse_fs.greedy.pairs import Pairs
from warehouse_fs.greedy.picking import CMIM, JMI, MRMR, Pick, Rule, pick
from warehouse_fs.scoring import Scoring, plan, scores_of
from warehouse_fs.scoring.by_hand import Cuts, Directions, Special
from warehouse_fs.scoring.counting import count_unnamed
from warehouse_fs.sources import Reading, Source, check_options, open_table


class Options(Reading, Selecting, total=False):
    bins: int
    binning: str
    min_bin: float | None
    direction: Directions
    special: Special
    cuts: Cuts
    use_bins: str | os.PathLike[str] | None
    event: Any
    weight: str | None
    count: str | None


def select_mrmr(
    source: Source, table: str | None = None, *, target: str, k: int = 10, **options: Unpack[Options]
) -> pd.DataFrame:
    """Up to k features, each with the most relevance less its mean redundancy with the earlier picks.

    The result has `rank`, `feature`, `score` in bits, and `duplicates`: the columns that repeat the feature.
    Identifiers, constants, suspected leaks and noise are left out unless named in `allow`.
    `attrs["left_out"]` gives the reason for each, and for each duplicate.
    """
    return _select(MRMR, source, table, target, k, options)


def select_jmi(
    source: Source, table: str | None = None, *, target: str, k: int = 10, **options: Unpack[Options]
) -> pd.DataFrame:
    """Up to k features, each with the most information in pairs with the earlier picks, summed over them.

    Otherwise as `select_mrmr`, but noise stays a candidate, since some columns act only in pairs.
    """
    return _select(JMI, source, table, target, k, options)


def select_cmim(
    source: Source, table: str | None = None, *, target: str, k: int = 10, **options: Unpack[Options]
) -> pd.DataFrame:
    """As `select_jmi`, but a feature scores the least that it adds to any one earlier pick."""
    return _select(CMIM, source, table, target, k, options)


def _select(
    rule: Rule, source: Source, table: str | None, target: str, k: int, options: Options
) -> pd.DataFrame:
    check_options(options, Options)
    check_whole("k", k, 1)
    with open_table(source, table, options, target=target) as opened:
        asked = asked_for(options.get("features"), opened.types)
        allowed = find_columns(options.get("allow"), opened.types)
        job = plan(opened, target, cast(Scoring, options))
        counts = count_unnamed(opened.engine, job)
        scores = scores_of(opened, counts).set_index("feature")
        is_out = is_left_out(scores, rule.is_joint, asked, allowed)
        candidates, picks = scores[~is_out], []
        if len(candidates):
            pairs = Pairs.of(opened.engine, counts, candidates, rule.is_joint)
            picks = pick(rule, candidates["held_out_gain"], k, pairs.measure)

    result = pd.DataFrame(
        [(rank, one.feature, one.score, ", ".join(one.duplicates)) for rank, one in enumerate(picks, 1)],
        columns=["rank", "feature", "score", "duplicates"],
    ).astype({"rank": "int64", "score": "float64"})
    twins = {name: f"duplicate: it repeats {one.feature!r}" for one in picks for name in one.duplicates}
    notes = [*opened.notes, *left_out_notes(scores[is_out]), *_pick_notes(picks, k, scores)]
    result.attrs |= {"left_out": reasons_of(scores[is_out]) | twins, "notes": notes}
    return result


def _pick_notes(picks: list[Pick], k: int, scores: pd.DataFrame) -> Iterator[str]:
    verdicts = scores["verdict"]
    for one in picks:
        if one.duplicates:
            yield f"Left out {some(one.duplicates)} as a duplicate of {one.feature!r}."
    if unproven := [one.feature for one in picks if verdicts[one.feature] == "noise"]:
        yield f"Picked with too little evidence alone, so of use in a pair or not at all: {some(unproven)}."
    if doubted := [one.feature for one in picks if "leak" in scores.loc[one.feature, "reason"]]:
        yield f"Picked, but a leak unless known before the outcome: {some(doubted)}. If not, use --exclude."
    if len(picks) < k:
        yield f"Picked {len(picks):,} of the {k:,} asked for: no other column is a candidate."
