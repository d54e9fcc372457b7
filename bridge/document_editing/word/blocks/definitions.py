"""The styles, the lists and the page that new or restyled text depends on. A missing style or list is added."""

import re

from bridge.document_editing.word.blocks import errors
from bridge.document_editing.word.edit import WordEdit
from bridge.notes import listed
from bridge.ooxml.xml import Element
from bridge.render.structure import Marker
from bridge.word.house_styles.looks import length
from bridge.word.house_styles.parts import Page, Parts
from bridge.word.house_styles.shipped import LIST_DEPTHS, list_definitions
from bridge.word.markup import W, ancestor, find, find_every, value_of, w
from bridge.word.numbering import ListItem
from bridge.word.properties import add_property

# Word stores the names of its own styles in English, whatever it shows.
_SHOWN_AS = {
    "正文": "normal",
    "body": "normal",
    "标题": "title",
    "副标题": "subtitle",
    "题注": "caption",
    "引用": "quote",
}
_HEADING = re.compile(r"(?:heading|h|标题)([1-9])|([一二三四五六七八九])级标题")
_HEADING_SIZES = (32, 28, 24)  # In half points. Lower headings are only bold.
_CELL_MARGINS = 216
_MOST_LISTED = 30


def style_named(edit: WordEdit, name: str) -> Element:
    """Of paragraphs or of characters."""
    wanted = _key(name)
    if heading := _HEADING.fullmatch(wanted):
        level = int(heading[1] or "一二三四五六七八九".index(heading[2]) + 1)
        wanted = f"heading{level}"
    parts = Parts(edit.package, edit.file.main)
    styles = [
        each for each in find_every(parts.root("styles"), "style") if each.get(f"{W}type") in ("paragraph", "character")
    ]
    for key in (_key(name), _SHOWN_AS.get(wanted, wanted)):
        for style in styles:
            if key in (_key(value_of(style, "name") or ""), _key(style.get(f"{W}styleId", ""))):
                return style
    if not heading:
        raise errors.NoSuchStyle(name=name, styles=listed((value_of(each, "name") for each in styles), _MOST_LISTED))
    added = _heading_style(level)
    parts.style_sheet().take([added])
    edit.read_parts()
    return style_named(edit, f"heading {level}")


def paragraph_style(edit: WordEdit, name: str) -> str:
    """Its id."""
    style = style_named(edit, name)
    if style.get(f"{W}type") != "paragraph":
        raise errors.NotAParagraphStyle(name=name)
    return style.get(f"{W}styleId", "")


def new_list(edit: WordEdit, marker: Marker, depth: int, start: int, indent: int) -> ListItem:
    root = Parts(edit.package, edit.file.main).root("numbering")
    number = max((length(each, "abstractNumId") for each in find_every(root, "abstractNum")), default=0) + 1
    add_property(root, list_definitions(indent)[marker]).set(f"{W}abstractNumId", str(number))
    edit.read_parts()
    item = edit.file.numbering.add_list(number, min(depth, LIST_DEPTHS[-1]), start)
    root.extend(find_every(root, "numIdMacAtCleanup"))  # Which must stay last.
    edit.read_parts()
    return item


def room_at(edit: WordEdit, block: Element) -> Page:
    """Within its section's margins, its column or its cell."""
    body = edit.file.body.root
    is_in_body = block.getroottree().getroot() is body
    later = block.xpath("(descendant::*|following::*)[local-name()='sectPr'][1]") if is_in_body else []
    sections = [*later, *find_every(body, "body/sectPr"), w("sectPr")]  # type: ignore[misc]
    page = Page.of(sections[0])
    width = page.text_width // max(1, length(find(sections[0], "cols"), "num"))
    if (cell := ancestor(block, "tc")) is not None and (own := find(cell, "tcPr/tcW[@type='dxa']")) is not None:
        width = max(length(own, "w") - _CELL_MARGINS, _CELL_MARGINS) if length(own, "w") else width
    return Page(width, page.text_height)


def _key(name: str) -> str:
    return "".join(name.lower().split())


def _heading_style(level: int) -> Element:
    size = w("sz", val=_HEADING_SIZES[level - 1]) if level <= len(_HEADING_SIZES) else None
    return w(
        "style",
        w("name", val=f"heading {level}"),
        w("qFormat"),
        w("pPr", w("keepNext"), w("spacing", before=240, after=120), w("outlineLvl", val=level - 1)),
        w("rPr", w("b"), size),
        type="paragraph",
        styleId=f"Heading{level}",
    )
