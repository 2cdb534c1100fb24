"""What `--time` brings: the latest rows, to hold out, and eras, in which a column may shift or reverse."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from warehouse_fs.columns import unused_name
from warehouse_fs.errors import InputError
from warehouse_fs.labels import CALENDAR_SECONDS, MONTH
from warehouse_fs.privacy import is_small
from warehouse_fs.scoring import Scoring, count, plan
from warehouse_fs.scoring.arguments import ANY_PERIOD
from warehouse_fs.scoring.results import drift_of
from warehouse_fs.scoring.segments import MOST_SEGMENTS
from warehouse_fs.shortlisting.splitting import TEST_PARTS
from warehouse_fs.sources import Table

MOST_ERAS = 12
ROWS_PER_ERA = 500

CALENDAR = {"Y": "%Y", "M": MONTH, "D": "%Y-%m-%d", "s": "%Y-%m-%d %H:%M:%S"}
LARGEST_STEP = 0.3
"""Dates go by the longest unit of the calendar in which no step holds more than this share of the rows."""

LATE_SHARES = (0.03, 0.7)
"""The least and the most of the rows that may be held out as the latest."""

DAY_OR_MONTH_FIRST = r"\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}\b"
ERA = "wfs_era"


@dataclass(frozen=True)
class Timeline:
    column: str
    steps: pd.DataFrame
    """A row for each year, month or value, in order, with its `label` and the `last` value in it."""
    places: np.ndarray
    """The step of each sampled row, and -1 for those without a time."""
    sizes: np.ndarray
    """The table's rows in each step."""
    is_calendar: bool

    @classmethod
    def of(cls, table: Table, times: pd.Series, stands_for: np.ndarray) -> Self:
        column = str(times.name)
        is_calendar = table.engine.macros.column(column, table.types[column])["kind"] == "temporal"
        if is_calendar:
            times = times.where(times.between(*CALENDAR_SECONDS))  # 9999-12-31 stands for none.
        if times.nunique() < 2:
            raise InputError(f"--time needs two values or more, and {column!r} has fewer. Name another.")
        if times.dtype == "category":
            levels = _levels_in_order(table, times)
            places = pd.Index(levels).get_indexer(times.astype(object))
            steps = pd.DataFrame({"label": levels, "last": levels})
        elif is_calendar:
            places, steps = _calendar_steps(times)
        else:
            places, values = pd.factorize(times, sort=True)
            steps = pd.DataFrame({"label": [f"{value:.16g}" for value in values], "last": values})
        if (undated := np.average(places < 0, weights=stands_for)) > 0:
            table.notes.append(f"The rows with no {column!r} ({undated:.1%}) count as early ones.")
        sizes = np.bincount(places + 1, stands_for, len(steps) + 1)[1:]
        return cls(column, steps, places, sizes, is_calendar)

    def _step_after(self, share: float) -> int:
        """The step that has about this share of the rows before it. Never the first."""
        return 1 + int(np.abs(np.cumsum(self.sizes)[:-1] / self.sizes.sum() - share).argmin())

    def _label(self, start: int, stop: int, otherwise: str) -> str:
        """Of a run of steps. The value of a small step may be a key."""
        ends = [start, stop - 1]
        if not self.is_calendar and is_small(self.sizes[ends].min()):
            return otherwise
        return " to ".join(dict.fromkeys(self.steps["label"].iloc[ends]))

    def latest(self) -> tuple[np.ndarray, str]:
        """Which sampled rows are late enough to hold out, and what to call them."""
        start = self._step_after(1 - 1 / TEST_PARTS)
        if not LATE_SHARES[0] <= (share := self.sizes[start:].sum() / self.sizes.sum()) <= LATE_SHARES[1]:
            raise InputError(
                f"--time {self.column!r} cannot hold out about a fifth of the rows: the nearest is "
                f"{share:.1%}. Name a finer column, or drop --time."
            )
        label = self._label(start, len(self.steps), f"the last values of {self.column!r}")
        return self.places >= start, label

    def drift(self, table: Table, target: str, options: Scoring) -> pd.DataFrame:
        """The result of `drift` over all rows, by eras of about equal size. Its second column names them."""
        wanted = int(np.clip(self.sizes.sum() // ROWS_PER_ERA, 2, MOST_ERAS))
        starts = sorted({0, *(self._step_after(era / wanted) for era in range(1, wanted))})
        labels = {
            era: self._label(*run, f"part {era} of {len(starts)}")
            for era, run in enumerate(pairwise([*starts, len(self.steps)]), 1)
        }
        macros, last = table.engine.macros, self.steps["last"].tolist()
        column = macros.column(self.column, table.types[self.column])
        if isinstance(last[0], str):
            era = macros.era_of_level(
                column, last, np.searchsorted(starts, range(len(last)), "right").tolist()
            )
        else:
            cuts, eras = [last[start - 1] for start in starts[1:]], list(map(str, labels))
            if self.is_calendar:
                cuts, eras = [CALENDAR_SECONDS[0], *cuts, CALENDAR_SECONDS[1]], ["NULL", *eras, "NULL"]
            era = macros.bin_of(macros.quote(self.column), column["type"], cuts, eras)
        name = unused_name(ERA, table.types)
        sql = macros.with_column(table.sql, era, name)
        dated = replace(table, sql=sql, types=table.engine.types(sql), notes=[])
        result = drift_of(dated, count(table.engine, plan(dated, target, options, name, ANY_PERIOD)))
        return result.assign(**{name: result[name].map(labels)}).rename(columns={name: ERA})


def _calendar_steps(seconds: pd.Series) -> tuple[np.ndarray, pd.DataFrame]:
    moments = pd.to_datetime(np.floor(seconds), unit="s").to_numpy()
    for unit in CALENDAR:
        places, starts = pd.factorize(moments.astype(f"datetime64[{unit}]"), sort=True)
        if np.bincount(places + 1)[1:].max() <= LARGEST_STEP * np.sum(places >= 0):
            break
        if len(starts) == seconds.nunique():
            break
    starts = starts.astype(f"datetime64[{unit}]")
    following = starts + np.array(1, f"timedelta64[{unit}]")
    last = following.astype("datetime64[s]").astype(np.int64) - 0.001
    labels = [start.strftime(CALENDAR[unit]) for start in starts.tolist()]
    return places, pd.DataFrame({"label": labels, "last": last})


def _levels_in_order(table: Table, times: pd.Series) -> list[str]:
    """As `drift` orders them."""
    column, engine, quiet = str(times.name), table.engine, replace(table, notes=[])
    if times.nunique() > MOST_SEGMENTS:
        raise InputError(
            f"--time {column!r} is text with over {MOST_SEGMENTS:,} values. Cast it to a date with --query."
        )
    if times.cat.categories.str.match(DAY_OR_MONTH_FIRST).any():
        raise InputError(
            f"--time {column!r} holds dates as text, which would not sort by time. "
            "Cast it to a date with --query."
        )
    other = next(name for name in table.types if name != column)
    periods = plan(quiet, None, {"features": [other]}, [column], ANY_PERIOD).periods
    table.notes.extend(note for note in quiet.notes if note.startswith(f"{column!r} is text"))
    return engine.local.fetch_small(engine.local.macros.period_labels_query(periods))["label"].to_pylist()
