"""Where the visits are: in a log beside the users' table, or in that table's own columns."""

from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from warehouse_fs import progress
from warehouse_fs.columns import choose_features, find_column, find_columns
from warehouse_fs.errors import InputError, some
from warehouse_fs.groups.options import Options
from warehouse_fs.job import Job
from warehouse_fs.scoring import Profile, plan, profile
from warehouse_fs.sources import Table

MOST_GROUPS = 100_000
FREQUENCY_SUFFIX = "_freq"


@dataclass(frozen=True)
class Layout:
    """Also the argument of the macros in visits.sql, which explain `job`, `log` and `columns`."""

    table: Table
    job: Job
    names: list[str]
    """The groups, in the order of their numbers."""
    log: dict[str, Any] | None = None
    log_rows: int = 0
    columns: list[dict[str, Any]] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    """Why a column was not put to the models."""

    def sql(self, macro: str, *arguments: Any) -> str:
        return getattr(self.table.engine.macros, macro)(self, *arguments)

    def ask(self, macro: str, *arguments: Any) -> pa.Table:
        return self.table.engine.fetch(self.sql(macro, *arguments))


def log_layout(
    table: Table,
    target: str,
    log: Table,
    roles: dict[str, str],
    options: Options,
    names: list[str] | None = None,
) -> Layout:
    """`roles` names the log's id, group and frequency. Given the groups' `names`, any value may stand."""
    job = _plan(table, target, [find_column(roles["id"], table.types)], options)
    described = _describe(log, roles)
    unread = Layout(table, job, [], described)
    if not names:  # Listing millions of groups, only to refuse them, would take gigabytes.
        check_group_count(replace(log, sql=described["relation"]).fewest_values(described["group"]["name"]))
    _check_ids(unread)
    rows = dict.fromkeys(names, 0) if names else _rows_by_group(unread, options)
    numbers = pa.array(range(len(rows)), "int32")
    numbering = table.engine.register(pa.table({"name": list(rows), "feature": numbers}))
    return Layout(table, job, list(rows), described | {"numbering": numbering}, sum(rows.values()))


def wide_layout(table: Table, target: str, id: str | None, options: Options) -> Layout:
    """Each column is a group, but a flag `x` and its `x_freq` are one."""
    named = (target, options.get("weight"), id)
    roles = [find_column(name, table.types) for name in named if name is not None]
    features = choose_features(table.types, options, roles)
    table = table.settled(table.types)
    job = _plan(table, target, features, options)
    profiles = {column.name: column for column in profile(table, options, roles)}
    read = {
        column.name: dict(column, has_levels=_has_levels(profiles[column.name])) for column in job.columns
    }

    pairs = {name: name + FREQUENCY_SUFFIX for name in features if _is_flag_of_pair(name, profiles)}
    names = [name for name in features if name.removesuffix(FREQUENCY_SUFFIX) not in pairs or name in pairs]
    left_out = {name: why for name in names if name not in pairs and (why := profiles[name].left_out)}
    columns = [
        {
            "feature": number,
            "value": None if name in left_out else read[pairs.get(name, name)],
            "flag": name in pairs and read[name],
        }
        for number, name in enumerate(names)
    ]
    return Layout(table, job, names, columns=columns, left_out=left_out)


def check_group_count(count: float) -> None:
    if count > MOST_GROUPS:
        raise InputError(
            f"There are more groups than the limit of {MOST_GROUPS:,}. "
            "Merge the rarest ones first: pages into sites, say."
        )


def _plan(table: Table, target: str, features: list[str], options: Options) -> Job:
    event, weight = options.get("event"), options.get("weight")
    job = plan(table, target, {"features": features, "event": event, "weight": weight})
    if job.event is None:
        classes = job.surveyed.classes
        found = f"{len(classes)}: {some(classes, most=6)}" if classes else "many more"
        raise InputError(
            f"L1 + GBDT needs a target with two classes, and {target!r} has {found}. "
            "Keep two with --where, or merge them with --query."
        )
    return job


def _has_levels(column: Profile) -> bool:
    return column.kind == "categorical" and column.type != "boolean"


def _is_flag_of_pair(name: str, profiles: dict[str, Profile]) -> bool:
    flag, frequency = profiles[name], profiles.get(name + FREQUENCY_SUFFIX)
    return (
        frequency is not None
        and frequency.kind == "numeric"
        and flag.kind != "other"
        and flag.bins - bool(flag.missing) <= 2
    )


def _describe(log: Table, roles: dict[str, str]) -> dict[str, Any]:
    try:
        names = {role: find_column(name, log.types) for role, name in roles.items()}
    except InputError as error:
        raise InputError(f"In the log: {error}") from error
    if len(set(names.values())) < len(names):
        raise InputError("--id, --group and --frequency must name different columns of the log.")
    columns = {role: log.engine.macros.column(name, log.types[name]) for role, name in names.items()}
    for role, column in columns.items():
        if column["kind"] == "other" or (role, column["kind"]) == ("frequency", "temporal"):
            name = column["name"]
            raise InputError(
                f"{name!r} holds {log.types[name]}, so it cannot be the log's {role}. Name another column."
            )
    return {"relation": log.settled(names.values()).sql, "frequency": None} | columns


def _check_ids(layout: Layout) -> None:
    id = layout.job.columns[0].name
    if missing := layout.ask("visit_users_query")["without_id"][0].as_py():
        raise InputError(
            f"{id!r} is missing for {missing:,} users in {layout.table.name}. Leave them out with --where."
        )
    if repeated := layout.ask("repeated_ids_query").to_pylist():
        raise InputError(
            f"There are duplicate ids in {layout.table.name}: {repeated[0]['repeated']:,} of {id!r}, "
            f"such as {some(row['user_key'] for row in repeated)}. "
            "Keep one row for each user, with --query and GROUP BY."
        )


def _rows_by_group(layout: Layout, options: Options) -> dict[str, int]:
    """The rows of each chosen group, in the order of their names."""
    progress.report("Reading the log")
    groups = layout.ask("log_groups_query", MOST_GROUPS + 2).to_pylist()
    rows = {group["name"]: group["log_rows"] for group in groups}
    if nameless := rows.pop(None, 0):
        layout.table.notes.append(f"{nameless:,} log rows with no group were ignored.")
    check_group_count(len(rows))
    if invalid := sum(group["invalid_rows"] for group in groups):
        faulty = sorted(str(group["name"]) for group in groups if group["invalid_rows"])
        raise InputError(
            f"The log's count is negative, missing or not a finite number in {invalid:,} of the rows for "
            f"{some(faulty, most=3)}. Correct them, or leave out --frequency to count each row as one visit."
        )
    chosen = set(find_columns(options.get("features"), rows) or rows)
    chosen -= set(find_columns(options.get("exclude"), rows))
    if not chosen:
        raise InputError("The log has no visits to assess. Check --events, --features and --exclude.")
    return {name: rows[name] for name in sorted(chosen)}
