"""A story is a part that holds text: the body, a header, the footnotes. Its blocks are paragraphs and tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bridge.ooxml.document_package import children
from bridge.ooxml.xml import Element
from bridge.word.fields import fields_in
from bridge.word.markup import W, find, find_every, value_of, w
from bridge.word.paragraphs import DELETED, Paragraph, shows_prompt
from bridge.word.structure import parent_of
from bridge.word.styles import Styles

_PARAGRAPH, _TABLE = f"{W}p", f"{W}tbl"
_DELETED_TAGS = tuple(W + name for name in DELETED)
_WIDEST_SPAN = 64  # Word's widest table has 63 columns.


@dataclass
class Story:
    part: str
    root: Element
    styles: Styles

    def blocks(
        self, container: Element | None = None, *, with_prompts: bool = False
    ) -> Iterator["Paragraph | WordTable"]:
        """Of the whole story, or of one cell, text box or note in it, as if every tracked change were accepted."""
        earlier: list[Element] = []  # Paragraphs whose ends were deleted, and which so run on into the next.
        container = self.root if container is None else container
        with_deleted_ends = _with_deleted_ends(container)
        for element in _shown(container, (_PARAGRAPH, _TABLE), with_prompts):
            if element.tag == _TABLE:
                if next(WordTable(element).rows(), None) is None:
                    continue
                if earlier:
                    yield self._paragraph(w("p"), earlier)
                yield WordTable(element)
            elif element in with_deleted_ends:
                earlier.append(element)
                continue
            else:
                yield self._paragraph(element, earlier)
            earlier = []
        if earlier:
            yield self._paragraph(w("p"), earlier)

    def every_paragraph(self) -> list[Paragraph]:
        """Shown or not, at any depth, and in both of the forms in which a text box is saved."""
        return [self._paragraph(element, []) for element in self.root.iter(f"{W}p")]

    def _paragraph(self, element: Element, earlier: list[Element]) -> Paragraph:
        return Paragraph(element, self.styles, self._unshown_texts, earlier)

    @cached_property
    def _unshown_texts(self) -> set[Element]:
        return {text for field in fields_in(self.root) for text in field.unshown}


class Cell(NamedTuple):
    element: Element
    column: int
    """From 0, counting the columns that merged cells to its left take up."""
    span: int
    is_merged_upward: bool


@dataclass(frozen=True)
class WordTable:
    element: Element

    def rows(self, *, with_prompts: bool = False) -> Iterator[list[Cell]]:
        for row in _shown(self.element, (f"{W}tr",), with_prompts):
            if find(row, "trPr/del") is None:
                yield list(_cells(row, with_prompts))


def _with_deleted_ends(container: Element) -> set[Element | None]:
    """The paragraphs in it whose marks are tracked as deleted."""
    holders = (parent_of(mark) for mark in container.iter(*_DELETED_TAGS))
    properties = (parent_of(holder) for holder in holders if holder.tag == f"{W}rPr")
    return {each.getparent() for each in properties if each.tag == f"{W}pPr"}


def _cells(row: Element, with_prompts: bool) -> Iterator[Cell]:
    column = max(0, min(int(value_of(row, "trPr/gridBefore") or 0), _WIDEST_SPAN))
    for cell in _shown(row, (f"{W}tc",), with_prompts):
        span = max(1, min(int(value_of(cell, "tcPr/gridSpan") or 1), _WIDEST_SPAN))
        yield Cell(cell, column, span, is_merged_upward=value_of(cell, "tcPr/vMerge") not in (None, "restart"))
        column += span


def _shown(container: Element, tags: tuple[str, ...], with_prompts: bool) -> Iterator[Element]:
    """Through content controls and whatever else wraps them. An empty control's cell still takes its column."""
    for child in children(container):
        if (tag := child.tag) in tags:
            yield child
        elif shows_prompt(child) and not with_prompts:
            yield from (w("tc") for _ in find_every(child, "sdtContent/tc"))
        elif tag not in _DELETED_TAGS and not tag.endswith("Pr"):
            yield from _shown(child, tags, with_prompts)
