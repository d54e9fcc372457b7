"""Making one sheet's changes: in the XML around its rows at once, and in the rows as they stream into the new file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import unquote

from bridge.cells.address import OPEN, Area, address
from bridge.cells.dates import from_iso, read_time
from bridge.cells.display import text_width
from bridge.cells.number_formats import epoch, is_date
from bridge.cells.region import Region, rows_of, span
from bridge.cells.values import Cell, Formatted, Percent, as_text, format_of, plain_type
from bridge.formulas.names import ExcelTable
from bridge.formulas.runs import Formula, SheetFormulas
from bridge.formulas.tokens import is_a_sum
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.workbook import guards
from bridge.workbook.changes import Content, LiteralText, SheetChanges
from bridge.workbook.looks import WIDEST
from bridge.workbook.metadata import dynamic_array_id
from bridge.workbook.neighbours.new_cells import NewCells
from bridge.workbook.restyling import look_of, restyle
from bridge.workbook.rich_text import RichText
from bridge.workbook.rows import DATE_FORMATS, Row, StoredCell, as_stored, formula_xml, value_xml
from bridge.workbook.sheet_xml import attributes_of
from bridge.workbook.styles import GENERAL, TEXT, Format
from bridge.workbook.worksheet import area_of
from bridge.workbook.writer import WorkbookWriter

_DIGITS_IN_GENERAL = 11  # A longer whole number would show as 1.38E+11.
_NARROWEST, _WIDTH_OF_A_RESULT, _MARGIN = 10, 14, 4


class SheetPatch:
    def __init__(self, writer: WorkbookWriter, name: str, changes: SheetChanges) -> None:
        self._writer, self._changes, self._sheet = writer, changes, writer.worksheet(name)
        self._styles, self._day_zero = writer.styles, epoch(writer.source.is_1904)
        self._formulas = writer.source.formulas.get(name, SheetFormulas())
        self._is_protected, self._column_styles = self._sheet.is_protected, self._sheet.column_styles()
        self._orphaned = {
            index: shared
            for index, shared in self._formulas.shared.items()
            if changes.replaces(shared.row, shared.column)
        }
        self._new_cells = NewCells(writer, name, changes)
        self._model, self._dynamic_array_id = Row(0), ""
        # These three are complete once the sheet has been saved.
        self.written: dict[tuple[int, int], Content] = {}
        self.kept_as_text: list[str] = []
        self.has_lost_text = False

    def apply(self) -> None:
        sheet, changes = self._sheet, self._changes
        self._remove_stale_hyperlinks()
        self._clear_spills_of_replaced_formulas()
        guards.check_changes(self._writer.source, sheet, changes)
        for table in self._writer.source.names.tables_on(sheet.name):
            self._grow(table)
        if changes.contents and sheet.name in self._writer.source.worksheets and not self._is_protected:
            self._new_cells.join_tables()
        if changes.adds_formulas or self._replaces_a_formula():
            self._writer.drop_calculation_chain()
        if changes.adds_dynamic_arrays:
            self._dynamic_array_id = dynamic_array_id(self._writer)
        if changes.fits_columns:
            sheet.set_widths(_widths_for_a_new_sheet(changes))
        else:
            sheet.widen(_least_widths(changes))
        sheet.set_widths(changes.widths)
        sheet.merge(changes.merges)
        if columns := {column for row in changes.contents.values() for column in row}:
            sheet.extend_dimension(Area(min(changes.contents), min(columns), max(changes.contents), max(columns)))
        sheet.change_rows(self._rows_to_change(), self._change_row)

    def _remove_stale_hyperlinks(self) -> None:
        """A link goes when its cell is emptied, as in Excel, or when it repeats the text that is overwritten."""
        sheet, changes = self._sheet, self._changes
        corners = {link: area_of(link) for link in sheet.find("hyperlinks", "hyperlink")}
        cells = {
            link: (sheet.name, at.top, at.left) for link, at in corners.items() if changes.replaces(at.top, at.left)
        }
        if not cells:
            return
        texts, stale = dict(self._writer.source.read(Region(cells.values()))), []
        targets = {link.id: unquote(link.target) for link in self._writer.package.links(sheet.part)}
        for link, (_, row, column) in cells.items():
            old, new = as_text(texts.get(cells[link], "")), changes.contents.get(row, {}).get(column, "")
            words = " ".join([link.get("display", ""), link.get("tooltip", ""), targets.get(link.get(LINK_ID, ""), "")])
            if new == "" or (old and old != new and old.casefold() in words.casefold()):
                stale.append(link)
        self._writer.remove_hyperlinks(sheet, stale)

    def _clear_spills_of_replaced_formulas(self) -> None:
        for run in self._formulas.runs:
            if run.array and run.kind == "dynamic" and self._changes.replaces(run.top, run.column):
                self._changes.cleared.append(run.array)

    def _grow(self, table: ExcelTable) -> None:
        """As in Excel, a table without a row for totals takes in the rows that are filled directly under it."""
        others = [other.area for other in self._writer.source.names.tables_on(table.sheet) if other is not table]
        if not table.has_totals and (rows := list(self._filled_under(table.area, [*self._sheet.merges(), *others]))):
            root = self._writer.package.xml(table.part)
            for element in (root, *xml.find_all(root, "autoFilter")):
                element.set("ref", str(replace(table.area, bottom=rows[-1])))

    def _filled_under(self, table: Area, obstacles: list[Area]) -> Iterator[int]:
        below, records = replace(table, top=table.bottom + 1, bottom=OPEN), self._changes.new_records
        for row in range(below.top, min((each.top for each in obstacles if each.overlaps(below)), default=OPEN)):
            given = [each for column, each in self._changes.contents.get(row, {}).items() if below.holds(row, column)]
            is_total = any(isinstance(each, Formula) and is_a_sum(each.text) for each in given)
            is_record = records and records.cells.holds(row, table.left)
            if not is_record and (is_total or all(content == "" for content in given)):
                return
            yield row

    def _replaces_a_formula(self) -> bool:
        if not self._formulas.runs:
            return False
        name, changes = self._sheet.name, self._changes
        touched = Region((name, row, column) for row, cells in changes.contents.items() for column in cells)
        for area in changes.cleared:
            touched.add_area(name, area)
        return any(touched.rows_in(name, run.area) for run in self._formulas.runs)

    def _rows_to_change(self) -> list[int]:
        changes, last_row, rows = self._changes, self._formulas.last_row, self._new_cells.rows
        for area in (*changes.cleared, *(shared.area for shared in self._orphaned.values())):
            rows |= span(area.top, min(area.bottom, last_row))
        for area, _ in changes.formats:
            rows |= span(area.top, last_row if area.bottom == OPEN else area.bottom)
        if records := changes.new_records:
            rows |= span(records.cells.top, records.cells.bottom)
            if records.model_row:
                rows |= span(records.model_row, records.model_row)
        return sorted({*rows_of(rows), *changes.contents})

    def _change_row(self, row: Row) -> None:
        changes, records = self._changes, self._changes.new_records
        if records and records.cells.top <= row.number <= records.cells.bottom:
            self._copy_look_of_model(row, records.cells)
        self._new_cells.dress(row)
        cleared = [column for area in changes.cleared for column in row.cells if area.holds(row.number, column)]
        contents: dict[int, Content] = dict.fromkeys(cleared, "")
        for column, content in (contents | changes.contents.get(row.number, {})).items():
            if content != "" or (column in row.cells and row.cells[column].content):
                self._put(row, column, content)
        for area, change in changes.formats:
            if area.top <= row.number <= area.bottom:
                self._format(row, area, change)
        if self._orphaned:
            self._spell_out_orphans(row)
        if records and row.number == records.model_row:
            self._model = row

    def _copy_look_of_model(self, row: Row, records: Area) -> None:
        """Where the row has no look of its own."""
        row.attributes = look_of(self._model) | row.attributes
        for column, model in self._model.cells.items():
            has_own = column in row.cells and row.cells[column].style
            if model.style and not has_own and records.holds(row.number, column):
                row.cells.setdefault(column, StoredCell()).restyle(model.style)

    def _put(self, row: Row, column: int, content: Content) -> None:
        cell = self._column_styles.cell_in(row, column)
        if self._is_protected and self._styles.is_locked(cell.style):
            raise guards.locked(self._sheet.name, row.number, column)
        self.has_lost_text |= cell.attributes.get("t") in ("s", "inlineStr", "str")
        if isinstance(content, Formula):
            if not cell.content and not self._is_protected:
                self._new_cells.format_result(cell, content, column)
            flags = {} if content.kind == "plain" else {"t": "array", "ref": address(row.number, column)}
            cell.hold(formula_xml(content.text, flags))
            if content.kind == "dynamic":
                cell.mark_dynamic(self._dynamic_array_id)
        elif isinstance(content, RichText):
            cell.hold(f"<is>{content.xml()}</is>", "inlineStr")
        else:
            content = self._stored(cell, content, address(row.number, column))
            cell.hold(*value_xml(content))
        self.written[row.number, column] = content

    def _stored(self, cell: StoredCell, given: Cell, place: str) -> Cell:
        """The cell's format changes only if it would show a date or a code as something else."""
        code = self._styles.number_format(cell.style)
        value = given if code == TEXT else _meant(given)
        if type(value) is str and is_date(code) and (clock := read_time(value)) is not None:  # Such as 8:30.
            value = clock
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

    def _format(self, row: Row, area: Area, change: Format) -> None:
        """In whole rows or columns, only the cells that are there."""
        columns: Sequence[int] = range(area.left, area.right + 1)
        if area.is_open:
            columns = [column for column in row.cells if area.holds(row.number, column)]
        restyle(row, columns, change, self._styles, self._column_styles)

    def _spell_out_orphans(self, row: Row) -> None:
        """Cells that shared the formula of one that is overwritten each get their own."""
        for column, cell in row.cells.items():
            if (found := cell.formula) and (shared := self._orphaned.get(attributes_of(found[1]).get("si", ""))):
                cell.content = cell.content.replace(found[0], formula_xml(shared.at(row.number, column)), 1)


def _meant(given: Cell) -> Cell:
    return from_iso(given) if isinstance(given, str) and not isinstance(given, LiteralText) else given


def _least_widths(changes: SheetChanges) -> dict[int, float]:
    """A date or a long number that does not fit shows as ####."""
    needed: dict[int, float] = {}
    for row in changes.contents.values():
        for column, content in row.items():
            if not isinstance(content, Formula) and plain_type(type(value := _meant(content))) in (*DATE_FORMATS, int):
                needed[column] = max(needed.get(column, 0), len(str(value)) + 2)
    return needed


def _widths_for_a_new_sheet(changes: SheetChanges) -> dict[int, float]:
    widths: dict[int, float] = {}
    for row in changes.contents.values():
        for column, content in row.items():
            needed = _WIDTH_OF_A_RESULT if isinstance(content, Formula) else text_width(as_text(content)) + _MARGIN
            widths[column] = min(max(widths.get(column, _NARROWEST), needed), WIDEST)
    return dict(sorted(widths.items()))
