"""`construct`. scikit-learn is imported only when it runs, since applying saved features needs none."""

import os
from collections.abc import Sequence
from typing import Unpack

import pandas as pd

from warehouse_fs.atomic import check_destination
from warehouse_fs.columns import Choosing, find_columns, split_names
from warehouse_fs.errors import InputError, check_whole
from warehouse_fs.multitarget.reading import FEWEST_ROWS, Sample, pull_sample
from warehouse_fs.multitarget.recipe import Recipe, given_recipe
from warehouse_fs.sources import Reading, Source, check_options, open_table
lazy from warehouse_fs.multitarget.export import save_features
lazy from warehouse_fs.multitarget.features import Features, fit_features, steps
lazy from warehouse_fs.multitarget.validation import cross_validate

CV_ROWS = 5_000
MOST_FOLDS = 100
MOST_ROWS = 10_000_000
COLUMNS_NAMED = 5


class Constructing(Reading, Choosing, total=False):
    trees: int | None
    tree_columns: int | None
    keep: float | None
    leaves: int | None
    seed: int | None
    sample: int | None
    cv_rows: int | None


def construct(
    source: Source,
    table: str | None = None,
    *,
    targets: str | Sequence[str],
    cv: int | None = None,
    save: str | os.PathLike[str] | None = None,
    **options: Unpack[Constructing],
) -> pd.DataFrame:
    """Build features for each numeric target, and describe them in one row per target.

    `cv` folds measure whether they help, and `save` writes them to a JSON file for `apply`.
    `attrs["rests_on"]` has every column's share in each target's features.
    """
    check_options(options, Constructing)
    recipe = given_recipe(**{name: options.get(name) for name in Recipe.__annotations__})
    if cv is not None:
        check_whole("cv", cv, 2, MOST_FOLDS)
    for name in ("sample", "cv_rows"):
        if (rows := options.get(name)) is not None:
            check_whole(name, rows, FEWEST_ROWS, MOST_ROWS)
    if save is not None:
        check_destination(save, source)
    sample, notes = _pull(source, table, targets, options, recipe.seed)

    advance = steps("Growing trees", sample.targets.shape[1])
    features, _ = fit_features(sample.table, sample.targets, recipe, advance)
    result = _describe(features, sample)
    if cv is not None:
        result = _validate(sample, recipe, cv, options.get("cv_rows") or CV_ROWS, notes).join(result)
    if save is not None:
        save_features(save, features, sample.columns, sample.share)
        notes.append(f"Saved {result['features'].sum():,} features to {save}.")
    result = result.loc[sample.targets.columns].rename_axis("target").reset_index()
    result.attrs |= {
        "notes": notes,
        "rests_on": {target: features.rests_on(target).to_dict() for target in features.forests},
    }
    return result


def _pull(
    source: Source, table: str | None, targets: str | Sequence[str], options: Constructing, seed: int
) -> tuple[Sample, list[str]]:
    in_header = next((name for name in split_names(targets) if not {"*", "?"} & set(name)), None)
    with open_table(source, table, options, target=in_header) as opened:
        names = find_columns(targets, opened.types)
        if not names:
            raise InputError("Name the columns to predict, as in --targets food,travel.")
        return pull_sample(opened, names, options, options.get("sample"), seed), opened.notes


def _describe(features: Features, sample: Sample) -> pd.DataFrame:
    described = {}
    for target, forest in features.forests.items():
        shares = features.rests_on(target).head(COLUMNS_NAMED)
        described[target] = {
            "rows": sample.targets[target].count(),
            "features": len(forest.trees),
            "leaves": forest.recipe.leaves,
            "keep": forest.recipe.keep,
            "rests_on": ", ".join(f"{column} {share:.0%}" for column, share in shares.items()),
        }
    return pd.DataFrame.from_dict(described, orient="index")


def _validate(sample: Sample, recipe: Recipe, folds: int, most: int, notes: list[str]) -> pd.DataFrame:
    table, targets = sample.table.head(most), sample.targets.head(most)  # The sample is shuffled.
    errors = cross_validate(table, targets, recipe, folds)
    mean = errors.mean()
    on_some = f" on {most:,} of those rows (--cv-rows sets how many)" if most < len(sample.table) else ""
    notes.append(
        f"Mean relative RMSE over {folds} folds{on_some}: {mean['rrmse']:.3f}, against "
        f"{mean['ridge_rrmse']:.3f} for ridge and {mean['lightgbm_rrmse']:.3f} for LightGBM. "
        "Predicting the mean scores 1."
    )
    return errors
