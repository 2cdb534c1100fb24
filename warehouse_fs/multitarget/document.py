"""Saved features: checking a file's content, and the SELECT that computes them.

A document has `columns`, which says how each is read, and `features`, each with a `name` and a `tree`.
A tree is a number, or a test of one `column` with a tree for `yes` and one for `no`. The test is
`at_most` a number (a NULL passes if `or_null`), or `equals` a level (null stands for IS NULL).
"""

import sys
from collections.abc import Iterator
from typing import Any

from warehouse_fs.columns import DATE_TYPES
from warehouse_fs.errors import InputError
from warehouse_fs.multitarget.reading import Column, as_typed_in
from warehouse_fs.multitarget.recipe import MOST_DEPTH
from warehouse_fs.render import Macros

TYPES = ("integer", "float", "text", "boolean", "duration", *DATE_TYPES)

type Node = float | dict[str, Any]


def feature_inputs(document: dict[str, Any]) -> list[str]:
    """The columns that the trees test. A damaged document raises KeyError, TypeError or ValueError."""
    columns, features = document["columns"], document["features"]
    names = [feature["name"] for feature in features]
    _require(all(isinstance(name, str) and name for name in names) and 0 < len(names) == len(set(names)))
    tested = {name for feature in features for name in _tested(feature["tree"], columns, MOST_DEPTH)}
    for feature in features:
        if own := feature.get("own_target"):
            _require(_is_number(own["centre"]))
            tested |= {feature["target"], *_tested(own["share"], columns, MOST_DEPTH)}
    return [name for name in columns if name in tested]


def features_select(
    document: dict[str, Any],
    macros: Macros,
    relation: str,
    columns: dict[str, str],
    types: dict[str, str] | None,
    keep: list[str],
) -> str:
    """A SELECT of the columns in `keep`, then the features. `columns` has each input's spelling there."""
    taken = {name.casefold() for name in keep}
    for feature in document["features"]:
        if feature["name"].casefold() in taken:
            raise InputError(
                f"The table already has a column named {feature['name']!r}, like one of the features. "
                "Leave it out, or rename it."
            )
    read = {spelling: document["columns"][name] for name, spelling in columns.items()}
    if types is not None:
        read = as_typed_in(types, read)
    inputs = {name: {"name": spelling, **read[spelling]} for name, spelling in columns.items()}
    return macros.features_query(relation, inputs, document["features"], keep).strip()


def _tested(node: Node, columns: dict[str, Column], depth: int) -> Iterator[str]:
    if not isinstance(node, dict):
        _require(_is_number(node))
        return
    column = columns[node["column"]]
    _require(depth > 0 and column["type"] in TYPES)
    is_level = {"categorical": True, "numeric": False, "temporal": False}[column["kind"]]
    if "at_most" in node:
        _require(not is_level and _is_number(node["at_most"]) and isinstance(node["or_null"], bool))
    else:
        _require(node["equals"] is None or (is_level and isinstance(node["equals"], str)))
    yield node["column"]
    yield from _tested(node["yes"], columns, depth - 1)
    yield from _tested(node["no"], columns, depth - 1)


def _is_number(value: Any) -> bool:
    return abs(value) <= sys.float_info.max


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("Not a document of saved features.")
