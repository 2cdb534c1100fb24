"""aRRMSE on the Mulan sets: `python -m benchmarks.multitarget_accuracy FOLDER [--folds N] [--sets A B]`.

FOLDER holds a CSV file per set, and targets.json, which maps each set's name to its target columns.
"""

import argparse
from pathlib import Path

from tests.multitarget.accuracy import DESIGN_SETS, HELD_BACK_SETS, compare

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--sets", nargs="+", default=DESIGN_SETS, choices=DESIGN_SETS + HELD_BACK_SETS)
    arguments = parser.parse_args()
    result = compare(arguments.folder, arguments.sets, arguments.folds)
    result.loc["mean"] = result.mean()
    print(result.round(3).to_string())
