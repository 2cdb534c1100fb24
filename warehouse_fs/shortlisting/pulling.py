"""What Python takes from the engine: a capped, repeatable sample that favours the rarer classes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from warehouse_fs import progress
from warehouse_fs.errors import InputError
from warehouse_fs.job import Column, Job
from warehouse_fs.learning.samples import even_sizes, shuffled
from warehouse_fs.shortlisting.outcomes import Outcomes
from warehouse_fs.sources import Table

MOST_ROWS = 60_000
# A wide table makes the sample smaller, though not below FEWEST_SAMPLED.
MOST_CELLS = 8_000_000
FEWEST_SAMPLED = 5_000
# Past this many rows for each that is not of the largest class, more of that class add little.
ROWS_PER_EVENT = 5
ENOUGH_ROWS = 15_000

FEWEST_ROWS = 60
FEWEST_CLASS_ROWS = 10
MOST_CLASSES = 20
"""Each class costs a set of trees, so the smaller ones are pooled."""

MOST_LEVELS = 2_000
UNEVEN_WEIGHTS = 0.05


class TooFewRows(InputError):
    """There are not enough rows to hold some out."""


@dataclass(frozen=True)
class Sample:
    values: pd.DataFrame
    """Under the table's names. A level is its rank by size, from 0, and a missing one is a level."""
    levelled: frozenset[str]
    outcomes: Outcomes
    """Each row is a unit of its own."""
    roles: pd.DataFrame
    """The columns that were pulled beside the candidates, as they are."""


def pull_sample(
    table: Table, job: Job, levelled: dict[str, bool], beside: dict[str, bool], most: int | None
) -> Sample:
    """`levelled` and `beside` say for the candidates and for the other columns whether each holds levels."""
    progress.report("Pulling a sample")
    assert job.target is not None
    labels, rows = _classes(table, job)
    wanted = most or _usual_size(rows, len(levelled))
    shares = even_sizes(rows, wanted) / rows
    read = beside | ({} if labels else {job.target.name: False}) | levelled
    pulled = shuffled(_fetch(table, job, read, labels, shares), seed=0)

    place = pulled.pop("class").map({label: at for at, label in enumerate(labels)}).astype(float)
    classes = place.fillna(len(rows) - 1).to_numpy(int)
    weights = pulled.pop("weight").to_numpy() if job.weight else np.ones(len(pulled))
    pulled.columns = pd.Index(list(read))
    table.notes.extend(_notes(weights, is_whole=shares.min() >= 1, is_amount=not labels))
    stands_for = (rows / np.maximum(np.bincount(classes, minlength=len(rows)), 1))[classes]
    if labels:
        outcomes = Outcomes.of_classes(classes, len(rows), weights, stands_for)
    else:
        outcomes = Outcomes.of_amounts(pulled[job.target.name].to_numpy(), weights, stands_for)
    values = {name: _ranks(pulled[name]) if levelled[name] else pulled[name] for name in levelled}
    return Sample(
        pd.DataFrame(values, pulled.index, copy=False),
        frozenset(name for name in levelled if levelled[name]),
        outcomes,
        pulled[list(beside)],
    )


def _classes(table: Table, job: Job) -> tuple[list[str], np.ndarray]:
    """The classes that the models tell apart, if any, with their rows and then those of the rest."""
    assert job.target is not None
    survey = job.surveyed
    if survey.rows < FEWEST_ROWS:
        raise TooFewRows(
            f"{survey.rows} rows are too few to hold some out: a shortlist needs {FEWEST_ROWS}. Use `score`."
        )
    is_amount = job.target.kind == "numeric" and job.target.is_overridden and job.event is None
    if survey.classes is None or is_amount:
        return [], np.array([float(survey.rows)])
    rows = np.array(survey.class_rows, float)
    if rows[1] < FEWEST_CLASS_ROWS:
        raise TooFewRows(
            f"There are too few events: the second largest class has {rows[1]:.0f} rows, and needs "
            f"{FEWEST_CLASS_ROWS}. Take a longer period, or a commoner target."
        )
    named = min(MOST_CLASSES, int(np.sum(rows >= FEWEST_CLASS_ROWS)))
    if named == len(rows):
        return survey.classes, rows
    if len(rows) > named + 1:
        table.notes.append(f"The models take the {len(rows) - named:,} smallest classes as one.")
    return survey.classes[:named], np.append(rows[:named], rows[named:].sum())


def _notes(weights: np.ndarray, is_whole: bool, is_amount: bool) -> Iterator[str]:
    if is_amount:
        yield "The screens go by the target's classes or bins, and the models by its amount."
    if not is_whole:
        yield f"The models saw a repeatable sample of {len(weights):,} rows. --sample sets its size."
    shares = weights / weights.sum()
    if (effective := 1 / np.sum(shares**2)) < UNEVEN_WEIGHTS * len(weights):
        yield f"The weights are so uneven that the rows count as {effective:,.0f}. Cap them with --query."


def _usual_size(rows: np.ndarray, columns: int) -> float:
    size = float(np.clip(MOST_CELLS / max(columns, 1), FEWEST_SAMPLED, MOST_ROWS))
    return size if len(rows) == 1 else min(size, max(ROWS_PER_EVENT * rows[1:].sum(), ENOUGH_ROWS))


def _fetch(
    table: Table, job: Job, read: dict[str, bool], labels: list[str], shares: np.ndarray
) -> pd.DataFrame:
    """The columns of `read`, under names of ours, then `class` and any `weight`."""
    macros = table.engine.macros
    columns = [
        Column(**macros.column(name, table.types[name], alias=f"x{place}")) for place, name in enumerate(read)
    ]
    select = macros.class_sample_query(
        replace(job, columns=columns), list(read.values()), labels, shares.tolist()
    )
    pulled = table.engine.scanning(lambda: table.engine.fetch(select))
    return pd.DataFrame({name: _as_series(pulled[name]) for name in pulled.column_names}, copy=False)


def _as_series(values: pa.ChunkedArray) -> pd.Series:
    is_number = pa.types.is_floating(values.type)
    return (values if is_number else values.cast(pa.string()).dictionary_encode()).to_pandas()


def _ranks(levels: pd.Series) -> np.ndarray:
    """The rows are in a fixed order, which settles the ties."""
    codes = pd.factorize(levels, use_na_sentinel=False)[0]
    ranks = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
    return np.minimum(ranks, MOST_LEVELS)[codes].astype(np.int16)
