"""The command `apply`."""

from pathlib import Path
from typing import Annotated, Any, cast

import typer

import warehouse_fs as wfs
from warehouse_fs.cli import options
from warehouse_fs.cli.options import option
from warehouse_fs.cli.running import check_output, show, show_sql, showing_progress, tell, with_options
from warehouse_fs.output import files, terminal


@with_options(options.described, options.reading, options.output)
def apply(
    file: Annotated[Path, typer.Argument(help="From --save-bins, or from construct --save.")],
    woe: Annotated[bool, option("Give each bin's weight of evidence.", None, "--woe")] = False,
    keep: Annotated[str | None, option("Of the table's own columns, keep only these.", "A,B")] = None,
    dialect: Annotated[
        str | None, option("Print the SELECT for duckdb, spark or hive instead.", "NAME")
    ] = None,
    **given: Any,
) -> None:
    """Give saved bins, their WoE, or saved features for a new table.

    \b
    Examples:
      warehouse-fs apply bins.json applicants.csv --woe -o scored.parquet
      warehouse-fs apply features.json --schema customers.ddl --dialect hive
    """
    format, output = given.pop("format"), given.pop("output")
    given |= {"woe": woe, "keep": keep}
    if output:
        check_output(output, given | {"file": file})
    if dialect:
        show_sql(wfs.apply(file, dialect=dialect.lower(), **given), output)
    elif output and given["source"] and not given["schema"]:
        from warehouse_fs.applying import Applying, applied_in_pieces

        files.check_suffix(output)
        with (
            showing_progress(),
            applied_in_pieces(file, given["source"], given["table"], cast(Applying, given)) as (
                pieces,
                notes,
            ),
        ):
            files.write_pieces(pieces, output)
        tell(*notes, f"Wrote {output}")
    else:
        with showing_progress():
            frame = wfs.apply(file, **given)
        show(frame, format, None, terminal.preview)
