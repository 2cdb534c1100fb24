"""A dbt project with one model, which scores a table."""

import json
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "sql_templates"


def duckdb_model(folder: Path, database: Path) -> Callable[[], float]:
    """For the table `t` of a DuckDB file."""
    attached = [{"path": str(database), "alias": "data", "read_only": True}]
    output = {"type": "duckdb", "path": "out.duckdb", "attach": attached}
    return dbt_model(folder, output, "t", {"database": "data", "schema": "main"})


def dbt_model(folder: Path, output: dict, table: str, place: dict[str, str]) -> Callable[[], float]:
    """A function that runs the model and returns dbt's own time for it, which leaves out dbt's start-up."""
    from dbt.cli.main import dbtRunner

    sources = [{"name": "data", **place, "tables": [{"name": "t", "identifier": table}]}]
    files = {
        "dbt_project.yml": {
            "name": "timed",
            "profile": "timed",
            "flags": {"send_anonymous_usage_stats": False},
        },
        "profiles.yml": {"timed": {"target": "only", "outputs": {"only": output}}},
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
