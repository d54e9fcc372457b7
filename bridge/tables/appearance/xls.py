"""The appearance of a sheet in an Excel 2003 file. Of its conditional formats, only the cells are known."""

from collections.abc import Iterator

import xlrd

from bridge.cells.address import Area
from bridge.cells.colours import BLACK
from bridge.tables.appearance.model import Appearance, Place, Rule
from bridge.tables.appearance.styles import StyleReader
from bridge.workbook.palette import Palette
from bridge.workbook.xls.records import Record, Substream
from bridge.workbook.xls.styles import OldStyles

_EXCEL_97 = 80
_RANGES_AT = {Record.COND_FMT: 12, Record.COND_FMT12: 24}
"""For the two records that start a group of conditional formats, where their lists of ranges are."""


def appearance_in_xls(book: xlrd.Book, sheet: xlrd.sheet.Sheet, contents: bytes) -> Appearance:
    styles = OldStyles(book)
    rows, columns = sheet.rowinfo_map.items(), sheet.colinfo_map.items()
    found = Appearance(
        looks=StyleReader(Palette(), styles.part()).of_cells(),
        last_row=sheet.nrows,
        row_styles={at + 1: styles.number(row.xf_index) for at, row in rows if row.has_default_xf_index},
        column_styles=[(range(at + 1, at + 2), styles.number(column.xf_index)) for at, column in columns],
        widths=[(range(at + 1, at + 2), column.width / 256) for at, column in columns],
        heights={at + 1: row.height / 20 for at, row in rows if row.height_mismatch},
        hidden_rows=[at + 1 for at, row in rows if row.hidden],
        unfrozen=(sheet.horz_split_pos + 1, sheet.vert_split_pos + 1) if sheet.panes_are_frozen else (1, 1),
        rules=[Rule(areas, "unread") for areas in _ruled_areas(book, sheet.name, contents)],
        text_colours=lambda: dict(_text_colours(book, sheet, styles)),
    )
    for row in range(sheet.nrows):
        for column in range(sheet.row_len(row)):
            found.add_cell(row + 1, column + 1, styles.number(sheet.cell_xf_index(row, column)))
    return found


def _text_colours(book: xlrd.Book, sheet: xlrd.sheet.Sheet, styles: OldStyles) -> Iterator[tuple[Place, str]]:
    for (row, column), runs in sheet.rich_text_runlist_map.items():
        colours = (styles.rgb(book.font_list[font].colour_index)[2:] for _, font in runs if font < len(book.font_list))
        if rgb := next((each for each in colours if each not in ("", BLACK)), None):
            yield (row + 1, column + 1), rgb


def _ruled_areas(book: xlrd.Book, name: str, contents: bytes) -> Iterator[list[Area]]:
    """xlrd passes over these records."""
    if book.biff_version < _EXCEL_97:
        return
    stream = contents
    if contents.startswith(xlrd.compdoc.SIGNATURE):
        document = xlrd.compdoc.CompDoc(contents, logfile=book.logfile)
        stream = document.get_named_stream("Workbook") or document.get_named_stream("Book")
    # Charts and macro sheets are listed too, but xlrd numbers only sheets of cells.
    tabs = (reader.fields("IxB") for _, reader in Substream.at(stream, 0).each(Record.BOUND_SHEET))
    starts = [start for start, kind in tabs if not kind]
    for kind, reader in Substream.at(stream, starts[book.sheet_names().index(name)]).each(*_RANGES_AT):
        reader.take(_RANGES_AT[Record(kind)])
        yield reader.areas()
