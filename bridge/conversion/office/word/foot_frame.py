"""A frame at the foot of the last page, such as an official document's 版记. The converter has no frames."""

from math import ceil

from bridge.cells.display import text_width
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.word.house_styles.looks import Look, StyleSheet, length
from bridge.word.house_styles.margins import words_in
from bridge.word.house_styles.parts import Page, Parts
from bridge.word.markup import W, find, find_every, value_of, w
from bridge.word.properties import properties_of, remove_properties


def float_as_table(parts: Parts) -> None:
    """A floating table takes no room from the text, so an empty row of its height goes before it."""
    has_styles = parts.package.linked(parts.main, "styles")
    if not (has_styles and (framed := _framed_at_the_end(parts.body, parts.style_sheet()))):
        return
    section = parts.sections()[-1]
    page, place = Page.of(section), w("p")
    heights = [_height_of(paragraph, look, page) for paragraph, look in framed]
    top = abs(length(find(section, "pgMar"), "top")) + page.text_height - sum(heights)
    framed[0][0].addprevious(place)
    rows = [_row(height, page, *_cell_content(*each)) for each, height in zip(framed, heights, strict=True)]
    xml.remove(list(place.itersiblings(f"{W}p")))
    position = w("tblpPr", vertAnchor="page", horzAnchor="margin", tblpY=top)
    place.addprevious(_table(page, None, [_row(sum(heights), page, w("p"))]))
    place.addprevious(_table(page, position, rows))
    xml.remove([place])


def _framed_at_the_end(body: Element, sheet: StyleSheet) -> list[tuple[Element, Look]]:
    framed: list[tuple[Element, Look]] = []
    for block in reversed(list(body.iterchildren(f"{W}p", f"{W}tbl", f"{W}sdt"))):
        look = sheet.look(sheet.name(value_of(block, "pPr/pStyle"))).changed(find_every(block, "pPr/*"))
        if any(frame.get(f"{W}yAlign") == "bottom" for frame in find_every(look.paragraph, "framePr")):
            framed.insert(0, (block, look))
        elif framed or any(each.tag != f"{W}pPr" for each in block):
            break
    return framed


def _height_of(paragraph: Element, look: Look, page: Page) -> int:
    lines = ceil((text_width(words_in(paragraph)) / 2 + 1) * look.character / page.text_width)
    return lines * look.line


def _cell_content(paragraph: Element, look: Look) -> tuple[Element, Element]:
    """In a cell, the converter draws only the cell's rules."""
    remove_properties(properties_of(paragraph), "pBdr")
    return paragraph, w("tcBorders", *map(xml.copy, find_every(look.paragraph, "pBdr/*")))


def _row(height: int, page: Page, paragraph: Element, rules: Element | None = None) -> Element:
    cell = w("tc", w("tcPr", w("tcW", w=page.text_width, type="dxa"), rules, w("vAlign", val="center")), paragraph)
    return w("tr", w("trPr", w("cantSplit"), w("trHeight", val=height, hRule="exact")), cell)


def _table(page: Page, position: Element | None, rows: list[Element]) -> Element:
    margins = w("tblCellMar", w("left", w=0, type="dxa"), w("right", w=0, type="dxa"))
    properties = w("tblPr", position, w("tblW", w=page.text_width, type="dxa"), margins)
    return w("tbl", properties, w("tblGrid", w("gridCol", w=page.text_width)), *rows)
