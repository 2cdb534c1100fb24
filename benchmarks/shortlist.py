"""Time and memory of `shortlist`: python -m benchmarks.shortlist [doors] [large]

benchmarks.shortlist_accuracy times it beside its peers. `large` writes 12 GB of scratch files.
"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import warehouse_fs as wfs
from benchmarks import score_data
from benchmarks.timing import alone, command, race

PART_ROWS = 500_000


def doors(folder: Path) -> None:
    from warehouse_fs.sklearn import ShortlistSelector

    for rows in (5_000, 2_000_000):
        table = score_data.keyed(rows).append_column("created", score_data.dated(rows)["created"])
        path, _ = score_data.store(folder, f"keyed{rows}", [table])
        X = table.to_pandas()
        y, ours = X.pop("y"), partial(wfs.shortlist, path, target="y")
        contenders = {
            "score": partial(wfs.score, path, target="y"),
            "shortlist": ours,
            "with time": partial(ours, time="created"),
            "with its page": partial(ours, output=folder / "page.html"),
            "the command": partial(command, "shortlist", path, "--target", "y"),
            "ShortlistSelector": partial(ShortlistSelector().fit, X, y),
        }
        race(f"The keyed table, {rows:,} rows", contenders, rounds=2, patience=3)


def shortlist_of(source: Path) -> None:
    print("   ", wfs.shortlist(source, target="y").attrs["notes"][-2])


def large(folder: Path) -> None:
    parts = (score_data.repeated(PART_ROWS, 4, first_seed=4 * part) for part in range(20))
    print("\n10 million rows by 200, as a process")
    for source in score_data.store(folder, "large", parts):
        alone(source.name, shortlist_of, source)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (doors, large)}
    with TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or ["doors"]:
            jobs[name](Path(scratch))
