"""What the file holds and withholds, and the ways to ask for it."""

import html
import re

import duckdb
import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from warehouse_fs.output import files
from warehouse_fs.output.report.pages import Run


@pytest.fixture(scope="module")
def people():
    place = np.arange(600)
    return pd.DataFrame(
        {
            "account": place + 7_654_000,
            "email": [f"secret{number}@mail" for number in place],
            "passport": [f"secret-{number}" if number < 50 else None for number in place],
            "town": [f"big{number % 20:02}" if number < 500 else f"small{number % 25}" for number in place],
            "amount": np.random.default_rng(0).normal(place >= 400).round(2),
            "half": place % 2,
            "y": place >= 400,
        }
    )


def read(path):
    return html.unescape(path.read_text(encoding="utf-8"))


def sections(path):
    return re.findall(r'<section id="(\w+)"', read(path))


def statements(path):
    return re.findall(r"<pre>(.*?)</pre>", read(path), re.DOTALL)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"binning": "mdl"},
        {"by": "half", "drift": "half"},
        {"by": "email"},
        {"where": "email NOT IN ('secret3@mail') AND account <> 7654005 AND half < 9"},
        {"query": "SELECT * FROM source WHERE lower(email) <> 'secret3@mail'"},
        {"use_bins": True},
    ],
    ids=lambda options: "-".join(options),
)
def test_no_identifiers_and_no_small_levels(write, people, tmp_path, options):
    if "use_bins" in options:
        options = {"use_bins": tmp_path / "bins.json"}
        wfs.bins(people, target="y", save_bins=options["use_bins"])
    text = read(write(people, target="y", **options))
    assert not re.findall(r"secret|small\d|7\.?654\d\d\d", text)
    assert len(set(re.findall(r"big\d\d", text))) == 20
    assert ("half < 9" in text) == ("where" in options)


def test_pooled_levels_keep_their_rows_and_events(write, people):
    text = read(write(people, target="y", features="town"))
    assert "<td>(other)</td><td>100</td><td>100</td>" in text


@pytest.mark.parametrize(
    "options",
    [{"where": "amount > -1"}, {"binning": "mdl", "exclude": "account"}, {"query": "FROM source LIMIT 500"}],
)
def test_the_printed_sql_gives_the_results(write, people, options):
    score, drift = statements(write(people, target="y", drift="half", **options))
    database = duckdb.connect()
    database.register("source", people)
    for statement, expected in [
        (score, wfs.score(people, target="y", **options)),
        (drift, wfs.drift(people, target="y", by="half", **options)),
    ]:
        pd.testing.assert_frame_equal(database.sql(statement).df(), expected, check_dtype=False)


def test_each_engine_reports_and_runs_its_printed_sql(live, people, tmp_path):
    name, path = live.load(people[["email", "town", "amount", "y"]]), tmp_path / "report.html"
    scores = wfs.report(live.source, name, output=path, target="y")
    assert "secret" not in read(path)
    assert "<td>big07</td><td>25</td><td>5</td>" in read(path)
    again = live.run(statements(path)[0].replace("FROM source", f"FROM {name}"))
    pd.testing.assert_frame_equal(again, scores, check_dtype=False)


def test_the_same_input_gives_the_same_file(write, people):
    first = write(people, target="town", drift="half").read_bytes()
    assert write(people, target="town", drift="half").read_bytes() == first


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("score --target churn --by region --drift signed_up", "ranking segments drift bins provenance"),
        ("bins --target churn", "ranking bins provenance"),
        ("drift --by signed_up --target churn", "ranking drift bins provenance"),
        ("drift --by signed_up --period week", "drift provenance"),
    ],
)
def test_commands(cli, fixtures, tmp_path, arguments, expected):
    done = cli(*arguments.split(), fixtures / "customers.csv", "-o", tmp_path / "report.HTML")
    assert (done.returncode, done.stdout) == (0, "")
    assert "Wrote" in done.stderr
    assert sections(tmp_path / "report.HTML") == expected.split()
    assert not re.search(r"C\d{5}", read(tmp_path / "report.HTML"))


def test_drift_in_score_needs_a_report(cli, fixtures):
    done = cli("score", fixtures / "customers.csv", "--target", "churn", "--drift", "signed_up")
    assert done.returncode == 1
    assert "-o report.html" in done.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "--target"),
        ({"drift": "half", "by": "town"}, "--target"),
        ({"target": "y", "drift": "halve"}, "Did you mean 'half'"),
        ({"target": "y", "output": "report.csv"}, r"in \.html"),
        ({"target": "y", "output": "absent/report.html"}, "folder that exists"),
    ],
)
def test_bad_input_leaves_an_earlier_report_alone(people, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "report.html").write_text("earlier")
    with pytest.raises(wfs.InputError, match=message):
        wfs.report(people, **{"output": "report.html"} | options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_drift_of_nested_columns_alone_is_refused(write):
    with pytest.raises(wfs.InputError, match="Nested"):
        write(pd.DataFrame({"week": [1, 2], "tags": [["a"], ["b"]]}), drift="week")


def test_blank_and_invisible_levels_can_be_told_apart(write):
    text = read(write(pd.DataFrame({"x": ["", "a ", "a", "a\u202e"] * 2, "y": [0, 1] * 4}), target="y"))
    assert re.findall(r"<tr><td>(.*?)</td>", text) == ["''", "a", "'a '", r"a\u202e"]


def test_a_plain_page_has_the_notes_and_a_limit(tmp_path):
    frame, run = pd.DataFrame({"rank": [1]}), Run("jmi", {"source": "table.csv"})
    frame.attrs["notes"] = ["Left out: <u>"]
    files.write(frame, tmp_path / "picks.html", run)
    assert "Left out: &lt;u&gt;" in (tmp_path / "picks.html").read_text(encoding="utf-8")
    with pytest.raises(wfs.InputError, match=r"Write \.csv"):
        files.write(pd.DataFrame({"rank": range(250_001)}), tmp_path / "picks.html", run)


def test_means_withhold_a_lone_amount_and_survive_a_vast_one(write):
    data = pd.DataFrame({"x": [*np.repeat([1.0, 2.0], 50), None], "y": [*np.arange(100) + 0.5, 4.8213377e17]})
    text = read(write(data.assign(wfs_amount=7), target="y", features="x"))
    assert re.findall(r'<td class="mean">(.*?)</td>', text) == ["25", "75", ""]


def test_a_large_tables_small_levels_keep_their_names_beside_an_id(write):
    place = np.arange(60_000)
    data = pd.DataFrame({"key": np.char.add("k", place.astype(str)), "y": place % 2})
    data["shop"] = np.where(place < 72, np.array(["north", "south", "west"])[place // 24 % 3], "web")
    text = read(write(data, target="y"))
    assert all(f"<td>{shop}</td><td>24</td><td>12</td>" in text for shop in ("north", "south", "west"))
