import zipfile
from datetime import date, datetime

import pandas as pd
import pytest
import xlsxwriter

import warehouse_fs as wfs
from warehouse_fs.errors import InputError
from warehouse_fs.sources import open_table


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        path = tmp_path / "book.xlsx"
        with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy hh:mm"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for place, row in enumerate(rows):
                    sheet.write_row(place, 0, row)
        return path

    return write


def read(path, sheet=None, target=None):
    with open_table(path, sheet, target=target) as table:
        return table.engine.fetch(f"FROM {table.sql}").to_pydict(), list(table.types.values())


def test_cells_keep_their_meaning(workbook):
    rows = [
        [None, "Customers"],
        [],
        [None, "id", "rate", "typed", "code", "day", "seen", "vip", "land", 2024],
        [None, 1, 1.234, "1,5", "007", date(2024, 2, 1), datetime(2024, 2, 1, 9, 30), True, "NA", "Yes"],
        [],
        [None, 2, "N/A", "2,5", "12", date(2024, 3, 2), datetime(2024, 2, 2), False, 'a,\n"b"', "yes"],
    ]
    found, types = read(workbook(Data=rows), target="2024")
    assert found == {
        "id": [1, 2],
        "rate": [1.234, None],
        "typed": [1.5, 2.5],
        "code": ["007", "12"],
        "day": [date(2024, 2, 1), date(2024, 3, 2)],
        "seen": [datetime(2024, 2, 1, 9, 30), datetime(2024, 2, 2)],
        "vip": ["TRUE", "FALSE"],
        "land": ["NA", 'a,\n"b"'],
        "2024": ["Yes", "Yes"],
    }
    assert types[:3] == ["BIGINT", "DOUBLE", "DOUBLE"]


def test_a_sheet_scores_as_the_same_frame_does(workbook):
    rows = [[row % 7 + 0.5, "abc"[row % 3], "Yes" if row % 7 > 3 else "No"] for row in range(200)]
    expected = wfs.score(pd.DataFrame(rows, columns=["x", "plan", "y"]), target="y")
    pd.testing.assert_frame_equal(wfs.score(workbook(Data=[["x", "plan", "y"], *rows]), target="y"), expected)


def test_a_sheet_is_a_table(workbook):
    path = workbook(Customers=[["x"], [1]], Orders=[["x"], [2]])
    assert read(path, "orders")[0] == {"x": [2]}
    with pytest.raises(InputError, match="Name the sheet to read: 'Customers', 'Orders'"):
        read(path)
    with pytest.raises(InputError, match="Did you mean 'Orders'"):
        read(path, "ordrs")


def test_empty_sheets_do_not_count(workbook):
    assert read(workbook(Sheet1=[], Data=[["x"], [1]]))[0] == {"x": [1]}
    with pytest.raises(InputError, match="book.xlsx is empty"):
        read(workbook(Sheet1=[], Sheet2=[]))


def test_a_damaged_workbook_and_a_zip_archive(workbook):
    path = workbook(Data=[["x"], [1]])
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match="cannot be opened as a workbook"):
        read(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("data.csv", "x\n1\n")
    with pytest.raises(InputError, match="unpack it"):
        read(path)


def test_numbers_pass_through_apply_as_numbers(workbook, tmp_path):
    prices = [2, 1.125, 0.5] * 20
    path = workbook(
        Data=[["x", "price", "y"], *([row % 4, price, row % 2] for row, price in enumerate(prices))]
    )
    wfs.bins(path, target="y", features="x", save_bins=tmp_path / "bins.json")
    assert wfs.apply(tmp_path / "bins.json", path)["price"].tolist() == prices
