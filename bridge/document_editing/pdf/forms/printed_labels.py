"""The words that are printed around a page's widgets, since a field's own name is often only Text12."""

import re
from collections.abc import Iterable, Sequence
from contextlib import closing

import pypdfium2 as pdfium

from bridge.document_editing.forms.labels import HAN, key_of
from bridge.document_editing.pdf.forms.fields import Widget
from bridge.layout.geometry import Box, Fragment, bounding_box, lines_of, upright
from bridge.pdf.characters import characters_by_angle, fragments_of

_ONE_CHARACTER = re.compile(f"[{HAN}][:：]?")
_SPACED_OUT = re.compile(f"(?:^|\\s)[{HAN}]$")
_DRAWS_A_BLANK = frozenset("_＿□☐○")
# In heights of the text.
_FARTHEST_BEFORE, _FARTHEST_AFTER, _FARTHEST_ABOVE, _WIDEST_SPACING = 20, 2, 1.8, 4
_SLACK = 3  # Points by which a widget may overlap its label.


class PrintedPage:
    def __init__(self, page: pdfium.PdfPage, widgets: Sequence[Widget]) -> None:
        with closing(page.get_textpage()) as text:
            by_angle = characters_by_angle(text)
        angle = max(by_angle, key=lambda angle: len(by_angle[angle]), default=0)
        self.boxes = {
            each: upright((each.area.left, each.area.bottom, each.area.right, each.area.top), angle) for each in widgets
        }
        characters = [each for each in by_angle.get(angle, []) if each.text not in _DRAWS_A_BLANK]
        lines = lines_of(fragments_of(characters, []))
        self.texts = [each for line in lines for each in self._labels_in(line.fragments) if key_of(each.text)]

    def before(self, item: Widget | Fragment) -> Fragment | None:
        box = self.boxes[item] if isinstance(item, Widget) else item.box
        level = (each for each in self.texts if _is_level(each.box, box) and each.box.right <= box.left + _SLACK)
        text = max(level, key=lambda each: each.box.right, default=None)
        if not text or box.left - text.box.right > text.box.height * _FARTHEST_BEFORE:
            return None
        return None if self._has_widget_between(text.box, box) else text

    def after(self, widget: Widget) -> Fragment | None:
        box = self.boxes[widget]
        level = (each for each in self.texts if _is_level(each.box, box) and each.box.left >= box.right - _SLACK)
        text = min(level, key=lambda each: each.box.left, default=None)
        return text if text and text.box.left - box.right <= text.box.height * _FARTHEST_AFTER else None

    def above(self, widget: Widget) -> Fragment | None:
        box = self.boxes[widget]
        over = (each for each in self.texts if _overlaps(each.box, box) and each.box.y < box.top + _SLACK)
        text = max(over, key=lambda each: (round(each.box.bottom), -each.box.left), default=None)
        if not text or box.top - text.box.bottom > text.box.height * _FARTHEST_ABOVE:
            return None
        is_cut_off = any(_overlaps(other, box) and text.box.y < other.y < box.top for other in self.boxes.values())
        return None if is_cut_off else text

    def below(self, widget: Widget) -> Fragment | None:
        box = self.boxes[widget]
        under = (each for each in self.texts if _overlaps(each.box, box))
        return next((each for each in under if -_SLACK <= each.box.top - box.bottom <= each.box.height / 2), None)

    def continues(self, upper: Widget, lower: Widget) -> bool:
        """Whether the two are neighbours in one column."""
        one, other = self.boxes[upper], self.boxes[lower]
        return abs(one.left - other.left) <= _SLACK and -_SLACK <= other.top - one.bottom <= one.height * 1.2

    def rows(self, widgets: Iterable[Widget], captions: Iterable[Fragment]) -> list[list[Widget | str]]:
        """In the order in which they are read."""
        placed: list[tuple[Box, Widget | str]] = [(self.boxes[each], each) for each in widgets]
        placed += [(each.box, each.text) for each in captions]
        rows: list[list[tuple[Box, Widget | str]]] = []
        for box, item in sorted(placed, key=lambda pair: pair[0].y):
            if not rows or not rows[-1][0][0].is_level_with(box):
                rows.append([])
            rows[-1].append((box, item))
        return [[item for _, item in sorted(row, key=lambda pair: pair[0].left)] for row in rows]

    def _labels_in(self, line: list[Fragment]) -> list[Fragment]:
        """With the characters of 姓　　名 together again."""
        labels = line[:1]
        for each in line[1:]:
            last = labels[-1]
            is_near = each.box.left - last.box.right <= each.box.height * _WIDEST_SPACING
            is_spaced = _SPACED_OUT.search(last.text) and _ONE_CHARACTER.fullmatch(each.text)
            if is_near and is_spaced and not self._has_widget_between(last.box, each.box):
                labels[-1] = Fragment(f"{last.text} {each.text}", bounding_box([last.box, each.box]), last.order)
            else:
                labels.append(each)
        return labels

    def _has_widget_between(self, left: Box, right: Box) -> bool:
        return any(_is_level(left, box) and left.right < box.x < right.left for box in self.boxes.values())


def _is_level(text: Box, widget: Box) -> bool:
    return widget.top - 1 <= text.y <= widget.bottom + 1


def _overlaps(one: Box, other: Box) -> bool:
    return one.left < other.right and other.left < one.right
