"""Fitted features as a document, which document.py describes and reads."""

import os

import numpy as np

from warehouse_fs import saved
from warehouse_fs.multitarget.document import Node
from warehouse_fs.multitarget.encoding import Input, Number
from warehouse_fs.multitarget.features import Features
from warehouse_fs.multitarget.forest import Tree
from warehouse_fs.multitarget.reading import Column


def save_features(
    path: str | os.PathLike[str], features: Features, columns: dict[str, Column], sampled: float = 1
) -> None:
    """`sampled` is the share of the table's rows that trained them."""
    trees = [
        {"name": name, "target": target, "tree": _node(tree, np.where(kept, tree.mean, 0), features.inputs)}
        | {"left_out": _left_out(forest.centre, tree, kept * sampled, features.inputs)}
        for target, forest in features.forests.items()
        for name, tree, kept in zip(features.names(target), forest.trees, forest.kept(), strict=True)
    ]
    saved.save(path, "features", {"columns": columns, "features": trees})


def _left_out(centre: float, tree: Tree, chance: np.ndarray, inputs: list[Input]) -> dict[str, Node]:
    """As training_rows.py describes it. `chance` is that of a row's having a part in each leaf's output."""
    return {"centre": centre, "share": _node(tree, chance / np.maximum(tree.count - 1, 1), inputs)}


def _node(tree: Tree, outputs: np.ndarray, inputs: list[Input], at: int = 0) -> Node:
    nodes = tree.model.tree_
    if nodes.children_left[at] < 0:
        return float(outputs[at])
    low = _node(tree, outputs, inputs, nodes.children_left[at])
    high = _node(tree, outputs, inputs, nodes.children_right[at])
    if low == high:  # Neither side has an opinion.
        return low
    source = inputs[tree.subspace[nodes.feature[at]]]
    if isinstance(source, Number):
        cut = float(source.cuts[int(nodes.threshold[at])])
        return {
            "column": source.column,
            "at_most": cut,
            "or_null": source.fill <= cut,
            "yes": low,
            "no": high,
        }
    return {"column": source.column, "equals": source.level, "yes": high, "no": low}
