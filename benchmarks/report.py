"""What the report adds to `score`, and how quick it is in Chromium.

Run: python -m benchmarks.report [small] [tall] [wide]
"""

import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import warehouse_fs as wfs
from benchmarks.timing import command, race

SHAPES = {"small": (3_000, 10), "tall": (2_000_000, 50), "wide": (10_000, 2_000)}
ROUNDS = {"small": 7, "tall": 3, "wide": 1}

# Each step ends when the browser has painted its result.
PAINTED = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
STEPS = {
    "sort": "document.querySelectorAll('th button')[1].click()",
    "filter": "search.value = 'x1'; refresh()",
    "clear the filter": "search.value = ''; refresh()",
    "show all rows": "document.querySelector('.more').click()",
    "sort all rows": "document.querySelectorAll('th button')[2].click()",
}


def table(rows: int, columns: int) -> pd.DataFrame:
    """Amounts, whole numbers and text of 2 to 1,000 levels, each shifted a little by the target `y`."""
    random = np.random.default_rng(0)
    y = random.random(rows) < 0.2
    data: dict[str, Any] = {"y": y}
    for place in range(columns):
        amounts = random.lognormal(y * random.exponential(0.05))
        levels = int(random.choice([2, 10, 100, 1000]))
        codes = (amounts * levels / 4).astype(int) % levels
        text = pd.Categorical.from_codes(codes, [f"level {code}" for code in range(levels)])
        data[f"x{place}"] = (amounts, codes, text)[place % 3]
    return pd.DataFrame(data)


def browse(report: Path) -> None:
    from playwright.sync_api import sync_playwright

    print(f"\nIn Chromium, {report.stat().st_size / 1e6:.1f} MB")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(report.as_uri())
        print(
            f"  {'open':<46}{page.evaluate(f'async () => {{ {PAINTED}; return performance.now() }}'):8.0f} ms"
        )
        for name, step in STEPS.items():
            timed = f"const start = performance.now(); {step}; {PAINTED}; return performance.now() - start"
            print(f"  {name:<46}{page.evaluate(f'async () => {{ {timed} }}'):8.0f} ms")


def main(shapes: list[str]) -> None:
    with TemporaryDirectory() as folder:
        source, report = Path(folder, "table.parquet"), Path(folder, "report.html")
        for shape in shapes:
            table(*SHAPES[shape]).to_parquet(source)
            title = "{:,} rows x {:,} columns".format(*SHAPES[shape])
            functions: dict[str, Callable[[], Any]] = {
                "wfs.score": partial(wfs.score, source, target="y"),
                "wfs.report": partial(wfs.report, source, target="y", output=report),
            }
            commands: dict[str, Callable[[], Any]] = {
                "score -o scores.csv": partial(
                    command, "score", source, "--target", "y", "-o", Path(folder, "scores.csv")
                ),
                "score -o report.html": partial(command, "score", source, "--target", "y", "-o", report),
            }
            race(f"{title}, warm", functions, ROUNDS[shape])
            race(f"{title}, as a command", commands, ROUNDS[shape])
            if shape == "wide" and shutil.which("chromium"):
                browse(report)


if __name__ == "__main__":
    main(sys.argv[1:] or list(SHAPES))
