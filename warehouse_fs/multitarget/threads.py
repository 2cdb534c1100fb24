"""Fitting several models at once. Trees and matrix products free the interpreter, so threads suffice."""

import os
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

THREADS = min(os.cpu_count() or 1, 4)  # Each holds a copy of the rows.

Item = TypeVar("Item")
Fitted = TypeVar("Fitted")


def fit_each(
    fit: Callable[[Item], Fitted],
    items: Iterable[Item],
    advance: Callable[[], None] = lambda: None,
    threads: int = THREADS,
) -> list[Fitted]:
    """The results in order, with a call to `advance` after each.

    BLAS gets one thread, since these matrices gain little from more. scikit-learn edits the process's warning
    filters while it fits, which threads can leave half undone, so they are put back afterwards.
    """
    results = []
    with threadpool_limits(1, "blas"), warnings.catch_warnings(), ThreadPoolExecutor(threads) as pool:
        for result in (pool.map if threads > 1 else map)(fit, items):
            results.append(result)
            advance()
    return results
