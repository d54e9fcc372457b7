"""Comments on cells, which newer versions of Excel call notes. The text is in one part, and the box in another."""

import math
import posixpath
import re
from collections.abc import Callable, Mapping
from itertools import count

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area, address, row_and_column
from bridge.cells.display import text_width
from bridge.ooxml import xml
from bridge.ooxml.escapes import escape_controls
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.workbook import vml
from bridge.workbook.worksheet import LINKING, MAIN, Worksheet
from bridge.workbook.writer import WorkbookWriter

_AUTHOR = "Deskhand"
_VML_TYPE = "application/vnd.openxmlformats-officedocument.vmlDrawing"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_LINE_WIDTH, _SHAPES_IN_A_BLOCK = 28, 1024

_NAMESPACES = (
    'xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office" '
    'xmlns:x="urn:schemas-microsoft-com:office:excel"'
)
_EMPTY_DRAWING = f'<xml {_NAMESPACES}><o:shapelayout v:ext="edit"><o:idmap v:ext="edit" data=""/></o:shapelayout></xml>'
_BOX_TYPE = (
    '<v:shapetype{namespaces} id="_x0000_t202" coordsize="21600,21600" o:spt="202" '
    'path="m,l,21600r21600,l21600,xe"><v:stroke joinstyle="miter"/>'
    '<v:path gradientshapeok="t" o:connecttype="rect"/></v:shapetype>'
)
_BOX = (
    '<v:shape{namespaces} id="_x0000_s{id}" type="#_x0000_t202" fillcolor="#ffffe1" o:insetmode="auto" '
    'style="position:absolute;width:160pt;height:{height}pt;z-index:1;visibility:hidden"><v:fill color2="#ffffe1"/>'
    '<v:shadow on="t" color="black" obscured="t"/><v:path o:connecttype="none"/><v:textbox/>'
    '<x:ClientData ObjectType="Note"><x:MoveWithCells/><x:SizeWithCells/><x:Anchor>{anchor}</x:Anchor>'
    "<x:AutoFill>False</x:AutoFill><x:Row>{row}</x:Row><x:Column>{column}</x:Column></x:ClientData></v:shape>"
)
_SHAPE_ID = re.compile(r"_x0000_s(\d+)")
_BLOCKS = re.compile(r"""(<(?:\w+:)?idmap\b[^>]*\bdata=["'])([^"']*)""")

CellTest = Callable[[int, int], bool]


def has_thread(writer: WorkbookWriter, sheet: Worksheet, is_meant: CellTest) -> bool:
    """Whether one of the cells has the newer kind of comment, which takes replies."""
    return bool(_entries(writer, sheet, "threadedComment", is_meant))


def set_comments(writer: WorkbookWriter, sheet: Worksheet, texts: Mapping[tuple[int, int], str]) -> None:
    """By row and column, in place of any that the cells have."""
    remove_comments(writer, sheet, lambda *cell: cell in texts)
    if not writer.package.linked(sheet.part, "comments"):
        writer.add_part(sheet.part, "comments", "comments{}.xml", MAIN("comments"))
    root = writer.package.xml(writer.package.linked(sheet.part, "comments")[0])
    authors, comments = (
        xml.find_or_insert(root, name, ("authors", "commentList")) for name in ("authors", "commentList")
    )
    if _AUTHOR not in (each.text for each in authors):
        authors.append(MAIN("author", _AUTHOR))
    author = [each.text for each in authors].index(_AUTHOR)
    for cell, text in texts.items():
        run = MAIN("t", escape_controls(text), **{_XML_SPACE: "preserve"})
        comments.append(MAIN("comment", MAIN("text", run), ref=address(*cell), authorId=author))
    comments[:] = sorted(comments, key=_cell_of)
    _add_boxes(writer, _drawing_of(writer, sheet) or _new_drawing(writer, sheet), texts)


def remove_comments(writer: WorkbookWriter, sheet: Worksheet, is_meant: CellTest) -> int:
    """With their replies. Gives how many cells had one."""

    def unless_meant(shape: re.Match[str]) -> str:
        return "" if (cell := vml.cell_of(shape[0])) and is_meant(*cell) else shape[0]

    entries = [each for kind in ("comments", "threadedComment") for each in _entries(writer, sheet, kind, is_meant)]
    xml.remove(entries)
    if entries and (part := _drawing_of(writer, sheet)):
        vml.substitute(writer.package, sheet.part, vml.SHAPE, unless_meant)
        _drop_empty_parts(writer, sheet, part)
    return len(set(map(_cell_of, entries)))


def _entries(writer: WorkbookWriter, sheet: Worksheet, kind: str, is_meant: CellTest) -> list[Element]:
    roots = map(writer.package.xml, writer.package.linked(sheet.part, kind))
    return [
        each for root in roots for each in root.iter("{*}comment", "{*}threadedComment") if is_meant(*_cell_of(each))
    ]


def _cell_of(comment: Element) -> tuple[int, int]:
    return row_and_column(comment.get("ref", "A1").partition(":")[0])


def _drop_empty_parts(writer: WorkbookWriter, sheet: Worksheet, drawing: str) -> None:
    package = writer.package
    empty = {
        part
        for kind in ("comments", "threadedComment")
        for part in package.linked(sheet.part, kind)
        if next(package.xml(part).iter("{*}comment", "{*}threadedComment"), None) is None
    }
    if "ClientData" not in vml.read(writer.package, drawing):
        empty.add(drawing)
        xml.remove(sheet.find("legacyDrawing"))
    package.unlink(sheet.part, {link.id for link in package.links(sheet.part) if link.part in empty})
    for part in empty:
        package.drop(part)


def _drawing_of(writer: WorkbookWriter, sheet: Worksheet) -> str | None:
    """The one that has its comments' boxes and its controls. A header's pictures are in another."""
    ids = {each.get(LINK_ID) for each in sheet.find("legacyDrawing")}
    links = writer.package.links(sheet.part)
    return next((link.part for link in links if link.id in ids and link.part in writer.package), None)


def _new_drawing(writer: WorkbookWriter, sheet: Worksheet) -> str:
    pattern = posixpath.join(posixpath.dirname(writer.source.part), "drawings/vmlDrawing{}.vml")
    part, link = writer.package.add(sheet.part, "vmlDrawing", pattern, _VML_TYPE, _EMPTY_DRAWING.encode())
    xml.remove(sheet.find("legacyDrawing"))
    sheet.insert(LINKING("legacyDrawing", **{LINK_ID: link}))
    return part


def _add_boxes(writer: WorkbookWriter, part: str, texts: Mapping[tuple[int, int], str]) -> None:
    """A drawing lists the blocks that its shapes' numbers are from, and no two drawings may share one."""
    drawing = vml.read(writer.package, part)
    others = (each for each in writer.package.parts if each.lower().endswith(".vml") and each != part)
    foreign = {block for each in others for block in _blocks_in(vml.read(writer.package, each))}
    taken = set(map(int, _SHAPE_ID.findall(drawing)))
    free = (
        each
        for each in count(_SHAPES_IN_A_BLOCK + 1)
        if each not in taken and each // _SHAPES_IN_A_BLOCK not in foreign
    )
    declared = drawing[: drawing.find(">", drawing.find("<xml"))]
    namespaces = "".join(f" {each}" for each in _NAMESPACES.split() if each not in declared)
    shapes = [] if 'id="_x0000_t202"' in drawing else [_BOX_TYPE.format(namespaces=namespaces)]
    shapes += [_box(*cell, text, number, namespaces) for (cell, text), number in zip(texts.items(), free, strict=False)]
    before, end, after = drawing.rpartition("</")
    drawing = "".join([before, *shapes, end, after])
    blocks = ",".join(map(str, sorted(_blocks_in(drawing))))
    vml.write(writer.package, part, _BLOCKS.sub(lambda found: found[1] + blocks, drawing))


def _blocks_in(drawing: str) -> set[int]:
    listed = {int(each) for _, blocks in _BLOCKS.findall(drawing) for each in re.findall(r"\d+", blocks)}
    return listed | {int(each) // _SHAPES_IN_A_BLOCK for each in _SHAPE_ID.findall(drawing)}


def _box(row: int, column: int, text: str, number: int, namespaces: str) -> str:
    """To the right of its cell, and tall enough for its text."""
    lines = min(sum(math.ceil(text_width(line) / _LINE_WIDTH) or 1 for line in text.split("\n")) + 2, 40)
    top, left = min(max(row - 2, 0), MAX_ROWS - lines - 1), min(column, MAX_COLUMNS - 4)
    box = Area(top, left, top + lines, left + 3)
    anchor = f"{box.left}, 15, {box.top}, 10, {box.right}, 15, {box.bottom}, 10"
    return _BOX.format(
        namespaces=namespaces, id=number, height=lines * 15, anchor=anchor, row=row - 1, column=column - 1
    )
