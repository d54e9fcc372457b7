"""Mending what ppt2pptx made of a .ppt: it marks no titles, copies the master's text to each slide, and takes apart a
table that has an empty or a merged cell."""

import struct
from collections.abc import Iterator
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZipFile

from ppt2pptx.ppt import _slide_byte_ranges

from bridge.old_formats.binary.doc_mending import lines_in
from bridge.old_formats.grid import Cell, Edges, with_covered_cells
from bridge.old_formats.slide_tables import table_frame
from bridge.old_formats.upgraded import Upgraded
from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.package import Package
from bridge.ooxml.xml import Element, find_all
from bridge.passages.text import one_line
from bridge.slides.writing.geometry import Box
from bridge.slides.writing.markup import A, P, outline_of, storable

_GROUP, _GROUP_SPACE, _CHILD_ANCHOR, _ANCHOR, _MORE_PROPERTIES = 0xF003, 0xF009, 0xF00F, 0xF010, 0xF122
MASTER_TITLE = "Slide Master"
_IS_TABLE = 0x039F
_EMU = 1587.5  # To each of PowerPoint's 576 units of an inch.
_SAME_EDGE = 8000


class _Record(NamedTuple):
    kind: int
    instance: int
    data: memoryview
    children: list["_Record"]


def mend_deck(converted: Upgraded, stream: bytes, second_reading: dict[str, Any]) -> None:
    """`stream` is the .ppt's own. Text that only office-oxide's `second_reading` has is added."""
    package = EditablePackage(Package(ZipFile(BytesIO(converted.content))))
    sources = {number: _records(memoryview(stream)[start:end]) for number, start, end in _slide_byte_ranges(stream)}
    parts, (sections, of_masters) = package.linked(package.main_part or "", "slide"), slides_and_master(second_reading)
    for number, part in enumerate(parts, 1):
        [shapes], source = find_all(package.xml(part), "cSld", "spTree"), sources.get(number, [])
        xml.remove(list(shapes.iter("{*}tblBorders", "{*}buSzPct")))  # They break the schema.
        for cells in _tables(source):
            _assemble(cells, shapes)
        elements = sections[number - 1].get("elements") or [] if len(sections) == len(parts) else []
        own = {one_line(line) for line, _ in lines_in(elements)}
        converted.not_own |= {(number, line) for line in of_masters - own if len(sections) == len(parts)}
        _mark_title(shapes, [line for each in elements if each.get("type") == "heading" for line, _ in lines_in(each)])
        held = _squeezed(_text_of(shapes))
        if lost := [line for line, _ in lines_in(elements) if "*" not in line and _squeezed(line) not in held]:
            shapes.append(_text_shape(lost, _free_id(shapes)))
    converted.content = package.saved()


def slides_and_master(reading: dict[str, Any]) -> tuple[list[dict[str, Any]], set[str]]:
    """office-oxide gives the masters' lines as one more slide."""
    slides = reading.get("sections", [])
    if slides and slides[-1].get("title") == MASTER_TITLE and slides[-1]["elements"][0]["type"] != "heading":
        return slides[:-1], {one_line(line) for line, _ in lines_in(slides[-1])}
    return slides, set()


def _records(data: memoryview) -> list[_Record]:
    records, at = [], 0
    while at + 8 <= len(data):
        flags, kind, length = struct.unpack_from("<HHI", data, at)
        inner, at = data[at + 8 : at + 8 + length], at + 8 + length
        records.append(_Record(kind, flags >> 4, inner, _records(inner) if flags & 15 == 15 else []))
    return records


def _every(records: list[_Record]) -> Iterator[_Record]:
    for record in records:
        yield record
        yield from _every(record.children)


def _tables(slide: list[_Record]) -> Iterator[list[Box]]:
    """Where each one's cells are. A table is a group of rectangles and lines, whose first shape describes it."""
    for group in (each for each in _every(slide) if each.kind == _GROUP and each.children):
        own = {each.kind: each for each in group.children[0].children}
        if not {_MORE_PROPERTIES, _ANCHOR, _GROUP_SPACE} <= own.keys():
            continue
        properties = own[_MORE_PROPERTIES]
        if not dict(struct.iter_unpack("<HI", properties.data[: 6 * properties.instance])).get(_IS_TABLE, 0) & 1:
            continue
        top, left, right, bottom = struct.unpack("<4h" if len(own[_ANCHOR].data) == 8 else "<4i", own[_ANCHOR].data)
        x0, y0, x1, y1 = struct.unpack("<4i", own[_GROUP_SPACE].data)
        across, down = (right - left) / (x1 - x0 or 1), (bottom - top) / (y1 - y0 or 1)
        anchors = (struct.unpack("<4i", each.data) for each in _every(group.children) if each.kind == _CHILD_ANCHOR)
        places = (
            (left + (x - x0) * across, top + (y - y0) * down, (x2 - x) * across, (y2 - y) * down)
            for x, y, x2, y2 in anchors
        )
        boxes = (Box(*(round(each * _EMU) for each in place)) for place in places)
        yield sorted((box for box in boxes if min(box.width, box.height) > _SAME_EDGE), key=lambda box: box.left)


def _assemble(boxes: list[Box], shapes: Element) -> None:
    """The shapes that stand for the cells in these `boxes` become one table, unless they are one already."""
    columns = Edges((edge for box in boxes for edge in (box.left, box.left + box.width)), _SAME_EDGE)
    lines = Edges((edge for box in boxes for edge in (box.top, box.top + box.height)), _SAME_EDGE)

    def place_of(box: Box) -> tuple[int, int, int, int]:
        return (
            lines.index(box.top),
            columns.index(box.left),
            lines.index(box.top + box.height),
            columns.index(box.left + box.width),
        )

    cells = {place: Cell([], place[3] - place[1], place[2] - place[0]) for place in map(place_of, boxes)}
    if not cells:
        return
    whole = Box(columns.lines[0], lines.lines[0], sum(columns.gaps), sum(lines.gaps))
    parts = []
    for shape in find_all(shapes, "sp"):
        measures = {name: int(value) for each in find_all(shape, "spPr", "xfrm", "*") for name, value in each.items()}
        box = Box(*(measures.get(name, 0) for name in ("x", "y", "cx", "cy")))
        is_inside = (
            whole.left - _SAME_EDGE <= box.left <= box.left + box.width <= whole.left + whole.width + _SAME_EDGE
            and whole.top - _SAME_EDGE <= box.top <= box.top + box.height <= whole.top + whole.height + _SAME_EDGE
        )
        if is_inside and (cell := cells.get(place_of(box))):
            cell.blocks += find_all(shape, "txBody", "p")
            cell.fill = next(
                (each.get("val", "") for each in find_all(shape, "spPr", "solidFill", "srgbClr")), cell.fill
            )
            parts.append(shape)
        elif is_inside and not (box.width and box.height) and not _text_of(shape):
            parts.append(shape)
    if any(map(_text_of, (block for cell in cells.values() for block in cell.blocks))):
        rows = with_covered_cells(
            [cell for place, cell in cells.items() if place[0] == at] for at in range(len(lines.gaps))
        )
        parts[-1].addnext(table_frame(rows, whole, columns.gaps, _free_id(shapes)))
        xml.remove(parts)


def _mark_title(shapes: Element, lines: list[str]) -> None:
    title = _squeezed("".join(lines))
    for shape in find_all(shapes, "sp") if title else ():
        if _squeezed(_text_of(shape)) == title:
            find_all(shape, "nvSpPr", "nvPr")[0][:] = [P("ph", type="title")]
            return


def _text_shape(lines: list[str], shape_id: int) -> Element:
    text = P("txBody", A("bodyPr"), *(A("p", A("r", A("t", storable(line)))) for line in lines))
    names = P("nvSpPr", P("cNvPr", id=shape_id, name="Recovered text"), P("cNvSpPr", txBox=1), P("nvPr"))
    return P("sp", names, outline_of(Box(0, 0, 6_000_000, 400_000)), text)


def _free_id(shapes: Element) -> int:
    return 1 + max(int(each.get("id", 0)) for each in shapes.iter("{*}cNvPr"))


def _text_of(element: Element) -> str:
    return "".join(each.text or "" for each in element.iter("{*}t"))


def _squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, text))
