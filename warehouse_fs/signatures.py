"""Spells out a function's `**options`, which type checkers can read but `help()` and notebooks cannot."""

import inspect
import textwrap
from functools import cache
from typing import Any, TypeAliasType, get_args

from warehouse_fs.meanings import meaning
from warehouse_fs.notebooks import with_notes
from warehouse_fs.sources import Reading

DEFAULTS = {
    "bins": 10,
    "binning": "quantile",
    "period": "auto",
    "long": False,
    "woe": False,
    "left_out": False,
}
"""Of the options that do not take None."""

LINE_WIDTH = 76


@cache
def spelt_out(function: Any) -> Any:
    """The same function, with every option in its signature and, with its meaning, in its docstring."""
    signature, function = inspect.signature(function), with_notes(function)
    *parameters, options = signature.parameters.values()
    [typed_dict] = get_args(options.annotation)
    for name in sorted(typed_dict.__annotations__, key=lambda name: name in Reading.__annotations__):
        declared = typed_dict.__annotations__[name]
        annotation = declared.__value__ if isinstance(declared, TypeAliasType) else declared
        default = None if type(None) in get_args(annotation) or annotation is Any else DEFAULTS[name]
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default))
    # The types are long unions, among which the names would be lost.
    parameters = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
    function.__signature__ = signature.replace(parameters=parameters)

    lines = [inspect.getdoc(function) or "", "", "Parameters", "----------"]
    for parameter in parameters:
        told = textwrap.fill(meaning(parameter.name, function.__name__), LINE_WIDTH)
        lines += [parameter.name, textwrap.indent(told, "    ")]
    function.__doc__ = "\n".join(lines)
    return function
