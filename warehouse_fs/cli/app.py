"""The commands, in the order that help lists them."""

import click

from warehouse_fs.cli import applying, constraint, greedy, groups, multitarget, scoring, shortlisting


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


select = _Commands(
    "select",
    [greedy.mrmr, greedy.jmi, greedy.cmim, groups.l1_gbdt, constraint.constraint],
    help="Pick a set of features that work well together.",
)


@click.group(
    cls=_Commands,
    commands=[
        *(scoring.score, shortlisting.shortlist, scoring.bins, scoring.drift, scoring.sql),
        *(select, multitarget.construct, applying.apply),
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="warehouse-fs", message="%(version)s", help="Print the version.")
def app() -> None:
    """Which columns are worth keeping, and why? Answered inside the warehouse.

    \b
    Examples:
      warehouse-fs score customers.csv --target churn
      warehouse-fs score shop.duckdb customers --target churn -o report.html
      warehouse-fs shortlist customers.parquet --target churn --time signed_up
    """
