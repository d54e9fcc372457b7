"""What becomes of the references to a sheet when it is renamed, moved or deleted."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from bridge.cells.address import prefix_for
from bridge.formulas.tokens import Token, spelled, tokens_of

_BROKEN = Token("error", "#REF!")
_PLAIN_NAME = re.compile(r"[A-Za-z_\u4e00-\u9fa5][A-Za-z0-9_\u4e00-\u9fa5]*")
_LIKE_A_CELL = re.compile(r"(?i)[A-Z]{1,3}\d.*|R\d*(?:C\d*)?|C|TRUE|FALSE")
_THIS_WORKBOOK = "[0]"


@dataclass(frozen=True)
class Renaming:
    old: str
    new: str
    tables: Mapping[str, str] = field(default_factory=dict)
    """The new name of each Excel table, by its old one in lower case."""
    is_copy: bool = False
    """In a copy of the sheet, a span of sheets such as Jan:Dec still means the originals."""

    def formula(self, text: str) -> str:
        return spelled(map(self._renamed, tokens_of(text)))

    def _renamed(self, token: Token) -> Token:
        if is_in_another_workbook(token):
            return token
        if table := self.tables.get(table_named(token)):
            token = token._replace(text=table + "".join(token.text.partition("[")[1:]))
        ends = sheets_named(token)
        if self.old.lower() not in map(str.lower, ends) or (self.is_copy and len(ends) > 1):
            return token
        return token._replace(prefix=_prefix([self.new if end.lower() == self.old.lower() else end for end in ends]))


@dataclass(frozen=True)
class Deletion:
    sheet: str
    order: Sequence[str]
    """Of all the sheets, while it is still among them."""
    tables: Collection[str] = ()
    """Those that go with it, in lower case."""

    def formula(self, text: str) -> str:
        return spelled(map(self._left, tokens_of(text)))

    def _left(self, token: Token) -> Token:
        if is_in_another_workbook(token):
            return token
        ends = sheets_named(token)
        if table_named(token) in self.tables or {end.lower() for end in ends} == {self.sheet.lower()}:
            return _BROKEN
        return _without_end(token, self.sheet, self.order)


@dataclass(frozen=True)
class Reordering:
    sheet: str
    order: Sequence[str]
    new_order: Sequence[str]

    def formula(self, text: str) -> str:
        return spelled(map(self._kept, tokens_of(text)))

    def _kept(self, token: Token) -> Token:
        """A span such as Jan:Dec is whatever lies between its ends. An end that passes the other leaves it."""
        if span_of(token, self.order) and not span_of(token, self.new_order):
            return _without_end(token, self.sheet, self.order)
        return token


def sheets_named(token: Token) -> list[str]:
    """None, one, or the two ends of a span."""
    return token.sheet.split(":") if token.sheet and not token.is_external else []


def table_named(token: Token) -> str:
    """In lower case. A bare name may be a table's too."""
    return token.text.partition("[")[0].lower() if token.kind in ("table", "name") else ""


def is_in_another_workbook(token: Token) -> bool:
    return token.is_external and token.sheet != _THIS_WORKBOOK


def span_of(token: Token, order: Sequence[str]) -> Sequence[str]:
    """The sheets from Jan to Dec, for a reference to Jan:Dec. Empty for any other token."""
    ends = [end.lower() for end in sheets_named(token)]
    names = [name.lower() for name in order] if len(ends) == 2 else []
    if not names or not set(ends) <= set(names):
        return []
    return order[names.index(ends[0]) : names.index(ends[1]) + 1]


def _without_end(token: Token, sheet: str, order: Sequence[str]) -> Token:
    """The next sheet within the span takes that one's place."""
    span = span_of(token, order)
    if len(span) < 2 or sheet not in (span[0], span[-1]):
        return token
    rest = [name for name in span if name != sheet]
    return token._replace(prefix=_prefix(list(dict.fromkeys([rest[0], rest[-1]]))))


def _prefix(ends: list[str]) -> str:
    """Quotes never harm, so they are left out only where that is certain to be allowed."""
    if all(_PLAIN_NAME.fullmatch(end) and not _LIKE_A_CELL.fullmatch(end) for end in ends):
        return ":".join(ends) + "!"
    return prefix_for(":".join(ends))
