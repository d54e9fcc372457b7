"""What becomes of the references to a sheet when it is renamed, copied, moved or deleted."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from bridge.cells.address import prefix_for
from bridge.cells.region import Region
from bridge.formulas.relocation import BROKEN_REFERENCE, Relocation
from bridge.formulas.tokens import Token, tokens_of

_PLAIN_NAME = re.compile(r"[A-Za-z_\u4e00-\u9fa5][A-Za-z0-9_\u4e00-\u9fa5]*")
_LIKE_A_CELL = re.compile(r"(?i)[A-Z]{1,3}\d.*|R\d*(?:C\d*)?|C|TRUE|FALSE")
_THIS_WORKBOOK = "[0]"


@dataclass(frozen=True)
class Renaming(Relocation):
    old: str
    new: str

    @property
    def inverse(self) -> Relocation:
        return Renaming(self.new, self.old)

    def sheet_name(self, sheet: str) -> str:
        return self.new if sheet.lower() == self.old.lower() else sheet

    def reference(self, token: Token, sheet: str) -> Token:
        ends = sheets_named(token)
        renamed = list(map(self.sheet_name, ends))
        return token if renamed == ends else token._replace(prefix=short_prefix(renamed))

    def alters(self, tokens: list[Token], sheet: str) -> bool:
        return super().alters(tokens, sheet) or (sheet == self.old and _reads_its_sheets_name(tokens))


@dataclass(frozen=True)
class RenamingInCopy(Renaming):
    """A copy's references to its original come to mean the copy. A span such as Jan:Dec still means the originals."""

    tables: Mapping[str, str] = field(default_factory=dict)
    """The new name of each Excel table, by its old one in lower case."""

    def reference(self, token: Token, sheet: str) -> Token:
        if table := self.tables.get(table_named(token)):
            token = token._replace(text=table + "".join(token.text.partition("[")[1:]))
        return super().reference(token, sheet) if len(sheets_named(token)) == 1 else token


@dataclass(frozen=True)
class Deletion(Relocation):
    sheet: str
    order: Sequence[str] = ()
    """Of all the sheets, while it is still among them."""
    tables: Collection[str] = ()
    """Those that go with it, in lower case."""

    def sheet_name(self, sheet: str) -> str | None:
        return None if sheet.lower() == self.sheet.lower() else sheet

    def reference(self, token: Token, sheet: str) -> Token:
        if table_named(token) in self.tables or {end.lower() for end in sheets_named(token)} == {self.sheet.lower()}:
            return Token("error", BROKEN_REFERENCE)
        return _without_end(token, self.sheet, self.order)

    def alters(self, tokens: list[Token], sheet: str) -> bool:
        return super().alters(tokens, sheet) or _counts_sheets(tokens)


@dataclass(frozen=True)
class Placing(Relocation):
    """Sheets get their places among the others. A span such as Jan:Dec is whatever lies between its ends."""

    sheets: Sequence[str]
    """One that is moved, or any number of new ones."""
    order: Sequence[str]
    """New sheets are not in it."""
    new_order: Sequence[str]
    definitions: Mapping[tuple[str | None, str], str]
    """Of the names, as `Names` has them."""
    original: str | None = None
    """That of which they are copies."""

    @property
    def inverse(self) -> Relocation:
        """A copy's cells stood in its original, where their formulas can be checked against Excel's results."""
        return self if self.sheets[0] in self.order else _WithoutNewSheets(frozenset(self.sheets), self.original)

    def region(self, cells: Region) -> Region:
        with_copies = cells | Region()
        for column, rows in cells.columns(self.original).items() if self.original else ():
            for copy in self.sheets:
                with_copies.add(copy, column, column, rows)
        return with_copies

    def reference(self, token: Token, sheet: str) -> Token:
        """An end that passes the other leaves the span."""
        if span_of(token, self.order) and not span_of(token, self.new_order):
            return _without_end(token, self.sheets[0], self.order)
        return token

    def alters(self, tokens: list[Token], sheet: str) -> bool:
        names = {token.text.lower() for token in tokens if token.kind == "name"}
        named = [each for (_, name), text in self.definitions.items() if name in names for each in tokens_of(text)]
        spans = any(set(span_of(each, self.order)) != set(span_of(each, self.new_order)) for each in (*tokens, *named))
        return spans or _counts_sheets(tokens) or (sheet == self.original and _reads_its_sheets_name(tokens))


@dataclass(frozen=True)
class _WithoutNewSheets(Relocation):
    sheets: Collection[str]
    original: str | None

    def sheet_name(self, sheet: str) -> str | None:
        return self.original if sheet in self.sheets else sheet


class TabChange(Relocation):
    """Hiding or colouring a tab, which moves nothing and changes no result."""

    def alters(self, tokens: list[Token], sheet: str) -> bool:
        return False


def sheets_named(token: Token) -> list[str]:
    """None, one, or the two ends of a span."""
    return token.sheet.split(":") if token.sheet and not token.is_external else []


def table_named(token: Token) -> str:
    """In lower case, if it is one of this workbook. A bare name may be a table's too."""
    is_here = not token.is_external or token.sheet == _THIS_WORKBOOK
    return token.text.partition("[")[0].lower() if is_here and token.kind in ("table", "name") else ""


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
    return token._replace(prefix=short_prefix(list(dict.fromkeys([rest[0], rest[-1]]))))


def short_prefix(ends: list[str]) -> str:
    """For a sheet, or the two ends of a span. Quotes never harm, so only plain names go without."""
    if all(_PLAIN_NAME.fullmatch(end) and not _LIKE_A_CELL.fullmatch(end) for end in ends):
        return ":".join(ends) + "!"
    return prefix_for(":".join(ends))


def _counts_sheets(tokens: list[Token]) -> bool:
    return any(token.function in ("SHEET", "SHEETS") for token in tokens)


def _reads_its_sheets_name(tokens: list[Token]) -> bool:
    """As CELL("filename") does."""
    return any(token.text.lower() == '"filename"' for token in tokens)
