"""`help()` and a notebook's completion show every option, with its meaning."""

import inspect
import pydoc
import re
import subprocess
import sys

import jedi
import pytest

import warehouse_fs as wfs
from tests.test_docs import commands
from warehouse_fs.cli.app import app

FUNCTIONS = [name for name in wfs.__all__ if name != "InputError"]
ONLY_FOR_COMMANDS = {"format", "output", "drift", "period", "baseline", "sql"}


def required(name, fixtures, folder):
    players = {"source": fixtures / "players.csv", "target": "churned"}
    return {
        "apply": {"file": fixtures / "saved" / "features-v1.json", "source": fixtures / "spend.csv"},
        "construct": {"source": fixtures / "spend.csv", "targets": "food", "trees": 1},
        "drift": {"source": fixtures / "customers.csv", "by": "signed_up", "features": "tenure"},
        "report": players | {"output": folder / "report.html"},
        "shortlist": {"source": fixtures / "customers.csv", "target": "churn", "features": "tenure"},
        "select_l1_gbdt": {"source": fixtures / "customers.csv", "target": "churn", "features": "tenure"},
    }.get(name, players)


@pytest.mark.parametrize(("name", "command"), list(commands(app)), ids=lambda value: str(value))
def test_a_function_shows_its_commands_options_with_the_same_meanings(name, command):
    function = getattr(wfs, re.sub("[ -]", "_", name))
    shown = " ".join(pydoc.render_doc(function, renderer=pydoc.plaintext).split())
    for option in command.params:
        if option.name not in ONLY_FOR_COMMANDS:
            assert option.name in inspect.signature(function).parameters
            assert f" {option.name} {getattr(option, 'help', None) or ''}" in shown


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_defaults_shown_are_the_real_ones_and_a_wrong_keyword_is_refused(name, fixtures, tmp_path):
    function, given = getattr(wfs, name), required(name, fixtures, tmp_path)
    bound = inspect.signature(function).bind(**given)
    bound.apply_defaults()
    spelt, plain = function(**bound.arguments), function(**given)
    assert spelt == plain if name == "sql" else spelt.equals(plain)
    with pytest.raises(TypeError, match="Did you mean 'where'"):
        function(**given, wehre="true")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_notebook_completes_an_option(name):
    completions = jedi.Interpreter(f"wfs.{name}(table, memory_l", [{"wfs": wfs}]).complete()
    assert [completion.name for completion in completions] == ["memory_limit="]


def test_importing_the_package_loads_no_library():
    script = "import sys, warehouse_fs; assert not {'pandas', 'duckdb', 'click'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("output", [[], ["-o", "report.html"]])
def test_a_period_without_drift_is_refused(cli, fixtures, tmp_path, output):
    done = cli(
        "score", fixtures / "players.csv", "--target", "churned", "--period", "week", *output, cwd=tmp_path
    )
    assert done.returncode == 1 and "--period is a setting of drift" in done.stderr


def test_sql_refuses_a_period_without_drift(fixtures):
    with pytest.raises(wfs.InputError, match="--period is a setting of drift"):
        wfs.sql(fixtures / "customers.csv", target="churn", by="signed_up", period="week")
