"""Options that several commands share. Each group is a function whose parameters are the options."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def option(help: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


Target = Annotated[str, option("The column to predict.", "COL")]
TableName = Annotated[
    str | None, typer.Argument(help="The table or sheet, if there are several.", show_default=False)
]
SOURCE_HELP = "A DuckDB, CSV, Parquet or Excel file, a glob, or a partitioned folder."


def source(source: Annotated[str, typer.Argument(help=SOURCE_HELP)], table: TableName = None) -> None: ...


def described(
    source: Annotated[
        str | None, typer.Argument(help=f"{SOURCE_HELP} Or a table's name.", show_default=False)
    ] = None,
    table: TableName = None,
    schema: Annotated[
        Path | None, option("The output of SHOW CREATE TABLE, in place of a source.", "FILE")
    ] = None,
) -> None: ...


def choosing(
    features: Annotated[str | None, option("Only these columns. Patterns such as pay_* work.", "A,B")] = None,
    exclude: Annotated[str | None, option("Leave these columns out.", "A,B")] = None,
    categorical: Annotated[str | None, option("Treat these columns as levels.", "A,B")] = None,
    numeric: Annotated[str | None, option("Treat these columns as numbers.", "A,B")] = None,
) -> None: ...


def reading(
    where: Annotated[str | None, option("Only the rows that meet this condition.", "SQL")] = None,
    query: Annotated[str | None, option("Read this SELECT. A file is called source in it.", "SQL")] = None,
    encoding: Annotated[str | None, option("Of a text file. UTF-8 by default.", "NAME")] = None,
    delimiter: Annotated[str | None, option("Of a text file, if it is not found.", "CHAR")] = None,
    header_row: Annotated[int | None, option("The line that names a file's columns.", "N")] = None,
    decimal: Annotated[str | None, option("The decimal mark, where 1.234 is ambiguous.", ".|,")] = None,
    date_order: Annotated[str | None, option("Where 01/02/2024 is ambiguous.", "dmy|mdy")] = None,
    memory_limit: Annotated[
        str | None, option("DuckDB spills to disk past this, such as 4GB.", "SIZE")
    ] = None,
    threads: Annotated[int | None, typer.Option(min=1, metavar="N", help="DuckDB's threads.")] = None,
) -> None: ...


def output(
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="csv and json keep full precision.")
    ] = Format.table,
    output: Annotated[
        Path | None, option("Write here, in the format of the extension.", "FILE", "--output", "-o")
    ] = None,
) -> None: ...
