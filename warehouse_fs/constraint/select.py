"""The public function."""

from collections.abc import Iterable
from math import isfinite
from typing import Unpack

import pandas as pd

from warehouse_fs import progress
from warehouse_fs.candidates import Selecting, left_out_notes, reasons_of, suspected_leaks
from warehouse_fs.columns import check_not_nested, choose_features, find_column, find_columns, kind_overrides
from warehouse_fs.constraint.candidates import candidates, labelled_scores
from warehouse_fs.constraint.classes import Sizes, check_labels_suffice, class_sizes, labelled
from warehouse_fs.constraint.encoding import check_width, encode
from warehouse_fs.constraint.method import Evidence, Pick, default_lambda, rank
from warehouse_fs.constraint.pairs import LAYOUT, read_pairs
from warehouse_fs.constraint.pulling import pull
from warehouse_fs.constraint.scores import COPY_CORRELATION
from warehouse_fs.errors import InputError, check_number, check_whole, not_found, some
from warehouse_fs.privacy import naming_classes
from warehouse_fs.sources import Reading, Source, Table, check_options, open_beside, open_table
from warehouse_fs.sources.text.headers import DELIMITERS

VARIANTS = ("conditional", "trace")


class Options(Reading, Selecting, total=False):
    pass


def select_constraint(
    source: Source,
    table: str | None = None,
    *,
    target: str | None = None,
    k: int = 10,
    variant: str = "conditional",
    lam: float | None = None,
    gamma: float = 0.1,
    pairs: Source = None,
    id: str | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """Pick k features from few labels. A NULL target marks an unlabelled row, which still counts.

    Returns the picks in order, with the parts of each score (lower is better). `attrs["notes"]` says what
    was used and what was left out, and `attrs["left_out"]` gives the reason for each of those columns.
    """
    check_options(options, Options)
    _check_settings(k, variant, lam, gamma)
    if target is None and pairs is None:
        raise InputError(
            "There is nothing to learn from. Name a --target, or list pairs with --pairs and --id."
        )
    if pairs is not None and id is None:
        raise InputError("--pairs needs --id, the column whose values the pairs name.")
    with open_table(source, table, options, target=target, heading=id) as opened:
        listed = None if pairs is None else read_pairs(_open_pairs(opened, pairs, options))
        names, evidence, left_out = _gather(opened, options, target, id, listed)
    if evidence is None:
        return _as_frame([], names, left_out, [*opened.notes, *_why_fewer([], k, names)])

    progress.report("Picking")
    lam = default_lambda(evidence, variant) if lam is None else lam
    picks = rank(evidence, k, variant, lam, gamma)
    if not isfinite(picks[0].score):
        raise InputError("No column differs between the rows that are said to differ. Add columns or labels.")
    settings = f"Variant {variant}, lambda {lam:.4g}, gamma {gamma:.4g}."
    return _as_frame(picks, names, left_out, [*opened.notes, settings, *_why_fewer(picks, k, names)])


def _open_pairs(beside: Table, pairs: Source, options: Options) -> Table:
    """The table's layout says nothing of theirs, unless their delimiter could not be found otherwise."""
    delimiter = options.get("delimiter")
    own: Reading = {"header_row": None, "delimiter": None if delimiter in (*DELIMITERS, "tab") else delimiter}
    try:
        return open_beside(beside, pairs, options | own)
    except InputError as error:
        if "--header-row" in str(error):
            raise InputError(f"The pairs seem to have no header. {LAYOUT}") from error
        raise


def _as_frame(
    picks: list[Pick], names: list[str], left_out: dict[str, str], notes: list[str]
) -> pd.DataFrame:
    # Parallel sums differ in their last bits from run to run; ten decimals do not.
    result = pd.DataFrame(picks, columns=Pick._fields, dtype=float).round(10)
    result["feature"] = [names[pick.feature] for pick in picks]
    result.insert(0, "rank", range(1, len(picks) + 1))
    result.attrs |= {"left_out": left_out, "notes": notes}
    return result


def _check_settings(k: int, variant: str, lam: float | None, gamma: float) -> None:
    if variant not in VARIANTS:
        raise not_found("variant", str(variant), VARIANTS)
    check_whole("k", k, 1)
    if lam is not None:
        check_number("lambda", lam, lambda share: 0 <= share <= 1, "between 0 and 1")
    check_number("gamma", gamma, lambda value: value > 0 and isfinite(value), "a number above 0")


def _gather(
    table: Table, choosing: Selecting, target: str | None, id: str | None, listed: pd.DataFrame | None
) -> tuple[list[str], Evidence | None, dict[str, str]]:
    """The features that can be picked, all that the mathematics needs, and why the rest cannot."""
    macros, columns = table.engine.macros, table.types
    allowed = find_columns(choosing.get("allow"), columns)
    roles = [None if name is None else find_column(name, table.types) for name in (target, id)]
    target_column, id_column = (macros.column(name, table.types[name]) if name else None for name in roles)
    for column in filter(None, [target_column, id_column]):
        check_not_nested(column["name"], column["type"], column["sql_type"])
    features = choose_features(table.types, choosing, roles)
    check_width(len(features))
    overrides = kind_overrides(table.types, choosing)
    table = table.settled([*features, *filter(None, roles)])

    sizes = class_sizes(table, target_column)
    if listed is None:
        check_labels_suffice(str(target), labelled(sizes))
    else:
        _check_pairs_suffice(listed, labelled(sizes).values())
    table.notes.append(_summary(sizes, listed))
    rows = sum(sizes.values())
    profiles = candidates(table, features, overrides, allowed)
    scores = labelled_scores(table, target_column, labelled(sizes), profiles)
    leaks = suspected_leaks(scores, choosing, columns)
    table.notes.extend(left_out_notes(leaks))
    left_out = {feature.name: feature.left_out for feature in profiles if feature.left_out}
    left_out |= reasons_of(leaks)
    if len(leaks) and len(left_out) == len(profiles):
        return [], None, left_out
    encoding = encode(table, [feature for feature in profiles if feature.name not in leaks.index], rows)
    accounted = {*left_out, *(feature.name for feature in encoding.features)}
    left_out |= {
        one.name: "constant: no finite values differ" for one in profiles if one.name not in accounted
    }
    inputs = macros.moment_inputs_query(table.sql, encoding.features, target_column, id_column)
    evidence = pull(table.engine, inputs, encoding, sizes, listed)
    searched = len(evidence.searched)
    table.notes.append(
        f"Neighbours are exact, among all {rows:,} rows."
        if searched == rows
        else f"Neighbours come from a repeatable sample of {searched:,} rows. The sums cover every label."
    )
    return [feature.name for feature in encoding.features], evidence, left_out


def _check_pairs_suffice(listed: pd.DataFrame, class_rows: Iterable[int]) -> None:
    class_rows = list(class_rows)
    has_must = listed["must"].any() or max(class_rows, default=0) > 1
    has_cannot = not listed["must"].all() or len(class_rows) > 1
    if not (has_must and has_cannot):
        raise InputError(
            f"There is no {'cannot' if has_must else 'must'}-link pair. "
            "The score compares the two kinds, so list some of each."
        )


def _summary(sizes: Sizes, listed: pd.DataFrame | None) -> str:
    classes = labelled(sizes)
    summary = f"{sum(sizes.values()):,} rows, {sum(classes.values()):,} labelled"
    if classes:
        summary += f" as {some(classes, most=6)}"
    if listed is not None:
        must = listed["must"].sum()
        summary += f"; {must:,} must-link and {len(listed) - must:,} cannot-link pairs listed"
    return naming_classes(summary + ".", classes, most=6)


def _why_fewer(picks: list[Pick], k: int, names: list[str]) -> list[str]:
    if len(picks) == k:
        return []
    picked = {pick.feature for pick in picks}
    copies = [name for feature, name in enumerate(names) if feature not in picked]
    reason = "no usable column is left"
    if copies:
        reason = (
            f"the rest are copies of picks ({some(copies)}), by a correlation of {COPY_CORRELATION} or more. "
            "A code that columns share, such as -999, can cause that: make it NULL with --query"
        )
    return [f"Picked {len(picks):,} of the {k:,} asked for: {reason}."]
