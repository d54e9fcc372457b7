"""Writing a slide's title, body or notes anew."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple, cast

from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.slide import Slide

from bridge.document_editing.slides import errors
from bridge.document_editing.slides.edit import SlidesEdit
from bridge.document_editing.slides.room import keeping_in_place, shape_for
from bridge.language import Text
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, find_all, local_name
from bridge.passages.document import Location
from bridge.render.structure import Block, Listing, Paragraph, Span, blocks_of
from bridge.slides.links import dropping_unused_links
from bridge.slides.measuring.inheritance import TextStyle
from bridge.slides.shapes import TITLES, role_of, shapes_in
from bridge.slides.text import body_text, drawing_element, paragraphs_of, set_lines, set_runs, swap, text_of

_BODIES = ("body", "obj", "subTitle")
_TYPED_BULLET = re.compile(r"(?m)^([ \t]*)[•●▪·][ \t]*")
_MARKS = {"strong": ("b", "1"), "em": ("i", "1"), "s": ("strike", "sngStrike")}
_BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")
_ORDER = (
    *("lnSpc", "spcBef", "spcAft", "buClrTx", "buClr", "buSzTx", "buSzPct", "buSzPts", "buFontTx", "buFont"),
    *_BULLETS,
)
_INDENT, _DEEPEST = 342_900, 8


class _Line(NamedTuple):
    spans: Sequence[Span]
    level: int
    listing: Listing | None


def set_slide(edit: SlidesEdit, slide: Slide, title: str | None, body: str | None, notes: str | None) -> None:
    if title is body is notes is None:
        raise errors.NothingToSet
    place = edit.place_of(slide)
    with dropping_unused_links(slide.part):
        if title is not None:
            before = body_text(shape := _title_of(edit, slide))
            with keeping_in_place(edit, slide, shape):
                set_lines(shape, edit.filled(title))
            _report(edit, place, before, shape)
        if body is not None:
            before = body_text(shape := _body_of(edit, slide))
            with keeping_in_place(edit, slide, shape):
                _write_body(edit, slide, shape, list(_lines(blocks_of(_TYPED_BULLET.sub(r"\1- ", body)))))
            _report(edit, place, before, shape)
    if notes or (notes is not None and slide.has_notes_slide):
        before = body_text(shape := _notes_of(slide))
        with dropping_unused_links(slide.notes_slide.part):
            set_lines(shape, edit.filled(notes or ""))
        _report(edit, place._replace(part="notes"), before, shape)


def _report(edit: SlidesEdit, place: Location, before: str, shape: Element) -> None:
    for old, new in zip_longest(before.split("\n"), body_text(shape).split("\n"), fillvalue=""):
        edit.changed(place, old, new)


def _title_of(edit: SlidesEdit, slide: Slide) -> Element:
    """If it was deleted from the slide, the layout gives it back."""
    if (title := next((each for each in shapes_in(slide.element) if role_of(each) in TITLES), None)) is not None:
        return title
    if not any(body_text(each).strip() for each in shapes_in(slide.element)):
        for placeholder in slide.slide_layout.iter_cloneable_placeholders():
            if role_of(placeholder.element) in TITLES:
                slide.shapes.clone_placeholder(placeholder)
                return slide.shapes[-1].element
    raise errors.NoPlaceForText(number=edit.number_of(slide), what=Text("title", "标题"))


def _body_of(edit: SlidesEdit, slide: Slide) -> Element:
    """Its one placeholder for text, or else its one text box. Of two columns, neither is the body."""
    shapes = [each for each in shapes_in(slide.element) if local_name(each) == "sp"]
    placeholders = [each for each in shapes if role_of(each) in _BODIES]
    filled = [each for each in placeholders if body_text(each).strip()]
    boxes = [each for each in shapes if not role_of(each) and body_text(each).strip()]
    if len(found := filled or placeholders[:1] or boxes) != 1:
        raise errors.NoPlaceForText(number=edit.number_of(slide), what=Text("body", "正文"))
    return found[0]


def _notes_of(slide: Slide) -> Element:
    page = slide.notes_slide
    if page.notes_placeholder is None:  # The deck's notes master has none.
        number = page.shapes.element.max_shape_id + 1
        added = page.shapes.element.add_placeholder(number, "Notes", PP_PLACEHOLDER.BODY, "horz", "full", 1)
        return cast(Element, added)
    return page.notes_placeholder.element


def _lines(blocks: Sequence[Block], level: int = 0, listing: Listing | None = None) -> Iterator[_Line]:
    for block in blocks:
        if isinstance(block, Listing):
            for item in block.items:
                yield from _lines(item, min(level + (listing is not None), _DEEPEST), block)
        elif not isinstance(block, Paragraph) or any(span.picture for span in block.spans):
            raise errors.OnlyText
        else:
            lines = (
                list(spans) for is_end, spans in groupby(block.spans, lambda span: span.text == "\n") if not is_end
            )
            yield from (_Line(spans, level, listing) for spans in lines)


def _write_body(edit: SlidesEdit, slide: Slide, shape: Element, lines: list[_Line]) -> None:
    """Each line is like the first old one of its level."""
    old, style, new = paragraphs_of(shape), TextStyle.of(shape_for(slide, shape)), []
    worded = [paragraph for paragraph in old if text_of(paragraph).strip()] or old
    for line in lines or [_Line([], 0, None)]:
        alike = [each for each in worded if _level(each) == line.level]
        # A list may stand under a line that leads into it, which has another look.
        fitting = [each for each in alike if (_bullet(each, style) != "buNone") == bool(line.listing)]
        paragraph = xml.copy((fitting or alike or worded)[0])
        if not alike:
            xml.remove(find_all(paragraph, "pPr"))
            _properties(paragraph).set("lvl", str(line.level))
        _keep_usual_words(paragraph)
        set_runs(paragraph, [(edit.filled(_shown(span)), _settings(span)) for span in line.spans])
        if line.listing:
            _mark(paragraph, line.listing, style)
        new.append(paragraph)
    swap(old, new)


def _keep_usual_words(paragraph: Element) -> None:
    """Its longest plain run gives the look, and not a word that stands out."""

    def usualness(run: Element) -> tuple[bool, int]:
        return not xml.is_on(find_all(run, "rPr"), "b"), len(run.findtext("{*}t") or "")

    xml.remove(sorted(find_all(paragraph, "r"), key=usualness)[:-1])


def _shown(span: Span) -> str:
    return f"{span.text} ({span.link})" if span.link and span.text not in span.link else span.text


def _settings(span: Span) -> dict[str, str]:
    return dict(_MARKS[mark] for mark in sorted(span.marks) if mark in _MARKS)


def _properties(paragraph: Element) -> Element:
    if not find_all(paragraph, "pPr"):
        paragraph.insert(0, drawing_element("pPr"))
    return paragraph[0]


def _level(paragraph: Element) -> int:
    return next((int(each.get("lvl", 0)) for each in find_all(paragraph, "pPr")), 0)


def _bullet(paragraph: Element, style: TextStyle) -> str:
    settings = [*find_all(paragraph, "pPr"), *style.levels(_level(paragraph))]
    return next((name for each in settings for name in map(local_name, each) if name in _BULLETS), "buNone")


def _mark(paragraph: Element, listing: Listing, style: TextStyle) -> None:
    """With a bullet or a number, unless it has the right kind already."""
    now = _bullet(paragraph, style)
    if listing.marker == "bullet" and now in ("buChar", "buBlip"):
        return
    settings = _properties(paragraph)
    if listing.marker == "bullet":
        mark = xml.copy(drawing_element("buChar"), char="•")
    else:
        usual = next((each.get("type") for each in find_all(settings, "buAutoNum")), "arabicPeriod")
        kind = "alphaUcPeriod" if listing.marker == "letter" else usual
        mark = xml.copy(drawing_element("buAutoNum"), type=kind, startAt=min(max(listing.start, 1), 32_767))
    xml.remove(each for each in settings if local_name(each) in (*_BULLETS, "buFont"))
    xml.insert_in_order(settings, mark, _ORDER)
    if now == "buNone":
        xml.set_attributes(settings, marL=_INDENT * (_level(paragraph) + 1), indent=-_INDENT)
