"""Marks, odd headers and totals, as other programs leave them."""

import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support.reading import read

AMOUNTS = [12.5, 80.25, 7.75, 41.5, 19.0, 63.5, 30.5, 55.0]
BODY = "".join(f"{'ab'[row % 2]},{amount},{row % 3}\n" for row, amount in enumerate(AMOUNTS))


@pytest.mark.parametrize("before", [1, 30_000])
@pytest.mark.parametrize("mark", ["#DIV/0!", "#VALUE!", ".", "?", "-"])
def test_marks_among_numbers_are_missing_and_counted(save, mark, before):
    found, types, notes = read(save("x,n,y\n" + "1.5,3,a\n" * before + f"{mark},4,b\n" * 3 + f",{mark},b\n"))
    assert (types["x"], types["n"]) == ("DOUBLE", "BIGINT")
    assert (found["x"][-5:], found["n"][-2:]) == ([1.5, None, None, None, None], [4, None])
    assert f"3 of {mark!r} in 'x', 1 of {mark!r} in 'n'" in notes


@pytest.mark.parametrize(("usual", "type"), [("$5", "BIGINT"), ("$5.25", "DOUBLE"), ("2024-01-31", "DATE")])
def test_no_mark_passes_for_a_formatted_value(save, usual, type):
    marks = ["#DIV/0!", "#NAME?", ".", "-", "--", "—", "?"]
    found, types, _ = read(save("x,y\n" + "".join(f"{value},a\n" for value in [usual, *marks])))
    assert (types["x"], found["x"][1:]) == (type, [None] * len(marks))


def test_amounts_among_many_words_are_spelt_plainly(save):
    values = ['"$1,200.50"', "$7.25", "$30.00", "see invoice", "waived"]
    found = read(save("x,y\n" + "".join(f"{value},a\n" for value in values * 4)))[0]
    assert found["x"][:5] == ["1200.50", "7.25", "30.00", "see invoice", "waived"]


def test_a_bare_na_is_missing_where_text_is_quoted(save):
    found = read(save('"","land","grade"\n"1","NA",NA\n"2",NA,"low"\n"3","","high"\n'), "grade")[0]
    assert (found["land"], found["grade"]) == (["NA", None, None], [None, "low", "high"])
    assert read(save('"land","note"\nNA,"a, b"\nFR,c\n'))[0]["land"] == ["NA", "FR"]


@pytest.mark.parametrize("mark", ["\t", " ", ","])
def test_row_names_without_a_heading(save, mark):
    text = '"x"|"churn"\n"Ann"|0.5|"No"\n"Bob"|0.75|"Yes"\n'.replace("|", mark)
    assert read(save(text), "churn")[0] == {
        "column1": ["Ann", "Bob"],
        "x": [0.5, 0.75],
        "churn": ["No", "Yes"],
    }


def test_a_delimiter_after_each_row_is_no_row_name(save):
    with pytest.raises(wfs.InputError):
        read(save('"id","x","y"\n1,5,7,3\n1,6,8,\n'), "y")


@pytest.mark.parametrize("target", ["0", "a", None])
def test_a_file_without_a_header(save, target):
    with pytest.raises(wfs.InputError, match="seems to have no header.*--header-row 0"):
        read(save(BODY), target)
    assert read(save(BODY), header_row=0)[0]["column2"] == AMOUNTS
    assert read(save(BODY), header_row=1)[0]["12.5"] == AMOUNTS[1:]


@pytest.mark.parametrize("header", ["0,1,2", "land,2019,2020", "land,2019-01,2019-02", "a,x,0"])
def test_numbers_can_be_names(save, header):
    assert list(read(save(f"{header}\n{BODY}"))[0]) == header.split(",")


def test_two_headers(save):
    path = save(f",X1,Y\nplan,amount,outcome\n{BODY}")
    found, _, notes = read(path, "Y")
    assert found["X1"] == AMOUNTS and "second header" in notes
    assert read(path, "outcome")[0]["amount"] == AMOUNTS


def test_a_first_row_of_unknowns_is_data(save):
    assert len(read(save(f"plan,x,y\na,unknown,unknown\n{BODY}"))[0]["x"]) == len(AMOUNTS) + 1


@pytest.mark.parametrize(
    "last",
    ["Total,310,7", "Total,310,0.875", "Total,38.75,7", ",310,7", ",310,", "Total,310,7\nAverage,38.75,0.88"],
)
def test_totals_are_left_out(save, last):
    found, _, notes = read(save(f"shop,x,y\n{BODY}{last}\n"), "y")
    assert (found["x"], found["y"]) == (AMOUNTS, [0, 1, 2, 0, 1, 2, 0, 1])
    assert "left out" in notes


def test_totals_may_be_labelled_in_any_column(save):
    found, types, _ = read(
        save("x,y\n" + "".join(f"{x},{x // 50:.0f}\n" for x in AMOUNTS) + "310,Total\n"), "y"
    )
    assert (found["x"], types["y"]) == (AMOUNTS, "BIGINT")


@pytest.mark.parametrize("last", ["Total Wine,20,0,0", "Total,38.75,0,0", ",20,0,0"])
def test_a_real_last_row_stays_beside_zeros(save, last):
    body = "".join(f"shop,{amount},0,0\n" for amount in AMOUNTS)
    assert len(read(save(f"shop,x,refunds,fines\n{body}{last}\n"))[0]["x"]) == len(AMOUNTS) + 1


PASSING = {
    "phone": ["+447700900123", "+15550100"],
    "code": ["12E3", "7"],
    "version": ["1.10", "1.2"],
    "day": ["01/02/2024", "03/04/2024"],
    "name": [" Ann ", "Bob"],
    "fee": ["NA", "$5"],
}


@pytest.fixture
def applicants(save, tmp_path):
    wfs.bins(pd.DataFrame({"x": [1, 2] * 30, "y": [0, 1] * 30}), target="y", save_bins=tmp_path / "bins.json")
    return tmp_path / "bins.json", save(
        pd.DataFrame(PASSING | {"id": [8, 9], "x": ["$1", "$2"]}).to_csv(index=False)
    )


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({}, 2),
        ({"where": "version < 1.15"}, 1),
        ({"query": "SELECT * FROM source WHERE id < 9"}, 1),
        ({"query": f"SELECT {', '.join(PASSING)}, id, x FROM source"}, 2),
    ],
)
def test_apply_passes_other_columns_through_as_written(applicants, options, rows):
    expected = PASSING | {"id": [8, 9], "x": ["1", "2"]}
    assert wfs.apply(*applicants, **options).to_dict("list") == {k: v[:rows] for k, v in expected.items()}


def test_and_so_does_the_command(applicants, cli, tmp_path):
    assert cli("apply", *applicants, "-o", tmp_path / "out.csv").returncode == 0
    written = pd.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)
    assert written[list(PASSING)].to_dict("list") == PASSING


def test_each_file_of_a_folder_loses_its_own_total(save, tmp_path):
    save(f"kind,amount,y\n{BODY}Total,{sum(AMOUNTS)},\n", "parts/1.csv")
    save(f"kind,amount,y\n{BODY}{BODY}Total,{2 * sum(AMOUNTS)},\n", "parts/2.csv")
    assert read(tmp_path / "parts", "y")[0]["amount"] == AMOUNTS * 3


def test_a_footer_does_not_hide_the_total(save):
    found, _, notes = read(save(f"kind,amount,y\n{BODY}Total,{sum(AMOUNTS)},\n,,\nSource: ledger,,\n"), "y")
    assert found["amount"] == AMOUNTS
    assert "footer" in notes


def test_a_column_named_rowid_does_not_hide_the_total(save):
    rows = "".join(f"{9 - place},{line}\n" for place, line in enumerate(BODY.splitlines()))
    found = read(save(f"rowid,kind,amount,y\n{rows},Total,{sum(AMOUNTS)},\n"), "y")[0]
    assert (found["rowid"], found["amount"]) == (list(range(9, 1, -1)), AMOUNTS)


@pytest.mark.parametrize("copies", [1, 5000])
def test_files_joined_end_to_end_have_one_header(save, copies):
    found, types, _ = read(save(f"kind,amount,y\n{BODY * copies}\ufeffkind,amount,y\n{BODY}"), "y")
    assert (types["amount"], found["amount"]) == ("DOUBLE", AMOUNTS * (copies + 1))


def test_a_column_that_starts_late_is_read_as_one_that_starts_early(save):
    blank, filled = ",a\n" * 40_000, "".join(f"${row}.50,b\n" for row in range(500)) + "waived,b\n" * 50
    late, early = (read(save(f"x,y\n{rows}"), "y")[0]["x"] for rows in (blank + filled, filled + blank))
    assert late[40_000:] == early[:550]
    assert late[40_000] == "0.50"


def test_a_first_row_of_words_is_data_if_it_shares_a_level(save):
    assert len(read(save(f"kind,amount,y\na,unknown,none\n{BODY}"), "y")[0]["kind"]) == 9


def test_september_in_four_letters(save):
    found = read(save("day,y\n30 Aug 2024,a\n2 Sept 2024,b\n"))[0]
    assert list(map(str, found["day"])) == ["2024-08-30", "2024-09-02"]


def test_lists_that_pass_for_decimals_get_a_note(save):
    assert "Commas in 'codes'" in read(save('codes,y\n"1,2",a\n"3,4",b\n5,a\n'))[2]
    assert not read(save("codes;y\n1,2;a\n3,4;b\n5;a\n"))[2]
