"""The fastest peer of `score`, in a file of its own so that a process imports only what it needs."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl


def tuned_polars(path: Path) -> dict[str, float]:
    """A lazy query for each column, in a thread pool, counting one of the two classes."""
    table = pl.scan_parquet(path)
    types = table.collect_schema()
    is_event = pl.col("y") if types["y"].is_numeric() else pl.col("y") == "yes"

    def gain(name: str) -> float:
        key = pl.col(name)
        if types[name] not in (pl.String, pl.Boolean):
            key = key.to_physical().bin_quantiles(10, labels=False, right_closed=True)
        counts = table.group_by(key).agg(pl.len(), is_event.sum()).collect()
        cells = np.column_stack([counts["y"], counts["len"] - counts["y"]]) / counts["len"].sum()
        expected = np.outer(cells.sum(axis=1), cells.sum(axis=0))
        return float((cells[cells > 0] * np.log2(cells[cells > 0] / expected[cells > 0])).sum())

    names = [name for name in types if name != "y"]
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        return dict(zip(names, pool.map(gain, names), strict=True))
