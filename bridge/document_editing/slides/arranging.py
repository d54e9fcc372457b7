"""Copying, moving and deleting slides."""

import re
from collections.abc import Sequence

from pptx.slide import Slide

from bridge.document_editing.slides import errors
from bridge.document_editing.slides.edit import SlidesEdit
from bridge.notes import listed, note
from bridge.passages.text import one_line
from bridge.slides.frames import role_of, shapes_in
from bridge.slides.slide_list import copy_slide, move_slides, remove_slides
from bridge.slides.text import text_of

Numbers = Sequence[int] | int | str

_RANGE = re.compile(r"\s*(\d{1,6})\s*(?:[-–~至]\s*(\d{1,6})\s*)?")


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


def move(edit: SlidesEdit, numbers: Numbers, after: int) -> None:
    slides, anchor = _slides(edit, numbers), edit.slide(after) if after else None
    if anchor in slides:
        raise errors.AfterItself(number=after)
    move_slides(edit.presentation, slides, anchor)
    moved = listed(map(edit.number_of, slides), 30)
    if after:
        en, zh = "Slide {moved} moved behind slide {after}.", "第 {moved} 张幻灯片已移到第 {after} 张之后。"
        edit.note(note("moved", en, zh, moved=moved, after=after))
    else:
        edit.note(note("moved", "Slide {moved} moved to the front.", "第 {moved} 张幻灯片已移到最前。", moved=moved))


def delete(edit: SlidesEdit, numbers: Numbers) -> None:
    slides = _slides(edit, numbers)
    for slide in slides:
        edit.changed(edit.place_of(slide), _words(slide), "")
    remove_slides(edit.presentation, slides)


def _slides(edit: SlidesEdit, given: Numbers) -> list[Slide]:
    if not isinstance(given, str):
        numbers = [given] if isinstance(given, int) else list(given)
    elif all(ranges := [_RANGE.fullmatch(each) for each in re.split("[,，、]", given)]):
        numbers = [number for each in ranges if each for number in range(int(each[1]), int(each[2] or each[1]) + 1)]
    else:
        numbers = []
    if not numbers:
        raise errors.NotSlideNumbers
    return list(map(edit.slide, dict.fromkeys(numbers)))


def _words(slide: Slide) -> str:
    """All of them, for the redline."""
    shapes = (shape for shape in shapes_in(slide.element) if role_of(shape) not in ("sldNum", "dt", "ftr"))
    lines = (one_line(text_of(paragraph)) for shape in shapes for paragraph in shape.iter("{*}p"))
    return " / ".join(filter(None, lines)) or "[Slide]"
