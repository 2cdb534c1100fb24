"""What a file is, by its first bytes."""

import gzip
import os
import re
import zlib
from contextlib import suppress
from pathlib import Path

from warehouse_fs.errors import InputError

_BYTES_SEEN = 4096
_GZIP = b"\x1f\x8b"

# Where a signature could also start a CSV header, the pattern goes on to a byte that text does not hold.
_READ = {
    "duckdb": rb".{8}DUCK.{0,7}\x00",
    "excel": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1[^\t\n\r -~]",
    "feather": rb"ARROW1\x00",
    "arrow stream": rb"\xff\xff\xff\xff",
    "json": rb'(\xef\xbb\xbf)?\s*(\{\s*("([^"\\]|\\.)*"\s*:|\})|\[\s*(\{\s*["}]|\[|\]\s*$))',
}
_EXPORT = "Export its table as Parquet or CSV."
_UNPACK = "Unpack it first. Only CSV and JSON can be read packed, and only by gzip."
_REFUSED = {
    rb"SQLite format 3\x00": ("an SQLite database", _EXPORT),
    rb"Obj\x01": ("an Avro file", _EXPORT),
    rb"FEA1\x00": ("a Feather file of version 1", "Save it again as version 2."),
    rb"SEQ\x06": ("a Hadoop sequence file", _EXPORT),
    rb"\x89HDF": ("an HDF5 file", _EXPORT),
    rb"\x93NUMPY": ("a NumPy array", _EXPORT),
    rb"\x80[\x02-\x05]": ("a Python pickle", _EXPORT),
    rb"(RDX\d\n)?X\n\x00": ("an R data file", _EXPORT),
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": ("a SAS data set", _EXPORT),
    rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\x00": ("a Stata data set", _EXPORT),
    rb"\$FL[23]@": ("an SPSS data set", _EXPORT),
    rb"\x00\x01\x00\x00Standard (Jet|ACE)": ("an Access database", _EXPORT),
    rb"%PDF-": ("a PDF document", _EXPORT),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": ("an image", "Name a file that holds a table."),
    rb"(?i:(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)[\s>])": ("an XML or HTML document", _EXPORT),
    rb"version https://git-lfs": ("a Git LFS pointer", "Fetch the file itself with git lfs pull."),
    rb"\x28\xb5\x2f\xfd": ("packed by zstd", _UNPACK),
    rb"BZh\d1AY&SY": ("packed by bzip2", _UNPACK),
    rb"\xfd7zXZ": ("packed by xz", _UNPACK),
    rb"\x04\x22\x4d\x18": ("packed by LZ4", _UNPACK),
    rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar[\x00 ][\x00 0]": ("an archive", _UNPACK),
}
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == _GZIP


def file_format(path: Path, name: str | None = None) -> str:
    """orc, text, or a key of `_READ`. Anything else that is known by sight is refused, under its `name`."""
    name = name or path.name
    with path.open("rb") as file:
        start = file.read(_BYTES_SEEN)
        # An ORC file ends in its signature too, and then a byte for a length.
        file.seek(-min(len(start), 4), os.SEEK_END)
        if start.startswith(b"ORC") and file.read(3) == b"ORC":
            return "orc"
    if is_packed := start.startswith(_GZIP):
        with suppress(OSError, EOFError, zlib.error), gzip.open(path) as packed:  # The reader will say why.
            start = packed.read(_BYTES_SEEN)
    for pattern, (what, way_out) in _REFUSED.items():
        if re.match(pattern, start, re.DOTALL):
            raise InputError(f"{name} is {what}, which cannot be read. {way_out}")
    found = next((format for format, pattern in _READ.items() if re.match(pattern, start, re.DOTALL)), None)
    if is_packed and found not in (None, "json"):
        raise InputError(f"{name} is packed by gzip, which cannot be read. {_UNPACK}")
    is_named_json = Path(name.lower().removesuffix(".gz")).suffix in _JSON_SUFFIXES and start.strip()
    return found or ("json" if is_named_json else "text")
