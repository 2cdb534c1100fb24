"""What leaves the engine: a capped sample of scaled rows, and the sums over all labelled rows."""

import numpy as np
import pandas as pd
import pyarrow as pa

from warehouse_fs import progress
from warehouse_fs.constraint.classes import Sizes, labelled
from warehouse_fs.constraint.encoding import Encoding
from warehouse_fs.constraint.links import Moments
from warehouse_fs.constraint.method import Evidence
from warehouse_fs.constraint.pairs import locate_pairs
from warehouse_fs.engines import Engine
from warehouse_fs.errors import InputError, table_changed

EXACT_ROWS = 20_000
"""Up to here every row is pulled. Above, at most about half as many labelled and unlabelled rows each."""
LEAST_CLASS_ROWS = 25
"""A sample takes about this many rows even of a rare class, so that it misses none."""
MOST_PAIR_CELLS = 50_000_000
ROUNDING = 1e-8
"""How far two sums of the same numbers may differ."""


def pull(
    engine: Engine, inputs: str, encoding: Encoding, sizes: Sizes, listed: pd.DataFrame | None
) -> Evidence:
    """`inputs` is the SELECT of `moment_inputs_query`, and `listed` the result of `read_pairs`."""
    progress.report("Reading rows")
    classes, width = labelled(sizes), len(encoding.columns)
    if listed is not None and len(listed) * width > MOST_PAIR_CELLS:
        raise InputError(
            f"With {width:,} encoded columns, the limit is {MOST_PAIR_CELLS // width:,} pairs. "
            "List fewer, or choose columns with --features."
        )
    rows = _rows(engine, inputs, encoding, sizes, listed)
    values = _matrix(rows.drop_columns(["label", "id"]))
    labels = pd.Index(list(classes), dtype=object).get_indexer(rows["label"].to_pylist())
    # Ties between neighbours go to the first row, so order rows by content, not as the engine sent them.
    order = np.lexsort([labels, (values @ np.random.default_rng(0).normal(size=width)).round(6)])
    values, labels = values[order], labels[order]
    pairs = None if listed is None else locate_pairs(listed, rows["id"].take(order).to_pandas(), labels)

    if not classes:
        moments = None
    elif np.count_nonzero(labels >= 0) == sum(classes.values()):
        moments = Moments.of_rows(values, labels)  # Every labelled row is here: spare the table two scans.
    else:
        moments = _moments(engine, engine.macros.scaled_rows_query(inputs, encoding.columns), classes, width)
    return Evidence(values, labels, np.array([column.feature for column in encoding.columns]), moments, pairs)


def _rows(
    engine: Engine, inputs: str, encoding: Encoding, sizes: Sizes, listed: pd.DataFrame | None
) -> pa.Table:
    """The sample, and every row that a listed pair names."""
    macros = engine.macros
    ids = None
    if listed is not None:
        named = pa.array([*listed["first"], *listed["second"]], pa.string()).unique()
        ids = engine.register(pa.table({"listed_id": named}))
    sample = macros.sample_by_label(inputs, len(encoding.features), _shares(sizes), ids)
    return engine.fetch(macros.scaled_rows_query(sample, encoding.columns))


def _shares(sizes: Sizes) -> dict[str | None, float]:
    if sum(sizes.values()) <= EXACT_ROWS:
        return dict.fromkeys(sizes, 1)
    labelled_rows = sum(labelled(sizes).values())
    return {
        label: max(EXACT_ROWS / 2 / (rows if label is None else labelled_rows), LEAST_CLASS_ROWS / rows)
        for label, rows in sizes.items()
    }


def _moments(engine: Engine, scaled: str, classes: dict[str, int], width: int) -> Moments:
    progress.report("Summing the labelled rows")
    by_class = engine.fetch(engine.macros.class_sums_query(scaled, width))
    sums, squares = (by_class[name].to_numpy().reshape(-1, width) for name in ("sums", "squares"))
    crossed = engine.fetch(engine.macros.cross_products_query(scaled, width))
    products = np.zeros((width, width))
    products[crossed["place"].to_numpy()] = _matrix(crossed.drop_columns("place"))
    sizes = np.array(list(classes.values()), dtype=float)
    has_same_rows = np.array_equal(by_class["row_count"].to_numpy()[::width], sizes)
    if not (has_same_rows and np.allclose(products.diagonal(), squares.sum(axis=0), rtol=ROUNDING)):
        raise table_changed()
    return Moments(sizes, sums, squares, products)


def _matrix(table: pa.Table) -> np.ndarray:
    return np.array([column.to_numpy() for column in table.columns]).T
