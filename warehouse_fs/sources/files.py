"""Files, globs and folders, as relations in DuckDB."""

from glob import escape, glob
from pathlib import Path

from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.errors import InputError, not_found
from warehouse_fs.sources.options import Reading
from warehouse_fs.sources.text.delimited import scratch_folder
from warehouse_fs.sources.text.loading import load_text

_DATA_SUFFIXES = {".parquet", ".parq", ".pq", ".csv", ".tsv", ".txt", ".gz"}


def list_files(source: str) -> list[Path]:
    """The files that a path, a glob or a folder stands for, in a fixed order."""
    path = Path(source).expanduser()
    if path.is_file():
        return [path]
    if path.is_dir():
        # Spark and Hive leave markers and checksums, whose names start with _ or a dot, among the data.
        found = [
            file
            for file in path.rglob("*")
            if not any(part.startswith(("_", ".")) for part in file.relative_to(path).parts)
            and (file.suffix.lower() in _DATA_SUFFIXES or not file.suffix)
        ]
    else:
        found = [Path(name) for name in glob(str(path), recursive=True)]  # noqa: PTH207
    if files := sorted(file for file in found if file.is_file()):
        return files
    if path.is_dir() or any(mark in source for mark in "*?["):
        raise InputError(f"No CSV or Parquet files were found at {source}. Check the path.")
    neighbours = path.parent.iterdir() if path.parent.is_dir() else ()
    raise not_found("file", str(path), sorted(map(str, neighbours)))


def file_format(path: Path) -> str:
    """duckdb, parquet, excel or text, by the file's first bytes."""
    with path.open("rb") as file:
        start = file.read(16)
    if start[8:12] == b"DUCK":
        return "duckdb"
    if start[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return "excel"
    return "parquet" if start[:4] == b"PAR1" else "text"


def read_files(
    engine: DuckDB,
    files: list[Path],
    sheet: str | None,
    target: str | None,
    reading: Reading,
    notes: list[str],
) -> str:
    """SQL for the files' rows."""
    formats = {file_format(file) for file in files}
    if len(formats) > 1 or "duckdb" in formats:
        raise InputError(
            "These files are not all Parquet, CSV or Excel. Name one file, or a glob such as *.parquet."
        )
    if formats == {"parquet"}:
        paths = engine.macros.text_array([escape(str(file)) for file in files])
        # Most writers leave NaN out of a column's statistics, by which DuckDB would settle comparisons.
        return f"read_parquet({paths}, can_have_nan = true{', union_by_name = true' * (len(files) > 1)})"
    names = {file: str(file) if len(files) > 1 else file.name for file in files}
    if formats == {"excel"}:
        from warehouse_fs.sources.text.excel import save_sheet

        folder = scratch_folder(engine)
        names = {folder / f"{place}.csv": name for place, name in enumerate(names.values())}
        for file, copy in zip(files, names, strict=True):
            save_sheet(file, sheet, copy)
        reading = reading | {"encoding": None, "delimiter": ","}
    return load_text(engine, names, target, reading, notes)
