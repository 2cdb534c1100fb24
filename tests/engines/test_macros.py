"""What holds for the macros, and the SQL that they write, without an engine."""

import re
from dataclasses import fields
from importlib.metadata import version

import pytest
from jinja2 import UndefinedError

import warehouse_fs as wfs
from warehouse_fs.job import Job
from warehouse_fs.render import DIALECTS, MACRO_FOLDER, macros

TYPES = {"x": "double", "y": "int"}
LONGEST_LINE = 110
LONGEST_RENDERED_LINE = 160


def test_a_job_has_the_same_fields_in_jinja_and_in_python():
    assert set(macros("duckdb").job("t", TYPES, "y", ["x"])) == {field.name for field in fields(Job)}


def test_a_mistyped_field_fails():
    job = macros("duckdb").job("t", TYPES, "y", ["x"])
    with pytest.raises(wfs.InputError, match="no field named 'bims'"):
        macros("duckdb").revised(job, bims=5)
    job["wieght"] = job.pop("weight")
    with pytest.raises(UndefinedError, match="weight"):
        macros("duckdb").score_query(job)


def test_macros_have_short_lines_and_only_dialects_ask_for_the_engine():
    for path in MACRO_FOLDER.rglob("*.sql"):
        text = path.read_text()
        assert max(map(len, text.splitlines())) <= LONGEST_LINE, path.name
        asks_by_right = path.parent.name == "dialects" or path.name == "operations.sql"
        assert asks_by_right or not re.search(r"adapter\.type|engine_name", text), path.name


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    "options", [{}, {"result": "bins"}, {"result": "drift", "by": "signed_up"}, {"weight": "tenure"}], ids=str
)
def test_rendered_sql_is_fit_for_review(fixtures, dialect, options):
    lines = wfs.sql(
        schema=fixtures / "customers.ddl", target="churn", dialect=dialect, **options
    ).splitlines()
    assert version("warehouse-fs") in lines[0] and "customers" in lines[1] and "churn" in lines[2]
    assert max(map(len, lines)) <= LONGEST_RENDERED_LINE
    dead = r"[ (]1 \* |\* 1[ ,)]|(AND|OR|WHEN|NOT) (true|false)\b|\b(true|false) (AND|OR)\b"
    assert not [line for line in lines if re.search(dead, line)]
