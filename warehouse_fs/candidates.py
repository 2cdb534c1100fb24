"""Which columns a `select` method may pick, and what to say of the others."""

from collections.abc import Collection, Iterator

import pandas as pd

from warehouse_fs.columns import Choosing, Names, find_columns, split_names
from warehouse_fs.errors import some

MOST_REASONS = 5
"""For each verdict, how many columns get a note of their own."""


class Selecting(Choosing, total=False):
    allow: Names


def asked_for(features: Names, columns: Collection[str]) -> list[str]:
    """The columns that `features` names one by one. A pattern does not vouch for what it matches."""
    names = split_names(features, columns)
    return find_columns([name for name in names if name in columns or not {"*", "?"} & set(name)], columns)


def is_left_out(scores: pd.DataFrame, keeps_noise: bool, asked: list[str], allowed: list[str]) -> pd.Series:
    """Noise repeats nothing, so under mRMR it would beat real features that overlap."""
    verdict = scores["verdict"]
    is_doubtful = verdict.isin(["identifier", "constant", "suspicious"]) & ~scores.index.isin(asked)
    is_useless = (verdict == "noise") & ((scores["bins"] == 1) | (not keeps_noise))
    return ((is_doubtful | is_useless) & ~scores.index.isin(allowed)) | (verdict == "unsupported")


def suspected_leaks(scores: pd.DataFrame, options: Selecting, columns: Collection[str]) -> pd.DataFrame:
    """The rows of the scores that `is_left_out` as suspicious. `columns` are all that the user can name."""
    asked, allowed = asked_for(options.get("features"), columns), find_columns(options.get("allow"), columns)
    return scores[is_left_out(scores, True, asked, allowed) & (scores["verdict"] == "suspicious")]


def reasons_of(scores: pd.DataFrame) -> dict[str, str]:
    return {name: f"{verdict}: {why}" for name, verdict, why in scores[["verdict", "reason"]].itertuples()}


def left_out_notes(scores: pd.DataFrame) -> Iterator[str]:
    """Why these rows of the scores were left out."""
    for verdict, rows in scores.groupby("verdict", sort=False):
        if len(rows) > (1 if verdict == "noise" else MOST_REASONS):
            first = f"{rows.index[0]!r}: " * (verdict != "noise") + rows["reason"].iloc[0]
            yield f"Left out {len(rows):,} columns as {verdict} ({first}): {some(rows.index)}."
        else:
            for name, why in rows["reason"].items():
                yield f"Left out {name!r} as {verdict}: {why}{'' if why.endswith('?') else '.'}"
    if (scores["verdict"] != "unsupported").any():
        yield "To let such a column compete, name it in --allow."
