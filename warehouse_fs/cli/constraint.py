"""`select constraint`."""

from typing import Annotated, Any

import pandas as pd

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.options import option
from warehouse_fs.cli.running import command


@command(options.source, options.choosing, options.reading)
def constraint(
    target: Annotated[str | None, option("The outcome. NULL marks an unlabelled row.", "COL")] = None,
    k: Annotated[int, option("How many features to pick. 10 by default.", "N", "-k")] = 10,
    variant: Annotated[
        str, option("conditional, the default, or trace, as published.", "NAME")
    ] = "conditional",
    lam: Annotated[
        float | None,
        option(
            "The constraint score's share, 0 to 1. By default 0.8, or more with ample labels.",
            "X",
            "--lambda",
        ),
    ] = None,
    gamma: Annotated[float, option("Softens the margin. 0.1 by default.", "X")] = 0.1,
    pairs: Annotated[
        str | None, option("Rows of: an id, another id, must or cannot.", "TABLE_OR_FILE")
    ] = None,
    id: Annotated[str | None, option("The column whose values the pairs name.", "COL")] = None,
    **given: Any,
) -> pd.DataFrame:
    """Pick features from few labels, or from pairs of rows known to agree or differ.

    \b
    Examples:
      warehouse-fs select constraint loans.csv --target outcome -k 4
      warehouse-fs select constraint loans.csv --pairs loan_pairs.csv --id loan_id -k 4
    """
    return wfs.select_constraint(
        target=target, k=k, variant=variant, lam=lam, gamma=gamma, pairs=pairs, id=id, **given
    )
