"""A sheet of a workbook as a CSV file, so that one set of rules finds headers and kinds."""

import csv
import re
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from warehouse_fs.errors import InputError, not_found, some

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def save_sheet(path: Path, name: str, sheet: str | None, destination: Path) -> None:
    try:
        with (
            path.open("rb") as file,
            CalamineWorkbook.from_filelike(file) as workbook,
        ):
            cells = _sheet(workbook, _find_sheet(workbook, sheet)).to_python(skip_empty_area=False)
    except CalamineError as error:
        raise InputError(
            f"{name} cannot be opened as a workbook ({error}). If it is a zip archive, unpack it; "
            "if it has a password or is damaged, save it again from Excel without one."
        ) from error
    with destination.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out, lineterminator="\n").writerows(map(_as_text, row) for row in cells)


def _sheet(workbook: CalamineWorkbook, name: str) -> CalamineSheet:
    return workbook.get_sheet_by_name(name, load_merged_cells=False)


def _find_sheet(workbook: CalamineWorkbook, name: str | None) -> str:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if name is not None:
        for sheet in sheets:
            if sheet.name.strip().casefold() == name.strip().casefold():
                return sheet.name
        raise not_found("sheet", name, (sheet.name for sheet in sheets))
    shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if len(shown) > 1:
        shown = [name for name in shown if _sheet(workbook, name).height] or shown[:1]
    if len(shown) != 1:
        raise InputError(f"Name the sheet to read: {some(shown or workbook.sheet_names)}.")
    return shown[0]


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        # Excel holds every number as a double. A fourth decimal keeps 1.234 from being read as 1234.
        text = str(int(cell)) if cell.is_integer() and abs(cell) < 2**63 else repr(cell)
        return text + "0" if _LIKE_THOUSANDS.fullmatch(text) else text
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
