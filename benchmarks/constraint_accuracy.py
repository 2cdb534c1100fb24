"""How well a nearest-neighbour classifier does with the picked features.

python -m benchmarks.constraint_accuracy DATA_FOLDER [semi] [business]

Five stratified half splits. The selectors see the training half with a share of each class labelled (two
rows at least), and pick a quarter of the features (3 to 20). The classifier then learns from that whole half.
"""

import sys
from pathlib import Path

import pandas as pd

from tests.constraint.accuracy import measure

BUSINESS = [
    ("credit-g.csv", "class", 0.1),
    ("credit-g.csv", "class", 0.2),
    ("adult.parquet", "income", 0.05),
    ("spambase.csv", "class", 0.05),
    ("bank-full.csv", "y", 0.05),
    ("mushroom.csv", "class", 0.05),
    ("WA_Fn-UseC_-Telco-Customer-Churn.csv", "Churn", 0.05),
]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    suites = {
        "semi": [(path, "label", 0.2) for path in sorted((folder / "semi").iterdir())],
        "business": [(folder / name, target, share) for name, target, share in BUSINESS],
    }
    for suite in sys.argv[2:] or suites:
        table = pd.DataFrame({f"{job[0].stem} {job[2]:.0%}": measure(*job) for job in suites[suite]})
        print(
            table.assign(mean=table.mean(axis="columns")).T.sort_index(axis="columns").round(4).to_string(),
            flush=True,
        )
