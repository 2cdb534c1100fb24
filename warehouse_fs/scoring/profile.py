"""What each column is, for the methods that need to know before they use it."""

from collections.abc import Iterable
from dataclasses import dataclass

from warehouse_fs.columns import Choosing, choose_features
from warehouse_fs.scoring.planning import plan
from warehouse_fs.scoring.results import scores_alone
from warehouse_fs.sources import Table

UNUSABLE = ("unsupported", "constant", "identifier")


@dataclass(frozen=True)
class Profile:
    name: str
    type: str
    """The type's family, as the macros `as_number` and `as_level` take it."""
    kind: str
    bins: int
    """For a categorical column, its levels, with NULL as one."""
    missing: int
    left_out: str | None
    """Why no model should use it, if so: the verdict and its reason."""


def profile(table: Table, choosing: Choosing, roles: Iterable[str | None] = ()) -> list[Profile]:
    """The chosen columns, in the table's order, judged over all rows and without a target."""
    features = choose_features(table.types, choosing, roles)
    overrides = {"categorical": choosing.get("categorical"), "numeric": choosing.get("numeric")}
    job = plan(table, None, {"features": features, **overrides})  # type: ignore[typeddict-item]
    scores = scores_alone(table, job).fillna({"bins": 0}).set_index("feature")
    return [
        Profile(
            name=name,
            type=table.engine.macros.type_family(table.types[name]),
            kind=row["kind"],
            bins=int(row["bins"]),
            missing=int(row["missing"]),
            left_out=f"{row['verdict']}: {row['reason']}" if row["verdict"] in UNUSABLE else None,
        )
        for name, row in scores.loc[features].to_dict("index").items()
    ]
