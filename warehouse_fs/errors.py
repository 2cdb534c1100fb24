"""The one error that users are meant to read."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from math import inf
from numbers import Integral, Real
from typing import Any


class InputError(ValueError):
    """Something in the data or the options must change. The message names the cause and the way out."""

    def __init__(self, message: str) -> None:
        super().__init__(without_secrets(message))  # A URL may have been typed in the place of any name.


def without_secrets(text: str) -> str:
    """The text with no password, in a URL or in libpq's other form, and without a URL's settings."""
    text = re.sub(r"(\w:/+[^/:@\s]*):\S.*@", r"\1@", text)
    text = re.sub(r"(\w:/+[^\s?]*)\?[&\w]+=[^\s']*", r"\1", text)
    return re.sub(r"(?i)(password *= *)(\\?'[^']*'|[^\s']+)", r"\1...", text)


def not_found(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one or else a few of them."""
    names = {candidate.casefold(): candidate for candidate in known}
    message = f"There is no {what} named {name!r}."
    if nearest := get_close_matches(name.casefold(), names, n=1):
        return InputError(f"{message} Did you mean {names[nearest[0]]!r}?")
    if names:
        return InputError(f"{message} Choose from: {some(names.values())}.")
    return InputError(f"{message} Check the spelling.")


def table_changed() -> InputError:
    return InputError(
        "The rows changed while they were being read, and this engine cannot hold them still. "
        "Choose rows that no longer change with --where, such as those up to yesterday."
    )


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
