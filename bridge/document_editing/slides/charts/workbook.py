"""The workbook inside a chart, which PowerPoint reads again whenever someone chooses Edit Data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import Self

from bridge.cells.address import Area, BadRange, sheet_and_cells
from bridge.cells.region import Region
from bridge.cells.values import Cell, as_text, format_of
from bridge.charts.native.slide import SHEET
from bridge.document_editing.slides.charts.series import LABELS, VALUES, source_of
from bridge.job import Job
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, find_all
from bridge.passwords.unlocking import temporary_folder
from bridge.workbook.changes import LiteralText
from bridge.workbook.editor import open_editor
from bridge.workbook.features.excel_tables import stored_heading
from bridge.workbook.features.ranges import reference_to
from bridge.workbook.sheet_names import legal_sheet_name
from bridge.workbook.styles import Format
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import MAIN
from bridge.workbook.writer import WorkbookWriter, blank_workbook, open_writer

_HINT = re.compile(
    "To resize chart data range|若要调整图表数据区域"
)  # PowerPoint 2007 and 2010 write it under the figures.


@dataclass(frozen=True)
class Block:
    """A chart's cells: a column of labels and one for each series, under their names. Or all that on its side."""

    sheet: str
    top: int
    left: int
    points: int
    series: int
    runs_across: bool = False

    @classmethod
    def of(cls, series: Sequence[Element]) -> Self | None:
        """None unless they read just such a block."""
        if not (labels := _cells(series[0], LABELS)):
            return None
        sheet, area = labels
        found = {(_cells(each, ["tx"]), _cells(each, LABELS), _cells(each, VALUES)) for each in series}
        down = cls(sheet, area.top - 1, area.left, area.height, len(series))
        across = cls(sheet, area.top, area.left - 1, area.width, len(series), runs_across=True)
        return next((block for block in (down, across) if block._sources() == found), None)

    @property
    def area(self) -> Area:
        return self._area(0, 0, self.points, self.series)

    @property
    def labels(self) -> Area:
        return self._area(1, 0, self.points, 0)

    def name_cell(self, series: int) -> str:
        return reference_to(self.sheet, self._area(0, series + 1, 0, series + 1))

    def label_cells(self) -> str:
        return reference_to(self.sheet, self.labels)

    def value_cells(self, series: int) -> str:
        return reference_to(self.sheet, self._area(1, series + 1, self.points, series + 1))

    def _sources(self) -> set[tuple[tuple[str, Area] | None, ...]]:
        def areas(at: int) -> list[Area]:
            return [self._area(0, at, 0, at), self.labels, self._area(1, at, self.points, at)]

        return {tuple((self.sheet, area) for area in areas(at)) for at in range(1, self.series + 1)}

    def _area(self, first_point: int, first_series: int, last_point: int, last_series: int) -> Area:
        if self.runs_across:
            return Area(first_series, first_point, last_series, last_point).moved(self.top, self.left)
        return Area(first_point, first_series, last_point, last_series).moved(self.top, self.left)


@dataclass(frozen=True)
class Written:
    content: bytes
    block: Block
    is_1904: bool
    is_on_a_new_sheet: bool


def write_figures(content: bytes | None, old: Block | None, rows: Sequence[Sequence[Cell]], job: Job) -> Written:
    """`rows` are a header and a row for each point. They replace the chart's old cells where that harms nothing else
    in the workbook, and else go on a new sheet. Without a workbook, one is made."""
    size = {"points": len(rows) - 1, "series": len(rows[0]) - 1}
    with temporary_folder() as folder:
        file = Path(folder, "chart.xlsx")
        file.write_bytes(content or blank_workbook(SHEET))
        with open_writer(file, file.name, SHEET, job) as writer:
            block = replace(old, **size) if old and content else None  # type: ignore[arg-type]
            if old and block and _can_replace(writer, old, block, _laid_out(rows, block)[0]):
                _resize_tables(writer, block, _laid_out(rows, block)[0])
            else:
                sheet = legal_sheet_name("Chart data", writer.source.sheets, "Chart") if content else SHEET
                old, block = None, Block(sheet, 1, 1, **size)  # type: ignore[arg-type]
                if content:
                    _show(writer, writer.add_sheet(sheet).name)
            writer.save(prepared := BytesIO())
        file.write_bytes(prepared.getvalue())
        with open_editor(file, job) as editor:
            changes, cells = editor.changes[block.sheet], _laid_out(rows, block)
            for unused in old.area.without(block.area) if old else ():
                changes.clear(unused)
            changes.put(block.top, block.left, cells)
            if code := format_of(rows[1][0]):  # Or 1, 2, 3 in cells that held dates would be days of 1900.
                changes.formats.append((block.labels, Format(code)))
            if old:
                changes.withdraw(block.top, block.left)  # The corner is not the chart's.
            changes.fits_columns = not old
            editor.save(saved := BytesIO())
            return Written(saved.getvalue(), block, editor.original.is_1904, bool(content) and not old)


def _cells(series: Element, names: Sequence[str]) -> tuple[str, Area] | None:
    source = source_of(series, names)
    sheet, cells = sheet_and_cells("" if source is None else source.findtext("*/{*}f", ""))
    try:
        return (sheet, Area.parse(cells.replace("$", ""))) if sheet else None
    except BadRange:
        return None


def _laid_out(rows: Sequence[Sequence[Cell]], block: Block) -> list[list[Cell]]:
    lines = zip(*rows, strict=True) if block.runs_across else rows
    return [[LiteralText(cell) if isinstance(cell, str) and cell else cell for cell in line] for line in lines]


def _can_replace(writer: WorkbookWriter, old: Block, new: Block, header: Sequence[Cell]) -> bool:
    book: Workbook = writer.source
    if old.sheet not in book.worksheets:
        return False
    sheet, gained = writer.worksheet(old.sheet), Region()
    for area in new.area.without(old.area):
        gained.add_area(old.sheet, area)
    is_taken = any(cell != "" and not _HINT.match(as_text(cell)) for _, cell in book.read(gained))
    if is_taken or sheet.is_protected or any(map(new.area.overlaps, sheet.merges())):
        return False
    tables = [table for table in book.names.tables_on(old.sheet) if table.area.overlaps(new.area)]
    if book.has_formulas:  # A sum under the figures would not take in new rows.
        is_plain = not any(book.formulas[old.sheet].within(old.area))
        has_same_headings = all(table.columns[1:] == header[1:] for table in tables)
        return is_plain and old == new and has_same_headings and all(table.area == old.area for table in tables)
    can_head = all(isinstance(cell, str) and cell for cell in header[1:])
    return all(
        table.area == old.area
        and table.has_header
        and not table.has_totals
        and can_head
        and len({as_text(cell).casefold() for cell in (table.columns[0], *header[1:])}) == len(header)
        for table in tables
    )


def _resize_tables(writer: WorkbookWriter, block: Block, header: Sequence[Cell]) -> None:
    """PowerPoint makes a table of a chart's cells, and Excel repairs one whose columns differ from its first row."""
    for table in writer.source.names.tables_on(block.sheet):
        if table.area.overlaps(block.area):
            root = writer.package.xml(table.part)
            for element in (root, *find_all(root, "autoFilter")):
                element.set("ref", str(block.area))
            xml.remove([*find_all(root, "autoFilter", "*"), *find_all(root, "sortState")])
            [columns] = find_all(root, "tableColumns")
            first = int(xml.required(columns[0], "id"))
            names = [stored_heading(as_text(cell)) for cell in header[1:]]
            columns[1:] = [MAIN("tableColumn", id=at, name=name) for at, name in enumerate(names, first + 1)]
            columns.set("count", str(len(header)))


def _show(writer: WorkbookWriter, sheet: str) -> None:
    """So that the workbook opens at it."""
    writer.ensure_view()
    find_all(writer.root, "bookViews", "workbookView")[0].set("activeTab", str(list(writer.tabs).index(sheet)))
    for other in writer.source.worksheets:
        for view in writer.worksheet(other).find("sheetViews", "sheetView"):
            view.attrib.pop("tabSelected", "")
