"""The command `apply`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.progress import showing_progress, tell
from warehouse_fs.cli.running import command, show, show_sql, this_run
from warehouse_fs.output import files, terminal
lazy from warehouse_fs.applying import applying

option = partial(options.option, of="apply")


@command(
    click.argument("file", type=options.FILE),
    options.described,
    option("--woe", None, is_flag=True),
    option("--left-out", None, is_flag=True),
    option("--keep", "A,B"),
    option("--dialect", "NAME", type=str.lower),
    option("--dbt-ref", "MODEL"),
    options.reading,
    options.output,
)
def apply(format: str, output: Path | None = None, **given: Any) -> None:
    """Give saved bins, their WoE, or saved features for a new table.

    FILE comes from --save-bins, or from construct --save.

    \b
    Examples:
      warehouse-fs apply bins.json applicants.csv --woe -o scored.parquet
      warehouse-fs apply features.json training.csv --left-out -o training.parquet
      warehouse-fs apply features.json --schema customers.ddl --dialect hive
    """
    if "dialect" in given:
        show_sql(wfs.apply(**given), output)
    elif output and "source" in given and not {"schema", "dbt_ref"} & set(given):
        files.format_for(output)
        with showing_progress(), applying(**given) as (opened, select):
            files.write_select(opened.engine, select, output, this_run())
        tell(*opened.notes, f"Wrote {output}")
    else:
        with showing_progress():
            frame = wfs.apply(**given)
        show(frame, format, None, terminal.preview)
