"""The user's SQL, less every value that could be a person's key."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

lazy from sqlglot import tokenize

MOST_BOUND_DIGITS = 4
"""A round bound, such as 18 or 250000, singles nobody out."""

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_BOUNDED = re.compile(
    r"""(\w+|"[^"]+"|`[^`]+`)\s*(?:[<>]=?|\sBETWEEN(?:\s+(?:DATE\s*)?\S+\s+AND)?)\s*(?:-|DATE|TIMESTAMP)?\s*\Z""",
    re.IGNORECASE,
)
_COUNTED = re.compile(r"\bLIMIT\s+\Z", re.IGNORECASE)
_CONTEXT = 200


@dataclass(frozen=True)
class Harmless:
    levels: Collection[str]
    """Those that many rows hold, and that the page names anyway."""
    amounts: Collection[str]
    """The names, in lower case, of the columns of numbers or dates that are no keys."""


def texts_in(sql: str, dialect: str) -> list[str]:
    return [token.text for token in _tokens(sql, dialect) if _is_text(token)]


def masked(sql: str, dialect: str, harmless: Harmless) -> str:
    """As typed, without comments, and with ? for each value that is not known to be harmless."""
    shown, done = "", 0
    for token in _tokens(sql, dialect):
        if token.start < done or token.token_type.name in ("SEMICOLON", "HINT"):
            continue
        gap = sql[done : token.start]
        shown += " " if gap.strip() else gap
        is_value = _is_text(token) or token.token_type.name == "NUMBER"
        is_withheld = is_value and not _is_harmless(token, shown[-_CONTEXT:], harmless)
        done = token.end + 1
        shown += "?" if is_withheld else sql[token.start : done]
    return shown.strip()


def _tokens(sql: str, dialect: str) -> list[Any]:
    return tokenize(sql, read=dialect)


def _is_text(token: Any) -> bool:
    return bool(token.token_type.name.endswith("STRING"))


def _is_harmless(token: Any, before: str, harmless: Harmless) -> bool:
    bounded = _BOUNDED.search(before)
    is_bound = bounded is not None and bounded[1].strip('"`').casefold() in harmless.amounts
    if _is_text(token):
        return (
            not token.text or token.text in harmless.levels or is_bound and bool(_DATE.fullmatch(token.text))
        )
    is_round = len(token.text.replace(".", "").strip("0")) <= MOST_BOUND_DIGITS
    return token.text in ("0", "1") or is_bound and is_round or bool(_COUNTED.search(before))
