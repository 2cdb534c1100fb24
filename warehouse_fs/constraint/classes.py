"""Which classes the labelled rows hold."""

from typing import Any

from warehouse_fs.errors import InputError, some
from warehouse_fs.sources import Table

Sizes = dict[str | None, int]
"""The rows with each label, in the labels' order. None stands for the unlabelled rows."""

TO_GET_CLASSES = "Choose a column of classes, or group its values with --query."


def class_sizes(table: Table, target: dict[str, Any] | None) -> Sizes:
    macros = table.engine.macros
    if target:  # Listing millions of amounts, only to refuse them, would take gigabytes.
        _check_class_count(target["name"], table.fewest_values(target["name"]), macros.most_classes())
    query = macros.class_sizes_query(table.sql, target)
    sizes = {row["label"]: row["row_count"] for row in table.engine.fetch(query).to_pylist()}
    if not sizes:
        raise InputError(f"There are no rows in {table.name}. Check the source, and any filter on it.")
    if target:
        _check_class_count(target["name"], len(labelled(sizes)), macros.most_classes())
        _refuse_amounts(target["name"], labelled(sizes), macros.most_numeric_classes())
    return sizes


def labelled(sizes: Sizes) -> dict[str, int]:
    return {label: rows for label, rows in sizes.items() if label is not None}


def check_labels_suffice(target: str, classes: dict[str, int]) -> None:
    """Without listed pairs, the labels must give both kinds of link."""
    if not classes:
        problem = "is missing in every row"
    elif len(classes) == 1:
        problem = f"has one class only ({some(classes)}), so no two rows are known to differ"
    elif max(classes.values()) == 1:
        problem = "has one row in each class, so no two rows are known to agree"
    else:
        return
    raise InputError(
        f"The target {target!r} {problem}. Label more rows, or list pairs with --pairs and --id."
    )


def _check_class_count(target: str, count: float, most: int) -> None:
    if count > most:
        raise InputError(
            f"The target {target!r} has more than the limit of {most:,} classes. {TO_GET_CLASSES}"
        )


def _refuse_amounts(target: str, classes: dict[str, int], few: int) -> None:
    if len(classes) > few and 2 * list(classes.values()).count(1) > len(classes):
        raise InputError(
            f"The target {target!r} has {len(classes):,} values, most of them in one row only, "
            f"like an amount or an identifier. {TO_GET_CLASSES}"
        )
