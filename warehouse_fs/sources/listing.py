"""Which files a path stands for, and the partitions that their folders name. The rules are Spark's."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from glob import glob
from pathlib import Path, PurePath
from urllib.parse import unquote

from warehouse_fs.errors import InputError, not_found

_WILDCARD = re.compile(r"[*?\[]")
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
SUFFIXES = (
    {".parquet", ".parq", ".pq", ".csv", ".tsv", ".txt", ".gz", ""},
    {".orc", ".feather", ".arrow", ".jsonl", ".ndjson"},
    {".json"},  # Beside other data, it is likely to be a manifest.
)
"""A folder is read by the first of these that it has."""

_PAPERS = {"readme", "license", "licence", "notice"}


@dataclass(frozen=True)
class File:
    path: Path
    name: str
    """What the user calls it. The path may be that of a copy."""
    partitions: dict[str, str | None] = field(default_factory=dict)
    """The key=value folders between the path that the user gave and the file."""


def list_files(source: str) -> list[File]:
    """The files that a local path, glob or folder stands for, in a fixed order."""
    path = Path(source).expanduser()
    if path.is_file():
        return [File(path, path.name)]
    root, pattern = (path, "") if path.is_dir() else split_glob(path)
    if root == path and not path.is_dir():
        neighbours = path.parent.iterdir() if path.parent.is_dir() else ()
        raise not_found("file", str(path), sorted(map(str, neighbours)))
    names = data_files(names_below(root, pattern), pattern)
    if not names:
        raise no_files(source)
    return [File(root / name, str(root / name), partitions_of(name)) for name in names]


def no_files(source: str) -> InputError:
    return InputError(f"No data files were found at {source}. Check the path.")


def split_glob(path: PurePath) -> tuple[Path, str]:
    """The folder above the first wildcard, and the pattern below it."""
    fixed = next((place for place, part in enumerate(path.parts) if _WILDCARD.search(part)), len(path.parts))
    return Path(*path.parts[:fixed]), "/".join(path.parts[fixed:])


def names_below(root: Path, pattern: str) -> list[PurePath]:
    """The files that hold something, relative to the root."""
    names = glob(pattern or "**", root_dir=root, recursive=True)  # noqa: PTH207
    return [PurePath(name) for name in names if (root / name).is_file() and (root / name).stat().st_size]


def data_files(names: Iterable[PurePath], pattern: str) -> list[PurePath]:
    """Of the names in a folder, or of those that match a pattern, the ones that hold the table's rows."""
    spelt_out = set(pattern.split("/"))
    shown = sorted({name for name in names if not any(map(_is_hidden, set(name.parts) - spelt_out))})
    if pattern:
        return shown
    shown = [name for name in shown if name.name.lower().removesuffix(".txt") not in _PAPERS]
    for suffixes in SUFFIXES:
        if found := [name for name in shown if name.suffix.lower() in suffixes]:
            return found
    return []


def _is_hidden(part: str) -> bool:
    """Markers, checksums and unfinished work. A partition's key may start with an underscore."""
    return part.startswith(".") or (part.startswith("_") and "=" not in part) or part.endswith("._COPYING_")


def matches_glob(name: PurePath, pattern: str) -> bool:
    """Whether `glob` would find a name, which need not be on this disk."""

    def match(parts: tuple[str, ...], steps: list[str]) -> bool:
        if not parts or not steps:
            return not parts and not steps
        if steps[0] == "**":
            return match(parts, steps[1:]) or match(parts[1:], steps) or match(parts[1:], steps[1:])
        return PurePath(parts[0]).match(steps[0]) and match(parts[1:], steps[1:])

    return match(name.parts, pattern.split("/"))


def partitions_of(name: PurePath) -> dict[str, str | None]:
    pairs = (part.split("=") for part in name.parent.parts if re.fullmatch("[^=]+=[^=]*", part))
    return {unquote(key): None if value == _NULL_PARTITION else unquote(value) for key, value in pairs}
