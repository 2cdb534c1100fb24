"""Writing a file so that it is either whole or untouched."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from warehouse_fs.errors import InputError
from warehouse_fs.sources import Source
from warehouse_fs.sources.files import list_files


def check_destination(destination: str | os.PathLike[str], *sources: Source) -> Path:
    """Refuse, before any work, a file that cannot be written or that is one of the sources."""
    path = Path(destination).expanduser()
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    for source in sources:
        is_on_disk = isinstance(source, str | os.PathLike) and (Path(source).exists() or "*" in str(source))
        if path.exists() and is_on_disk and any(map(path.samefile, list_files(os.fspath(source)))):
            raise InputError(f"{path} is also an input, and would be overwritten. Choose another name.")
    return path


@contextmanager
def replacing(destination: str | os.PathLike[str]) -> Iterator[Path]:
    """A path to write to, which takes the destination's place only if the block succeeds."""
    path = check_destination(destination).resolve()
    with TemporaryDirectory(dir=path.parent, prefix=".warehouse-fs-") as folder:
        draft = Path(folder, path.name)
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
