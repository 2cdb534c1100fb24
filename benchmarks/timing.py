"""Side-by-side timing. Machines are noisy, so contenders take turns and each keeps its best time."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any


def race(
    title: str, contenders: dict[str, Callable[[], Any]], rounds: int = 3, patience: float = 10
) -> dict[str, float]:
    """Print each contender's best seconds, and its ratio to the first.

    One slower than `patience` runs once.
    """
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(rounds):
        for name, run in contenders.items():
            if best[name] < patience or best[name] == float("inf"):  # Noise hardly matters to the slow ones.
                start = time.perf_counter()
                run()
                best[name] = min(best[name], time.perf_counter() - start)
    print(f"\n{title}")
    for name, seconds in best.items():
        print(f"  {name:<46}{seconds:8.2f} s {seconds / next(iter(best.values())):7.2f}x", flush=True)
    return best


def python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def command(*arguments: object) -> None:
    python("-m", "warehouse_fs", *arguments)


def alone(name: str, function: Callable[..., Any], *arguments: Any) -> tuple[float, float]:
    """Print and return the seconds and peak megabytes of a top-level function, in a fresh process."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        seconds, megabytes = pool.submit(_measure, function, *arguments).result()
    print(f"  {name:<46}{seconds:8.2f} s {megabytes:7.0f} MB", flush=True)
    return seconds, megabytes


def _measure(function: Callable[..., Any], *arguments: Any) -> tuple[float, float]:
    start = time.perf_counter()
    function(*arguments)
    seconds = time.perf_counter() - start
    status = Path("/proc/self/status")
    if status.exists():  # On Linux, getrusage would include the parent's peak.
        return seconds, int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024**2
