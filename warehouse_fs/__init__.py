"""Which columns are worth keeping, and why? Feature selection inside your warehouse."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from warehouse_fs.errors import InputError
lazy from warehouse_fs.signatures import spelt_out

if TYPE_CHECKING:
    from warehouse_fs.applying import apply
    from warehouse_fs.constraint import select_constraint
    from warehouse_fs.greedy import select_cmim, select_jmi, select_mrmr
    from warehouse_fs.groups import select_l1_gbdt
    from warehouse_fs.multitarget import construct
    from warehouse_fs.reporting import report
    from warehouse_fs.scoring import bins, drift, score, sql
    from warehouse_fs.shortlisting import shortlist

# Each name is imported when first used, so that importing the package costs nothing.
_HOMES = {
    "apply": "applying",
    "bins": "scoring",
    "construct": "multitarget",
    "drift": "scoring",
    "report": "reporting",
    "score": "scoring",
    "select_cmim": "greedy",
    "select_constraint": "constraint",
    "select_jmi": "greedy",
    "select_l1_gbdt": "groups",
    "select_mrmr": "greedy",
    "shortlist": "shortlisting",
    "sql": "scoring",
}

__all__ = [
    "InputError",
    "apply",
    "bins",
    "construct",
    "drift",
    "report",
    "score",
    "select_cmim",
    "select_constraint",
    "select_jmi",
    "select_l1_gbdt",
    "select_mrmr",
    "shortlist",
    "sql",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return spelt_out(getattr(import_module(f"{__name__}.{_HOMES[name]}"), name))


def __dir__() -> list[str]:
    return __all__
