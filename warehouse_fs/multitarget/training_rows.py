"""Saved features on the rows that trained them, where each row's own target is part of its leaf's mean.

A feature's `left_out` holds what takes it out again: the target's `centre`, and a second tree, `share`,
with the weight of one row against the rest of its leaf.
"""

from collections.abc import Collection
from typing import Any

from warehouse_fs.errors import InputError, some


def with_targets_left_out(document: dict[str, Any], file: object) -> dict[str, Any]:
    """The same document, whose features now read each row's target, to take it out."""
    features = document["features"]
    if not all("left_out" in feature for feature in features):
        raise InputError(
            f"{file} is from an earlier release, and lacks the sizes of its leaves. "
            "Save it again with construct --save, or drop --left-out."
        )
    targets = {feature["target"]: {"type": "float", "kind": "numeric"} for feature in features}
    return document | {
        "columns": document["columns"] | targets,
        "features": [feature | {"own_target": feature["left_out"]} for feature in features],
    }


def training_warnings(document: dict[str, Any], columns: Collection[str]) -> list[str]:
    """A file does not list the rows that trained it, so any table that holds a target may be them."""
    present = {name.strip().casefold() for name in columns}
    targets = dict.fromkeys(str(feature.get("target")) for feature in document["features"])
    if not (held := [name for name in targets if name.strip().casefold() in present]):
        return []
    return [
        f"Warning: the table holds {some(held)}. If these rows trained the features, each row's own target "
        "leaks into them, and a model fitted here will look better than it is. For such rows, add --left-out."
    ]
