"""Runs the macros of sql_templates/ outside dbt, by supplying the few names that dbt would."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined

from warehouse_fs.errors import InputError, not_found

DIALECTS = {
    "duckdb": (),
    "postgres": (),
    "trino": (),
    "clickhouse": (),
    "spark": (),
    "hive": ("spark",),
    "databricks": ("spark",),
    "athena": ("trino",),
}
"""Each dialect, with those that it extends."""

DBT_RELATION = "wfs_dbt_relation"

_IN_WHEEL = Path(__file__).with_name("macros")
MACRO_FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[1] / "sql_templates" / "macros"


class _Returned(Exception):
    """How dbt's `return(value)` leaves a macro."""


def _return(value: Any) -> NoReturn:
    raise _Returned(value)


def _refuse(message: str) -> NoReturn:
    raise InputError(message)


@cache
def _macro_files() -> dict[str, str]:
    return {
        name: path.relative_to(MACRO_FOLDER).as_posix()
        for path in MACRO_FOLDER.rglob("*.sql")
        for name in re.findall(r"{% macro (\w+)", path.read_text(encoding="utf-8"))
    }


class Macros:
    """The macros for one dialect, as attributes: `macros("hive").quote("order")`."""

    def __init__(self, dialect: str, *parents: str) -> None:
        self._search_order = (dialect, *parents, "default")
        self._environment = Environment(
            loader=FileSystemLoader(MACRO_FOLDER),
            extensions=["jinja2.ext.do"],
            undefined=StrictUndefined,
            bytecode_cache=FileSystemBytecodeCache(),
        )
        self._environment.globals |= {
            "warehouse_fs": self,
            "adapter": SimpleNamespace(type=lambda: dialect, dispatch=cache(self._dispatch)),
            "exceptions": SimpleNamespace(raise_compiler_error=_refuse),
            "execute": False,
            "modules": SimpleNamespace(re=re),
            "return": _return,
        }

    def _dispatch(self, name: str, package: str) -> Callable[..., Any]:
        versions = (f"{dialect}__{name}" for dialect in self._search_order)
        return getattr(self, next(version for version in versions if version in _macro_files()))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in _macro_files():
            raise AttributeError(f"There is no macro named {name}")
        macro = getattr(self._environment.get_template(_macro_files()[name]).module, name)

        def call(*arguments: Any, **options: Any) -> Any:
            try:
                return macro(*arguments, **options)
            except _Returned as returned:
                return returned.args[0]

        setattr(self, name, call)
        return call


@cache
def macros(dialect: str) -> Macros:
    if dialect not in DIALECTS:
        raise not_found("dialect", dialect, DIALECTS)
    return Macros(dialect, *DIALECTS[dialect])


def for_pasting(statement: str) -> str:
    """Rendered SQL that is also safe as a dbt model.

    Values are escaped already, but a column's name cannot be.
    """
    if not re.search(r"{[{%#]", statement):
        return statement + "\n"
    if re.search(r"{%[-+]?\s*endraw", statement):
        raise InputError(
            "A column's name holds the Jinja tag endraw, which dbt would obey. Rename or exclude it."
        )
    return f"-- {{% raw %}}\n{statement}\n-- {{% endraw %}}\n"


def as_dbt_model(pasted: str, model: str) -> str:
    """A statement from `for_pasting`, which reads this model in place of DBT_RELATION."""
    if not re.fullmatch(r"\w+", model):
        raise InputError(f"{model!r} is not the name of a dbt model. Give letters, digits and underscores.")
    ref = f"{{{{ ref('{model}') }}}}"
    is_raw = pasted.startswith("-- {% raw %}")
    return pasted.replace(DBT_RELATION, f"{{% endraw %}}{ref}{{% raw %}}" if is_raw else ref)
