"""One paragraph of a form, as a row of characters that each know their look."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from bridge.document_editing.forms import errors
from bridge.document_editing.forms.values import Value
from bridge.document_editing.word.edit import WordEdit
from bridge.ooxml.symbols import TICK_BOXES, as_drawn
from bridge.ooxml.xml import Element
from bridge.word.fields import fields_in
from bridge.word.markup import VALUE, W, find_every, is_on, value_of
from bridge.word.paragraphs import ANCHORS, Paragraph, Run, Segment
from bridge.word.properties import properties_of, set_property
from bridge.word.spans import ParagraphText

CONTROL = "\ufffc"
"""Stands for a whole content control or form field."""

_TICK_BOX_FONTS = ("Wingdings", "Wingdings 2")


class Character(NamedTuple):
    text: str
    offset: int
    """In the paragraph's shown text."""
    run: Run | None = None
    symbol_font: str = ""
    control: Element | None = None


class Line:
    """Changes wait until `finish`, so that every place in it stays where it was found."""

    def __init__(self, paragraph: Paragraph, edit: WordEdit, control_of: Callable[[Element], Element | None]) -> None:
        self.paragraph, self.edit = paragraph, edit
        self.characters, self._length = list[Character](), 0
        self.anchors: list[Element] = []
        """Its text boxes, the marks of its notes and the like."""
        self.bullet = ""
        """The tick box that is its list's bullet, and so its first character."""
        self._add_bullet()
        for segment in paragraph.segments():
            self._add(segment, control_of(segment.element))
        met = {each.control for each in self.characters}
        empty = dict.fromkeys(map(control_of, [paragraph.element, *find_every(paragraph.element, "sdt/sdtContent")]))
        self.characters += [
            Character(CONTROL, self._length, control=each) for each in empty if each is not None and each not in met
        ]
        self.text = "".join(each.text for each in self.characters)
        self.before: str | None = None
        """Its text for the redline, once it is changed."""
        self._written: set[tuple[int, int]] = set()
        self._changes: list[tuple[int, Callable[[], object]]] = []

    @property
    def shown(self) -> str:
        """As it now stands."""
        return self.bullet + self.paragraph.text_and_anchors()[0]

    @property
    def is_empty(self) -> bool:
        """Without so much as a line to write on."""
        return not self.text.strip() and not any(map(self.is_underlined, range(len(self.text))))

    @property
    def is_bare(self) -> bool:
        """Without even a space, a break or a picture."""
        return (
            not self.text and next(self.paragraph.element.iter(f"{W}drawing", f"{W}pict", f"{W}object"), None) is None
        )

    def check_is_open(self, value: Value) -> None:
        """Protection for forms leaves only fields open, except in a section that is left out of it."""
        if self.edit.protection != "forms":
            return
        ends = self.paragraph.element.xpath("(descendant::* | following::*)[local-name() = 'sectPr'][1]")
        section = next((each for each in ends if isinstance(each, Element)), None) if isinstance(ends, list) else None
        if is_on(value_of(section, "formProt") or "1"):
            raise errors.Locked(label=value.name)

    def is_worked_out(self, start: int, end: int) -> bool:
        """Whether it is the result of a field such as DATE."""
        fields = (each for each in fields_in(self.paragraph.element) if each.kind != "HYPERLINK")
        runs = {text.getparent() for field in fields for text in field.result}
        return any(each.run and each.run.element in runs for each in self.characters[start:end])

    def is_underlined(self, at: int) -> bool:
        character = self.characters[at]
        if character.text == "\t" and self._has_leader:
            return True
        if not (run := character.run):
            return False
        style = self.edit.file.styles.setting(run.setting("rStyle"), "rPr/u")
        return (run.setting("u") or style or "none") != "none"

    def write(self, start: int, end: int, text: str, restyle: Callable[[Element], object] | None = None) -> None:
        """`restyle` is given the new run, which looks like what it replaces or follows."""

        def change() -> None:
            first, last = self._offset(start), self._offset(end)
            run = self._editable.replace(first, last, text) if first < last else self._editable.insert(first, text)
            if run is not None and restyle:
                restyle(run)

        if (start, end) not in self._written:  # A hint may be both a blank of its own and a line of another.
            self._written.add((start, end))
            self.later(start, change)

    def set_bullet(self, shown: str, stored: str) -> None:
        """A list has one bullet for all its items, so the paragraph goes to a copy of it that has another."""

        def change() -> None:
            numbering, self.bullet = self.edit.file.numbering, shown
            if item := numbering.item_of(self.paragraph):
                with self.edit.tracker.changing(properties_of(self.paragraph.element)) as look:
                    set_property(look, numbering.add_with_bullet(item, stored).mark())

        self.later(0, change)

    def later(self, at: int, change: Callable[[], object]) -> None:
        if self.before is None:
            self.before = self.bullet + self._editable.text
        self._changes.append((at, change))

    def finish(self) -> None:
        for _, change in sorted(self._changes, key=lambda each: each[0], reverse=True):
            change()

    def _add_bullet(self) -> None:
        stored, font = self.edit.file.numbering.bullet_of(self.paragraph)
        font = font if font in _TICK_BOX_FONTS else ""
        shown = as_drawn(stored, font)
        if shown in TICK_BOXES:
            self.bullet = shown
            self.characters.append(Character(shown, 0, symbol_font=font))

    def _add(self, segment: Segment, control: Element | None) -> None:
        is_shown = segment.visibility == "shown"
        if is_shown and segment.kind in ANCHORS:
            self.anchors.append(segment.element)
        if control is not None and segment.visibility in ("shown", "prompt"):
            if not self.characters or self.characters[-1].control is not control:
                self.characters.append(Character(CONTROL, self._length, control=control))
        elif is_shown:
            font = _symbol_font(segment)
            text = as_drawn(segment.text, font)
            self.characters += [Character(each, at, segment.run, font) for at, each in enumerate(text, self._length)]
        self._length += len(segment.text) if is_shown else 0

    def _offset(self, at: int) -> int:
        return self.characters[at].offset if at < len(self.characters) else self._length

    @cached_property
    def _editable(self) -> ParagraphText:
        return self.edit.text_of(self.paragraph)

    @cached_property
    def _has_leader(self) -> bool:
        """Whether its tabs draw a line. Those of a table of contents lead to a number, and so to no blank."""
        stops = [each for each in find_every(self.paragraph.element, "pPr/tabs/tab") if each.get(VALUE) != "clear"]
        return any(each.get(f"{W}leader", "none") != "none" for each in stops) and not self.paragraph.is_in_contents


def text_in(lines: Iterable[Line]) -> str:
    return " ".join(line.text for line in lines).strip()


def _symbol_font(segment: Segment) -> str:
    font = segment.element.get(f"{W}font", "") if segment.kind == "sym" else segment.run.font if segment.run else ""
    return font if font in _TICK_BOX_FONTS else ""
