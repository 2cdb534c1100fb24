"""Binners. Each takes a local engine, a job, the name of its fine counts and their quantile bins."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd

from warehouse_fs.binning import float32
from warehouse_fs.binning.mdl import mdl_cuts
from warehouse_fs.binning.monotone import merged_bins
from warehouse_fs.binning.special import likely_special
from warehouse_fs.engines import Engine
from warehouse_fs.job import Binning, ColumnBins, Findings, Job


def quantile(engine: Engine, job: Job, fine: str) -> Binning:
    """The rule that rendered SQL follows too. It also settles which features are numbers, and which keys."""
    rules = engine.fetch_small(engine.macros.quantile_rules_query(job, fine)).to_pylist()
    likely = likely_special(engine, job, fine, rules)
    return Binning(
        {rule["feature"]: ColumnBins(rule["cuts"][:-1] if rule["is_numeric"] else None) for rule in rules},
        {
            rule["feature"]: Findings(
                rule["key_values"], rule["tail_cuts"], rule["has_codes"], likely.get(rule["feature"], ())
            )
            for rule in rules
        },
    )


def mdl(engine: Engine, job: Job, fine: str, binning: Binning) -> Binning:
    columns = {name: ColumnBins(None if bins.cuts is None else []) for name, bins in binning.columns.items()}
    counts = engine.fetch(engine.macros.class_weights_query(job, fine)).to_pandas()
    narrow = {column.name for column in job.columns if engine.macros.is_float32(column.sql_type)}
    for name, buckets in counts.groupby("feature", sort=False):
        if columns[name].cuts is not None:
            is_float32 = bool(narrow) if job.long else name in narrow
            columns[name] = ColumnBins((_float32_cuts_of if is_float32 else _mdl_cuts_of)(buckets))
    return replace(binning, columns=columns, is_supervised=True)


def _float32_cuts_of(buckets: pd.DataFrame) -> list[float]:
    """Midway between the decimals that the values stand for."""
    written = {end: buckets[end].astype("float32").astype(str).astype(float) for end in ("lowest", "highest")}
    values, cuts = set(written["highest"]), _mdl_cuts_of(buckets.assign(**written))
    return [float32.threshold(cut) if cut in values else cut for cut in cuts]


def _mdl_cuts_of(buckets: pd.DataFrame) -> list[float]:
    """From one feature's weight in each bucket and class. Weights are scaled to count effective rows."""
    weights = buckets.pivot(index="bucket", columns="class", values="weight").to_numpy(float, na_value=0)
    ranges = buckets.groupby("bucket").agg({"lowest": "min", "highest": "max"})
    scale = buckets["weight"].sum() / buckets["squares"].sum()
    return mdl_cuts(ranges["lowest"].to_numpy(float), ranges["highest"].to_numpy(float), weights * scale)


BINNERS: dict[str, Callable[[Engine, Job, str, Binning], Binning]] = {
    "quantile": lambda engine, job, fine, binning: binning,
    "mdl": mdl,
    "monotone": partial(merged_bins, may_turn=False),
    "optimal": partial(merged_bins, may_turn=True),
}
MERGING_BINNERS = ("monotone", "optimal")
