"""Must-link and cannot-link pairs that the user lists: reading them, and refusing those that cannot hold."""

import re

import numpy as np
import pandas as pd
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from warehouse_fs.constraint.links import UNLABELLED, Pairs
from warehouse_fs.errors import InputError, some
from warehouse_fs.sources import Table

MOST_PAIRS = 100_000
IS_MUST = dict.fromkeys(["must", "true", "1"], True) | dict.fromkeys(["cannot", "false", "0", "-1"], False)
_NEGATION = re.compile("(?<![a-z])(?:cannot|can.?t|not(?![a-z])|differ|dissimilar|distinct|unlike|apart)")
LAYOUT = (
    "Give the pairs a header and three columns: one id, the other id, and 'must' or 'cannot'. "
    "A column named weight is optional."
)


def read_pairs(table: Table) -> pd.DataFrame:
    """The columns first, second, must, weight and place, from 1. A pair that is listed twice counts once."""
    macros = table.engine.macros
    weights = [name for name in table.types if name.lower() == "weight"]
    others = [name for name in table.types if name not in weights]
    names, unused = others[:3], others[3:]
    if len(names) < 3:
        raise InputError(f"The pairs have only {len(names)} of the three columns. {LAYOUT}")
    if unused:
        table.notes.append(
            f"The pairs' columns {some(unused)} were not used. Weights go in one named weight."
        )
    columns = [macros.column(name, table.types[name], numeric=weights) for name in names + weights]
    listed = table.engine.fetch(macros.listed_pairs_query(table.sql, columns, MOST_PAIRS + 1)).to_pandas()
    listed = listed.rename(columns={"first_id": "first", "second_id": "second"})
    if not 0 < len(listed) <= MOST_PAIRS:
        raise InputError(
            f"List between 1 and {MOST_PAIRS:,} pairs, or put the outcomes in a --target column."
        )
    if listed[["first", "second", "link"]].isna().any(axis=None):
        raise InputError("Some pairs lack an id or their kind of link. Fill them in, or remove them.")
    if not (listed["weight"] > 0).all():
        raise InputError("Some pairs have a weight that is not a number above 0. Correct or remove them.")

    is_ordered = listed["first"] <= listed["second"]
    pairs = listed.assign(
        first=listed["first"].where(is_ordered, listed["second"]),
        second=listed["second"].where(is_ordered, listed["first"]),
        must=_is_must(listed["link"], heading=names[2]),
        place=listed.index + 1,
    )
    pairs = pairs[(pairs["first"] != pairs["second"]) | ~pairs["must"]]  # A row is like itself anyway.
    if pairs.empty:
        raise InputError("Each pair links a row to itself. List pairs of different rows.")
    return pairs.groupby(["first", "second", "must"], as_index=False).agg({"weight": "max", "place": "min"})


def locate_pairs(listed: pd.DataFrame, ids: pd.Series, labels: np.ndarray) -> Pairs:
    """The pairs as positions among rows that have these ids and labels.

    A message names a pair by its place in the list, since an id may be a person's key.
    """
    named = pd.concat([listed["first"], listed["second"]])
    ids, places = ids[ids.isin(named)], np.tile(listed["place"], 2)
    for wrong, problem in (
        (named.isin(ids[ids.duplicated()]), "several rows share. Give --id a column without repeats."),
        (~named.isin(ids), "no row has. Check --id and --where, or remove such pairs."),
    ):
        if wrong.any():
            raise InputError(f"{_first_of(places[wrong])} names an id that {problem}")
    first, second = ids.index.to_numpy()[pd.Index(ids).get_indexer(named)].reshape(2, -1)
    pairs = Pairs(first, second, listed["must"].to_numpy(bool), listed["weight"].to_numpy())
    _refuse_contradictions(pairs, listed["place"].to_numpy(), labels)
    return pairs


def _is_must(links: pd.Series, heading: str) -> pd.Series:
    spelt = pd.concat([pd.Series([heading]), links], ignore_index=True)
    words = spelt.str.strip().str.lower().str.replace(r"[-_ ]?link$", "", regex=True)
    title, words = words.iloc[0], words.iloc[1:].set_axis(links.index)
    # A first pair taken for the header would be lost, and true under "cannot_link" would be read as must.
    is_worded = words.isin(["must", "cannot"])
    title = re.sub(r"_\d$", "", title)  # A name that repeats another was numbered.
    is_a_link = is_worded.any() if title == "must" else title in IS_MUST
    if is_a_link or (_NEGATION.search(title) and not is_worded.all()):
        raise InputError(f"The third column of the pairs is headed {heading!r}. {LAYOUT}")
    if len(strange := np.flatnonzero(~words.isin(IS_MUST))):
        raise InputError(f"{_first_of(strange + 1)} has no kind of link in the column {heading!r}. {LAYOUT}")
    return words.map(IS_MUST).astype(bool)


def _refuse_contradictions(pairs: Pairs, places: np.ndarray, labels: np.ndarray) -> None:
    """Must-links chain, and so do equal labels: no chain may join rows that are said to differ."""
    known = np.flatnonzero(labels != UNLABELLED)
    class_nodes = len(labels) + np.arange(labels.max() + 1)
    starts = np.concatenate([pairs.first[pairs.must], known])
    ends = np.concatenate([pairs.second[pairs.must], class_nodes[labels[known]]])
    size = len(labels) + len(class_nodes)
    _, chain = connected_components(coo_array((np.ones(len(starts)), (starts, ends)), (size, size)), False)

    joins_classes = np.bincount(chain[class_nodes], minlength=size)[chain[pairs.first]] > 1
    is_chained = chain[pairs.first] == chain[pairs.second]
    for wrong, problem in (
        (~pairs.must & is_chained, "is a cannot-link between rows that must-links or equal labels join"),
        (pairs.must & joins_classes, "is in a chain of must-links that joins different labels"),
    ):
        if wrong.any():
            raise InputError(
                f"The pairs are contradictory. {_first_of(places[wrong])} {problem}. Correct or remove one."
            )


def _first_of(places: np.ndarray) -> str:
    more = len(set(places)) - 1
    return f"Pair {places.min():,} of the list" + f", like {more:,} more," * bool(more)
