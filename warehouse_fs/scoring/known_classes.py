"""The survey of a text target, from the counts that were taken as its table was opened."""

from typing import Any

from warehouse_fs.job import Job
from warehouse_fs.sources import Table


def known_summary(table: Table, job: Job) -> list[dict[str, Any]] | None:
    """The rows of the macro `target_query`, or None if the job needs a scan of its own."""
    found, target = table.spellings, job.target
    if not found or not target or (found.relation, found.column) != (job.relation, target.name):
        return None
    if job.weight or job.count or target.kind == "numeric" or table.engine.macros.chosen_rows(job):
        return None
    labelled = sum(found.rows.values())
    total = {
        "stored_rows": labelled + found.unlabelled,
        "unlabelled_rows": found.unlabelled,
        "invalid_rows": 0,
        "classes": len(found.rows),
        "row_count": labelled,
    }
    largest_first = sorted(found.rows.items(), key=lambda item: (-item[1], item[0]))
    return [total, *({"class": label, "row_count": rows, "weight": rows} for label, rows in largest_first)]
