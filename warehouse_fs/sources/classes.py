"""One spelling for each class of a target, whatever the source."""

import re
from collections import defaultdict
from dataclasses import dataclass

from warehouse_fs.engines import Engine
from warehouse_fs.privacy import quoting_part
from warehouse_fs.sources.text.spellings import MISSING

_MOST_SPELLINGS = 5_000
"""A target with more is an amount or an identifier."""
_MOST_SHOWN = 6
_ANSWERS = [{"yes", "no"}, {"y", "n"}, {"true", "false"}, {"t", "f"}, {"1", "0"}]


@dataclass(frozen=True)
class Spellings:
    """A text target's values, counted."""

    relation: str
    column: str
    rows: dict[str, int]
    unlabelled: int


def spellings_of(
    engine: Engine, relation: str, types: dict[str, str], target: str | None
) -> Spellings | None:
    named = [name for name in types if target is not None and _key(name) == _key(target)]
    if len(named) != 1 or engine.macros.type_family(types[named[0]]) != "text":
        return None
    counted = engine.fetch_small(
        engine.macros.spellings_query(relation, named[0], _MOST_SPELLINGS)
    ).to_pylist()
    rows = {row["spelt"]: row["n"] for row in counted}
    unlabelled = rows.pop(None, 0)
    return Spellings(relation, named[0], rows, unlabelled) if len(counted) < _MOST_SPELLINGS else None


def respelt(engine: Engine, found: Spellings, types: dict[str, str], notes: list[str]) -> str | None:
    """SQL for the rows with the target mended, or None if it needs nothing."""
    macros, counts, column = engine.macros, found.rows, engine.macros.quote(found.column)
    marks = _marks(counts)
    rarer = _rarer({spelt: n for spelt, n in counts.items() if spelt not in marks})
    if marks:
        notes.append(f"In the target {found.column!r}, {' and '.join(map(repr, marks))} was read as missing.")
    if rarer:
        pairs = ", ".join(f"{spelt!r} as {usual!r}" for spelt, usual in [*rarer.items()][:_MOST_SHOWN])
        notes.append(
            quoting_part(f"Letter case was ignored in the target {found.column!r}", f", reading {pairs}", ".")
        )
    changes = dict.fromkeys(marks, "NULL") | {spelt: macros.text(usual) for spelt, usual in rarer.items()}
    if not changes:
        return None
    text = macros.to_text(column)
    branches = " ".join(f"WHEN {macros.text(spelt)} THEN {value}" for spelt, value in changes.items())
    mended = f"CASE {text} {branches} ELSE {text} END AS {column}"
    values = (mended if name == found.column else macros.quote(name) for name in types)
    return f"(SELECT {', '.join(values)} FROM {found.relation}) AS classed"


def _key(text: str) -> str:
    return text.strip().casefold()


def _marks(counts: dict[str, int]) -> list[str]:
    """NA is no third answer to a question of yes or no. Beside EU and APAC, it is a class."""
    marks = sorted(spelt for spelt in counts if re.fullmatch(MISSING, spelt))
    return marks if {_key(spelt) for spelt in counts if spelt not in marks} in _ANSWERS else []


def _rarer(counts: dict[str, int]) -> dict[str, str]:
    """For each spelling that has a commoner one, that one. Of equals, Yes comes before yes and YES."""
    classes = defaultdict(list)
    for spelt in sorted(counts, key=lambda text: (-counts[text], text != text.strip(), text.isupper(), text)):
        classes[_key(spelt)].append(spelt)
    return {spelt: usual for usual, *others in sorted(classes.values()) for spelt in sorted(others)}
