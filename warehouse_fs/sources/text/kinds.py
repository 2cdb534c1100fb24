"""What kind a column of text is, on the evidence of the values seen so far."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from unicodedata import normalize

from warehouse_fs.sources.text.spellings import (
    BLANK,
    MISSING,
    TEXT,
    WHOLE,
    Spelling,
    among_words,
    spellings_for,
)

FILE_NUMBER = "wfs_file_number"
"""The column that tells the files' rows apart while they are loaded."""

_FEW_LEVELS = 30
_MISSING = re.compile(MISSING)
_BARE = re.compile(r"[-+]?(0|[1-9][0-9]*)([.][0-9]+)?")
_DIGIT = re.compile("[0-9]")


@dataclass
class TextColumn:
    name: str
    sql: str
    """Its name among the rows of text."""
    values: Counter[str] = field(default_factory=Counter)
    """The evidence, without the marks for a missing value."""
    marks: set[str] = field(default_factory=set)
    """Those marks, which are levels if the column is text."""
    verdicts: dict[Spelling, bool] = field(default_factory=dict)
    """For each spelling that was tried on all rows, whether it read them."""
    spellings: list[Spelling] = field(default_factory=lambda: [BLANK])
    """How to read it: one way, or two rivals such as day first and month first."""
    disputed: str | None = None
    """A value that the rivals read differently."""
    stray: str | None = None
    """The value that keeps it from being numbers or dates."""
    latest: str = ""
    """The first of the values last learnt. After the preview, those are values that could not be read."""
    twin: str | None = None
    """The name under which to load its text too, as it was written."""
    is_used: bool = True
    """False if only its twin matters."""
    odd_marks: Counter[str] = field(default_factory=Counter)
    """How often each of ODD_MARKS was read as missing."""

    @property
    def stored(self) -> str:
        """Its name in the table until the totals are out, which are found by DuckDB's own rowid."""
        return self.sql if self.name.lower() == "rowid" else self.name

    @property
    def type(self) -> str:
        return self.spellings[0].type

    @property
    def is_number(self) -> bool:
        return self.type in ("BIGINT", "DOUBLE")

    def learn(self, values: Iterable[str]) -> None:
        counts = Counter(values)
        self.marks.update(filter(_MISSING.fullmatch, counts))
        self.values.update({text: n for text, n in counts.items() if text not in self.marks})
        self.latest = next((text for text in counts if text not in self.marks), self.latest)
        if self.values:
            self.spellings = self._typed() or self._as_text()
        elif self.verdicts.get(BLANK) is False:
            self.spellings = [TEXT]

    def lookalikes(self) -> tuple[str, str] | None:
        """Two of a few levels that may be one level typed in two ways, such as FR and fr."""
        levels = {normalize("NFC", " ".join(text.split())) for text in (*self.values, *self.marks)}
        first: dict[str, str] = {}
        for level in sorted(levels) if len(levels) <= _FEW_LEVELS else ():
            key = normalize("NFKC", level).casefold().rstrip(".")
            if key and first.setdefault(key, level) != level:
                return first[key], level
        return None

    def _typed(self) -> list[Spelling]:
        fitting = (s for s in spellings_for(self.values) if all(map(s.regex.fullmatch, self.values)))
        found: dict[object, Spelling] = {}
        for spelling in fitting:
            if self.verdicts.get(spelling, True):
                found.setdefault(spelling.assumes, spelling)
                if not spelling.assumes:
                    break
            elif spelling is WHOLE:
                return [TEXT]  # Too long for BIGINT, and a double would merge neighbours.
        return list(found.values())

    def _as_text(self) -> list[Spelling]:
        """Words; or else numbers or dates but for a few values, which the user will want to hear of."""
        rows = self.values.total()
        if 2 * sum(n for text, n in self.values.items() if _DIGIT.search(text)) < rows:
            return [TEXT]
        spellings = spellings_for(self.values)
        strays = {s: [text for text in self.values if not s.regex.fullmatch(text)] for s in spellings}
        misses = {s: sum(self.values[text] for text in texts) for s, texts in strays.items()}
        best = min(spellings, key=misses.__getitem__)
        is_mixed = not set(self.values).intersection(*strays.values())
        # Words such as "see invoice" may be many. Strays with digits suggest codes.
        codes = sum(self.values[text] for text in strays[best] if _DIGIT.search(text))
        if misses[best] > rows * 0.5 or codes > rows * (0.5 if is_mixed or len(strays[best]) == 1 else 0.2):
            return [TEXT]
        # With no strays, a value has the right shape and cannot be read, like 31 February.
        self.stray = (strays[best] or [self.latest])[0].strip()
        if _BARE.fullmatch(self.stray):
            return [TEXT]  # Beside 12%, say. Rewritten, the two would pass for numbers on one scale.
        widest = {s.assumes: s for s in spellings if s.type == "DOUBLE" and misses[s] == misses[best]}
        return [among_words(spelling) for spelling in widest.values()] or [TEXT]
