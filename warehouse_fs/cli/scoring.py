from typing import Any

import pandas as pd

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.running import command


@command(options.source, options.choosing, options.reading)
def score(target: options.Target, **given: Any) -> pd.DataFrame:
    return wfs.score(target=target, **given)


bins = score
