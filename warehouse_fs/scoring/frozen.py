"""Bins that no longer depend on the data: what --save-bins writes, and --use-bins and `apply` read."""

import math
import os
from dataclasses import asdict, dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any, Self

import pandas as pd

from warehouse_fs import saved
from warehouse_fs.columns import Choosing, find_column
from warehouse_fs.errors import InputError

OTHER = "(other)"


@dataclass(frozen=True)
class ColumnBins:
    name: str
    type: str
    """The family of the column's type when it was binned."""
    cuts: list[float] | None
    levels: list[str] | None
    woe: dict[str, float]
    missing_woe: float | None


@dataclass(frozen=True)
class FrozenBins:
    columns: list[ColumnBins]
    event: str | None
    supervised: bool

    @classmethod
    def of(cls, bins: pd.DataFrame, job: dict[str, Any]) -> Self:
        """From the result of `bins`, and the job that gave it."""
        types = {column["name"]: column["type"] for column in job["columns"]}
        columns = []
        records = bins.astype(object).where(bins.notna(), None).to_dict("records")
        for name, group in groupby(records, itemgetter("feature")):
            rows = {row["bin"]: row for row in group}
            woe = {label: row["woe"] for label, row in rows.items() if row["woe"] is not None}
            missing_woe, cuts, levels = woe.pop(None, None), None, None
            if next(iter(rows.values()))["kind"] == "categorical":
                levels = job["levels"].get(name, [label for label in rows if label not in (None, OTHER)])
            else:
                edges = {row[end] for row in rows.values() for end in ("lower", "upper")} - {None}
                cuts = (job["cuts"] or {}).get(name, sorted(edges))
            columns.append(ColumnBins(name, types.get(name, "text"), cuts, levels, woe, missing_woe))
        return cls(columns, job["event"], job["supervised"])

    def save(self, path: str | os.PathLike[str]) -> None:
        content = asdict(self)
        for column in content["columns"]:  # JSON has no infinity, and -inf may be a bin of its own.
            column["cuts"] = column["cuts"] and [
                cut if math.isfinite(cut) else str(cut) for cut in column["cuts"]
            ]
        saved.save(path, "bins", content)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        kind, document = saved.load(path)
        if kind != "bins":
            raise InputError(f"{path} holds saved {kind}, not bins. Make a bins file with --save-bins.")
        return cls.from_document(document, path)

    @classmethod
    def from_document(cls, document: dict[str, Any], path: str | os.PathLike[str]) -> Self:
        try:
            return cls(
                [_column(**column) for column in document["columns"]],
                document["event"],
                document["supervised"],
            )
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise saved.damaged(path) from error

    def job_arguments(
        self, arguments: dict[str, Any], types: dict[str, str], choosing: Choosing
    ) -> dict[str, Any]:
        """The changes that make a job count under these bins. It keeps only the columns that were saved."""
        columns = {column.name: column for column in self.columns}
        changes: dict[str, Any] = {"supervised": self.supervised}
        if not arguments["long"]:
            chose_features = choosing.get("features") or choosing.get("exclude")
            present = {name.casefold() for name in types}
            skipped = [name for name in columns if chose_features and name.casefold() not in present]
            columns = {
                find_column(name, types): column for name, column in columns.items() if name not in skipped
            }
            changes["features"] = [name for name in arguments["features"] if name in columns]
            if not changes["features"]:
                raise InputError(
                    "None of the chosen columns has saved bins. Check --features and --use-bins."
                )
        return changes | {
            "cuts": {name: column.cuts for name, column in columns.items() if column.cuts is not None},
            "levels": {name: column.levels for name, column in columns.items() if column.levels is not None},
        }


def _column(name: str, type: str, cuts: Any, levels: Any, woe: Any, missing_woe: Any) -> ColumnBins:
    if cuts is not None:
        cuts = [float(cut) for cut in cuts]
    is_whole = (
        cuts == sorted(set(cuts)) and not any(map(math.isnan, cuts))
        if levels is None
        else isinstance(levels, list)
    )
    if not is_whole or not all(isinstance(text, str) for text in [name, *(levels or ())]):
        raise ValueError(f"The bins of {name!r} are damaged")
    woe = {label: float(value) for label, value in woe.items()}
    if not all(map(math.isfinite, [*woe.values(), missing_woe or 0])):
        raise ValueError(f"The WoE of {name!r} is damaged")
    return ColumnBins(name, type, cuts, levels and list(dict.fromkeys(levels)), woe, missing_woe)
