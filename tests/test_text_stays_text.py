"""Users' names and values stay text wherever they go."""

import csv
import io
from hashlib import md5
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import jinja2
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

import warehouse_fs as wfs
from warehouse_fs.atomic import replacing
from warehouse_fs.engines.duckdb import DuckDB
from warehouse_fs.output import files, scores
from warehouse_fs.output.report.pages import Run
from warehouse_fs.render import macros

PIECES = [
    "'",
    '"',
    "`",
    "\\",
    "{{ 7 * 7 }}",
    "{% if",
    "{#",
    "${env:HOME}",
    ";",
    "--",
    "/*",
    "\x1b[2J",
    "\x07",
    "=",
    "+",
    "@",
    "[red]",
    "%s",
    "{0}",
    "年",
    "\n",
    " ",
    "u0041",
    "a",
]
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)


@settings(max_examples=3)
@given(st.lists(hostile, min_size=60, max_size=60))
def test_in_sql_on_each_engine(warehouse, texts):
    spelling = macros(warehouse.dialect)
    hashes = (f"{spelling.md5_digits(spelling.text(value))} AS c{index}" for index, value in enumerate(texts))
    statement = "SELECT " + ", ".join(hashes)
    assert jinja2.Template(statement).render() == statement
    assert list(warehouse.run(statement).iloc[0]) == [md5(value.encode()).hexdigest() for value in texts]


@settings(max_examples=10)
@given(hostile, hostile)
def test_as_names_and_levels_from_table_to_terminal(name, level):
    frame = pd.DataFrame({name: [level, "plain"] * 2, "label": [level, level, "other", "other"]})
    bins = wfs.bins(frame, target="label", event=level)
    assert set(bins["feature"]) == {name} and set(bins["bin"]) == {level, "plain"}

    connection = duckdb.connect()
    connection.register("t", frame)
    as_dbt_model = jinja2.Template(wfs.sql(frame, "t", target="label")).render()
    assert list(connection.sql(as_dbt_model).df()["feature"]) == [name]

    screen = Console(file=io.StringIO(), width=400)
    screen.print(scores.bins_view(bins))
    assert all(mark.isprintable() for mark in screen.file.getvalue().replace("\n", ""))
    assert screen.file.getvalue().count("[red]") == (name + level).count("[red]")


@given(hostile)
def test_in_csv_for_a_spreadsheet(text):
    header, row = csv.reader(
        io.StringIO(files.as_csv(pd.DataFrame({text: [text], "number": [-1.5], "level": ["-1"]})))
    )
    for cell in (header[0], row[0]):
        assert not cell.lstrip().startswith(("=", "+", "-", "@"))
        assert cell in (text, "'" + text)
    assert row[1:] == ["-1.5", "-1"]


@given(hostile.filter(lambda text: text and "\0" not in text))
def test_in_csv_that_duckdb_writes(text):
    engine = DuckDB(duckdb.connect())
    frame = pd.DataFrame({text: [text], "number": [-1.5], "level": ["-1"]})
    with TemporaryDirectory() as folder:
        files.write_select(
            engine, f"FROM {engine.register(frame)}", Path(folder, "out.csv"), Run("apply", {})
        )
        header, row = csv.reader(io.StringIO(Path(folder, "out.csv").read_bytes().decode(), newline=""))
    for cell in (header[0], row[0]):
        assert not cell.lstrip().startswith(("=", "+", "-", "@"))
        assert cell in (text, "'" + text)
    assert row[1:] == ["-1.5", "-1"]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "out.csv") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.csv", "old")]
