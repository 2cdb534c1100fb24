"""What a file of ours may not name, since it may be a person's key."""

from collections.abc import Iterable, Mapping

from warehouse_fs.errors import some
from warehouse_fs.render import macros


def is_small(rows: float) -> bool:
    return bool(rows < macros("duckdb").fewest_named_rows())


def is_rare(rows: float, among: float) -> bool:
    """The rule of the macro `without_rare_levels`, for counts that are in Python."""
    return is_small(rows) and bool(rows * 100 < among * macros("duckdb").least_named_percent())


class _Quoting(str):
    discreet: str


def quoting(note: str, discreet: str) -> str:
    """A note that quotes the table's values to the user who ran the command. A page gets `discreet`."""
    marked = _Quoting(note)
    marked.discreet = discreet
    return marked


def quoting_part(before: str, quoted: str, after: str = "") -> str:
    """The same, for a note that reads well with `quoted` left out."""
    return quoting(before + quoted + after, before + after)


def naming_classes(note: str, rows: Mapping[str, float], most: int) -> str:
    """A note that lists `some` of the classes with these rows. Of two classes, neither is a key."""
    total = sum(rows.values())
    common = [label for label, size in rows.items() if len(rows) <= 2 or not is_rare(size, total)]
    if len(common) == len(rows):
        return note
    discreet = f"{some(common, most)} and rare ones" if common else "rare ones"
    return quoting(note, note.replace(some(rows, most), discreet))


def for_pages(notes: Iterable[str]) -> list[str]:
    return [note.discreet if isinstance(note, _Quoting) else note for note in notes]
