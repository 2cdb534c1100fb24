"""Results as CSV, JSON, Parquet and a plain web page."""

import json
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import pandas as pd
import pyarrow as pa

from warehouse_fs.atomic import replacing
from warehouse_fs.engines import to_frame
from warehouse_fs.errors import InputError
from warehouse_fs.output.report import pages

# Text that a spreadsheet would run as a formula. A plain signed number is harmless.
_FORMULA = r"^(?![-+](?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\Z)(?=[\t\r]|\s*[-+=@])"


def as_csv(frame: pd.DataFrame, header: bool = True) -> str:
    """Full precision. Text that starts like a formula gets a leading apostrophe, so that it stays text."""

    def as_text(values: pd.Series) -> pd.Series:
        return values.astype(object).replace(_FORMULA, "'", regex=True)

    safe = frame.apply(lambda values: values if pd.api.types.is_numeric_dtype(values) else as_text(values))
    return safe.to_csv(
        index=False, header=header and list(as_text(frame.columns.to_series())), lineterminator="\n"
    )


def as_json(frame: pd.DataFrame) -> str:
    """A list of objects, in full precision. JSON has no infinity, so that is written as text."""
    plain = frame.astype(object).where(frame.notna(), None)
    plain = plain.mask(plain == float("inf"), "Infinity").mask(plain == float("-inf"), "-Infinity")
    records = (json.dumps(row, ensure_ascii=False, default=str) for row in plain.to_dict("records"))
    return "[" + ",\n ".join(records) + "]\n"


TEXT_FORMATS: dict[str, Callable[[pd.DataFrame], str]] = {"csv": as_csv, "json": as_json}


def check_suffix(path: Path) -> None:
    suffixes = [".csv", ".json", ".parquet", ".html"]
    if path.suffix.lower() not in suffixes:
        raise InputError(
            f"Cannot tell which format {path.name} should have. End its name in {', '.join(suffixes)}."
        )


def write(frame: pd.DataFrame, path: Path) -> None:
    """Write in the format of the file's extension."""
    if pages.is_page(path):
        pages.write_table(frame, path)
        return
    format_name = path.suffix.lower().removeprefix(".")
    with replacing(path) as draft:
        if format_name == "parquet":
            plain = frame.copy(deep=False)
            plain.attrs = {}
            plain.to_parquet(draft, index=False)
        else:
            draft.write_text(TEXT_FORMATS[format_name](frame), encoding="utf-8", newline="")


def write_pieces(pieces: Iterator[pa.Table], path: Path) -> None:
    """As `write`. CSV and Parquet take one piece at a time, so the whole need not fit in memory."""
    first = next(pieces)
    if path.suffix.lower() == ".parquet":
        from pyarrow.parquet import ParquetWriter

        with replacing(path) as draft, ParquetWriter(draft, first.schema) as writer:
            for piece in chain([first], pieces):
                writer.write_table(piece)
    elif path.suffix.lower() == ".csv":
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines(
                as_csv(to_frame(piece), header=piece is first) for piece in chain([first], pieces)
            )
    else:
        write(to_frame(pa.concat_tables([first, *pieces])), path)
