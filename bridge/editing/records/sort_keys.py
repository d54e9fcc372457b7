"""The order in which Excel sorts cells: numbers, text, logical values and errors, and empty cells last either way."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from bridge.cells.values import Cell, Fault, as_shown, as_text, heading_key
from bridge.tables.columns.column import HAN

_DIRECTION = re.compile(
    r"(?is)(.+?)(?:[\s:]+(?:(desc(?:ending)?)|asc(?:ending)?)|\s*(?:(降序|从大到小|从高到低)|升序|从小到大|从低到高))?"
    r"(?:\s+nulls\s+last)?"
)
_LISTED, _NUMBER, _TEXT, _LOGICAL, _ERROR = range(5)
_SIGNS = ' !"#$%&()*,./:;?@[\\]^_`{|}~+<=>'
_IGNORED = re.compile("['\\-\u0300-\u036f]")  # Excel passes over hyphens and apostrophes, and then accents.
_HAN = re.compile(f"[{HAN}]")
_DAY_ZERO = datetime(1899, 12, 30)

_Rank = tuple[int, float | str]


@dataclass(frozen=True)
class SortKey:
    """An item of a step's `by`, such as 金额 desc."""

    name: str
    is_descending: bool

    @classmethod
    def parse(cls, given: str) -> "SortKey":
        found = _DIRECTION.fullmatch(given.strip())
        return cls(found[1], bool(found[2] or found[3])) if found else cls(given, is_descending=False)


def sorted_by(rows: list[int], cells: dict[int, Cell], listed: Sequence[str], *, descending: bool) -> list[int]:
    """Rows that tie keep their order. The `listed` values come first, in their order, and then any others."""
    ranks = {heading_key(text): rank for rank, text in enumerate(listed)}
    filled = [row for row in rows if cells[row] != ""]
    spelled = _alphabetical_keys({cell for row in filled if isinstance(cell := cells[row], str)})

    def key(row: int) -> _Rank:
        cell = cells[row]
        if ranks and (rank := ranks.get(heading_key(as_text(cell)))) is not None:
            return _LISTED, rank
        return (_TEXT, spelled[cell]) if isinstance(cell, str) else _rank_of(cell)

    return [*sorted(filled, key=key, reverse=descending), *(row for row in rows if cells[row] == "")]


def _rank_of(cell: Cell) -> _Rank:
    match cell:
        case float():
            return _NUMBER, as_shown(cell)
        case bool():
            return _LOGICAL, cell
        case Fault() | str():
            return _ERROR, 0
        case datetime():
            return _NUMBER, (cell.replace(tzinfo=None) - _DAY_ZERO) / timedelta(days=1)
        case date():
            return _NUMBER, (cell - _DAY_ZERO.date()).days
        case time():
            return _rank_of(datetime.combine(_DAY_ZERO, cell))
        case timedelta():
            return _NUMBER, cell / timedelta(days=1)
    return _NUMBER, as_shown(cell)


def _alphabetical_keys(texts: Iterable[str]) -> dict[str, str]:
    """For each, a text that compares as it sorts, whatever its case. Only the characters need a collation, and there
    are few of those however many texts there are."""
    plain = {text: _IGNORED.sub("", unicodedata.normalize("NFKD", text.casefold())) for text in texts}
    in_order = _in_order(set("".join(plain.values())))
    ranks = {ord(character): rank for rank, character in enumerate(in_order)}
    return {text: letters.translate(ranks) for text, letters in plain.items()}


def _in_order(characters: set[str]) -> list[str]:
    """Signs, digits, letters, and then Chinese by pinyin."""
    signs = sorted(
        (each for each in characters if not each.isalnum()), key=lambda each: (f"{_SIGNS}{each}".find(each), each)
    )
    others = sorted(characters.difference(signs))
    if not all(map(str.isascii, others)):
        from bridge.queries.rows import alphabetical

        others = sorted(alphabetical(others), key=lambda each: bool(_HAN.match(each)))
    return [*signs, *others]
