"""The one error that users are meant to read."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from math import inf
from numbers import Integral, Real
from typing import Any


class InputError(ValueError):
    """Something in the data or the options must change. The message names the cause and the way out."""


def not_found(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one or else a few of them."""
    names = {candidate.casefold(): candidate for candidate in known}
    message = f"There is no {what} named {name!r}."
    if nearest := get_close_matches(name.casefold(), names, n=1):
        return InputError(f"{message} Did you mean {names[nearest[0]]!r}?")
    if names:
        return InputError(f"{message} Choose from: {some(names.values())}.")
    return InputError(f"{message} Check the spelling.")


def check_whole(setting: str, value: Any, least: int, most: float = inf) -> None:
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        span = f", {least:,} or more" if most == inf else f" from {least:,} to {most:,}"
        raise InputError(f"{setting} must be a whole number{span}, not {value!r}.")


def check_number(setting: str, value: Any, is_allowed: Callable[[float], bool], wanted: str) -> None:
    if not (isinstance(value, Real) and is_allowed(float(value))):
        raise InputError(f"{setting} must be {wanted}, not {value!r}.")


def some(names: Iterable[object], most: int = 12) -> str:
    """A list short enough for a message."""
    listed = [repr(name) for name in names]
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more
