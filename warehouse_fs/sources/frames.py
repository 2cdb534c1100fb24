"""pandas, Polars and Arrow tables, as Arrow tables that DuckDB can scan many times."""

from collections import Counter
from typing import Any

import pandas as pd
import pyarrow as pa

from warehouse_fs.errors import InputError, some


def as_arrow(frame: Any) -> pa.Table:
    if isinstance(frame, pd.DataFrame):
        if levels := [name for name in frame.index.names if name is not None and name not in frame.columns]:
            frame = frame.reset_index(levels)
        table = pa.table(
            [_column(values) for _, values in frame.items()], names=list(map(str, frame.columns))
        )
    elif hasattr(frame, "collect_schema"):
        table = frame.lazy().collect().to_arrow()
    elif hasattr(frame, "to_table"):
        table = frame.to_table()
    elif hasattr(frame, "__arrow_c_stream__") and not hasattr(frame, "to_frame"):  # A Series is no table.
        table = pa.table(frame)
    else:
        raise InputError(
            f"A {type(frame).__name__} cannot be read as a table. Pass a path, "
            "a DuckDB connection or relation, "
            "a pandas, Polars or Arrow table, a Spark DataFrame or session, "
            "a warehouse's URL, or a connection from psycopg 3, trino or clickhouse-connect."
        )
    if not table.num_columns:
        raise InputError("The table has no columns. Pass one that holds data.")
    spellings = Counter(name.lower() for name in table.column_names)
    if repeated := [name for name in table.column_names if spellings[name.lower()] > 1]:
        raise InputError(f"SQL cannot tell these columns apart: {some(repeated)}. Rename all but one.")
    return table


def _column(values: pd.Series) -> pa.Array:
    if isinstance(values.dtype, pd.CategoricalDtype) and isinstance(values.cat.categories, pd.IntervalIndex):
        values = values.cat.rename_categories(str)
    if isinstance(values.dtype, pd.SparseDtype):
        values = values.sparse.to_dense()
    if values.dtype == "float16":
        values = values.astype("float32")
    try:
        array = pa.array(values, from_pandas=True)
        if not isinstance(getattr(array.type, "value_type", array.type), pa.BaseExtensionType):
            return array
    except pa.ArrowException, OverflowError:
        pass
    # Mixed objects, periods and intervals are levels.
    return pa.array(values.astype(str).where(values.notna()), pa.string(), from_pandas=True)
