"""Copying, moving and deleting slides."""

from collections.abc import Sequence
from contextlib import suppress

from pptx.slide import Slide

from bridge.document_editing.slides import errors
from bridge.document_editing.slides.edit import SlidesEdit
from bridge.notes import listed, note, phrase
from bridge.passages.page_ranges import NoSuchPages, pages_named
from bridge.passages.text import one_line
from bridge.slides.shapes import FOOTERS, role_of, shapes_in
from bridge.slides.slide_list import copy_slide, move_slides, remove_slides
from bridge.slides.text import text_of

Numbers = Sequence[int] | int | str


def copy(edit: SlidesEdit, number: int, after: int | None) -> None:
    twin = copy_slide(edit.presentation, edit.slide(number))
    place_new(edit, [twin], number if after is None else after, are_copies=True)


def place_new(edit: SlidesEdit, slides: Sequence[Slide], after: int | None, *, are_copies: bool = False) -> None:
    """They stand at the end. Those that an earlier step put after the same slide stay in front of them."""
    if after is not None:
        move_slides(edit.presentation, slides, edit.last_added_after(after))
    edit.number_new(slides, after, are_copies=are_copies)
    for slide in slides:
        edit.changed(edit.place_of(slide), "", _words(slide))


def move(edit: SlidesEdit, numbers: Numbers, after: int | None) -> None:
    slides, anchor = _slides(edit, numbers), edit.slide(after) if after else None
    if after is None and len(slides) < len(edit.deck.slides):
        raise errors.NeedsAfter
    if anchor in slides:
        raise errors.AfterItself(number=after)
    move_slides(edit.presentation, slides, anchor)
    shown = listed(map(edit.number_of, slides), 30)
    moved = phrase("slides {shown}" if slides[1:] else "slide {shown}", "第 {shown} 张幻灯片", shown=shown)
    if after:
        en, zh = "Moved {moved} to after slide {after}.", "{moved}已移到第 {after} 张之后。"
        edit.note(note("moved", en, zh, moved=moved, after=after))
    else:
        edit.note(note("moved", "Moved {moved} to the front.", "{moved}已移到最前。", moved=moved))


def delete(edit: SlidesEdit, numbers: Numbers) -> None:
    slides = _slides(edit, numbers)
    for slide in slides:
        edit.changed(edit.place_of(slide), _words(slide), "")
    remove_slides(edit.presentation, slides)


def _slides(edit: SlidesEdit, given: Numbers) -> list[Slide]:
    numbers = _named(edit, given) if isinstance(given, str) else [given] if isinstance(given, int) else given
    if not numbers:
        raise errors.NotSlideNumbers(slides=edit.highest_number)
    return list(map(edit.slide, dict.fromkeys(numbers)))


def _named(edit: SlidesEdit, ranges: str) -> list[int]:
    """The last is the last that read_file showed, unless a number goes beyond it."""
    for total in (len(edit.deck.slides_as_opened), edit.highest_number):
        with suppress(NoSuchPages):
            return pages_named(ranges, total)
    return []


def _words(slide: Slide) -> str:
    """All of them, for the redline."""
    shapes = (shape for shape in shapes_in(slide.element) if role_of(shape) not in FOOTERS)
    lines = (one_line(text_of(paragraph)) for shape in shapes for paragraph in shape.iter("{*}p"))
    return " / ".join(filter(None, lines)) or "[Slide]"
