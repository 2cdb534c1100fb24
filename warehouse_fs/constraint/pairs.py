"""Must-link and cannot-link pairs that the user lists: reading them, and refusing those that cannot hold."""

import numpy as np
import pandas as pd

from warehouse_fs.constraint.links import UNLABELLED, Pairs
from warehouse_fs.errors import InputError, some
from warehouse_fs.sources import Table

MOST_PAIRS = 100_000
IS_MUST = dict.fromkeys(["must", "true", "1"], True) | dict.fromkeys(["cannot", "false", "0", "-1"], False)
LAYOUT = (
    "Give the pairs a header and three columns: one id, the other id, and 'must' or 'cannot'. "
    "A column named weight is optional."
)


def read_pairs(table: Table) -> pd.DataFrame:
    """The columns first, second, must and weight. A pair that is listed twice counts once."""
    macros = table.engine.macros
    weights = [name for name in table.types if name.lower() == "weight"]
    names = [name for name in table.types if name not in weights][:3]
    if len(names) < 3:
        raise InputError(f"The pairs have only the columns {some(table.types)}. {LAYOUT}")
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
    )
    pairs = pairs[(pairs["first"] != pairs["second"]) | ~pairs["must"]]  # A row is like itself anyway.
    if pairs.empty:
        raise InputError("Each pair links a row to itself. List pairs of different rows.")
    return pairs.groupby(["first", "second", "must"], as_index=False)["weight"].max()


def locate_pairs(listed: pd.DataFrame, ids: pd.Series, labels: np.ndarray) -> Pairs:
    """The pairs as positions among rows that have these ids and labels."""
    named = pd.concat([listed["first"], listed["second"]])
    ids = ids[ids.isin(named)]
    if len(repeated := ids[ids.duplicated()].unique()):
        raise InputError(
            f"Several rows share the ids {some(repeated, 5)}. Give --id a column without repeats."
        )
    if len(unknown := named[~named.isin(ids)].unique()):
        raise InputError(
            f"The pairs name ids that no row has: {some(unknown, 5)}. Check --id and --where, or remove them."
        )
    first, second = ids.index.to_numpy()[pd.Index(ids).get_indexer(named)].reshape(2, -1)
    pairs = Pairs(first, second, listed["must"].to_numpy(bool), listed["weight"].to_numpy())
    _refuse_contradictions(pairs, ids, labels)
    return pairs


def _is_must(links: pd.Series, heading: str) -> pd.Series:
    spelt = pd.concat([pd.Series([heading]), links], ignore_index=True)
    words = spelt.str.strip().str.lower().str.replace(r"[-_ ]?link$", "", regex=True)
    title, words = words.iloc[0], words.iloc[1:].set_axis(links.index)
    # A first pair taken for the header would be lost, and true under "cannot_link" would be read as must.
    if title == "cannot" or (title == "must" and words.isin(["must", "cannot"]).any()):
        raise InputError(f"The third column of the pairs is headed {heading!r}. {LAYOUT}")
    if len(strange := links[~words.isin(IS_MUST)].unique()):
        raise InputError(f"{strange[0]!r} in the column {heading!r} is no kind of link. {LAYOUT}")
    return words.map(IS_MUST).astype(bool)


def _refuse_contradictions(pairs: Pairs, ids: pd.Series, labels: np.ndarray) -> None:
    """Must-links chain, and so do equal labels: no chain may join rows that are said to differ."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    known = np.flatnonzero(labels != UNLABELLED)
    class_nodes = len(labels) + np.arange(labels.max() + 1)
    starts = np.concatenate([pairs.first[pairs.must], known])
    ends = np.concatenate([pairs.second[pairs.must], class_nodes[labels[known]]])
    size = len(labels) + len(class_nodes)
    _, chain = connected_components(coo_array((np.ones(len(starts)), (starts, ends)), (size, size)), False)

    joins_classes = np.bincount(chain[class_nodes], minlength=size)[chain[pairs.first]] > 1
    is_chained = chain[pairs.first] == chain[pairs.second]
    for wrong, problem in (
        (~pairs.must & is_chained, "cannot link, yet must-links or equal labels join them"),
        (pairs.must & joins_classes, "are in a chain of must-links that joins different labels"),
    ):
        if wrong.any():
            first, second = ids[pairs.first[wrong][0]], ids[pairs.second[wrong][0]]
            raise InputError(
                f"The pairs are contradictory: {first!r} and {second!r} {problem}. Correct or remove a pair."
            )
