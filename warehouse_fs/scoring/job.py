"""A job: all that the counting macros need to know (see sql_templates/macros/job.sql)."""

from typing import Any, TypeAlias

from warehouse_fs.render import Macros

Job: TypeAlias = dict[str, Any]


def new_job(macros: Macros, **arguments: Any) -> Job:
    return macros.job(**arguments) | {"arguments": arguments}


def revised(macros: Macros, job: Job, **changes: Any) -> Job:
    """The job with some of its arguments changed."""
    return new_job(macros, **job["arguments"] | changes)
