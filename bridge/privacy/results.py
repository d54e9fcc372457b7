"""Masking a tool's result: its cells by their column, and all else as text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bridge.models.prompt import Json
from bridge.notes import Note, Quote, by_level
from bridge.privacy.headings import Headings
from bridge.privacy.known import is_value
from bridge.privacy.ledger import Exposure
from bridge.privacy.masking import IsPrivate, Masker
from bridge.privacy.spelling import amount_in
from bridge.protocol.privacy import Kind
from bridge.workspace.kinds import is_table

_WITHHELD = "[Private mode withholds the text of a table that has marked columns. Use read_excel or query_tables.]"
_UNTRACED = (
    "Private mode could not follow the marked columns through this query, so it masked every column. "
    "Name the columns one by one to see the others."
)
_TALLY = re.compile(r"size|offset|rows(?:_\w+)?")
_ADDRESS = re.compile(r"([A-Z]{1,3})[0-9]+")
_AMOUNT_HEADING = re.compile(
    r"(?i)[额价值费元计]|收入|支出|成本|利润|资产|amount|total|sum|revenue|sales|price|cost|value|balance"
)
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True)
class ResultMasker:
    masker: Masker
    headings: Headings
    exposure: Exposure

    def learn(self, facts: Json) -> None:
        """Before anything is masked, since an earlier message may hold what this result shows to be private."""
        for row in (facts.get("rows") or facts.get("cells") or [])[self.exposure.first_row :]:
            for at, kind in self.exposure.columns.items():
                if isinstance(row, list) and at < len(row) and _is_hidden(row[at], kind):
                    self.masker.known.add(str(row[at]), kind)

    def masked(self, facts: Json, notes: Sequence[Note]) -> Json:
        told: Json = by_level(notes, self._note) if notes and facts.get("ok") else {}
        if notes and "error" in facts:
            told = {"error": facts["error"] | {"message": self._note(notes[0])}}
        masked = {name: told[name] if name in told else self._fact(name, value, facts) for name, value in facts.items()}
        return masked if self.exposure.is_traced else {"warning": _UNTRACED, **masked}

    def _fact(self, name: str, value: Any, facts: Json) -> Any:
        match name, value:
            case "rows" | "cells", [list(), *_]:
                names = dict(enumerate(facts.get("columns", [])))
                return [self._row(row, names, at >= self.exposure.first_row) for at, row in enumerate(value)]
            case "columns", list():
                return self._nested(value, self.masker.is_telling if self.exposure.is_traced else _is_no_year)
            case "notes", list():
                return [self._quote(Quote(str(note), "derived")) for note in value]  # Nothing says what these quote.
            case "error", {"message": str(message)}:
                return value | {"message": self._quote(Quote(message, "derived"))}
            case "text", str() if self.exposure.has_marks and "encoding" in facts:  # A document has none.
                return _WITHHELD
            case "output", _ if self.exposure.is_derived:
                return self._wholly(value)
            case "output", str() if self.exposure.has_marks:
                return self.masker.text(value, self._may_be_marked)
            case "matches", list() if self.exposure.has_marks:
                value = [match | {"text": _WITHHELD} if is_table(match["path"]) else match for match in value]
            case "changed" | "recalculated" | "oddities", list() if self.exposure.has_marks:
                return list(map(self._beside_marks, value))
            case "differences" | "changed" | "recalculated" | "oddities", list():
                return list(map(self._difference, value))
            case (_, int()) | ("counts" | "encoding", _):
                return value
        is_near_marks = self.exposure.has_marks and name not in ("sources", "sheet", "sheets")
        return self._nested(value, self.masker.is_known if is_near_marks else self.masker.is_telling)

    def _wholly(self, value: Any) -> Any:
        match value:
            case list():
                return list(map(self._wholly, value))
            case dict():
                return {self.masker.text(key, self.masker.is_known): self._wholly(each) for key, each in value.items()}
        return value if value in (None, "") or isinstance(value, bool) else self.masker.whole(str(value), "VALUE")

    def _row(self, row: list[Any], names: dict[int, str], is_in_table: bool) -> list[Any]:
        """Above a table, a number in a private column may be its total."""
        kinds = self.exposure.columns
        return [
            self._cell(cell, kinds.get(at) if is_in_table or amount_in(str(cell)) else None, names.get(at, ""))
            for at, cell in enumerate(row)
        ]

    def _cell(self, cell: Any, kind: Kind | None, heading: str) -> Any:
        if kind and _is_hidden(cell, kind):
            return self.masker.whole(str(cell), kind)
        if isinstance(cell, str) and not amount_in(cell):
            return self.masker.text(cell)
        # A number under an ordinary heading is no salary, whatever it equals. But it may be a phone's.
        if isinstance(cell, str | int) and not _AMOUNT_HEADING.search(heading):
            masked = self.masker.text(str(cell), lambda _: False)
            return cell if masked == str(cell) else masked
        return cell

    def _note(self, note: Note) -> str:
        return "".join(part if isinstance(part, str) else self._quote(part) for part in note.wording.parts)

    def _quote(self, quote: Quote) -> str:
        text, has_marks = quote.text, self.exposure.has_marks
        if quote.origin == "derived" and (has_marks or self.exposure.columns):
            return self.masker.tokens.token_for(text, "VALUE")
        if quote.column and (kind := self.headings.kind_of(quote.column)) and _is_hidden(text, kind):
            return self.masker.whole(text, kind)
        is_ordinary = not has_marks or quote.origin == "name" or (quote.column and self._is_ordinary(quote.column))
        masked = self.masker.text(text, self.masker.is_telling if is_ordinary else self._may_be_marked)
        # A long cell is cut only if it holds nothing private, since half a value can't be recognised.
        return str(quote) if masked == text else masked

    def _is_ordinary(self, column: str) -> bool:
        """A reading from the wrong row names a column by a letter, or by one of its cells."""
        return not (self.headings.mark_in(column) or re.fullmatch(r"[A-Z]{1,3}|.*\d.*", column))

    def _may_be_marked(self, amount: str) -> bool:
        return self.masker.is_telling(amount) or (amount != "0" and _is_no_year(amount))

    def _difference(self, difference: Json) -> Json:
        """Its cells are given by heading or by address, singly or as a row. A document's passages are text."""
        if "place" in difference:
            is_private = self.masker.is_known if self.exposure.has_marks else self.masker.is_telling
            return {name: self.masker.text(text, is_private) for name, text in difference.items()}

        def cell(value: Any, *labels: str) -> Any:
            letters = (found[1] for found in map(_ADDRESS.fullmatch, labels) if found)
            places = (f"{sheet}!{column}" for column in letters for sheet in (difference.get("sheet"), ""))
            kinds = [*map(self.headings.kind_of, labels), *map(self.exposure.places.get, places)]
            return self._cell(value, "VALUE" if "VALUE" in kinds else next(filter(None, kinds), None), labels[0])

        def masked(name: str, value: Any) -> Any:
            if isinstance(value, dict):
                return {self.masker.text(label): cell(each, label) for label, each in value.items()}
            if name.endswith(("before", "after", "value")):
                return cell(value, *(difference.get(label, "") for label in ("column", "cell", "was_at")))
            return self._nested(value, self.masker.is_telling)

        return {name: masked(name, value) for name, value in difference.items()}

    def _beside_marks(self, cell: Json) -> Json:
        """Any formula may have been worked out from a marked column, and an overwritten value is in no file."""
        held = {name: cell[name] for name in ("before", "after", "value") if name in cell}
        rest: Json = self._nested({name: cell[name] for name in cell if name not in held}, self._may_be_marked)
        return rest | {name: self._cell(value, "VALUE", "") for name, value in held.items()}

    def _nested(self, value: Any, is_private: IsPrivate) -> Any:
        match value:
            case str():
                return self.masker.text(value, is_private)
            case list():
                return [self._nested(item, is_private) for item in value]
            case dict():
                return {self.masker.text(key): self._under(key, item, is_private) for key, item in value.items()}
            case int() | float() if self.exposure.has_marks and is_private(amount_in(str(value)) or ""):
                return self.masker.whole(str(value), "VALUE")
        return self._cell(value, None, "")

    def _under(self, key: str, value: Any, is_private: IsPrivate) -> Any:
        if isinstance(value, int) and _TALLY.fullmatch(key):
            return value
        # In a listing, `name` is a file's.
        if key != "name" and not isinstance(value, list | dict) and (kind := self.headings.kind_of(key)):
            return self._cell(value, kind, key)
        return self._nested(value, is_private)


def _is_hidden(cell: object, kind: Kind) -> bool:
    """A number under 客户 or Employee is a count."""
    if kind == "VALUE":
        return cell is not None
    return is_value(cell) if isinstance(cell, str) else kind != "NAME" and isinstance(cell, int | float)


def _is_no_year(amount: str) -> bool:
    return not _YEAR.fullmatch(amount)
