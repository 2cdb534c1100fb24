"""`select constraint`."""

from functools import partial
from typing import Any

import pandas as pd

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.running import table_command

option = partial(options.option, of="select_constraint")


@table_command(
    option("--target", "COL"),
    options.k,
    option("--variant", "NAME"),
    option(
        "--lambda lam",
        "X",
        type=float,
    ),
    option("--gamma", "X", type=float),
    option("--pairs", "TABLE_OR_FILE"),
    option("--id", "COL"),
    options.allow,
    options.choosing,
)
def constraint(**given: Any) -> pd.DataFrame:
    """Pick features from few labels, or from pairs of rows.

    A pair is two rows that are known to agree or to differ.

    \b
    Examples:
      warehouse-fs select constraint loans.csv --target outcome -k 4
      warehouse-fs select constraint loans.csv --pairs loan_pairs.csv --id loan_id -k 4
    """
    return wfs.select_constraint(**given)
