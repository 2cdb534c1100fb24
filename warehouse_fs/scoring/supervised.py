"""Cut points that the target helps to choose: the counts that mdl.py needs, and a job with its cuts."""

from collections.abc import Iterator

import pandas as pd

from warehouse_fs import progress
from warehouse_fs.engines import Engine
from warehouse_fs.scoring.counting import count
from warehouse_fs.scoring.job import Job, revised
from warehouse_fs.scoring.mdl import mdl_cuts

FINE_BINS = 256


def with_mdl_cuts(engine: Engine, job: Job) -> Job:
    macros = engine.macros
    is_small = job["known"]["rows"] <= macros.exact_rows()
    whole = revised(macros, job, by=[], reference=False, bins=job["bins"] if is_small else FINE_BINS)
    counts = count(engine, whole)
    kinds = engine.fetch(f"SELECT DISTINCT feature, kind, key_values FROM {counts}").to_pylist()
    cuts: dict[str, list[float]] = {
        row["feature"]: [] for row in kinds if row["kind"] in ("numeric", "temporal")
    }
    frames = _distinct_values(engine, whole, list(cuts)) if is_small else [_fine_bins(engine, counts)]
    numbers = (number for frame in frames for number in frame[frame["feature"].isin(cuts)].groupby("feature"))
    for done, (name, groups) in enumerate(numbers):
        progress.report("Cutting", done, len(cuts))
        cuts[name] = _cuts(groups)
    keys = {row["feature"]: row["key_values"] for row in kinds if row["key_values"] is not None}
    levelled = [row["feature"] for row in kinds if row["feature"] not in cuts]
    known = job["known"] | {"keys": keys, "levelled": levelled}
    return revised(macros, job, cuts=cuts, supervised=True, known=known)


def _distinct_values(engine: Engine, job: Job, numbers: list[str]) -> Iterator[pd.DataFrame]:
    macros = engine.macros
    for batch in macros.column_batches(revised(macros, job, features=numbers)) if numbers else ():
        frame = engine.fetch(macros.value_counts_query(batch)).to_pandas()
        yield frame.assign(place=frame["number"], lowest=frame["number"], highest=frame["number"])


def _fine_bins(engine: Engine, counts: str) -> pd.DataFrame:
    return engine.fetch(
        "SELECT feature, CAST(bin AS int) AS place, lowest, highest, class, weight, squares "
        f"FROM {counts} WHERE highest IS NOT NULL"
    ).to_pandas()


def _cuts(groups: pd.DataFrame) -> list[float]:
    """From one feature's weight in each place and class. Weights are scaled to count effective rows."""
    weights = groups.groupby(["place", "class"])["weight"].sum().unstack(fill_value=0.0).to_numpy(float)
    ranges = groups.groupby("place").agg({"lowest": "min", "highest": "max"})
    scale = groups["weight"].sum() / groups["squares"].sum()
    return mdl_cuts(ranges["lowest"].to_numpy(), ranges["highest"].to_numpy(), weights * scale)
