"""A whole sheet made of a grid: real numbers and dates, text that stays text, and fit to print."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from itertools import count, repeat
from math import ceil
from typing import Any

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area, address, column_letters
from bridge.cells.dates import from_iso
from bridge.cells.display import text_width
from bridge.cells.notes import of_column
from bridge.cells.number_formats import epoch
from bridge.cells.values import (
    EXACT_DIGITS,
    LONGEST_TEXT,
    NUMBER,
    Cell,
    Fault,
    Formatted,
    as_shown,
    as_text,
    format_of,
    plain_type,
)
from bridge.language import Text, size
from bridge.notes import Note, joined, note, quoted
from bridge.ooxml import xml
from bridge.workbook.errors import TextTooLong, TooHeavyForASheet, TooLongToAdd, TooMuchForASheet, UnsafeSheet
from bridge.workbook.features.defined_names import PRINT_AREA, define
from bridge.workbook.features.ranges import reference_to
from bridge.workbook.finish import BODY, HEADER, TITLE, TOTAL, Page, has_own_page_setup, keep_header_in_view, space_rows
from bridge.workbook.grid import Grid
from bridge.workbook.looks import Look, batches, measure
from bridge.workbook.rows import (
    DATE_FORMATS,
    StoredCell,
    as_stored,
    formula_xml,
    is_held_exactly,
    number_xml,
    row_xml,
    value_xml,
)
from bridge.workbook.sizes import TALLEST, height_needed
from bridge.workbook.styles import GENERAL, TEXT, Styles
from bridge.workbook.worksheet import MAIN, Worksheet
from bridge.workbook.writer import MAX_PART_BYTES, WorkbookWriter

MAX_CELLS = 32_000_000

_MOST_ROWS_FITTED = 10_000
_LINE_HEIGHT, _TOTAL_HEIGHT = 15, 21
_HEADER_HEIGHT = 30  # So that the filter's button, which sits at the bottom, does not cover the heading.
_TITLE_SCALE = 1.6
_REINTERPRETED_ON_EDIT = re.compile(r"[-+=@]|[\d.]+[Xx]?$")
_LAYOUT = (
    *("dimension", "sheetFormatPr", "cols", "autoFilter", "sortState"),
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
    """In place of the sheet's rows and their layout. A page setup that somebody chose stays."""
    sheet, rows = writer.worksheet(name), GridRows(grid, writer.styles, epoch(writer.source.is_1904))
    xml.remove(each for each in sheet.root if xml.local_name(each) in _LAYOUT)
    sheet.insert(MAIN("dimension", ref=rows.extent))
    sheet.insert(MAIN("autoFilter", ref=rows.area))
    # Or Excel flags every code, and offers to turn it into a number.
    sheet.insert(MAIN("ignoredErrors", MAIN("ignoredError", sqref=rows.area, numberStoredAsText=1)))
    sheet.set_widths(dict(enumerate(rows.widths, 1)))
    if grid.title and rows.area.width > 1:
        sheet.merge([Area(1, 1, 1, rows.area.width)])
    space_rows(sheet, rows.looks)
    sheet.rows = rows
    writer.name_filter(name, rows.area)
    keep_header_in_view(writer, sheet, rows.area.top)
    if not has_own_page_setup(sheet):
        if grid.printed_columns:
            define(writer, PRINT_AREA, name, reference_to(name, replace(rows.extent, right=grid.printed_columns)))
        rows.page = Page(rows.widths[: grid.printed_columns])
        rows.page.set_up(sheet)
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
        self._grid, self._styles = grid, styles
        self.looks = grid.looks or measure(grid.columns, grid.rows)
        self._columns = [_Column(look, styles, day_zero) for look in self.looks]
        # Over a single column, only a gap tells a title from a heading.
        top = 1 if not grid.title else 2 if grid.columns[1:] else 3
        self.area = Area(top, 1, top + len(grid.rows), len(grid.columns))
        """The header and the records."""
        self._has_total = bool(grid.total_label and len(grid.rows))
        self.extent = replace(self.area, top=1, bottom=self.area.bottom + self._has_total)
        if self.extent.bottom > MAX_ROWS:
            raise TooMuchForASheet(rows=self.extent.bottom - 1, columns=self.area.width)
        self.widths = [column.look.width for column in self._columns]
        self.page: Page | None = None

    def __iter__(self) -> Iterator[str]:
        letters = [column_letters(number) for number in range(1, self.area.width + 1)]
        if self._grid.title:
            yield self._title_row()
        headings = [column.heading() for column in self._columns]
        lines = max(_lines(column.look.name, column.look.width) for column in self._columns)
        yield row_xml(self.area.top, letters, headings, _height(max(_HEADER_HEIGHT, lines * _LINE_HEIGHT)))
        first, written = self.area.top + 1, 0
        for batch in batches(self._grid.rows, self.area.width):
            rows = zip(self._cells_of(batch, first), count(first), self._heights_of(batch))
            text = "".join([row_xml(number, letters, cells, height) for cells, number, height in rows])
            first += len(batch)
            if (written := written + len(text.encode())) > MAX_PART_BYTES:
                raise TooHeavyForASheet(limit=size(MAX_PART_BYTES))
            yield text
        if self._has_total:
            yield row_xml(first, letters, self._total_cells(), _height(_TOTAL_HEIGHT))

    def notes(self) -> list[Note]:
        """Complete once the rows have been written."""
        en = "what a cell would alter, such as {text}, was written as text."
        zh = "会被单元格改变的值已写为文本，例如{text}。"
        unfit = [(column.look.name, column.first_unfit) for column in self._columns if column.first_unfit]
        notes = [of_column(name, note("as_text", en, zh, text=quoted(text, name))) for name, text in unfit]
        return notes + (self.page.notes() if self.page else [])

    def _title_row(self) -> str:
        title = self._grid.title
        lines = _lines(title, sum(self.widths) / _TITLE_SCALE)
        cell = self._columns[0].cell_xml(self._styles.changed(0, TITLE), title)
        return row_xml(1, ["A"], [cell], _height((lines + 0.5) * _LINE_HEIGHT * _TITLE_SCALE))

    def _total_cells(self) -> list[str]:
        """The label stands in the first column that has no sum."""
        unsummed = next((column for column in self._columns if not column.look.is_summed), None)
        return [
            column.total(Area(self.area.top + 1, at, self.area.bottom, at))
            if column.look.is_summed
            else column.cell_xml(self._styles.changed(0, TOTAL), self._grid.total_label if column is unsummed else "")
            for at, column in enumerate(self._columns, 1)
        ]

    def _heights_of(self, batch: Sequence[Sequence[Cell]]) -> Iterator[dict[str, str]]:
        """Not every program fits a row to its wrapped text. These are not custom, so Excel still may."""
        wrapping = [(at, column) for at, column in enumerate(self._columns) if column.look.wraps]
        if not wrapping or len(self._grid.rows) > _MOST_ROWS_FITTED:
            return repeat({})
        heights = (max(column.height_for(row[at]) for at, column in wrapping) for row in batch)
        return ({"ht": str(min(ceil(height), TALLEST))} if height else {} for height in heights)

    def _cells_of(self, batch: Sequence[Sequence[Cell]], first_row: int) -> Iterator[Sequence[str]]:
        columns = []
        for at, (column, values) in enumerate(zip(self._columns, zip(*batch, strict=True), strict=True)):
            columns.append(cells := column.cells(values))
            if self._grid.marked:
                for offset, value in enumerate(values):
                    if (first_row - self.area.top - 1 + offset, at) in self._grid.marked:
                        cells[offset] = column.highlighted(value)
        return zip(*columns, strict=True)


class _Column:
    """Gives each value's cell as `StoredCell.xml` does."""

    def __init__(self, look: Look, styles: Styles, day_zero: datetime) -> None:
        self.look, self._styles, self._day_zero = look, styles, day_zero
        self.first_unfit: str | None = None
        self._sum: Decimal | Fault = Decimal()
        self._format_of_sum = ""
        self._body = cache(self._body_style)
        self._other = lru_cache(maxsize=2048, typed=True)(self._any_cell)

    def cells(self, values: Sequence[Cell]) -> list[str]:
        """Numbers seldom repeat, so they go into a template. Other values mostly do, and are remembered."""
        if self.look.is_summed:
            self._add_up(values)
        templates = {
            kind: self._number_template(kind) for kind in dict.fromkeys(map(type, values)) if _is_a_number(kind)
        }
        return [
            self._number(each, template) if (template := templates.get(type(each))) else self._other(each)
            for each in values
        ]

    def heading(self) -> str:
        return self.cell_xml(self._styles.changed(0, replace(HEADER, align=self.look.align)), self.look.name)

    def total(self, records: Area) -> str:
        """SUBTOTAL follows the filter, and Excel leaves a row that has it out of sorting."""
        result = self._sum if isinstance(self._sum, Fault) else as_shown(self._sum)
        value, kind = value_xml(result)
        style = self._styles.changed(0, replace(TOTAL, number_format=self._format_of_sum or self._number_format))
        cells = f"{address(records.top, records.left)}:{address(records.bottom, records.left)}"
        return _template(style, kind) % (formula_xml(f"SUBTOTAL(9,{cells})") + value)

    def highlighted(self, cell: Cell) -> str:
        style, stored = self._styled(cell)
        return self.cell_xml(self._styles.highlighted(style), stored)

    def height_for(self, cell: Cell) -> float:
        """0 unless it wraps."""
        if not (isinstance(cell, str) and self._wraps(cell)):
            return 0
        return height_needed(cell, self._body(GENERAL, True), self._styles, self.look.width)

    def cell_xml(self, style: int, stored: Cell) -> str:
        if isinstance(stored, str) and len(stored) > LONGEST_TEXT:
            raise TextTooLong(column=f"“{self.look.name}”")
        content, kind = value_xml(stored)
        return _template(style, kind) % content if content else f' s="{style}"/>'

    def _add_up(self, values: Sequence[Cell]) -> None:
        """As the formula does: it passes over text, and gives the first error."""
        for value in values:
            if isinstance(self._sum, Fault) or isinstance(value, str | bool):
                continue
            stored = as_stored(value, self._day_zero)
            if isinstance(stored, NUMBER):
                self._sum += Decimal(str(stored))
                # In a format for the time of day, a sum would start again at 24 hours.
                own = DATE_FORMATS[timedelta] if isinstance(value, timedelta | time) else format_of(value)
                self._format_of_sum = self._format_of_sum or own
            elif isinstance(stored, Fault):
                self._sum = stored
            else:
                raise TooLongToAdd(column=f"“{self.look.name}”")

    def _body_style(self, code: str, wraps: bool = False) -> int:
        return self._styles.changed(
            0, replace(BODY, number_format=code, align=self.look.body_align, wrap=wraps or None)
        )

    def _number(self, number: Any, template: str) -> str:
        if len(digits := str(number)) > EXACT_DIGITS and not is_held_exactly(number):
            return self._any_cell(number)
        return template % digits

    def _number_template(self, kind: type) -> str:
        code = kind.code if issubclass(kind, Formatted) else self._number_format
        return _template(self._body(code), "") % number_xml("%s")

    def _any_cell(self, cell: Cell) -> str:
        return self.cell_xml(*self._styled(cell))

    def _styled(self, cell: Cell) -> tuple[int, Cell]:
        """Its style, and what is stored."""
        value = from_iso(cell) if isinstance(cell, str) else cell
        if (stored := as_stored(value, self._day_zero)) is None:
            stored = as_text(cell)
            self.first_unfit = self.first_unfit or stored
        if isinstance(stored, str):
            return self._body(TEXT if _REINTERPRETED_ON_EDIT.match(stored) else GENERAL, self._wraps(stored)), stored
        if isinstance(stored, bool) or not isinstance(stored, NUMBER):
            return self._body(GENERAL), stored
        return self._body(_format_for(value, self._number_format)), stored

    def _wraps(self, text: str) -> bool:
        longest = self.look.longest_line
        return "\n" in text or (len(text) > longest / 2 and text_width(text) > longest)

    @cached_property
    def _number_format(self) -> str:
        return self.look.number_format


def _format_for(value: Cell, of_numbers: str) -> str:
    return format_of(value) or DATE_FORMATS.get(plain_type(type(value))) or of_numbers


def _lines(text: str, width: float) -> int:
    return sum(max(ceil(text_width(line) / width), 1) for line in text.split("\n"))


def _height(points: float) -> dict[str, str]:
    return {"ht": f"{min(points, TALLEST):g}", "customHeight": "1"}


def _is_a_number(kind: type) -> bool:
    return kind is not bool and issubclass(kind, NUMBER)


@cache
def _template(style: int, kind: str) -> str:
    """A cell with %s for its content."""
    cell = StoredCell()
    cell.restyle(style)
    cell.hold("%s", kind)
    return cell.xml()
