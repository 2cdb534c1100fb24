"""Writing a file so that it is either whole or untouched, and never at the cost of an input."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from warehouse_fs.engines.registry import names_a_database
from warehouse_fs.errors import InputError
from warehouse_fs.sources import Source
from warehouse_fs.sources.files import local_lake
from warehouse_fs.sources.listing import data_files, matches_glob, names_below, split_glob

_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr)|/(?:dev|proc/self)/fd/(\d+)")


def is_stream(path: Path) -> bool:
    """A pipe, a device or an open descriptor, which is written to and never replaced."""
    return bool(_DESCRIPTOR.fullmatch(str(path))) or path.is_fifo() or path.is_char_device()


def check_destination(destination: str | os.PathLike[str], *others: Source) -> Path:
    """Refuse, before any work, a file that cannot be written, or that is part of another input or output."""
    path = Path(destination).expanduser()
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    if path.is_fifo() or path.is_char_device():
        return path
    for other in others:
        if isinstance(other, str | os.PathLike) and not names_a_database(other):
            _check_apart(path, "/dev/stdin" if other == "-" else os.fspath(other))
    return path


def _check_apart(path: Path, other: str) -> None:
    named = Path(other).expanduser()
    root, pattern = (named, "") if named.exists() else split_glob(named)
    names = names_below(root, pattern) if root.is_dir() else []
    files = [named, *(root / name for name in data_files(names, pattern))]
    if any(
        path.resolve() == f.resolve() or (path.exists() and f.exists() and path.samefile(f)) for f in files
    ):
        raise InputError(
            f"{path} is also an input or another output, and would be overwritten. Choose another name."
        )
    if not root.is_dir() or not path.resolve().is_relative_to(root.resolve()):
        return
    name = path.resolve().relative_to(root.resolve())
    would_count = (not pattern or matches_glob(name, pattern)) and name in data_files([*names, name], pattern)
    if would_count or local_lake(other):
        raise InputError(
            f"{path} would become part of {other}, which is being read. Write it somewhere else."
        )


@contextmanager
def replacing(destination: str | os.PathLike[str]) -> Iterator[Path]:
    """A path to write to, which reaches the destination only if the block succeeds."""
    path = check_destination(destination)
    if is_stream(path):
        with TemporaryDirectory(prefix="warehouse-fs-") as folder:
            yield Path(folder, path.name)
            _pour(Path(folder, path.name), path)
        return
    path = path.resolve()
    with TemporaryDirectory(dir=path.parent, prefix=".warehouse-fs-") as folder:
        draft = Path(folder, path.name)
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def _pour(draft: Path, stream: Path) -> None:
    """Opening /dev/stdout anew would empty the file that the shell is appending to."""
    target: int | Path = stream
    if named := _DESCRIPTOR.fullmatch(str(stream)):
        target = os.dup({"stdout": 1, "stderr": 2}.get(named[1]) or int(named[2]))
    with draft.open("rb") as content, open(target, "wb") as out:  # noqa: PTH123
        shutil.copyfileobj(content, out)
