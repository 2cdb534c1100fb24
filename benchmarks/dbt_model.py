"""A dbt project with one model, which scores the table `t` of a DuckDB file."""

import json
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "sql_templates"


def dbt_model(folder: Path, database: Path) -> Callable[[], float]:
    """A function that runs the model and returns dbt's own time for it, which leaves out dbt's start-up."""
    from dbt.cli.main import dbtRunner

    output = {
        "type": "duckdb",
        "path": "out.duckdb",
        "attach": [{"path": str(database), "alias": "data", "read_only": True}],
    }
    sources = [{"name": "data", "database": "data", "schema": "main", "tables": [{"name": "t"}]}]
    files = {
        "dbt_project.yml": {
            "name": "timed",
            "profile": "timed",
            "flags": {"send_anonymous_usage_stats": False},
        },
        "profiles.yml": {"timed": {"target": "duckdb", "outputs": {"duckdb": output}}},
        "packages.yml": {"packages": [{"local": str(PACKAGE)}]},
        "models/sources.yml": {"sources": sources},
    }
    (folder / "models").mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    model = "{{ config(materialized='table') }} {{ warehouse_fs.score(source('data', 't'), target='y') }}"
    (folder / "models" / "scores.sql").write_text(model)

    def run(command: str = "run") -> float:
        with chdir(folder):
            outcome = dbtRunner().invoke([command, "--quiet"])
        assert outcome.success, outcome.exception
        return outcome.result[0].execution_time if command == "run" else 0

    run("deps")
    return run
