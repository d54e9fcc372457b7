"""A whole sheet made of a grid: real numbers and dates, text that stays text, a frozen header and a filter."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache, cached_property, lru_cache
from itertools import count
from typing import Any

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area, column_letters
from bridge.cells.dates import from_iso
from bridge.cells.display import text_width
from bridge.cells.notes import of_column
from bridge.cells.number_formats import epoch
from bridge.cells.values import EXACT_DIGITS, LONGEST_TEXT, NUMBER, Cell, Formatted, as_text, format_of, plain_type
from bridge.language import Text, size
from bridge.notes import Note, joined, note, quoted
from bridge.ooxml import xml
from bridge.workbook.errors import TextTooLong, TooHeavyForASheet, TooMuchForASheet, UnsafeSheet
from bridge.workbook.grid import Grid
from bridge.workbook.looks import WIDEST, Look, batches, measure
from bridge.workbook.rows import DATE_FORMATS, StoredCell, as_stored, is_held_exactly, number_xml, row_xml, value_xml
from bridge.workbook.styles import GENERAL, TEXT, Styles
from bridge.workbook.worksheet import MAIN, Worksheet
from bridge.workbook.writer import MAX_PART_BYTES, WorkbookWriter

MAX_CELLS = 32_000_000

_REINTERPRETED_ON_EDIT = re.compile(r"[-+=@]|[\d.]+[Xx]?$")
_LAYOUT = (
    *("dimension", "sheetViews", "sheetFormatPr", "cols", "autoFilter", "sortState"),
    *("customSheetViews", "rowBreaks", "colBreaks", "ignoredErrors"),
)
_TIED_TO_CELLS = {
    "mergeCells": Text("merged cells", "合并单元格"),
    **dict.fromkeys(("conditionalFormatting", "conditionalFormattings"), Text("conditional formats", "条件格式")),
    "dataValidations": Text("validation rules", "数据验证"),
    "hyperlinks": Text("links", "链接"),
    "sparklineGroups": Text("sparklines", "迷你图"),
}
_KEPT = {"drawing": Text("charts and pictures", "图表和图片"), "comments": Text("comments", "批注")}
_OBSTACLES = {
    "pivotTable": Text("it holds a pivot table", "其中有数据透视表"),
    "table": Text("it holds an Excel table, whose columns formulas may use", "其中有 Excel 表格，公式可能引用了它的列"),
    "queryTable": Text("it is filled by a data connection", "其内容来自数据连接"),
    "tableSingleCells": Text("its cells are mapped to XML", "其单元格映射到了 XML"),
}


def check_fits_a_sheet(rows: int, columns: int) -> None:
    if rows >= MAX_ROWS or columns > MAX_COLUMNS:
        raise TooMuchForASheet(rows=rows, columns=columns)
    if rows * columns > MAX_CELLS:
        raise TooHeavyForASheet(limit=Text(f"{MAX_CELLS:,} cells", f"{MAX_CELLS:,} 个单元格"))


def clear_sheet(writer: WorkbookWriter, name: str) -> list[Note]:
    """Remove what belongs to a sheet's cells, and say what went. What floats above them, and the page setup, stay."""
    sheet = _replaceable(writer, name)
    elements = [*sheet.root, *sheet.find("extLst", "ext", "*")]
    gone = [_TIED_TO_CELLS[kind] for kind in map(xml.local_name, elements) if kind in _TIED_TO_CELLS]
    xml.remove(each for each in elements if xml.local_name(each) in _TIED_TO_CELLS)
    xml.remove(each for each in sheet.find("extLst", "ext") if not len(each))
    xml.remove(each for each in sheet.find("extLst") if not len(each))
    for properties in sheet.find("sheetPr"):
        properties.attrib.pop("filterMode", "")
    links = writer.package.links(sheet.part)
    writer.package.unlink(sheet.part, {link.id for link in links if link.kind == "hyperlink"})
    writer.drop_calculation_chain()

    notes = []
    if gone:
        en, zh = "Removed with the old cells: {things}.", "随旧单元格一并移除：{things}。"
        notes.append(note("removed", en, zh, things=joined(dict.fromkeys(gone), ", ", "、")))
    if kept := [words for kind, words in _KEPT.items() if any(link.kind == kind for link in links)]:
        en = "The sheet's {things} stay where they were; check that they suit the new cells."
        zh = "工作表的{things}仍在原位，请检查是否适合新内容。"
        notes.append(note("kept", en, zh, things=joined(kept, " and ", "、")))
    return notes


def fill_sheet(writer: WorkbookWriter, name: str, grid: Grid) -> "GridRows":
    """In place of the sheet's rows and their layout."""
    sheet, rows = writer.worksheet(name), GridRows(grid, writer.styles, epoch(writer.source.is_1904))
    is_selected = xml.is_on(sheet.find("sheetViews", "sheetView"), "tabSelected")
    frozen = MAIN("pane", ySplit=1, topLeftCell="A2", activePane="bottomLeft", state="frozen")
    xml.remove(each for each in sheet.root if xml.local_name(each) in _LAYOUT)
    sheet.insert(MAIN("dimension", ref=rows.area))
    sheet.insert(MAIN("sheetViews", MAIN("sheetView", frozen, tabSelected=int(is_selected), workbookViewId=0)))
    sheet.insert(MAIN("autoFilter", ref=rows.area))
    # Or Excel flags every code, and offers to turn it into a number.
    sheet.insert(MAIN("ignoredErrors", MAIN("ignoredError", sqref=rows.area, numberStoredAsText=1)))
    sheet.set_widths(dict(enumerate(rows.widths, 1)))
    sheet.rows = rows
    writer.name_filter(name, rows.area)
    writer.ensure_view()
    return rows


def _replaceable(writer: WorkbookWriter, name: str) -> Worksheet:
    if name not in writer.source.worksheets:
        raise UnsafeSheet(sheet=name, reason=Text("it is not a sheet of cells", "它不是普通的工作表"))
    sheet = writer.worksheet(name)
    kinds = {link.kind for link in writer.package.links(sheet.part)}
    for kind, reason in _OBSTACLES.items():
        if kind in kinds:
            raise UnsafeSheet(sheet=name, reason=reason)
    if sheet.is_protected:
        raise UnsafeSheet(sheet=name, reason=Text("it is protected", "它已受保护"))
    return sheet


class GridRows:
    """A grid's XML, many rows at a time. It is made a column at a time, which is much quicker."""

    def __init__(self, grid: Grid, styles: Styles, day_zero: datetime) -> None:
        check_fits_a_sheet(len(grid.rows), len(grid.columns))
        self._grid, self._header_style = grid, styles.header()
        self._columns = [_Column(look, styles, day_zero) for look in grid.looks or measure(grid.columns, grid.rows)]
        self.area = Area(1, 1, len(grid.rows) + 1, len(grid.columns))
        self.widths = [column.look.width for column in self._columns]

    def __iter__(self) -> Iterator[str]:
        letters = [column_letters(number) for number in range(1, self.area.width + 1)]
        yield row_xml(1, letters, [column.heading(self._header_style) for column in self._columns], {})
        first, written = 2, 0
        for batch in batches(self._grid.rows, self.area.width):
            rows = zip(self._cells_of(batch, first), count(first))
            text = "".join([row_xml(number, letters, cells, {}) for cells, number in rows])
            first += len(batch)
            if (written := written + len(text.encode())) > MAX_PART_BYTES:
                raise TooHeavyForASheet(limit=size(MAX_PART_BYTES))
            yield text

    def notes(self) -> list[Note]:
        """Complete once the rows have been written."""
        en = "what a cell would alter, such as {text}, was written as text."
        zh = "会被单元格改变的值已写为文本，例如{text}。"
        unfit = [(column.look.name, column.first_unfit) for column in self._columns if column.first_unfit]
        return [of_column(name, note("as_text", en, zh, text=quoted(text, name))) for name, text in unfit]

    def _cells_of(self, batch: Sequence[Sequence[Cell]], first_row: int) -> Iterator[Sequence[str]]:
        columns = []
        for at, (column, values) in enumerate(zip(self._columns, zip(*batch, strict=True), strict=True)):
            columns.append(cells := column.cells(values))
            if self._grid.marked:
                for offset, value in enumerate(values):
                    if (first_row - 2 + offset, at) in self._grid.marked:
                        cells[offset] = column.highlighted(value)
        return zip(*columns, strict=True)


class _Column:
    """Gives each value's cell as `StoredCell.xml` does."""

    def __init__(self, look: Look, styles: Styles, day_zero: datetime) -> None:
        self.look, self._styles, self._day_zero = look, styles, day_zero
        self.first_unfit: str | None = None
        self._other = lru_cache(maxsize=2048, typed=True)(self._any_cell)

    def cells(self, values: Sequence[Cell]) -> list[str]:
        """Numbers seldom repeat, so they go into a template. Other values mostly do, and are remembered."""
        templates = {
            kind: self._number_template(kind) for kind in dict.fromkeys(map(type, values)) if _is_a_number(kind)
        }
        return [
            self._number(each, template) if (template := templates.get(type(each))) else self._other(each)
            for each in values
        ]

    def heading(self, style: int) -> str:
        return self._cell_xml(style, self.look.name)

    def highlighted(self, cell: Cell) -> str:
        style, stored = self._styled(cell)
        return self._cell_xml(self._styles.highlighted(style), stored)

    def _number(self, number: Any, template: str) -> str:
        if len(digits := str(number)) > EXACT_DIGITS and not is_held_exactly(number):
            return self._any_cell(number)
        return template % digits

    def _number_template(self, kind: type) -> str:
        code = kind.code if issubclass(kind, Formatted) else self._number_format
        return _template(self._styles.plain(code), "") % number_xml("%s")

    def _any_cell(self, cell: Cell) -> str:
        return "" if cell == "" else self._cell_xml(*self._styled(cell))

    def _styled(self, cell: Cell) -> tuple[int, Cell]:
        """Its style, and what is stored."""
        value = from_iso(cell) if isinstance(cell, str) else cell
        if (stored := as_stored(value, self._day_zero)) is None:
            stored = as_text(cell)
            self.first_unfit = self.first_unfit or stored
        if isinstance(stored, str):
            wraps = "\n" in stored or (len(stored) > WIDEST / 2 and text_width(stored) > WIDEST)
            return self._styles.plain(TEXT if _REINTERPRETED_ON_EDIT.match(stored) else GENERAL, wraps), stored
        if isinstance(stored, bool) or not isinstance(stored, NUMBER):
            return 0, stored
        code = format_of(value) or DATE_FORMATS.get(plain_type(type(value))) or self._number_format
        return self._styles.plain(code), stored

    @cached_property
    def _number_format(self) -> str:
        return self.look.number_format

    def _cell_xml(self, style: int, stored: Cell) -> str:
        if isinstance(stored, str) and len(stored) > LONGEST_TEXT:
            raise TextTooLong(column=f"“{self.look.name}”")
        content, kind = value_xml(stored)
        return _template(style, kind) % content


def _is_a_number(kind: type) -> bool:
    return kind is not bool and issubclass(kind, NUMBER)


@cache
def _template(style: int, kind: str) -> str:
    """A cell with %s for its content."""
    cell = StoredCell()
    cell.restyle(style)
    cell.hold("%s", kind)
    return cell.xml()
