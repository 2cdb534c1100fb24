"""Fitting several models at once. Trees and matrix products free the interpreter, so threads suffice."""

import os
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from operator import call

from threadpoolctl import ThreadpoolController

THREADS = min(os.cpu_count() or 1, 4)  # Each holds a copy of the rows.


_libraries = cache(ThreadpoolController)  # Finding them takes a while, so it is done once.


def one_blas_thread() -> AbstractContextManager[object]:
    """Its idle threads would spin."""
    return _libraries().limit(limits=1, user_api="blas")


def side_by_side[Fitted](
    fits: Iterable[Callable[[], Fitted]], threads: int = THREADS, advance: Callable[[], None] = lambda: None
) -> list[Fitted]:
    """The results in order, with a call to `advance` after each.

    scikit-learn edits the process's warning filters while it fits, which threads can leave half undone,
    so they are put back afterwards.
    """
    results = []
    with (
        one_blas_thread(),
        warnings.catch_warnings(),
        ThreadPoolExecutor(threads) as pool,
    ):
        for result in (pool.map if threads > 1 else map)(call, fits):
            results.append(result)
            advance()
    return results
