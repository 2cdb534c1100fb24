"""The commands, in the order that help lists them."""

from importlib.metadata import version
from typing import Annotated

import typer

from warehouse_fs.cli import applying, constraint, greedy, groups, multitarget, scoring

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
select = typer.Typer(no_args_is_help=True, help="Pick a set of features that work well together.")


def _print_version(asked: bool) -> None:
    if asked:
        print(version("warehouse-fs"))
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Which columns are worth keeping, and why? Answered inside the warehouse.

    \b
    Examples:
      warehouse-fs score customers.csv --target churn
      warehouse-fs score shop.duckdb customers --target churn -o report.html
      warehouse-fs select jmi customers.parquet --target churn -k 10
    """


app.command("score")(scoring.score)
app.command("bins")(scoring.bins)
app.command("drift")(scoring.drift)
app.command("sql")(scoring.sql)
app.command("apply")(applying.apply)
select.command("mrmr")(greedy.mrmr)
select.command("jmi")(greedy.jmi)
select.command("cmim")(greedy.cmim)
select.command("l1-gbdt")(groups.l1_gbdt)
select.command("constraint")(constraint.constraint)
app.add_typer(select, name="select")
app.command("construct")(multitarget.construct)
