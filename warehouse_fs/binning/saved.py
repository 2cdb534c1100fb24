"""Bins that no longer depend on the data: what --save-bins writes, and --use-bins and `apply` read."""

import json
import math
import os
from dataclasses import dataclass, field, replace
from typing import Any, Self
from zlib import crc32

from warehouse_fs import saved
from warehouse_fs.binning import float32
from warehouse_fs.binning.groups import grouped_bins
from warehouse_fs.columns import DATE_TYPES, UNTYPED, can_stand_for
from warehouse_fs.errors import InputError
from warehouse_fs.job import ColumnBins
from warehouse_fs.render import macros

END_OF_DAY = 86_400 - 1e-6


@dataclass(frozen=True)
class SavedColumn:
    name: str
    type: str
    """The family of the column's type when it was binned."""
    bins: ColumnBins
    woe: dict[str, float]
    missing_woe: float | None
    special: list[float] = field(default_factory=list)
    shares: dict[str, float] = field(default_factory=dict)
    """Of its rows, those `missing`, `words` and `other`; of its numbers, `first_bin` and `last_bin`."""
    bin_shares: dict[str | None, float] = field(default_factory=dict)
    """Of the weight, that in each bin. The first format has none, and no `gini`."""
    gini: float | None = None
    is_float32: bool = False
    is_edited: bool = False
    """Whether the bins were changed by hand since their WoE was found."""

    def woe_of(self, bin: str | None) -> float:
        return (self.missing_woe if bin is None else self.woe.get(bin)) or 0

    @property
    def may_be_edited(self) -> bool:
        """Earlier files have no checksum. A last bin without WoE had no rows, or follows an added cut."""
        is_unchecked = bool(not self.shares and self.woe and self.bins.cuts)
        return is_unchecked and str(len(self.bins.cuts or ()) + 1) not in self.woe

    def for_type(self, sql_type: str | None) -> Self:
        """The same bins, for a column that now has this type. None if only the table's name is known."""
        sql_type = None if sql_type in UNTYPED else sql_type
        family = macros("duckdb").type_family(sql_type) if sql_type else self.type
        is_float32 = macros("duckdb").is_float32(sql_type) if sql_type else self.is_float32
        was_day, is_day = self.type == "date", family == "date"
        if (cuts := self.bins.cuts) is None:
            if was_day != is_day and {self.type, family} <= set(DATE_TYPES):
                raise self.retyped(family)
            return self._with_short_levels() if is_float32 and not self.bin_shares else self
        if family != "other" and not can_stand_for(family, self.type):
            raise self.retyped(family)
        if was_day and not is_day:
            cuts = [cut + END_OF_DAY for cut in cuts]
        return replace(
            self, bins=replace(self.bins, cuts=list(map(float32.threshold, cuts)) if is_float32 else cuts)
        )

    def for_long(self, sql_type: str) -> Self:
        """The same for a long table, whose one type of values says little about a feature's."""
        is_float32 = macros("duckdb").is_float32(sql_type) and self.bins.cuts is not None
        return replace(self, type="float").for_type(sql_type) if is_float32 else self

    def retyped(self, family: str) -> InputError:
        return InputError(
            f"{self.name!r} was binned as {self.type}, and is now {family}. Cast it with --query."
        )

    def _with_short_levels(self) -> Self:
        levels = list(dict.fromkeys(map(float32.level_as_written, self.bins.levels or ())))
        woe = {float32.level_as_written(level): value for level, value in self.woe.items()}
        return replace(self, bins=ColumnBins(levels=levels), woe=woe)


@dataclass(frozen=True)
class SavedBins:
    columns: list[SavedColumn]
    event: str | None
    is_supervised: bool

    def save(self, path: str | os.PathLike[str]) -> None:
        """What a user may edit is in `columns`. `fitted` holds what the rows showed, and may be left out."""
        content = {
            "columns": [_written(column) for column in self.columns],
            "event": self.event,
            "supervised": self.is_supervised,
            "fitted": {
                c.name: {
                    "checksum": _checksum(c),
                    "float32": c.is_float32,
                    "shares": c.shares,
                    "words": None if c.bins.cuts is None else c.bins.levels,
                    "gini": c.gini,
                    "bin_shares": [[bin, share] for bin, share in c.bin_shares.items()],
                }
                for c in self.columns
            },
        }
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
            columns = [_read(**column) for column in document["columns"]]
            fitted = document.get("fitted", {})
            columns = [_with_fit(c, **fitted[c.name]) if c.name in fitted else c for c in columns]
            return cls(columns, document["event"], document["supervised"])
        except InputError:
            raise
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise saved.damaged(path) from error


def _checksum(column: SavedColumn) -> str:
    """Without special values or groups, it is that of the first format."""
    bins = column.bins
    listed: list[Any] = sorted(bins.levels or ()) if bins.cuts is None else [float(c) + 0 for c in bins.cuts]
    listed += [column.special] * bool(column.special) + list(map(list, (bins.groups or {}).values()))
    return f"{crc32(json.dumps(listed).encode()):08x}"


def _written(column: SavedColumn) -> dict[str, Any]:
    """JSON has no infinity, and -inf may be a bin of its own."""
    cuts = column.bins.cuts
    return {
        "name": column.name,
        "type": column.type,
        "cuts": None if cuts is None else [cut if math.isfinite(cut) else str(cut) for cut in cuts],
        "special": column.special,
        "levels": column.bins.levels if cuts is None and not column.bins.groups else None,
        "groups": list(column.bins.groups.values()) if column.bins.groups else None,
        "woe": column.woe,
        "missing_woe": column.missing_woe,
    }


def _read(
    name: str,
    type: str,
    cuts: Any,
    levels: Any,
    woe: Any,
    missing_woe: Any,
    special: Any = None,
    groups: Any = None,
) -> SavedColumn:
    is_edited, special = False, sorted({float(value) for value in special or ()})
    if groups is not None:
        is_whole = all(
            isinstance(group, list) and all(isinstance(level, str) for level in group) for group in groups
        )
        bins = grouped_bins(name, groups)
    elif levels is None:
        given = [float(cut) for cut in cuts]
        bins = ColumnBins(cuts=sorted(set(given)))
        is_whole = isinstance(cuts, list) and not any(map(math.isnan, given))
        is_edited = bins.cuts != given or any(bin.isdecimal() and int(bin) > len(given) + 1 for bin in woe)
    else:
        bins = ColumnBins(levels=list(dict.fromkeys(levels)))
        is_whole = isinstance(levels, list) and all(isinstance(level, str) for level in levels)
    woe = {label: float(value) for label, value in woe.items()}
    missing_woe = None if missing_woe is None else float(missing_woe)
    if not (
        is_whole
        and isinstance(name, str)
        and all(map(math.isfinite, [*woe.values(), *special, missing_woe or 0]))
    ):
        raise ValueError(f"The bins of {name!r} are damaged")
    return SavedColumn(
        name, type, bins, woe, missing_woe, special if bins.cuts is not None else [], is_edited=is_edited
    )


def _with_fit(
    column: SavedColumn,
    checksum: str,
    float32: bool,
    shares: Any,
    words: Any,
    gini: Any = None,
    bin_shares: Any = (),
    **_: Any,
) -> SavedColumn:
    return replace(
        column,
        bins=column.bins if words is None else replace(column.bins, levels=list(map(str, words))),
        shares={part: float(share) for part, share in shares.items()},
        bin_shares={bin: float(share) for bin, share in bin_shares},
        gini=None if gini is None else float(gini),
        is_float32=bool(float32),
        is_edited=checksum != _checksum(column),
    )
