"""One sheet's XML with its edits made, a row at a time."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from html import escape

from bridge.cells.address import OPEN, Area, address
from bridge.cells.number_formats import is_date
from bridge.cells.region import rows_of, span
from bridge.cells.values import Cell, Formatted, Percent, as_text, format_of, plain_type
from bridge.editing.edits import Content, Formula
from bridge.editing.errors import UnsafeCell
from bridge.editing.guards import LOCKED, PROTECTED, Guard
from bridge.formulas.runs import Shared, SheetFormulas
from bridge.workbook.frame import Frame
from bridge.workbook.grid import from_iso
from bridge.workbook.rows import Row, StoredCell, only_rows, with_rows_changed
from bridge.workbook.sheet_xml import attributes_of
from bridge.workbook.storing import DATE_FORMATS, as_stored, value_xml
from bridge.workbook.styles import GENERAL, TEXT, Format, Styles

_ROW_LOOK = ("ht", "customHeight", "s", "customFormat")
_DIGITS_IN_GENERAL = 11  # A longer whole number would show as 1.38E+11.


class EditedSheet:
    def __init__(self, guard: Guard, frame: Frame, formulas: SheetFormulas, styles: Styles, day_zero: datetime) -> None:
        self._guard, self._edits, self._frame = guard, guard.edits, frame
        self._styles, self._day_zero = styles, day_zero
        self._last_row = self._edits.insertion.moved(formulas.last_row) if self._edits.insertion else formulas.last_row
        self._orphaned = {index: one for index, one in formulas.shared.items() if self._loses_its_text(one)}
        self._model = Row(0)
        self.written: dict[tuple[int, int], Content] = {}
        """What each changed cell now stores, once the rows have been written."""
        self.kept_as_text: list[str] = []
        self.has_lost_text = False

    def xml(self, chunks: Iterable[str]) -> Iterator[bytes]:
        edits, frame = self._edits, self._frame
        if frame.is_protected and (edits.formats or edits.widths or edits.insertion):
            raise UnsafeCell(cell=self._guard.sheet, reason=PROTECTED)
        frame.widen(_widths_needed(edits.contents))
        frame.set_widths(edits.widths)
        frame.merge(edits.merges)
        if columns := {column for row in edits.contents.values() for column in row}:
            frame.take_in(Area(min(edits.contents), min(columns), max(edits.contents), max(columns)))
        return frame.with_rows(with_rows_changed(only_rows(chunks, edits.insertion), self._rows(), self._change))

    def _loses_its_text(self, shared: Shared) -> bool:
        insertion = self._edits.insertion
        return self._edits.replaces(insertion.moved(shared.row) if insertion else shared.row, shared.column)

    def _rows(self) -> list[int]:
        edits, rows = self._edits, 0
        for area in (*edits.cleared, *(shared.area for shared in self._orphaned.values())):
            rows |= span(area.top, min(area.bottom, self._last_row))
        for area, _ in edits.formats:
            rows |= span(area.top, self._last_row if area.bottom == OPEN else area.bottom)
        return sorted({*rows_of(rows), *edits.contents, *edits.appended, *filter(None, [edits.model_row])})

    def _change(self, row: Row) -> None:
        edits = self._edits
        if row.number in edits.appended:
            self._imitate_the_model(row)
        contents: dict[int, Content] = {
            column: ""
            for area in edits.cleared
            for column, cell in row.cells.items()
            if cell.content and area.holds(row.number, column)
        }
        for column, content in (contents | edits.contents.get(row.number, {})).items():
            if content != "" or (column in row.cells and row.cells[column].content):
                self._put(row, column, content)
        for area, change in edits.formats:
            if area.top <= row.number <= area.bottom:
                is_open = OPEN in (area.bottom, area.right)
                for column in list(row.cells) if is_open else range(area.left, area.right + 1):
                    if area.left <= column <= area.right:
                        cell = self._cell(row, column)
                        cell.restyle(self._styles.changed(cell.style, change))
        self._spell_out_orphans(row)
        if row.number == edits.model_row:
            self._model = row

    def _imitate_the_model(self, row: Row) -> None:
        """Where the row has no look of its own."""
        row.attributes = {
            name: value for name, value in self._model.attributes.items() if name in _ROW_LOOK
        } | row.attributes
        for column, model in self._model.cells.items():
            has_own = column in row.cells and row.cells[column].style
            if model.style and not has_own and column in self._edits.appended_columns:
                row.cells.setdefault(column, StoredCell()).restyle(model.style)

    def _cell(self, row: Row, column: int) -> StoredCell:
        """An empty one shows in its row's style, or else its column's."""
        if column not in row.cells:
            has_own = row.attributes.get("customFormat") in ("1", "true")
            row.cells[column] = StoredCell()
            row.cells[column].restyle(int(row.attributes.get("s", 0)) if has_own else self._frame.column_style(column))
        return row.cells[column]

    def _put(self, row: Row, column: int, content: Content) -> None:
        cell = self._cell(row, column)
        if self._frame.is_protected and self._styles.is_locked(cell.style):
            raise self._guard.refusal(row.number, column, LOCKED)
        self.has_lost_text |= cell.attributes.get("t") in ("s", "inlineStr", "str")
        if isinstance(content, Formula):
            cell.hold(f"<f>{escape(content.text, quote=False)}</f>")
        else:
            content = self._value(cell, content, address(row.number, column))
            cell.hold(*value_xml(content))
        self.written[row.number, column] = content

    def _value(self, cell: StoredCell, given: Cell, place: str) -> Cell:
        """As it is to be stored. The cell's format changes only if it would show a date or a code as something else."""
        code = self._styles.number_format(cell.style)
        value = from_iso(given) if isinstance(given, str) and code != TEXT and not self._edits.keeps_text else given
        if (stored := as_stored(value, self._day_zero)) is None:
            self.kept_as_text.append(place)
            return as_text(given)
        if (usual := DATE_FORMATS.get(plain_type(type(value)))) and not is_date(code):
            cell.restyle(self._styles.changed(cell.style, Format(format_of(value) or usual)))
        elif isinstance(value, Formatted | Percent) and code == GENERAL:
            cell.restyle(self._styles.changed(cell.style, Format(format_of(value) or "0.00%")))
        elif type(value) is int and code == GENERAL and len(str(value)) > _DIGITS_IN_GENERAL:
            cell.restyle(self._styles.changed(cell.style, Format("0")))
        return stored

    def _spell_out_orphans(self, row: Row) -> None:
        """Cells that shared the formula of one that is overwritten each get their own."""
        for column, cell in row.cells.items() if self._orphaned else ():
            if (found := cell.formula) and (shared := self._orphaned.get(attributes_of(found[1]).get("si", ""))):
                text = escape(shared.at(row.number, column), quote=False)
                cell.content = cell.content.replace(found[0], f"<f>{text}</f>", 1)


def _widths_needed(contents: Mapping[int, Mapping[int, Content]]) -> dict[int, float]:
    """A date or a long number that does not fit shows as ####."""
    needed: dict[int, float] = {}
    for row in contents.values():
        for column, content in row.items():
            value = from_iso(content) if isinstance(content, str) else content
            if plain_type(type(value)) in (*DATE_FORMATS, int):
                needed[column] = max(needed.get(column, 0), len(str(value)) + 2)
    return needed
