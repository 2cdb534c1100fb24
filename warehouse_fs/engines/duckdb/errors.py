"""How DuckDB's statements fail, and how they are stopped."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, Protocol

import duckdb
import pyarrow as pa

from warehouse_fs.errors import InputError


class Connected(Protocol):
    connection: duckdb.DuckDBPyConnection


class OutOfMemory(InputError):
    """A way that takes less memory may still work."""


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn DuckDB's errors into one message, without its excerpt of our SQL."""
    try:
        yield
    except duckdb.InterruptException as error:
        raise KeyboardInterrupt from error
    except duckdb.OutOfMemoryException as error:
        raise OutOfMemory("DuckDB ran out of memory. Raise --memory-limit, or lower --threads.") from error
    except (duckdb.Error, pa.ArrowException) as error:
        cause = " ".join(re.split(r"\n\s*LINE \d+:", str(error))[0].split())
        raise InputError(f"DuckDB: {cause}") from error


def interruptibly[T](engines: Sequence[Connected], works: Sequence[Callable[[Any], T]]) -> Iterator[T]:
    """The result of each work, given whichever of the engines is free.

    DuckDB sees Ctrl-C only between its tasks, so the works run on other threads while this one listens.
    """
    free = list(engines)

    def run(work: Callable[[Any], T]) -> T:
        engine = free.pop()
        try:
            return work(engine)
        finally:
            free.append(engine)

    with ThreadPoolExecutor(len(engines)) as pool, plain_errors():
        running = [pool.submit(run, work) for work in works]
        try:
            yield from (future.result() for future in running)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            while busy := [future for future in running if not future.done()]:
                for engine in engines:
                    engine.connection.interrupt()
                wait(busy, timeout=0.05)
