"""The ways in which files spell numbers and dates: how to recognise each, and the SQL that reads it.

Patterns run both in Python, on a file's first rows, and in DuckDB, on all of them.
In SQL, @ stands for the text.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from warehouse_fs.render import macros

ODD_MARKS = r"[.?–—]|--?|#(?:DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)"
"""The marks for no value of SAS, Weka and spreadsheets. They might mean more, so a note counts them."""
USUAL_MARKS = r"na|n/a|#n/a|<na>|null|none|nan|nat|\\N"
MISSING = f" *(?i:{USUAL_MARKS}|{ODD_MARKS})? *"
"""What stands for no value among numbers or dates. Among words, these are levels."""


@dataclass(frozen=True)
class Spelling:
    type: str
    pattern: str | None
    """What each value that is not missing looks like. None allows anything."""
    rewritten: str = "@"
    """SQL for something that can be cast to the type."""
    assumes: tuple[str, str] | None = None
    """The option, and its value, that would choose this spelling over a rival."""

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(f" *(?:{self.pattern}) *", re.ASCII)

    @property
    def is_among_words(self) -> bool:
        return self.type == "VARCHAR" and self.assumes is not None

    def read(self, value: str) -> str:
        return f"TRY_CAST({self.rewritten.replace('@', value)} AS {self.type})"


# Trimming is slow, and unpadded ASCII needs none.
IS_TIDY = "@ >= '!' AND NOT suffix(@, ' ') AND strlen(@) = length(@)"
TEXT = Spelling(
    "VARCHAR", None, f"CASE WHEN {IS_TIDY} THEN @ ELSE trim(nfc_normalize(replace(@, chr(160), ' '))) END"
)
BLANK = Spelling("VARCHAR", "", TEXT.rewritten)

# A leading zero marks a code, as in the macro `is_number_text`.
_DIGITS = r"(?:0|[1-9]\d*)"
WHOLE = Spelling("BIGINT", f"[-+]?{_DIGITS}")

_SPACES = " \u00a0\u202f"
_UNIT = re.compile(r"%|[A-Z]{0,2}\$|[€£¥￥₹₩₽₺₪₫₱₦฿]")


def _fraction(digits: str, mark: str) -> str:
    return rf"(?:{digits}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d{{1,3}})?"


def _bare(mark: str) -> Spelling:
    pattern = f"[-+]?(?:{_fraction(_DIGITS, mark)}|(?i:inf|infinity))"
    return Spelling("DOUBLE", pattern, "@" if mark == "." else "replace(@, ',', '.')", ("decimal", mark))


DECIMAL = _bare(".")


def _formatted(type: str, mark: str, unit: str) -> Spelling:
    """Numbers as a spreadsheet shows them: -1,234.50, (1,234.50), 1.234,50 € or 12%."""
    between = f"[{',' if mark == '.' else '.'}'’{_SPACES}]"
    digits = rf"(?:{_DIGITS}|[1-9]\d{{0,2}}(?:{between}\d{{3}})+|[1-9]\d?(?:{between}\d\d)+{between}\d{{3}})"
    amount = digits if type == "BIGINT" else _fraction(digits, mark)
    gap = f"[{_SPACES}]*"
    sign = f"(?:{gap}{re.escape(unit)}{gap})?" if unit else ""
    if unit == "%":
        # Beside 12%, a bare 0.12 may be on either scale.
        amount = f"(?:{amount}{gap}%|%{amount}|0)"
        sign = ""
    pattern = (
        rf"(?:[-+−]?{sign}{amount}|{sign}[-−]{amount}|{sign}{amount}-|{sign}\({sign}{amount}{sign}\)){sign}"
    )
    figures = f"regexp_replace(@, '^[^0-9{mark}]+|[^0-9]+$|[^-+0-9eE{mark}]', '', 'g')"
    minus = "CASE WHEN regexp_matches(@, '^[^0-9]*[-−(]|-[^0-9]*$') THEN '-' ELSE '' END"
    # The figures of #DIV/0! are no number.
    plain = f"CASE WHEN NOT contains(@, '#') THEN {minus} || replace({figures}, ',', '.') END"
    return Spelling(type, pattern, plain, ("decimal", mark))


IN_UTC = "timezone('UTC', TRY_CAST(@ AS TIMESTAMPTZ))"
"""A cast straight to TIMESTAMP would drop the offset."""


def _dates() -> list[Spelling]:
    day, month, gap = r"(?:0?[1-9]|[12]\d|3[01])", "(?:0?[1-9]|1[0-2])", "[-/. ]"
    clock = r"[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
    zone = r" ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?)"
    year_first = rf"\d{{4}}(?:-{month}-|/{month}/){day}"
    found = [
        Spelling("DATE", year_first),
        Spelling("TIMESTAMP", f"{year_first}(?:{clock})?"),
        Spelling("TIMESTAMP", year_first + clock + zone, IN_UTC),
    ]
    name = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]*"
    orders = [
        (rf"{day}(?:[-/.]{month}[-/.]\d{{4}}|/{month}/\d\d)", ["%d %m"], ("date_order", "dmy")),
        (rf"{month}(?:[-/]{day}[-/]\d{{4}}|/{day}/\d\d)", ["%m %d"], ("date_order", "mdy")),
        (rf"{day}{gap}{name}{gap}\d\d(?:\d\d)?", ["%d %b", "%d %B"], None),
        (rf"{name} {day},? \d{{4}}", ["%b %d", "%B %d"], None),
    ]
    clocks = ["", " %H:%M", " %H:%M:%S", " %H:%M:%S %f", " %I:%M %p", " %I:%M:%S %p"]
    for pattern, starts, assumes in orders:
        # %Y would take 24 for the year 24, so %y goes first.
        formats = [f"{start} {year}{time}" for time in clocks for start in starts for year in ("%y", "%Y")]
        parsed = _parsed(formats)
        found.append(Spelling("DATE", pattern, parsed, assumes))
        found.append(Spelling("TIMESTAMP", f"{pattern}(?:,?{clock}(?i: [ap]m)?)?", parsed, assumes))
    # A month is its first day. Dec-15 is left out, since it may be a day.
    for pattern, formats in [
        (r"[12]\d{3}[-/](?:0[1-9]|1[0-2])", ["%Y %m"]),
        (rf"{month}/[12]\d{{3}}", ["%m %Y"]),
        (rf"{name}{gap}[12]\d{{3}}", ["%b %Y", "%B %Y"]),
    ]:
        found.append(Spelling("DATE", pattern, _parsed(formats)))
    return found


def _parsed(formats: list[str]) -> str:
    # British English shortens September to Sept.
    text = r"regexp_replace(@, '(?i)sept\b', 'Sep')" if any("%b" in one for one in formats) else "@"
    return f"try_strptime(trim(regexp_replace({text}, '[-/., ]+', ' ', 'g')), {formats})"


_DATES = _dates()


@cache
def _with_unit(unit: str) -> list[Spelling]:
    formatted = [_formatted(type, mark, unit) for type in ("BIGINT", "DOUBLE") for mark in ".,"]
    return [WHOLE, *formatted[:2], DECIMAL, _bare(","), *formatted[2:], *_DATES]


def spellings_for(values: Iterable[str]) -> list[Spelling]:
    """Those worth trying, the narrowest first. A column has one unit: dollars among euros are not numbers."""
    unit = _UNIT.search(" ".join(values))
    return _with_unit(unit.group() if unit else "")


@cache
def among_words(numbers: Spelling) -> Spelling:
    """Text, in which the numbers are spelt plainly so that --numeric can read them."""
    plain = f"WHEN {matches('@', numbers.regex.pattern)} THEN {numbers.rewritten}"
    word = f"WHEN NOT {matches('@', MISSING)} THEN {TEXT.rewritten}"
    return Spelling("VARCHAR", None, f"CASE {plain} {word} END", numbers.assumes)


def matches(value: str, pattern: str) -> str:
    return f"regexp_full_match({value}, {macros('duckdb').text(pattern)})"
