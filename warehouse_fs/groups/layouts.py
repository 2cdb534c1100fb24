"""Where the visits are: in a log beside the users' table, or in that table's own columns."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, cast

import pandas as pd
import pyarrow as pa

from warehouse_fs import progress
from warehouse_fs.candidates import left_out_notes, reasons_of, suspected_leaks
from warehouse_fs.columns import choose_features, find_column, find_columns, kind_overrides
from warehouse_fs.engines import Engine
from warehouse_fs.errors import InputError, some
from warehouse_fs.groups.options import Options
from warehouse_fs.job import Job
from warehouse_fs.scoring import Scoring, plan
from warehouse_fs.scoring.profile import UNUSABLE
from warehouse_fs.scoring.results import scores_alone
from warehouse_fs.sources import Table

MOST_GROUPS = 100_000
FREQUENCY_SUFFIX = "_freq"

LOG_WORDS = {"user": "user", "group": "group", "visits": "visits"}
TABLE_WORDS = {"user": "row", "group": "column", "visits": "values"}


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

    @property
    def words(self) -> dict[str, str]:
        """What to call things when talking to the user."""
        return LOG_WORDS if self.log else TABLE_WORDS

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
    job = _plan(table, target, {"features": [find_column(roles["id"], table.types)]}, options)
    described = _describe(log, roles)
    unread = Layout(table, job, [], described)
    if not names:  # Listing millions of groups, only to refuse them, would take gigabytes.
        check_group_count(replace(log, sql=described["relation"]).fewest_values(described["group"]["name"]))
    _check_ids(unread)
    found = dict.fromkeys(names, 0) if names else _rows_by_group(unread)
    rows = found if names else _chosen(found, options)
    numbering = numbered(table.engine, list(rows))
    described |= {"numbering": numbering, "groups": list(found)}
    return Layout(table, job, list(rows), described, sum(rows.values()))


def numbered(engine: Engine, names: list[str], without: Collection[str] = ()) -> str:
    """A table of each group's name and number."""
    groups = pa.table({"name": names, "feature": pa.array(range(len(names)), "int32")})
    return engine.register(groups.filter([name not in without for name in names]))


def wide_layout(table: Table, target: str, id: str | None, options: Options) -> Layout:
    """Each column is a group, but a flag `x` and its `x_freq` are one."""
    named = (target, options.get("weight"), id)
    roles = [find_column(name, table.types) for name in named if name is not None]
    features = choose_features(table.types, options, roles)
    table = table.settled(table.types)
    job = _plan(table, target, {"features": features, **kind_overrides(table.types, options)}, options)
    scores = scores_alone(table, job).set_index("feature")
    pairs = {name: name + FREQUENCY_SUFFIX for name in features if _is_flag_of_pair(name, scores)}
    flags = {frequency: flag for flag, frequency in pairs.items()}
    names = [name for name in features if name not in flags or name in pairs]
    left_out = _left_out(table, scores, pairs, options)

    levelled = set(scores.index[scores["kind"] == "categorical"])
    used = {column for name in names if name not in left_out for column in (name, pairs.get(name))}
    job = replace(job, columns=[column for column in job.columns if column.name in used])
    read = {
        column.name: dict(column, has_levels=column.name in levelled and column.type != "boolean")
        for column in job.columns
    }
    columns = [
        {
            "feature": number,
            "value": None if name in left_out else read[pairs.get(name, name)],
            "flag": read[name] if name in pairs and name not in left_out else None,
        }
        for number, name in enumerate(names)
    ]
    return Layout(table, job, names, columns=columns, left_out=left_out)


def _left_out(table: Table, scores: pd.DataFrame, pairs: dict[str, str], options: Options) -> dict[str, str]:
    """Why each group is kept from the models. A pair goes whole if either half leaks."""
    allowed = find_columns(options.get("allow"), table.types)
    allowed += [pairs[name] for name in allowed if name in pairs]
    leaks = suspected_leaks(scores, options | {"allow": allowed}, table.types)
    leaks = leaks.rename({frequency: flag for flag, frequency in pairs.items()})
    leaks = leaks[~leaks.index.duplicated()]
    table.notes.extend(left_out_notes(leaks))
    is_spared = scores.index.isin([*allowed, *pairs, *pairs.values()]) & (scores["kind"] != "other")
    return reasons_of(scores[scores["verdict"].isin(UNUSABLE) & ~is_spared]) | reasons_of(leaks)


def check_group_count(count: float) -> None:
    if count > MOST_GROUPS:
        raise InputError(
            f"There are more groups than the limit of {MOST_GROUPS:,}. "
            "Merge the rarest ones first: pages into sites, say."
        )


def _plan(table: Table, target: str, choosing: dict[str, list[str]], options: Options) -> Job:
    event, weight = options.get("event"), options.get("weight")
    job = plan(table, target, cast(Scoring, {**choosing, "event": event, "weight": weight}))
    if job.event is None:
        classes = job.surveyed.classes
        found = f"{len(classes)}: {some(classes, most=6)}" if classes else "many more"
        raise InputError(
            f"L1 + GBDT needs a target with two classes, and {target!r} has {found}. "
            "Keep two with --where, or merge them with --query."
        )
    return job


def _is_flag_of_pair(name: str, scores: pd.DataFrame) -> bool:
    if name + FREQUENCY_SUFFIX not in scores.index:
        return False
    flag, frequency = scores.loc[name], scores.loc[name + FREQUENCY_SUFFIX]
    return (
        frequency["kind"] == "numeric"
        and flag["kind"] != "other"
        and flag["bins"] - bool(flag["missing"]) <= 2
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


def _rows_by_group(layout: Layout) -> dict[str, int]:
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
    return rows


def _chosen(rows: dict[str, int], options: Options) -> dict[str, int]:
    """The rows of each chosen group, in the order of their names."""
    chosen = set(find_columns(options.get("features"), rows) or rows)
    chosen -= set(find_columns(options.get("exclude"), rows))
    if not chosen:
        raise InputError("The log has no visits to assess. Check --events, --features and --exclude.")
    return {name: rows[name] for name in sorted(chosen)}
