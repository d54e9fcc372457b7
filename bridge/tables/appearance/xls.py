"""The styles of a sheet in an Excel 2003 file. Of its conditional formats, only the cells are known."""

import struct
from collections.abc import Iterator

import xlrd

from bridge.cells.address import Area
from bridge.cells.colours import BLACK
from bridge.tables.appearance.model import Appearance, Look, Place, Rule
from bridge.workbook.styles import SIDES

_LINES = ("none", "thin", "medium", "dashed", "dotted", "thick", "double", "hair")
_ACROSS = {1: "left", 2: "center", 3: "right", 5: "justify", 6: "centerContinuous", 7: "distributed"}
_DOWN = {0: "top", 1: "middle"}
_SOLID, _SYSTEM_COLOURS, _CELLS_OWN_STYLE = 1, 64, 15
_BOF, _EOF, _BOUNDSHEET = 0x0809, 0x000A, 0x0085
_RANGES_AT = {0x01B0: 12, 0x0879: 24}
"""For the two records that start a group of conditional formats, where their lists of ranges are."""


def appearance_in_xls(book: xlrd.Book, sheet: xlrd.sheet.Sheet, contents: bytes) -> Appearance:
    """A style's number is one more than the file's, so that the first is that of a cell without any."""
    looks = [_look(book, style) for style in book.xf_list]
    found = Appearance(
        looks=[*(looks[_CELLS_OWN_STYLE : _CELLS_OWN_STYLE + 1] or [Look()]), *looks],
        last_row=sheet.nrows,
        row_styles={at + 1: row.xf_index + 1 for at, row in sheet.rowinfo_map.items() if row.has_default_xf_index},
        column_styles=[(range(at + 1, at + 2), column.xf_index + 1) for at, column in sheet.colinfo_map.items()],
        widths=[(range(at + 1, at + 2), column.width / 256) for at, column in sheet.colinfo_map.items()],
        heights={at + 1: row.height / 20 for at, row in sheet.rowinfo_map.items() if row.height_mismatch},
        hidden_rows=[at + 1 for at, row in sheet.rowinfo_map.items() if row.hidden],
        unfrozen=(sheet.horz_split_pos + 1, sheet.vert_split_pos + 1) if sheet.panes_are_frozen else (1, 1),
        rules=[Rule(areas, "unread") for areas in _ruled_areas(book, sheet.name, contents)],
        text_colours=lambda: dict(_text_colours(book, sheet)),
    )
    for row in range(sheet.nrows):
        for column in range(sheet.row_len(row)):
            found.add_cell(row + 1, column + 1, sheet.cell_xf_index(row, column) + 1)
    return found


def _rgb(book: xlrd.Book, index: int) -> str:
    channels = book.colour_map.get(index) if index < _SYSTEM_COLOURS else None
    return bytes(channels).hex().upper() if channels else ""


def _look(book: xlrd.Book, style: xlrd.formatting.XF) -> Look:
    font = book.font_list[min(style.font_index, len(book.font_list) - 1)]
    back, place = style.background, style.alignment
    fill = back.pattern_colour_index if back.fill_pattern == _SOLID else back.background_colour_index
    lines = {side: getattr(style.border, f"{side}_line_style") for side in SIDES}
    emphasis = {
        "bold": font.weight > 400,
        "italic": font.italic,
        "underline": font.underline_type,
        "strike": font.struck_out,
    }
    code = book.format_map[style.format_key].format_str if style.format_key in book.format_map else ""
    words = (_ACROSS.get(place.hor_align), _DOWN.get(place.vert_align), "wrap" if place.text_wrapped else None)
    return Look(
        fill=_rgb(book, fill) if back.fill_pattern else "",
        colour=_rgb(book, font.colour_index),
        font=font.name,
        size=font.height / 20,
        emphasis=tuple(word for word, is_on in emphasis.items() if is_on),
        number_format=code if code and code.lower() != "general" else "",
        borders=tuple((side, _LINES[line] if line < len(_LINES) else "dashed") for side, line in lines.items() if line),
        alignment=tuple(filter(None, words)),
    )


def _text_colours(book: xlrd.Book, sheet: xlrd.sheet.Sheet) -> Iterator[tuple[Place, str]]:
    for (row, column), runs in sheet.rich_text_runlist_map.items():
        colours = (_rgb(book, book.font_list[font].colour_index) for _, font in runs if font < len(book.font_list))
        if rgb := next((each for each in colours if each not in ("", BLACK)), None):
            yield (row + 1, column + 1), rgb


def _ruled_areas(book: xlrd.Book, name: str, contents: bytes) -> Iterator[list[Area]]:
    """xlrd passes over these records, which came with Excel 97."""
    if book.biff_version < 80:
        return
    stream = contents
    if contents.startswith(xlrd.compdoc.SIGNATURE):
        document = xlrd.compdoc.CompDoc(contents, logfile=book.logfile)
        stream = document.get_named_stream("Workbook") or document.get_named_stream("Book")
    # Charts and macro sheets are listed too, but xlrd numbers only sheets of cells.
    listed = [body for code, body in _records(stream, 0) if code == _BOUNDSHEET and body[5] == 0]
    (start,) = struct.unpack_from("<I", listed[book.sheet_names().index(name)])
    for code, body in _records(stream, start):
        if code in _RANGES_AT:
            ranges = body[_RANGES_AT[code] + 2 :]
            edges = struct.iter_unpack("<4H", ranges[: len(ranges) // 8 * 8])
            yield [Area(top + 1, left + 1, bottom + 1, right + 1) for top, bottom, left, right in edges]


def _records(stream: bytes, start: int) -> Iterator[tuple[int, bytes]]:
    """Of the part that starts there, with those of any chart inside it."""
    depth = 0
    while start + 4 <= len(stream):
        code, length = struct.unpack_from("<HH", stream, start)
        yield code, stream[start + 4 : start + 4 + length]
        start, depth = start + 4 + length, depth + (code == _BOF) - (code == _EOF)
        if not depth:
            return
