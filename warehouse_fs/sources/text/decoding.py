"""A file's bytes as text, in the encoding that the user named."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from warehouse_fs.errors import InputError
from warehouse_fs.sources.formats import is_gzip


def is_utf8(encoding: str | None) -> bool:
    try:
        "".encode(encoding or "utf-8")
    except LookupError as error:
        raise InputError(
            f"There is no encoding named {encoding!r}. Common ones are cp1252, gbk and utf-16."
        ) from error
    return codecs.lookup(encoding or "utf-8").name in ("utf-8", "utf-8-sig")


def not_text(name: str, encoding: str | None) -> InputError:
    if encoding:
        return InputError(
            f"{name} is not {encoding} text. Check --encoding, which applies to every text file of a run."
        )
    return InputError(
        f"{name} is not UTF-8 text. If it is a CSV file, name its encoding, such as "
        "--encoding cp1252, gbk or utf-16. Otherwise save it as CSV, Parquet or Excel."
    )


@contextmanager
def open_text(path: Path, name: str, encoding: str | None) -> Iterator[TextIO]:
    try:
        with (gzip.open if is_gzip(path) else open)(path, "rt", encoding=encoding or "utf-8") as file:
            yield file
    except UnicodeError as error:
        raise not_text(name, encoding) from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{name} is damaged or cut short ({error}). Export it again.") from error
