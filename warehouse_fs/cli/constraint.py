"""`select constraint`."""

from typing import Any

import pandas as pd

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.options import option
from warehouse_fs.cli.running import table_command


@table_command(
    option("--target", "COL", "The outcome. NULL marks an unlabelled row."),
    options.k,
    option("--variant", "NAME", "conditional, the default, or trace, as published."),
    option(
        "--lambda lam",
        "X",
        "The constraint score's share, 0 to 1. By default 0.8, or more with ample labels.",
        type=float,
    ),
    option("--gamma", "X", "Softens the margin. 0.1 by default.", type=float),
    option("--pairs", "TABLE_OR_FILE", "Rows of: an id, another id, must or cannot."),
    option("--id", "COL", "The column whose values the pairs name."),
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
