"""The typed blanks that are more than one gap, and typed tick boxes."""

from dataclasses import dataclass
from functools import partial

from bridge.document_editing.forms import errors
from bridge.document_editing.forms.amounts import digits_for
from bridge.document_editing.forms.form import Blank, Box, Column
from bridge.document_editing.forms.labels import key_of
from bridge.document_editing.forms.parts import parts_of
from bridge.document_editing.forms.values import Value, option_named
from bridge.document_editing.word.forms.gaps import Gap
from bridge.document_editing.word.forms.line import Line
from bridge.document_editing.word.forms.spots import TICKED, Spot
from bridge.document_editing.word.forms.wording import is_for_remarks
from bridge.notes import listed, quoted
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.word.markup import find_every, w
from bridge.word.properties import properties_of, set_property

_TICKS = {"○": "●", "◯": "●", "☐": "☒"}
_CLEARED = {"●": "○", "◉": "○", "☒": "☐"}
_SYMBOLS = {"Wingdings": ("F0A8", "F0FE"), "Wingdings 2": ("F0A3", "F052")}  # Clear, and ticked.
_WINGDINGS_CIRCLES = ("F0A1", "F0A4")


@dataclass(eq=False, kw_only=True)
class Parts(Blank):
    """Gaps that share one value, as in ＿年＿月＿日 or ＿省＿市."""

    gaps: list[Gap]

    @property
    def is_a_date(self) -> bool:
        return self.gaps[0].spot.after.strip() == "年"

    @property
    def takes_capitals(self) -> bool:
        return False

    def suits(self, value: Value) -> bool:
        return not isinstance(value.given, bool)

    def fill(self, value: Value) -> None:
        self.gaps[0].line.check_is_open(value)
        words = [self.gaps[0].spot.before, *(gap.spot.after for gap in self.gaps)]
        for gap, part in zip(self.gaps, parts_of(value, words, " ".join(self.labels)), strict=True):
            gap.write(part, closes_up=gap is not self.gaps[0])


@dataclass(eq=False, kw_only=True)
class Digits(Blank):
    """A box for each character."""

    gaps: list[Gap]

    def fill(self, value: Value) -> None:
        self.gaps[0].line.check_is_open(value)
        characters = "".join(value.text.split())
        if len(characters) > len(self.gaps):
            raise errors.TooLong(label=value.name, most=len(self.gaps), length=len(characters))
        for at, gap in enumerate(self.gaps):
            if at < len(characters) and gap.written in ("□", "☐"):
                gap.line.write(gap.spot.start, gap.spot.end, characters[at], partial(_boxed, at))
            elif gap.written not in ("□", "☐"):
                gap.write(characters[at : at + 1])


@dataclass(eq=False, kw_only=True)
class AmountCells(Blank):
    """A cell for each digit of a sum, under 百 十 元 角 分."""

    gaps: list[Gap]
    places: list[str]

    @property
    def takes_capitals(self) -> bool:
        return False

    def fill(self, value: Value) -> None:
        self.gaps[0].line.check_is_open(value)
        for gap, digit in zip(self.gaps, digits_for(value, self.places), strict=True):
            gap.write(digit)


@dataclass(eq=False, kw_only=True)
class Across(Column):
    """A row of cells under headings. It takes a value for each, or the heading of the one to tick."""

    @property
    def is_of_many_records(self) -> bool:
        return False

    def suits(self, value: Value) -> bool:
        return True

    def fill(self, value: Value) -> None:
        if value.is_list or not value.text:
            super().fill(value)
        elif (place := option_named(value.text, [cell.headings[:1] for cell in self.cells])) is not None:
            self.cells[place].fill(Value(value.label, True, value.language))
        elif len(main := [cell for cell in self.cells if not is_for_remarks(cell.label)]) == 1:
            main[0].fill(value)
        else:
            names = listed((quoted(f"{self.label} {cell.label}") for cell in self.cells), 20)
            raise errors.AmbiguousLabel(label=value.name, places=len(self.cells), names=names)


@dataclass(eq=False, kw_only=True)
class TypedBox(Box):
    """A character such as □, or a pair of brackets."""

    line: Line
    spot: Spot

    def suits(self, value: Value) -> bool:
        return super().suits(value) or self.spot.kind == "brackets"

    def fill(self, value: Value) -> None:
        is_a_tick = isinstance(value.given, bool) or (value.truth is not None and not value.text.isdecimal())
        if self.spot.kind == "box" or is_a_tick or key_of(value.text) == key_of(self.label):
            super().fill(value)
        else:
            self.line.check_is_open(value)
            self.line.write(self.spot.start + 1, self.spot.end - 1, value.text)

    def tick(self, is_ticked: bool, value: Value) -> None:
        self.line.check_is_open(value)
        line, start, end = self.line, self.spot.start, self.spot.end
        old = line.text[start:end]
        if self.spot.kind == "brackets":
            if is_ticked != bool(old[1:-1].strip()):
                mark = "X" if old[0] == "[" or value.language == "en" else "√"
                line.write(start + 1, end - 1, mark if is_ticked else "  ")
        elif is_ticked != (old in TICKED):
            new = _TICKS.get(old, "☑") if is_ticked else _CLEARED.get(old, "□")
            font = line.characters[start].symbol_font
            code = (_WINGDINGS_CIRCLES if old in "○◉" else _SYMBOLS[font])[is_ticked] if font else ""
            if start == 0 and line.bullet:
                line.set_bullet(new, chr(int(code, 16)) if font else new)
            elif font:
                line.write(start, end, "□", lambda run: _as_symbol(run, w("sym", font=font, char=code)))
            else:
                line.write(start, end, new)


def _boxed(place: int, run: Element) -> None:
    """Neighbours with the very same border would share one box."""
    set_property(properties_of(run), w("bdr", val="single", sz=4, space=1, color=f"00000{place % 2}"))


def _as_symbol(run: Element, symbol: Element) -> None:
    xml.remove(find_every(run, "t"))
    run.append(symbol)
