"""The manual's examples run, and it covers every command and option."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import warehouse_fs as wfs
from tests.conftest import ROOT
from warehouse_fs.cli.app import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "(?:sh|python)")], ids=lambda page: page.stem
)
@pytest.mark.slow
def test_examples_run(page, fixtures, tmp_path):
    shutil.copytree(fixtures, tmp_path / "fixtures")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for program, language in [(["bash", "-e"], "sh"), ([sys.executable], "python")]:
        script = "\n".join(blocks(page, language))
        done = subprocess.run(
            [*program, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr[-2000:]


def test_the_dbt_examples_are_models_of_the_tested_project():
    models = [path.read_text() for path in (ROOT / "tests" / "dbt" / "project" / "models").glob("*.sql")]
    examples = blocks(ROOT / "docs" / "dbt.md", "sql")
    assert examples and set(examples) <= set(models)


def commands(group, prefix=""):
    for name, command in group.commands.items():
        yield from (
            commands(command, f"{name} ") if hasattr(command, "commands") else [(prefix + name, command)]
        )


def test_every_command_and_option_is_documented():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([^`]+)` \| `(\w+)` \|", reference, re.MULTILINE)
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    flags = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", manual))
    assert {function for _, function in rows} >= set(wfs.__all__) - {"InputError"}
    for name, command in commands(app):
        function = re.sub("[ -]", "_", name)
        assert any(usage.startswith(f"{name} ") and listed == function for usage, listed in rows), name
        assert f"warehouse-fs {name}" in command.help
        assert {flag for option in command.params for flag in option.opts if flag[0] == "-"} <= flags


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
