"""A pattern for more rows like those just read, with which RE2 passes over a text file at the speed of a disk.

It fits only cells that would leave their columns' types as they are, so nothing in them need be counted.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import filterfalse

import re2

from bridge.cells.numerals import DECIMAL_POINT
from bridge.cells.recognition import MAY_BE_A_VALUE, kind_of
from bridge.cells.values import as_text
from bridge.tables.blocks import Block, BlockColumn
from bridge.tables.columns.column import HAN, MAY_VARY, MOMENTS, SURE_NUMBER, VARYING, WHOLE, Column, most_digits
from bridge.tables.layout.header import Header
from bridge.tables.layout.row_labels import ENDS_A_TOTAL, STARTS_A_TOTAL
from bridge.tables.sheet import Fit

_MOST_WORDS = 24
_MOST_COLUMNS = 200
_ENGINE_BYTES = 64 * 2**20
_SURE_NUMBER = re.compile(SURE_NUMBER)
_DIGITS = re.compile(r"[0-9]{17}[Xx]|[0-9]+")
_LETTER = r"[A-Za-z\x{c0}-\x{24f}\x{370}-\x{58f}\x{3040}-\x{d7ff}]"
_SPACES = r"\x00-\x20\x{85}\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}"


@dataclass(frozen=True)
class CellPattern:
    """What a column's cells have looked like so far."""

    has_gaps: bool = False
    patterns: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    """While they are few. Once they are many the column is surely text, and any text with a letter will do."""
    is_free_text: bool = False
    may_vary: bool = False
    """Whether a text that may be typed in several ways has been seen. Until then, none is passed over."""
    whole_digits: int = 0
    decimals: int = 0
    has_fractions: bool = False
    """Other than .0, which an export may have added to an id."""

    def pattern(self, separator: str) -> str:
        plain = sorted(self.patterns)
        if self.whole_digits:
            fraction = rf"(?:\.[0-9]{{1,{self.decimals}}})?" if self.has_fractions else r"(?:\.0)?" * self.decimals
            plain.append(rf"-?(?:[1-9][0-9]{{0,{self.whole_digits - 1}}}|0){fraction}")
        words = sorted(self.words)
        bare = plain + [re2.escape(word) for word in words if separator not in word and '"' not in word]
        quoted = plain + [re2.escape(word.replace('"', '""')) for word in words]
        if self.is_free_text:
            bare.append(_free_text(f'"{separator}', '|"', self.may_vary))
            quoted.append(_free_text('"', '|""', self.may_vary))
        gaps = [""] if self.has_gaps else []
        return f'(?:{"|".join([*bare, *gaps])}|"(?:{"|".join([*quoted, *gaps])})")'


class RowPattern:
    def __init__(self, header: Header, columns: Sequence[Column], separator: str, line_end: str) -> None:
        self._header, self._columns, self._separator, self._line_end = header, columns, separator, line_end
        self._seen = [CellPattern() for _ in columns]
        self._hardest = 0  # The column that last needed care, and so is tried first.
        self._may_fit = [column.index for column in columns] == list(range(min(len(columns), _MOST_COLUMNS)))

    def after(self, block: Block) -> Fit | None:
        """Learn from a block, and if its like can be passed over, say how to find where they end."""
        if not (self._may_fit and block.is_plain):
            return None
        for at in sorted(range(len(self._columns)), key=lambda at: at != self._hardest):
            if not (seen := _learn(self._seen[at], self._columns[at], block.by_column.get(at))):
                self._hardest = at
                return None
            self._seen[at] = seen
        return _compile(self._pattern()) if self._excludes_footnotes() else None

    def _excludes_footnotes(self) -> bool:
        """A row that is full, or has a value where every row has one, is no footnote."""
        kinds = [column.kind for column, seen in zip(self._columns, self._seen, strict=True) if not seen.has_gaps]
        return len(kinds) == len(self._columns) or any(kind != "text" for kind in kinds)

    def _pattern(self) -> str:
        separator = re2.escape(self._separator)
        row = separator.join(seen.pattern(self._separator) for seen in self._seen) + self._line_end
        headings = [rf'"?{re2.escape(as_text(line.cells[0]))}"?(?:{separator}|\r|$)' for line in self._header.lines]
        total = rf'(?i:(?:.*?{separator})?"?{STARTS_A_TOTAL}|.*?{ENDS_A_TOTAL})'
        # RE2 can't look ahead. But it prefers the first branch, which stops at the first line that needs a closer look.
        return f"(?m)(?:{row})*?(?:{'|'.join([*headings, total])})|(?:{row})*"


@lru_cache(maxsize=8)
def _compile(pattern: str) -> Fit:
    options = re2.Options()
    options.max_mem, options.log_errors = _ENGINE_BYTES, False
    match = re2.compile(pattern.encode(), options).match
    return lambda text: found.end() if (found := match(text)) else 0


def _all_fit(pattern: str, texts: Collection[str]) -> bool:
    lines = "\n".join([*texts, ""]).encode()
    return _compile(f"(?:(?:{pattern})\n)*")(lines) == len(lines)


def _learn(seen: CellPattern, column: Column, block_column: BlockColumn | None) -> CellPattern | None:
    """None if some cell needs reading with care."""
    seen = replace(seen, has_gaps=seen.has_gaps or not block_column or bool(block_column.gaps))
    if not block_column:
        return seen
    texts: Collection[str] = block_column.texts
    if block_column.joined.count("\n") >= len(texts) or "\r" in block_column.joined:
        return None
    if column.kind == "number":
        return _learn_numbers(seen, column, block_column)
    if column.kind in ("text", "boolean"):
        return None if column.code_suffix else _learn_texts(seen, column, texts)
    fitting = next((pattern for pattern in MOMENTS.get(column.kind, ()) if _all_fit(pattern, texts)), None)
    return replace(seen, patterns=seen.patterns | {fitting}) if fitting else None


def _learn_numbers(seen: CellPattern, column: Column, block_column: BlockColumn) -> CellPattern | None:
    if column.rescales or column.mixes_units or not _all_fit(rf"{WHOLE}(?:\.[0-9]{{1,20}})?", block_column.texts):
        return None
    # The block must show that its point is a decimal point, and 1.234 fits only where the column reads it so.
    enough = any if column.convention == DECIMAL_POINT else all
    if "." in block_column.joined and not enough(
        _SURE_NUMBER.fullmatch(text) for text in block_column.texts if "." in text
    ):
        return None
    whole_digits, decimals = most_digits(block_column.texts)
    return replace(
        seen,
        whole_digits=max(seen.whole_digits, whole_digits),
        decimals=max(seen.decimals, decimals),
        has_fractions=seen.has_fractions or bool(re.search(r"(?m)\.(?!0$)", block_column.joined)),
    )


def _learn_texts(seen: CellPattern, column: Column, texts: Collection[str]) -> CellPattern | None:
    seen = replace(seen, may_vary=seen.may_vary or bool(MAY_VARY.search("\n".join(texts))))
    if column.holds_codes:
        lengths = set(map(len, filter(_DIGITS.fullmatch, texts)))
        last = "x" if seen.may_vary else ""
        digits = {f"[0-9]{{17}}[0-9X{last}]" if length == 18 else f"[0-9]{{{length}}}" for length in lengths}
        seen, texts = replace(seen, patterns=seen.patterns | digits), list(filterfalse(_DIGITS.fullmatch, texts))
    doubtful = filter(MAY_BE_A_VALUE.match, texts) if column.kind == "text" else texts
    if any(kind_of(text) != column.kind for text in doubtful):
        return None
    words = seen.words.union(texts)
    if column.kind == "text" and (seen.is_free_text or len(words) > _MOST_WORDS):
        return (
            replace(seen, is_free_text=True, words=frozenset()) if _all_fit(_free_text("", "", True), texts) else None
        )
    return None if any(text[0] in "='`" for text in texts) else replace(seen, words=words)


def _free_text(but: str, or_else: str, may_vary: bool) -> str:
    """Needs no trimming, and is no guarded text, error or caption. Or else it is a dash, which stands for nothing."""
    never = rf"{but}\r\n\x{{d800}}-\x{{dfff}}" + ("" if may_vary else VARYING)
    character = f"(?:[^{never}]{or_else})" if may_vary else f"(?:[^{never} ]| [^{never} {HAN}]{or_else})"
    last = f"(?:[^{never}{_SPACES}:：]{or_else}| [^{never}{_SPACES}{HAN}:：])"
    return rf"(?:[^{never}{_SPACES}='`#]{character}*)?{_LETTER}(?:{character}*{last})?|[-/—]+"
