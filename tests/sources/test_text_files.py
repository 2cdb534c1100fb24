import csv
import gzip
import io
import tempfile
from datetime import date, datetime

import duckdb
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import warehouse_fs as wfs
from tests.support.reading import read
from warehouse_fs.errors import InputError
from warehouse_fs.render import macros
from warehouse_fs.sources import open_beside, open_table

CLEAN = """id,country,signup,income,churn
1,NA,2024-01-31,1234.5,Yes
2,FR,2024-02-01,,No
3,NA,2024-03-02,-20.25,Yes
"""
TYPES = {"id": "BIGINT", "country": "VARCHAR", "signup": "DATE", "income": "DOUBLE", "churn": "VARCHAR"}
VALUES = {
    "id": [1, 2, 3],
    "country": ["NA", "FR", "NA"],
    "signup": [date(2024, 1, 31), date(2024, 2, 1), date(2024, 3, 2)],
    "income": [1234.5, None, -20.25],
    "churn": ["Yes", "No", "Yes"],
}
MANY = 30_000
"""More rows than are previewed."""


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def column(values, delimiter=","):
    return as_csv([["x", "y"], *([value, "a"] for value in values)], delimiter)


SAVED_AS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
    "thousands": CLEAN.replace("1234.5", '"1,234.5"'),
    "currency": CLEAN.replace("1234.5", '"$1,234.50"').replace("-20.25", "($20.25)"),
    "byte-order mark": "\ufeff" + CLEAN.replace("id", '"id"'),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "title": "Customers, by month\n\n" + CLEAN,
    "padded title": "Churn,,,,\nExported,2024-05-01,,,\n,,,,\n" + CLEAN,
    "quoted title": '"Best" customers\n' + CLEAN,
    "title on two lines": '"Customers\nof 2024",,,,\r\n' + CLEAN.replace("\n", "\r\n"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n2", "\n\n,,,,\n2") + ",,,,\n\n",
    "line of spaces": CLEAN.replace("\n2", "\n  \n2"),
    "padded": CLEAN.replace(",", " , "),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "day first": CLEAN.replace("2024-01-31", "31/01/2024")
    .replace("2024-02-01", "01/02/2024")
    .replace("2024-03-02", "2/3/2024"),
    "gzip": gzip.compress(CLEAN.encode()),
} | {mark: CLEAN.replace(",,", f",{mark},") for mark in ("NA", "N/A", "NULL", "\\N", "NaN", " ")}


@pytest.mark.parametrize("target", ["CHURN", None])
@pytest.mark.parametrize("way", SAVED_AS)
def test_each_way_of_saving_gives_the_clean_table(save, way, target):
    assert read(save(SAVED_AS[way]), target)[:2] == (VALUES, TYPES)


@pytest.mark.parametrize(
    ("texts", "type", "values"),
    [
        (["9007199254740993", "-9223372036854775807"], "BIGINT", [2**53 + 1, 1 - 2**63]),
        (["18446744073709551615", "1"], "VARCHAR", ["18446744073709551615", "1"]),
        (["007", "12"], "VARCHAR", ["007", "12"]),
        (["yes", "no", "true"], "VARCHAR", ["yes", "no", "true"]),
        (["NA", "NA", "", "\\N"], "VARCHAR", ["NA", "NA", None, None]),
        (["Zu\u0308rich", " Zürich\u00a0"], "VARCHAR", ["Zürich", "Zürich"]),
        (["1e3", ".5", "-inf", "nan"], "DOUBLE", [1000, 0.5, float("-inf"), None]),
        (["1,234", "12", "1,23,456"], "BIGINT", [1234, 12, 123456]),
        (["12%", "-0.5 %", "0", "NA"], "DOUBLE", [12, -0.5, 0, None]),
        (["12%", "0.12"], "VARCHAR", ["12%", "0.12"]),
        (["1\u00a0234,5 €", "−2 €", "3,5-", "1,5E-2"], "DOUBLE", [1234.5, -2, -3.5, 0.015]),
        (["-$5", "$-6", "$ 7"], "BIGINT", [-5, -6, 7]),
        (["1/31/24", "2/1/2024"], "DATE", [date(2024, 1, 31), date(2024, 2, 1)]),
        (["01.02.2024"], "DATE", [date(2024, 2, 1)]),
        (["01/01/2024"], "DATE", [date(2024, 1, 1)]),
        (["31-Jan-24", "1 March 2024"], "DATE", [date(2024, 1, 31), date(2024, 3, 1)]),
        (["Dec-2015", "march 2016", "NA"], "DATE", [date(2015, 12, 1), date(2016, 3, 1), None]),
        (["2015-12", "2016/01"], "DATE", [date(2015, 12, 1), date(2016, 1, 1)]),
        (["12/2015", "1/2016"], "DATE", [date(2015, 12, 1), date(2016, 1, 1)]),
        (["2011-12", "2012-13"], "VARCHAR", ["2011-12", "2012-13"]),
        (["Marketing 2015"], "VARCHAR", ["Marketing 2015"]),
        (["-", "+", "?"], "VARCHAR", ["-", "+", "?"]),
        (["Jan 31, 2024"], "DATE", [date(2024, 1, 31)]),
        (["2024-01-31", "2024/1/2 9:30"], "TIMESTAMP", [datetime(2024, 1, 31), datetime(2024, 1, 2, 9, 30)]),
        (["2024-01-31T10:00:00+02:00"], "TIMESTAMP", [datetime(2024, 1, 31, 8)]),
        (["1/31/2024 1:05 PM"], "TIMESTAMP", [datetime(2024, 1, 31, 13, 5)]),
        (["31.01.2024 13:05:01.5"], "TIMESTAMP", [datetime(2024, 1, 31, 13, 5, 1, 500_000)]),
    ],
)
def test_kinds(save, texts, type, values):
    found, types, _ = read(save(column(texts)))
    assert (found["x"], types["x"]) == (values, type)


@pytest.mark.parametrize(
    ("usual", "last", "type", "value"),
    [
        ("12", "1.5", "DOUBLE", 1.5),
        ("12", "007", "VARCHAR", "007"),
        ("12", "0x1F", "VARCHAR", "0x1F"),
        ("1.5", "1_000", "VARCHAR", "1_000"),
        ("12", "99999999999999999999", "VARCHAR", "99999999999999999999"),
        ("12", "NULL", "BIGINT", None),
        ("12", "1e2", "DOUBLE", 100),
        ("12", "+5", "BIGINT", 5),
        ("12", "x", "VARCHAR", "x"),
        ("1.5", "01.5", "VARCHAR", "01.5"),
        ("1.5", "-01.5", "VARCHAR", "-01.5"),
        ("1.5", "+-1.5", "VARCHAR", "+-1.5"),
        ("1.5", "1E2345", "VARCHAR", "1E2345"),
        ("1.5", "NaN", "DOUBLE", None),
        ("1.5", "#REF!", "DOUBLE", None),
        ("a", " b", "VARCHAR", "b"),
        ("a", "b ", "VARCHAR", "b"),
        ("a", " ", "VARCHAR", None),
        ("a", "u\u0308", "VARCHAR", "ü"),
        ("12", "$1,200", "BIGINT", 1200),
        ("", "2.5", "DOUBLE", 2.5),
        ("NA", "FR", "VARCHAR", "FR"),
        ("01/02/2024", "13/02/2024", "DATE", date(2024, 2, 13)),
        ("01/02/2024", "02/13/2024", "DATE", date(2024, 2, 13)),
        ("2024-01-01", "2024-01-01 10:00", "TIMESTAMP", datetime(2024, 1, 1, 10)),
        ("2024-01-01", "2024-02-31", "VARCHAR", "2024-02-31"),
    ],
)
def test_the_last_row_counts(save, usual, last, type, value):
    found, types, _ = read(save(column([usual] * MANY + [last])))
    assert (types["x"], found["x"][-1], len(found["x"])) == (type, value, MANY + 1)


@given(st.lists(st.text("0123456789.e-+ _", min_size=1, max_size=4), min_size=1, max_size=20))
def test_what_the_macros_call_a_number_is_read_as_that_number(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("numbers") / "data.csv"
    path.write_text(as_csv([[f"x{place}" for place in range(len(texts) + 1)], [*texts, "a"]]), newline="")
    found, types, _ = read(path)
    for place, text in enumerate(texts):
        if duckdb.connect().execute(f"SELECT {macros('duckdb').is_number_text('?')}", [text]).fetchone()[0]:
            assert found[f"x{place}"] == [float(text)]
        elif not text.strip().endswith("-"):
            assert types[f"x{place}"] == "VARCHAR"


@given(
    st.lists(st.text("ab#\"',;|\t\n\\{", max_size=6).map("<{}>".format), min_size=1, max_size=8),
    st.sampled_from(",;\t|"),
)
def test_awkward_names_and_values_survive(tmp_path_factory, values, delimiter):
    name = "".join(values[0].split())
    path = tmp_path_factory.mktemp("awkward") / "it's [1].csv"
    path.write_text(as_csv([[name, "y"], *([value, "a"] for value in values)], delimiter), newline="")
    assert read(path, "y")[0] == {name: values, "y": ["a"] * len(values)}


def test_a_stray_word_is_named_and_numeric_overrides_it(save):
    rows = [[f"{row % 100},5", "ab"[row % 100 < 50]] for row in range(MANY)]
    path = save(as_csv([["x", "y"], *rows, ["unknown", "a"]], ";"))
    _, types, notes = read(path)
    assert types["x"] == "VARCHAR"
    assert "'unknown'" in notes and "--numeric" in notes
    scored = wfs.score(path, target="y", numeric="x").iloc[0]
    assert scored["kind"] == "numeric" and scored["gain"] > 0.9


def test_two_currencies_are_not_one_number(save):
    _, types, notes = read(save(column(["$5", "$6", "€7"])))
    assert types["x"] == "VARCHAR" and "€7" in notes


@pytest.mark.parametrize(
    ("text", "option", "readings"),
    [
        ("01/02/2024", "date_order", {"dmy": date(2024, 2, 1), "mdy": date(2024, 1, 2)}),
        ("1.234", "decimal", {".": 1.234, ",": 1234}),
        ("1,234", "decimal", {".": 1234, ",": 1.234}),
    ],
)
def test_an_ambiguous_value_needs_an_option(save, text, option, readings):
    path = save(column([text], ";"))
    with pytest.raises(InputError, match=f"'{text}' in the column 'x'.*--{option.replace('_', '-')}"):
        read(path)
    for choice, value in readings.items():
        assert read(path, **{option: choice})[0]["x"] == [value]


def test_other_columns_settle_an_ambiguous_one_if_they_agree(save):
    found = read(save("a;b;c;d\n1.234;0,5;01/02/2024;13/02/2024\n"))[0]
    assert (found["a"], found["c"]) == ([1234], [date(2024, 2, 1)])
    with pytest.raises(InputError, match="--decimal"):
        read(save("a;b;c\n1.234;0,5;0.5\n"))


def test_the_target_has_one_class_for_all_letter_cases(save):
    found, _, notes = read(save("x,Churn\nA,yes\na,Yes\nA,YES\nA,Yes\nA,no\nA,\n"), "churn")
    assert found == {"x": list("AaAAAA"), "Churn": ["Yes"] * 4 + ["no", None]}
    assert "'YES' as 'Yes'" in notes


def test_levels_that_look_alike_are_kept_and_reported(save):
    found, _, notes = read(save(column(["NA", "FR", "na"])))
    assert found["x"] == ["NA", "FR", "na"] and "'NA' and 'na'" in notes


@pytest.mark.parametrize("name", ['"size" in', '5" disk', '"a""b"', '"a,b"', ' "a"', '"a\\"'])
def test_quotes_in_the_header_cost_no_rows(save, name):
    assert read(save(f'x,{name}\n1,"a"\n2,"b"\n3,c\n'))[0]["x"] == [1, 2, 3]


def test_a_header_with_a_gap_is_no_title(save):
    assert read(save("a,,y\n1,2,3\n"))[0] == {"a": [1], "column2": [2], "y": [3]}


def test_blank_and_repeated_names(save):
    found, _, notes = read(save(',age,Age,age_2,"two\nlines"\r\n0,1,2,3,4\r\n'))
    assert found == {"column1": [0], "age": [1], "Age_3": [2], "age_2": [3], "two lines": [4]}
    assert "Age_3" in notes


def test_the_target_finds_the_header_under_a_full_row(save):
    path = save("who,what,outcome\nid,plan,churn\n1,a,Yes\n")
    expected = {"id": [1], "plan": ["a"], "churn": ["Yes"]}
    found, _, notes = read(path, "churn")
    assert found == expected and "Line 2" in notes
    assert read(path, header_row=2)[0] == expected


@pytest.mark.parametrize(("target", "advice"), [("chrn", "Did you mean 'churn'"), ("No", "'country'")])
def test_a_wrong_target_is_compared_with_the_real_header(save, target, advice):
    with pytest.raises(InputError, match=advice):
        wfs.score(save(SAVED_AS["padded title"]), target=target)


def test_a_named_delimiter(save):
    assert read(save("a b\n1 2\n"), delimiter=" ")[0] == {"a": [1], "b": [2]}


def test_rows_that_look_like_comments_are_rows(save):
    assert read(save("x,y\n#1,a\n2,b\n#3,c\n"))[0]["x"] == ["#1", "2", "#3"]


def test_quotes_as_spark_escapes_them(save):
    assert read(save('x,y\n"a \\"b\\", c",d\n'))[0] == {"x": ['a "b", c'], "y": ["d"]}


@pytest.mark.parametrize("before", [3, MANY])
@pytest.mark.parametrize(
    ("line", "cause"), [("1,a,b", "more values"), ("1", "fewer values"), ('1,"a', "stray quote")]
)
def test_a_broken_row_is_refused_by_its_line(save, before, line, cause):
    with pytest.raises(InputError, match=f"Line {before + 3:,} of data.csv has.* {cause}"):
        read(save("Title\nx,y\n" + "1,a\n" * before + line + "\n2,b\n"), "y")


def test_rows_swallowed_by_two_stray_quotes_are_reported(save):
    assert "swallowed" in read(save('x,y,z\n1,"a,b\n2,c,d\n3,e",f\n'))[2]
    assert read(save('x,y,z\n1,"Paris,\nFrance",f\n'))[2] == ""


@pytest.mark.parametrize(
    ("encoding", "word"), [("gbk", "北京"), ("cp1252", "€té"), ("utf-16", "Köln"), ("utf-16-le", "Koeln")]
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_encoding_works_when_named(save, encoding, word, pack):
    path = save(pack(column(["a"] * MANY + [word]).encode(encoding)))
    assert read(path, encoding=encoding)[0]["x"][-2:] == ["a", word]
    with pytest.raises(InputError, match="data.csv is not UTF-8.*--encoding"):
        read(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\n \n", "is empty"),
        (b"x,y\n", "no rows"),
        (b'"x,y\n1,a\n', "never closes"),
        (bytes(range(256)), "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-20], "cut short"),
        (gzip.compress(column(range(10 * MANY)).encode())[:-20], "cut short"),
    ],
    ids=["empty", "blank", "header", "open quote", "binary", "short gzip", "long gzip"],
)
def test_files_without_a_table(save, content, cause):
    with pytest.raises(InputError, match=cause):
        read(save(content), "y")


@pytest.mark.parametrize(
    "option",
    [{"encoding": "klingon"}, {"decimal": "x"}, {"delimiter": "ab"}, {"header_row": -1}, {"header_row": 9}],
)
def test_bad_options(save, option):
    with pytest.raises(InputError, match=next(iter(option)).replace("_", "-")):
        read(save(CLEAN), **option)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_partitioned_folder(save, tmp_path, encoding):
    save("x,y\n1,a\n".encode(encoding), "month=1/land=NA/part-0.csv")
    save("Y;x\nb;2,5\n".encode(encoding), "month=2/land=a%20b/part-0.csv")
    save("x,y\n3,c\n".encode(encoding), "month=__HIVE_DEFAULT_PARTITION__/land=FR/part-0.csv")
    save("", "month=2/land=FR/part-1.csv")
    save("", "_SUCCESS")
    found, types, notes = read(tmp_path, "y", encoding=encoding)
    rows = sorted(zip(found["x"], found["y"], found["month"], found["land"], strict=True))
    assert rows == [(1, "a", 1, "NA"), (2.5, "b", 2, "a b"), (3, "c", None, "FR")]
    assert notes == ""


def test_a_glob_of_files_with_different_columns(save, tmp_path):
    save("x,y\n1,a\n", "a.csv")
    save("z,y\n2,b\n", "b.csv")
    found, _, notes = read(tmp_path / "*.csv")
    assert found == {"x": [1, None], "y": ["a", "b"], "z": [None, 2]}
    assert "a.csv has no values for 'z'" in notes
    save("z,y\n2,b\n3\n", "b.csv")
    with pytest.raises(InputError, match="Line 3 of .*b.csv"):
        read(tmp_path / "*.csv")


def test_no_copy_is_left_behind(save, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    read(save(CLEAN.encode("utf-16")), encoding="utf-16")
    with pytest.raises(InputError, match="fewer values"):
        read(save(CLEAN + "4\n"))
    assert not list(scratch.glob("warehouse-fs-*"))


def test_a_second_reading_spares_the_transaction_of_a_caller(save):
    connection = duckdb.connect()
    connection.execute("BEGIN; CREATE TABLE mine AS SELECT 1 AS x")
    with open_table(connection, "mine") as table:
        assert open_beside(table, save(column(["1"] * MANY + ["word"]))).types["x"] == "VARCHAR"
    assert connection.sql("SELECT table_name FROM duckdb_tables()").fetchall() == [("mine",)]


def test_the_command_takes_the_options(save, cli):
    path = save("x;y\n" + "1.234;a\n5.678;b\n" * 20)
    assert "--decimal" in cli("score", path, "--target", "Y").stderr
    result = cli("bins", path, "--target", "Y", "--decimal", ",", "--format", "csv")
    assert 1234 <= pd.read_csv(io.StringIO(result.stdout))["upper"][0] < 5678


def test_blank_charges_in_the_telco_file_are_missing_numbers(public_data):
    path = public_data / "WA_Fn-UseC_-Telco-Customer-Churn.csv"
    charges = pd.to_numeric(pd.read_csv(path)["TotalCharges"], errors="coerce")
    assert read(path, where="TotalCharges > 100")[0]["TotalCharges"] == charges[charges > 100].tolist()
