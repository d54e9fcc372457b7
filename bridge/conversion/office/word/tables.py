"""The rows of tables, and tables that stand in for what the converter can't place."""

from collections.abc import Sequence
from itertools import accumulate, groupby

from bridge.conversion.office.word.measures import (
    Measures,
    SectionPage,
    room_in,
    unmerged_cells,
    whole_number,
)
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.word.markup import VALUE, W, find, find_every, replace, value_of, w
from bridge.word.properties import properties_of, property_of, remove_properties, set_property

_LONGEST_ROW, _PORTION = 20, 5  # Lines.
_RULE = 40  # Twips, for a line over or under a paragraph.


def settle_row_heights(root: Element, measures: Measures) -> None:
    """A row of exact height grows if its text would be cut off. The converter passes over the least height of a row
    that starts with a merged cell, so there it becomes exact if the text fits."""
    for row in root.iter(f"{W}tr"):
        for height in find_every(row, "trPr/trHeight"):
            cells = unmerged_cells(row)
            fits = all(measures.height_of_cell(cell) <= whole_number(height.get(VALUE)) for cell in cells)
            if height.get(f"{W}hRule") == "exact":
                if not fits and any(sum(_line_counts(cell, measures)) > 1 for cell in cells):
                    height.set(f"{W}hRule", "atLeast")
            elif fits and cells and value_of(find(row, "tc"), "tcPr/vMerge") == "restart":
                height.set(f"{W}hRule", "exact")


def move_to_the_foot(paragraphs: Sequence[Element], page: SectionPage, measures: Measures) -> None:
    """Those of a frame, such as an official notice's imprint (版记). The converter places only tables, and leaves
    no room for them, so an empty row of the same height stays in the text."""
    height = sum(measures.height_of(each, page.text_width) + _RULE for each in paragraphs)
    space, frame = _one_column(page.text_width), _one_column(page.text_width)
    space.append(w("tr", w("trPr", w("cantSplit"), w("trHeight", val=height, hRule="exact")), w("tc", w("p"))))
    float_at(frame, page.height - page.bottom - height)
    for table in (space, frame):
        paragraphs[0].addprevious(table)
    later = list(paragraphs[-1].itersiblings(f"{W}p", f"{W}tbl", f"{W}sdt"))
    if all(each.tag == f"{W}pPr" and find(each, "sectPr") is None for block in later for each in block):
        xml.remove(later)  # Empty paragraphs at the very end would only add a page.
    for paragraph in paragraphs:  # In a cell, the converter draws no lines around a paragraph.
        lines = w("tcBorders", *find_every(paragraph, "pPr/pBdr/*"))
        frame.append(w("tr", w("tc", w("tcPr", lines), paragraph)))


def float_at(table: Element, top: int) -> None:
    """From the top of the page."""
    side = value_of(table, "tblPr/jc")
    across = {"tblpXSpec": side} if side in ("center", "right") else {}
    set_property(properties_of(table), w("tblpPr", vertAnchor="page", horzAnchor="margin", tblpY=top, **across))


def _one_column(width: int) -> Element:
    margins = w("tblCellMar", *(w(side, w=0, type="dxa") for side in ("left", "right")))
    return w("tbl", w("tblPr", w("tblW", w=width, type="dxa"), margins), w("tblGrid", w("gridCol", w=width)))


def split_long_rows(root: Element, measures: Measures) -> None:
    """The converter can't continue a row on the next page. Several rows with no lines between them look the same."""
    for row in list(root.iter(f"{W}tr")):
        cells = find_every(row, "tc")
        if (
            all(sum(_line_counts(cell, measures)) <= _LONGEST_ROW for cell in cells)
            or row.find(f".//{W}tbl") is not None
        ):
            continue
        remove_properties(properties_of(row), "trHeight", "tblHeader")
        portions = [_portions(cell, measures) for cell in cells]
        xml.remove(paragraph for cell in cells for paragraph in find_every(cell, "p"))
        rows = [xml.copy(row) for _ in range(max(map(len, portions)))]
        for at, new in enumerate(rows):
            for cell, own in zip(find_every(new, "tc"), portions, strict=True):
                cell.extend(own[at] if at < len(own) else [w("p")])
                _continue(cell, is_first=at == 0, is_last=at == len(rows) - 1)
        replace(row, *rows)


def _portions(cell: Element, measures: Measures) -> list[list[Element]]:
    paragraphs = find_every(cell, "p")
    starts = accumulate(_line_counts(cell, measures), initial=0)
    groups = groupby(zip(starts, paragraphs, strict=False), lambda pair: pair[0] // _PORTION)
    return [[paragraph for _, paragraph in group] for _, group in groups]


def _continue(cell: Element, *, is_first: bool, is_last: bool) -> None:
    properties = properties_of(cell)
    remove_properties(properties, "vAlign")
    for side in ["top"] * (not is_first) + ["bottom"] * (not is_last):
        xml.remove(find_every(borders := property_of(properties, "tcBorders"), side))
        borders.append(w(side, val="nil"))
    for merged in () if is_first else find_every(properties, "vMerge"):
        merged.set(VALUE, "continue")


def _line_counts(cell: Element, measures: Measures) -> list[int]:
    return [measures.line_count(paragraph, room_in(cell)) for paragraph in find_every(cell, "p")]
