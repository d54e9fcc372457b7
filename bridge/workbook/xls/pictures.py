"""A sheet's pictures, such as a logo or a seal. Their records are those of [MS-ODRAW]."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from bridge.ooxml import xml
from bridge.ooxml.pictures import Picture
from bridge.workbook.drawings import Anchor, add_picture
from bridge.workbook.geometry import Ruler, column_ruler, row_ruler
from bridge.workbook.worksheet import Worksheet
from bridge.workbook.writer import WorkbookWriter
from bridge.workbook.xls.records import Reader, Record, Substream

_STORED_FILE, _SHAPE, _PROPERTIES, _PLACE = 0xF007, 0xF004, 0xF00B, 0xF010
_FORMATS: dict[int, Literal["jpeg", "png"]] = {0xF01D: "jpeg", 0xF02A: "jpeg", 0xF01E: "png"}
_FILE_NUMBER, _ROTATION = 0x0104, 0x0004
_CROPS = {0x0100: "t", 0x0101: "b", 0x0102: "l", 0x0103: "r"}
_WHOLE = 2**16  # Of a crop, which an .xlsx gives in thousandths of a percent.
_COLUMN_PARTS, _ROW_PARTS = 1024, 256


class _Shape(NamedTuple):
    properties: dict[int, int]
    corners: tuple[int, ...]
    """Left, top, right and bottom, each as a line from 0 and how far into it."""


class Pictures:
    def __init__(self, records: Substream) -> None:
        """`records` are the workbook's own, which hold the files."""
        group = b"".join(reader.rest() for _, reader in records.each(Record.MSO_DRAWING_GROUP))
        self._files = [_file(content) for kind, _, content in _drawing_records(group) if kind == _STORED_FILE]

    def copy(self, records: Substream, writer: WorkbookWriter, sheet: Worksheet, rows: Iterable[str]) -> int:
        """Gives how many were copied. Those that are grouped or turned, or are no JPEG or PNG, are not."""
        pictures = [(file, shape) for shape in _shapes(records) if (file := self._file_of(shape))]
        if not pictures:
            return 0
        rulers = row_ruler(sheet, rows), column_ruler(sheet)
        for file, shape in pictures:
            add_picture(writer, sheet, file, _anchor(shape, *rulers), "")
            if crop := {
                side: round(1e5 * shape.properties[key] / _WHOLE)
                for key, side in _CROPS.items()
                if shape.properties.get(key)
            }:
                *_, shown = writer.package.xml(writer.package.linked(sheet.part, "drawing")[0]).iter("{*}blip")
                shown.addnext(xml.Namespace(xml.namespace_of(shown), "a")("srcRect", **crop))
        return len(pictures)

    def _file_of(self, shape: _Shape) -> Picture | None:
        number = shape.properties.get(_FILE_NUMBER, 0)
        return (
            self._files[number - 1] if 0 < number <= len(self._files) and not shape.properties.get(_ROTATION) else None
        )


def _drawing_records(data: bytes) -> Iterator[tuple[int, int, Reader]]:
    """The kind, instance and content of each. What a container holds comes after it."""
    reader = Reader(data)
    while len(header := reader.take(8)) == 8:
        version, kind, size = Reader(header).fields("HHI")
        yield kind, version >> 4, Reader(b"" if version & 0x0F == 0x0F else reader.take(size))


def _file(stored: Reader) -> Picture | None:
    stored.take(stored.number("33xB2x"))  # Its name
    for kind, instance, content in _drawing_records(stored.rest()):
        if kind in _FORMATS:
            content.take(33 if instance & 1 else 17)  # One or two checksums, and a tag
            return Picture(content.rest(), _FORMATS[kind], 0, 0)
    return None


def _shapes(records: Substream) -> Iterator[_Shape]:
    properties: dict[int, int] = {}
    for _, reader in records.each(Record.MSO_DRAWING):
        for kind, instance, content in _drawing_records(reader.rest()):
            if kind == _SHAPE:
                properties = {}
            elif kind == _PROPERTIES:
                properties = {key & 0x3FFF: value for key, value in (content.fields("Hi") for _ in range(instance))}
            elif kind == _PLACE and _FILE_NUMBER in properties:
                yield _Shape(properties, content.fields("2x8H"))


def _anchor(shape: _Shape, rows: Ruler, columns: Ruler) -> Anchor:
    def pixels(ruler: Ruler, line: int, share: float) -> float:
        return ruler.start(line + 1) + min(share, 1) * ruler.length(line + 1, line + 1)

    corners = shape.corners
    left, right = (pixels(columns, corners[at], corners[at + 1] / _COLUMN_PARTS) for at in (0, 4))
    top, bottom = (pixels(rows, corners[at], corners[at + 1] / _ROW_PARTS) for at in (2, 6))
    row, column = corners[2] + 1, corners[0] + 1
    return Anchor(
        row, column, abs(right - left), abs(bottom - top), top - rows.start(row), left - columns.start(column)
    )
