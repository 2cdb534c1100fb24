"""A look at the segments, to refuse bad ones before counting."""

from warehouse_fs.errors import InputError, some
from warehouse_fs.job import Job
from warehouse_fs.privacy import quoting_part
from warehouse_fs.sources import Table

MOST_SEGMENTS = 5_000


def check_segments(table: Table, job: Job) -> None:
    found = table.engine.fetch_small(table.engine.macros.segments_query(job)).to_pylist()[0]
    names = some(segment.name for segment in job.segments)
    if found["segments"] > MOST_SEGMENTS:
        raise InputError(
            f"--by {names} makes {found['segments']:,} segments, and the limit is {MOST_SEGMENTS:,}. "
            "Choose a column with fewer values, or group them with --query."
        )
    if not job.period:
        return
    if found["segments"] - bool(found["rows_in_none"]) < 2:
        raise InputError(
            f"Drift needs two periods or more, and {names} has fewer. "
            "Choose another column or a shorter --period."
        )
    table.notes.append(
        quoting_part("Each period is compared with the first", f", {found['first_segment']}", ".")
    )
    if found["first_rows"] < table.engine.macros.fewest_period_rows():
        table.notes.append(
            f"It has only {found['first_rows']} rows, too few to judge by. Start later with --where."
        )
    if job.segments[0].type == "text":
        table.notes.append(f"{names} is text, so each value is a period, and they are in alphabetical order.")
    if found["rows_in_none"]:
        table.notes.append(f"{found['rows_in_none']:,} rows with no {names} were left out.")
