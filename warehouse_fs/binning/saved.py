"""Bins that no longer depend on the data: what --save-bins writes, and --use-bins and `apply` read."""

import math
import os
from dataclasses import dataclass
from typing import Any, Self

from warehouse_fs import saved
from warehouse_fs.errors import InputError
from warehouse_fs.job import ColumnBins


@dataclass(frozen=True)
class SavedColumn:
    name: str
    type: str
    """The family of the column's type when it was binned."""
    bins: ColumnBins
    woe: dict[str, float]
    missing_woe: float | None


@dataclass(frozen=True)
class SavedBins:
    columns: list[SavedColumn]
    event: str | None
    is_supervised: bool

    def save(self, path: str | os.PathLike[str]) -> None:
        columns = [_written(column) for column in self.columns]
        saved.save(path, "bins", {"columns": columns, "event": self.event, "supervised": self.is_supervised})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        kind, document = saved.load(path)
        if kind != "bins":
            raise InputError(f"{path} holds saved {kind}, not bins. Make a bins file with --save-bins.")
        return cls.from_document(document, path)

    @classmethod
    def from_document(cls, document: dict[str, Any], path: str | os.PathLike[str]) -> Self:
        try:
            columns = [_read(**column) for column in document["columns"]]
            return cls(columns, document["event"], document["supervised"])
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise saved.damaged(path) from error


def _written(column: SavedColumn) -> dict[str, Any]:
    """JSON has no infinity, and -inf may be a bin of its own."""
    cuts = column.bins.cuts
    return {
        "name": column.name,
        "type": column.type,
        "cuts": None if cuts is None else [cut if math.isfinite(cut) else str(cut) for cut in cuts],
        "levels": column.bins.levels,
        "woe": column.woe,
        "missing_woe": column.missing_woe,
    }


def _read(name: str, type: str, cuts: Any, levels: Any, woe: Any, missing_woe: Any) -> SavedColumn:
    if levels is None:
        bins = ColumnBins(cuts=[float(cut) for cut in cuts])
        is_whole = bins.cuts == sorted({cut for cut in bins.cuts or () if not math.isnan(cut)})
    else:
        bins = ColumnBins(levels=list(dict.fromkeys(levels)))
        is_whole = isinstance(levels, list) and all(isinstance(level, str) for level in levels)
    woe = {label: float(value) for label, value in woe.items()}
    missing_woe = None if missing_woe is None else float(missing_woe)
    if not (
        is_whole and isinstance(name, str) and all(map(math.isfinite, [*woe.values(), missing_woe or 0]))
    ):
        raise ValueError(f"The bins of {name!r} are damaged")
    return SavedColumn(name, type, bins, woe, missing_woe)
