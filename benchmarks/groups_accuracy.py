"""What `select l1-gbdt` keeps with its defaults, judged on users that it never saw.

python -m benchmarks.groups_accuracy generated
python -m benchmarks.groups_accuracy public FOLDER
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import train_test_split

from tests.groups.accuracy import aucs, compare, public_sets
from tests.support.visit_logs import generate
from warehouse_fs.sklearn import L1GbdtSelector

TEST_USERS = 50_000
SCENES: dict[str, dict[str, Any]] = {
    "20,000 users": {"users": 20_000},
    "50,000 users": {"users": 50_000},
    "200,000 users": {"users": 200_000},
    "200,000, one site towers": {"users": 200_000, "tower": True},
    "200,000, 0.5 % click": {"users": 200_000, "click_rate": 0.005},
    "400,000, 0.5 % click": {"users": 400_000, "click_rate": 0.005},
}


def generated(seeds: range) -> Iterator[dict[str, Any]]:
    for scene, settings in SCENES.items():
        for seed in seeds:
            log = generate(**settings | {"users": settings["users"] + TEST_USERS, "seed": seed})
            split = train_test_split(log.counts, log.clicked, test_size=TEST_USERS, shuffle=False)
            counts, _, clicked, _ = split
            kept = L1GbdtSelector().fit(counts, clicked).support_
            shuffled = L1GbdtSelector().fit(counts, np.random.default_rng(seed).permutation(clicked)).support_
            change = aucs(split, kept) - aucs(split, np.ones_like(kept))
            real = kept[log.real].sum()
            yield {
                "data": scene,
                "real": real,
                "noise": kept.sum() - real,
                "shuffled": shuffled.sum(),
                "trees": change[0],
                "linear": change[1],
            }


def public(folder: Path, seeds: range) -> Iterator[dict[str, Any]]:
    for name, counts, labels in public_sets(folder):
        for seed in seeds:
            yield from ({"data": name} | row for row in compare(counts, labels, seed))


def main(which: str, folder: str = ".") -> None:
    seeds = range(100, 102)
    for row in generated(seeds) if which == "generated" else public(Path(folder), seeds):
        cells = (
            f"{key} {value:.4f}" if isinstance(value, float) else f"{key} {value}"
            for key, value in row.items()
        )
        print(*cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
