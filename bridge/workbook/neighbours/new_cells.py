"""The looks that one sheet's new cells get unasked. A cell that has a look keeps it."""

from datetime import date

from bridge.cells.number_formats import is_date
from bridge.cells.region import span
from bridge.cells.values import with_format
from bridge.formulas.runs import Formula
from bridge.workbook.changes import Content, SheetChanges
from bridge.workbook.looks import WIDEST
from bridge.workbook.neighbours.columns import NewColumns, new_columns
from bridge.workbook.neighbours.growth import grow_downwards, grow_sideways, widen_excel_table
from bridge.workbook.neighbours.number_formats import ResultFormats
from bridge.workbook.neighbours.rows import NewRows, new_rows
from bridge.workbook.neighbours.surroundings import Surroundings
from bridge.workbook.rows import Row, StoredCell
from bridge.workbook.sizes import BUTTON_WIDTH, width_needed
from bridge.workbook.styles import GENERAL
from bridge.workbook.writer import WorkbookWriter

_MEASURED_ROWS = 2000
_WIDEST_COPIED, _WIDTH_OF_JOINED_TEXT = 16, 24


class NewCells:
    def __init__(self, writer: WorkbookWriter, name: str, changes: SheetChanges) -> None:
        self._around, self._styles = Surroundings(writer, name, changes), writer.styles
        self._column_styles = self._around.sheet.column_styles()
        self._formats = ResultFormats(writer, name, changes)
        self._by_column: dict[int, dict[int, int]] = {}
        self._new_rows: list[NewRows] = []
        self.rows = 0
        """Those that `dress` changes, as in a Region."""

    def join_tables(self) -> None:
        """Find the tables that the cells are written beside or under, and make what is laid over those grow."""
        around = self._around
        if records := around.changes.new_records:  # Appending has found its table already.
            grow_downwards(around, records.cells)
            return
        columns = list(new_columns(around))
        self._new_rows = list(new_rows(around, columns))
        for table in around.writer.source.names.tables_on(around.sheet.name):
            widen_excel_table(around, table)
        for new in columns:
            if any(new.styles.values()):
                self._add_columns(new)
        for rows in self._new_rows:
            grow_downwards(around, rows.cells)
            around.sheet.extend_dimension(rows.cells)

    def dress(self, row: Row) -> None:
        """Before its contents go in."""
        for column, styles in self._by_column.items():
            if row.number in styles:
                self._give(row, column, styles[row.number])
        for new in self._new_rows:
            if new.cells.top <= row.number <= new.cells.bottom:
                row.attributes = new.row_look | row.attributes
                for column in new.models:
                    self._give(row, column, new.style_for(column, self._around.new(row.number, column), self._styles))

    def format_result(self, cell: StoredCell, formula: Formula, column: int) -> None:
        """For a formula that goes into an empty cell."""
        if self._styles.number_format(cell.style) == GENERAL and (model := self._formats.model_for(formula, column)):
            cell.restyle(self._styles.with_number_format_of(cell.style, model))

    def _give(self, row: Row, column: int, style: int) -> None:
        old = self._column_styles.style_in(row, column)
        if style != old and self._styles.is_bare(old) and style:
            self._column_styles.cell_in(row, column).restyle(style)

    def _add_columns(self, new: NewColumns) -> None:
        around = self._around
        for column, styles in new.styles.items():
            self._by_column.setdefault(column, {}).update(styles)
            if (width := self._width(new, column)) > around.sheet.width_of(column):
                around.sheet.set_widths({column: round(width, 1)})
        self.rows |= span(new.cells.top, new.cells.bottom)
        around.sheet.extend_dimension(new.cells)
        for merge, gained in grow_sideways(around, new):
            self.rows |= span(gained.top, gained.bottom)
            for row, column in gained.cells():
                self._by_column[column][row] = around.old(row, merge.right).style

    def _width(self, new: NewColumns, column: int) -> float:
        """As wide as its neighbour, or as it needs."""
        around, cells = self._around, new.cells
        neighbour = around.sheet.width_of(cells.left - 1)
        has_buttons = around.sheet.find("autoFilter") or around.writer.source.names.table_at(
            around.sheet.name, cells.top, cells.left - 1
        )
        widths = [neighbour if neighbour <= _WIDEST_COPIED else 0]
        for row in range(cells.top, min(cells.bottom, cells.top + _MEASURED_ROWS) + 1):
            if (content := around.new(row, column)) != "":
                width = self._width_of(content, column, new.styles[column].get(row, 0))
                widths.append(width + (BUTTON_WIDTH if has_buttons and row <= new.heading_row else 0))
        return min(max(widths), WIDEST)

    def _width_of(self, content: Content, column: int, style: int) -> float:
        """A formula has no result yet, so it gets the room that a large one of its kind takes."""
        if not isinstance(content, Formula):
            return width_needed(content, style, self._styles)
        if model := self._formats.model_for(content, column):
            code = self._styles.number_format(model)
            return width_needed(with_format(date.today() if is_date(code) else 9_999_999.0, code), style, self._styles)
        return _WIDTH_OF_JOINED_TEXT if "&" in content.text or "TEXTJOIN(" in content.text else 0
