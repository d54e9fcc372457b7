"""Values that stand beside their label, not under it: on a form, in a title, or in a table with a column a person."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bridge.cells.values import as_text
from bridge.privacy.files.documents import after_labels
from bridge.privacy.files.headings import Headings, is_category, is_pay
from bridge.privacy.files.sheet_cells import CAPTION, texts_among
from bridge.privacy.text.names import looks_like_a_name, names_in
from bridge.privacy.text.normalizing import amount_in
from bridge.privacy.text.vocabulary import is_ordinary
from bridge.protocol.privacy import Kind
from bridge.tables.blocks import Line

_LONGEST_LABEL = 40
# A budget has lines for wages and pensions too, but never these.
_ONE_PERSONS_PAY = re.compile(r"(?i)[实应]发|实领|到手|\b(?:net pay|gross pay|take.home)")
_OTHER_LABEL = re.compile(r"(?i)(?:日期|时间|[天次人]数|年龄|金额|备注|date|days|hours|age|amount|notes?)$")
_FIGURE = re.compile(r"(?<![\d.])(?!(?:19|20)\d\d(?![\d,.]))\d[\d,]{2,}(?:\.\d+)?")
_BIRTHDAY = re.compile(r"(?i)(?:生日|出生|生于|born|birth|dob)\D{0,8}(\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?)")


@dataclass(frozen=True)
class Field:
    label: str
    column: int
    value: str
    kind: Kind

    @property
    def is_an_amount(self) -> bool:
        return self.kind == "VALUE" and bool(amount_in(self.value))

    @property
    def is_a_name(self) -> bool:
        return self.kind == "NAME" and looks_like_a_name(self.value)


def fields_in(lines: Iterable[Line], headings: Headings) -> Iterator[Field]:
    """A private label holds for the cells after it, up to the next label of any sort."""
    for line in lines:
        label, kind = "", None
        for column, cell in line.filled.items():
            text = as_text(cell)
            if is_a_label(text, headings):
                label, kind = text, headings.kind_of(text)
            elif kind and not (is_ordinary(text) and (kind == "NAME" or text.isalpha())):
                yield Field(label, column, text, kind)


def are_one_persons(fields: Sequence[Field], headings: Headings) -> bool:
    return any(
        each.is_a_name or (each.is_an_amount and (headings.mark_in(each.label) or _ONE_PERSONS_PAY.search(each.label)))
        for each in fields
    )


def in_sentences(line: Line, headings: Headings) -> Iterator[tuple[str, Kind]]:
    """The private values in a title or a footer, whose cells may each hold a label and its value."""
    yield from after_labels(" ".join(map(as_text, line.filled.values())), headings)
    for text in texts_among(line.cells):
        yield from after_labels(text, headings)
        yield from ((text[start:end], kind) for start, end, kind in names_in(text))
        yield from ((day, "VALUE") for day in _BIRTHDAY.findall(text))
        if is_pay(text) or headings.mark_in(text):
            yield from ((figure, "VALUE") for figure in _FIGURE.findall(text))


def is_a_label(text: str, headings: Headings) -> bool:
    """高血压 holds the word of a label, but is a value."""
    if len(text) > _LONGEST_LABEL or any(map(str.isdigit, text)):
        return False
    is_named = headings.kind_of(text) or is_category(text) or _OTHER_LABEL.search(text)
    return bool(headings.mark_in(text) or CAPTION.search(text) or (is_named and is_ordinary(text)))
