"""A workbook with edits gathered for its sheets, which are then written in one go."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from typing import BinaryIO

from bridge.calculation.recalculation import Recalculation
from bridge.cells.address import OPEN, Area
from bridge.cells.notes import added_sheet
from bridge.cells.number_formats import epoch
from bridge.cells.region import Region
from bridge.cells.values import as_text
from bridge.editing import errors
from bridge.editing.edits import Edits, Formula
from bridge.editing.guards import Guard
from bridge.editing.sheet import EditedSheet
from bridge.formulas.names import ExcelTable, Names
from bridge.formulas.runs import SheetFormulas
from bridge.language import some
from bridge.notes import Note, note
from bridge.ooxml.xml_part import remove
from bridge.tables.sheet import choose_sheet
from bridge.workbook.assembly import assemble
from bridge.workbook.frame import Frame, move_references
from bridge.workbook.old_texts import OldTexts
from bridge.workbook.reader import Book
from bridge.workbook.results import write_with_results
from bridge.workbook.styles import Styles
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import BLANK, without_cells

_TOTALLING = ("SUM(", "SUBTOTAL(")


class Editor:
    def __init__(self, book: Book) -> None:
        self.book, self.workbook = book, Workbook(book.package, book.path.name)
        self.names = Names(book.package)
        self.edits: dict[str, Edits] = defaultdict(Edits)
        self.added: dict[str, str] = {}
        """The parts of new sheets."""
        self.notes: list[Note] = []
        self.sheets: dict[str, EditedSheet] = {}

    def sheet(self, wanted: str | None, *, may_add: bool = False, is_new: bool = False) -> str:
        """A name that is not there makes a new sheet, unless it looks like a slip."""
        visible = {name: not self.workbook.is_hidden(name) for name in (*self.book.parts, *self.added)}
        present = {name.strip().casefold() for name in self.names.sheets}
        if may_add and wanted is not None and wanted.strip().casefold() not in present:
            if not is_new and _is_a_slip(wanted, list(visible)):
                raise errors.PerhapsAnotherSheet(sheet=wanted, sheets=some(visible, 50))
            self.added[wanted] = self.workbook.add_sheet(wanted)
            self.names.add_sheet(wanted)
            self.edits[wanted] = Edits()
            self.notes.append(added_sheet(wanted))
            return wanted
        return choose_sheet(self.book.path.name, wanted, visible)[0]

    def write(self, target: BinaryIO) -> Recalculation:
        parts = self.book.parts | self.added
        self.sheets = {sheet: self._edited(sheet, edits) for sheet, edits in self.edits.items()}
        xml = {
            parts[name]: sheet.xml(() if name in self.added else self.book.chunks(name))
            for name, sheet in self.sheets.items()
        }
        if self.adds_formulas or any(map(self._replaces_a_formula, self.edits.keys() - self.added.keys())):
            self.workbook.drop_calculation_chain()

        def draft(file: BinaryIO, level: int, old: OldTexts | None) -> Region:
            assemble(file, self.book.package, self.workbook, xml, level, old)
            return self.changed | self._moved()

        old = OldTexts(self.book, lambda: any(sheet.has_lost_text for sheet in self.sheets.values()))
        return write_with_results(target, self.book, draft, old, adds_formulas=self.adds_formulas)

    @cached_property
    def adds_formulas(self) -> bool:
        rows = (row for edits in self.edits.values() for row in edits.contents.values())
        return any(isinstance(content, Formula) for row in rows for content in row.values())

    @cached_property
    def changed(self) -> Region:
        """Once they are written."""
        return Region((name, *cell) for name, sheet in self.sheets.items() for cell in sheet.written)

    def _moved(self) -> Region:
        moved = Region()
        for sheet, edits in self.edits.items():
            if edits.insertion:
                last = edits.insertion.moved(self.book.formulas[sheet].last_row)
                moved.add_area(sheet, Area(edits.insertion.row, 1, last, OPEN))
        return moved

    def _edited(self, sheet: str, edits: Edits) -> EditedSheet:
        is_new, guard = sheet in self.added, Guard(sheet, edits)
        frame = Frame(BLANK if is_new else without_cells(self.book.package, self.book.parts[sheet]))
        tables = [table for table in self.names.tables if table.sheet == sheet]
        if edits.insertion:
            frame.move_references(edits.insertion)
        if not is_new:
            self._drop_links(sheet, frame)
        guard.check_merges(frame.merges)
        guard.keep_headings(tables)
        if not is_new:
            guard.check_arrays(self.book)
            guard.check_pivots(self.book)
        for table in tables:
            others = (other.area for other in tables if other is not table)
            self._resize(
                table, edits, [*frame.merges, *(map(edits.insertion.area, others) if edits.insertion else others)]
            )
        formulas = SheetFormulas() if is_new else self.book.formulas[sheet]
        return EditedSheet(guard, frame, formulas, self._styles, epoch(self.workbook.is_1904))

    def _drop_links(self, sheet: str, frame: Frame) -> None:
        """A link goes when its cell is emptied, as in Excel, or when it repeats the text that is overwritten."""
        edits, part = self.edits[sheet], self.book.parts[sheet]
        links = [link for link in frame.links() if edits.replaces(link.row, link.column)]
        if not links:
            return
        targets, insertion = self.workbook.link_targets(part), edits.insertion
        positions = [(sheet, (insertion and insertion.origin(link.row)) or link.row, link.column) for link in links]
        texts, dropped = dict(self.book.read(Region(positions))), set[str]()
        for link, position in zip(links, positions, strict=True):
            old, new = as_text(texts.get(position, "")), edits.contents.get(link.row, {}).get(link.column, "")
            if new == "" or (
                old and old != new and old.casefold() in f"{link.words} {targets.get(link.id)}".casefold()
            ):
                remove([link.element])
                dropped.add(link.id)
        frame.drop_empty_links()
        self.workbook.drop_links(part, dropped - {link.id for link in frame.links()})

    @cached_property
    def _styles(self) -> Styles:
        return Styles(self.workbook.styles)

    def _resize(self, table: ExcelTable, edits: Edits, obstacles: list[Area]) -> None:
        """As in Excel, a table takes in the rows that are filled directly under it."""
        part, area = self.workbook.open(table.part), table.area
        if edits.insertion:
            move_references(part, edits.insertion)
            area = edits.insertion.area(area)
        if not table.has_totals:
            area = replace(area, bottom=max(_rows_under(area, edits, obstacles), default=area.bottom))
        if area.bottom - area.top != table.area.bottom - table.area.top:
            part.root.setAttribute("ref", str(area))
            for element in part.find("autoFilter"):
                element.setAttribute("ref", str(replace(area, bottom=area.bottom - table.has_totals)))
            en, zh = "The table {name} now covers {area}.", "表 {name} 的范围现在是 {area}。"
            self.notes.append(note("table_grown", en, zh, name=table.name, area=area))

    def _replaces_a_formula(self, sheet: str) -> bool:
        edits, touched, runs = self.edits[sheet], Region(), self.book.formulas[sheet].runs
        if not runs:
            return False
        for area in edits.cleared:
            touched.add_area(sheet, area)
        touched |= Region((sheet, row, column) for row, cells in edits.contents.items() for column in cells)
        return any(touched.rows_in(sheet, run.area) for run in runs)


def _rows_under(table: Area, edits: Edits, obstacles: list[Area]) -> Iterator[int]:
    in_the_way = [each.top for each in obstacles if each.overlaps(replace(table, top=table.bottom + 1, bottom=OPEN))]
    for row in range(table.bottom + 1, min(in_the_way, default=OPEN)):
        given = [
            content for column, content in edits.contents.get(row, {}).items() if table.left <= column <= table.right
        ]
        is_total = any(isinstance(each, Formula) and each.text.startswith(_TOTALLING) for each in given)
        is_appended = row in edits.appended and table.left in edits.appended_columns
        if not is_appended and (is_total or all(content == "" for content in given)):
            return
        yield row


def _is_a_slip(wanted: str, sheets: list[str]) -> bool:
    """Q3 beside Q2 is a new sheet. Sumary beside Summary is not, nor is the Sheet1 that a model assumes."""
    digits = list(filter(str.isdigit, wanted))
    alike = [name.casefold() for name in sheets if list(filter(str.isdigit, name)) == digits]
    return wanted.casefold() == "sheet1" or bool(get_close_matches(wanted.casefold(), alike, cutoff=0.8))
