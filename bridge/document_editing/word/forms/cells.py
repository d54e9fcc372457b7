"""One cell of a form's table, by what it holds alone."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from bridge.document_editing.forms.form import Blank
from bridge.document_editing.forms.labels import is_usual_label, key_of
from bridge.document_editing.word.forms.blanks import AmountCells
from bridge.document_editing.word.forms.gaps import Gap
from bridge.document_editing.word.forms.line import Line, text_in
from bridge.document_editing.word.forms.running_text import RunningText
from bridge.document_editing.word.forms.spots import Spot, whole_cell_spot
from bridge.document_editing.word.forms.wording import is_hint
from bridge.ooxml.xml import Element
from bridge.word.markup import W, find_every, is_on, value_of
from bridge.word.stories import Cell

_NARROWEST = 160  # In twentieths of a point.
_SERIAL_NUMBER = re.compile(r"[(（]?\d{1,3}[.、)）]?")


@dataclass(eq=False)
class FormCell:
    """With those that are merged into it from below."""

    cell: Cell
    top: int
    lines: list[Line]
    inside: RunningText
    elements: list[Element] = field(default_factory=list)
    """One for each of its rows."""
    blank: Blank | None = None
    """The one that its neighbours must label."""
    is_used: bool = False
    """Whether its words have become a label."""
    holds_a_table: bool = False

    def read(self) -> None:
        written = [line for line in self.lines if not line.is_empty]
        spot = whole_cell_spot(written[0]) if len(written) == 1 else None
        if len(written) > 1 and all(is_hint(line.text) for line in written):
            gap, *more = (Gap(line=line, spot=Spot("hint", 0, len(line.text))) for line in written)
            self.blank, gap.more = gap, more
            return
        for line in self.lines:
            self.inside.add(line, [spot] if spot and line is written[0] else None)
        has_a_picture = next(self.cell.element.iter("{*}inline", f"{W}object"), None) is not None
        if self.holds_a_table or (has_a_picture and not written):
            return
        first = next((each for row in self.inside.rows[:1] for each in row), None)
        leading = self.lines[: self.lines.index(written[0])] if written else self.lines
        if leading and (not written or (isinstance(first, Blank) and len(leading) > (first in self.inside.unlabelled))):
            self.blank = gap_over(leading)
        elif isinstance(first, Blank) and first in self.inside.unlabelled:
            self.blank = first

    @cached_property
    def text(self) -> str:
        return text_in(self.lines)

    @property
    def is_empty(self) -> bool:
        return self.blank is not None and not self.text

    @property
    def is_a_spacer(self) -> bool:
        """It has only a colon, or is too narrow to write in, or is merged into the cell before it in the older way."""
        widths = (each.get(f"{W}w", "") for each in find_every(self.cell.element, "tcPr/tcW[@type='dxa']"))
        is_narrow = any(width.isdecimal() and 0 < int(width) < _NARROWEST for width in widths)
        is_merged = value_of(self.cell.element, "tcPr/hMerge") not in (None, "restart")
        is_for_a_sum = isinstance(self.blank, AmountCells)
        return self.text in (":", "：") or (not self.text and (is_narrow or is_merged) and not is_for_a_sum)

    @property
    def inner_blanks(self) -> list[Blank]:
        return [each for row in self.inside.rows for each in row if isinstance(each, Blank)]

    @property
    def is_words(self) -> bool:
        """It has only printed words, which may end in a colon."""
        has_blanks = self.blank or any(each is not self.inside.open_end for each in self.inner_blanks)
        return bool(key_of(self.text)) and not has_blanks and not self.holds_a_table

    @property
    def is_label(self) -> bool:
        return self.is_words and not _SERIAL_NUMBER.fullmatch(self.text)

    @cached_property
    def stands_out(self) -> bool:
        """Bold or shaded, as labels often are."""
        fills = (each.get(f"{W}fill", "auto").lower() for each in find_every(self.cell.element, "tcPr/shd"))
        runs = [each.run for line in self.lines for each in line.characters if each.run and each.text.strip()]
        is_bold = bool(runs) and is_on(runs[0].setting("b") or self.lines[0].paragraph.setting("rPr/b"))
        return is_bold or any(fill not in ("auto", "ffffff") for fill in fills)

    @property
    def looks_like_a_label(self) -> bool:
        return self.is_label and (self.stands_out or is_usual_label(self.text))

    @property
    def has_a_hint(self) -> bool:
        return isinstance(self.blank, Gap) and self.blank.spot.kind == "hint"

    def take_as_words(self) -> None:
        self.blank, self.inside.rows = None, [[self.text]]

    def lend(self) -> str:
        """Its words, as another cell's label."""
        self.is_used = True
        self.inside.give_up_open_end()
        return self.text

    def room_under_its_label(self) -> Gap | None:
        """The empty paragraphs after its first line, as in a box for remarks."""
        empty = list(takewhile(lambda line: line.is_empty, self.lines[1:]))
        if not empty or self.holds_a_table or self.inside.rows[:1] != [[self.lines[0].text.strip()]]:
            return None
        gap = gap_over(empty)
        gap.labels, gap.label_line = [self.lines[0].text], self.lines[0]
        return gap


def gap_over(lines: list[Line]) -> Gap:
    gap, *more = map(Gap.of_line, lines)
    gap.more = more
    return gap
