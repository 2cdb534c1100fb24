"""A job: all that the counting macros need to know. In dbt, the macro `job` gives it as a dictionary."""

from collections.abc import KeysView, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self


class Record:
    """Lets the macros copy a dataclass as they would a dictionary."""

    def keys(self) -> KeysView[str]:
        return vars(self).keys()

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]


@dataclass(frozen=True)
class Column(Record):
    name: str
    alias: str
    """Its name in our SQL."""
    sql_type: str
    type: str
    """The family of that type, as the macro `type_family` gives it."""
    kind: str | None
    """numeric, temporal, categorical or other. None for text, where the values decide."""
    is_number: bool
    """Whether it is counted in buckets, or else by level."""
    is_overridden: bool
    """Whether the user gave its kind."""
    special: list[dict[str, Any]]
    """Those of the job's special values that it may hold."""


@dataclass(frozen=True)
class ColumnBins:
    """How one column's values fall into bins. Missing values always have a bin of their own."""

    cuts: Sequence[float] | None = None
    """The upper ends of its intervals, but for the last, which is open. None for a column of levels."""
    levels: Sequence[str] | None = None
    """The levels that have a bin, the rest being (other). None if every level has one.

    Beside cuts, they are the words among the numbers. With None, a word counts as missing.
    """
    groups: Mapping[str, Sequence[str]] | None = None
    """If levels share bins, each bin's label with its levels. (other) may be one of them."""


@dataclass(frozen=True)
class Findings:
    """What else a column's fine counts showed, for its verdict. binning/fitted.sql explains each field."""

    key_values: int | None
    tail_cuts: Sequence[float | None]
    has_codes: bool
    likely_special: Sequence[float] = ()
    """Values at its ends that look like codes."""


@dataclass(frozen=True)
class SavedFit:
    """What saved bins showed on the rows that they were fitted on. Earlier files lack shares and Ginis."""

    event: str | None
    bins: list[tuple[str, str | None, float, float | None]]
    """Each feature, bin, WoE and share of the weight. The bin of missing values is None."""
    ginis: Mapping[str, float | None]
    edited: list[str]
    """The features whose bins were changed since, so that none of this is about them."""


@dataclass(frozen=True)
class Binning:
    columns: Mapping[str, ColumnBins]
    findings: Mapping[str, Findings] = field(default_factory=dict)
    is_supervised: bool = False
    """Whether the target helped to choose the bins."""
    saved: SavedFit | None = None


@dataclass(frozen=True)
class Merging:
    """What the binners `monotone` and `optimal` go by."""

    min_bin: float
    directions: Mapping[str, int]
    """1 for the features with which the target must rise, and -1 for those with which it must fall."""
    outcomes: Mapping[str, tuple[float, float]]
    """The target's mean and mean square in each class. Of two classes, the event is 1 and the other 0."""


@dataclass(frozen=True)
class Long:
    """A long table names each row's feature in `name_column`. The lists hold patterns for those names."""

    name_column: str
    features: list[str]
    exclude: list[str]
    categorical: list[str]
    numeric: list[str]


@dataclass(frozen=True)
class Survey:
    """What a look at the target found. A job that has one holds only for the rows as they were then."""

    rows: int
    """The stored rows that will be counted."""
    is_all_labelled: bool
    """Whether they are sure to have a target, so that no statement need check."""
    classes: list[str] | None
    """The largest first. None if the target is binned."""
    class_rows: Sequence[float] = ()


@dataclass(frozen=True)
class Job(Record):
    relation: str
    """The table, as it would follow FROM."""
    where: str | None
    is_computed: bool
    """Whether the relation is costly to scan, as a view may be."""
    columns: list[Column]
    """The features; or a long table's one column of values."""
    long: Long | None
    segments: list[Column]
    period: str | None
    """Set for drift, whose one segment is the period: day, week or month, by which dates are grouped."""
    baseline: Any
    """The period, or "A..B", that drift compares with. None for the first that is no stub."""
    periods: str
    """The relation that lists drift's periods (job/periods.sql)."""
    target: Column | None
    target_cuts: Sequence[float] | None
    event: Any
    weight: str | None
    count: str | None
    bins: int
    binner: str
    """The name of what fits bins to the fine counts."""
    merging: Merging | None
    special: list[dict[str, Any]]
    """Each special `value`, with the `features` that have it (None for all) and its `stand_in`."""
    cuts: Mapping[str, Sequence[float]]
    """The user's own, for some features."""
    binning: Binning | None
    """The bins, if they are given and so need no fitting."""
    named_levels: int | None
    """How many of a column's largest levels must keep their names. None for all."""
    survey: Survey | None

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
        """From the result of the macro `job`."""
        typed: dict[str, Any] = {
            "columns": [Column(**column) for column in fields["columns"]],
            "segments": [Column(**column) for column in fields["segments"]],
            "target": fields["target"] and Column(**fields["target"]),
            "long": fields["long"] and Long(**fields["long"]),
        }
        return cls(**{**fields, **typed})

    @property
    def surveyed(self) -> Survey:
        assert self.survey is not None, "Only a job that was planned on a live table has a survey."
        return self.survey
