"""Copying a sheet, within its workbook or from another."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from html import escape
from itertools import islice
from pathlib import Path

from bridge.cells.address import address
from bridge.cells.region import Region
from bridge.errors import Refused
from bridge.formulas.sheet_references import Deletion, RenamingInCopy
from bridge.language import Text
from bridge.notes import Note, listed, warning
from bridge.ooxml import xml
from bridge.ooxml.editable import UNCOMPRESSED
from bridge.ooxml.package import open_package
from bridge.ooxml.xml import Element
from bridge.workbook.formula_places import change_vml_formulas, parts_with_formulas, places_on
from bridge.workbook.results import missing_results, with_results
from bridge.workbook.shared_strings import unescape_xml
from bridge.workbook.sheet_names import DEFAULT_SHEET
from bridge.workbook.sheet_xml import FORMULA, only_rows
from bridge.workbook.sheets.copied_parts import PartCopier, TableNamer, renumber_threads
from bridge.workbook.sheets.foreign_cells import ForeignCells
from bridge.workbook.sheets.left_behind import LeftBehind
from bridge.workbook.sheets.renaming import rename_mentions
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import MAIN, Worksheet
from bridge.workbook.writer import WorkbookWriter, blank_workbook

PICTURES_IN_CELLS = Text("pictures and data types in cells", "单元格中的图片和数据类型")


class StrictSource(Refused):
    en = "Sheets can't be copied from {name}, which is Strict Open XML. Save it as a usual .xlsx in Excel or WPS first."
    zh = "{name} 是 Strict Open XML 格式，无法从中复制工作表。请先用 Excel 或 WPS 另存为普通的 .xlsx。"


@dataclass
class Copy:
    sheet: Worksheet
    """To be changed further, as any other is."""
    as_values: Region = field(default_factory=Region)
    """The source's cells whose formulas could not come along."""
    left_out: list[Text] = field(default_factory=list)

    def notes(self) -> list[Note]:
        notes = []
        if self.as_values:
            cells = listed([address(*cell[1:]) for cell in islice(self.as_values, 5)], total=len(self.as_values))
            en = "On {sheet}, these cells hold values, since their formulas need what stayed behind: {cells}."
            zh = "工作表 {sheet} 中以下单元格的公式引用了未一同复制的内容，因此只保留了值：{cells}。"
            notes.append(warning("copied_as_values", en, zh, sheet=self.sheet.name, cells=cells))
        if self.left_out:
            en, zh = "Not copied to {sheet}: {things}.", "以下内容未复制到工作表 {sheet}：{things}。"
            things = listed(dict.fromkeys(self.left_out), 20)
            notes.append(warning("not_copied", en, zh, sheet=self.sheet.name, things=things))
        return notes


class SheetCopier:
    """One serves for many copies. `source` is the writer's own, or another workbook that is open until it saves."""

    def __init__(self, writer: WorkbookWriter, source: Workbook) -> None:
        self._writer, self._source, self._root = writer, source, source.package.xml(source.part)
        if xml.namespace_of(self._root) != MAIN.uri:
            raise StrictSource(name=source.path.name)
        self._foreign = None if source is writer.source else ForeignCells(writer, source)
        self._parts = PartCopier(writer, source, self._foreign.restyle if self._foreign else None)
        self._tables = TableNamer(writer, source)
        self._left_behind = cache(lambda sheet: LeftBehind(source, sheet))

    def copy(self, sheet: str, name: str) -> Copy:
        """Add a copy of the sheet, as the source has it, after the other sheets."""
        writer, source, part = self._writer, self._source, self._source.worksheets[sheet]
        copy = Copy(writer.add_sheet(name))
        twin = copy.sheet
        with source.package.open(part) as stream:
            twin.root = Worksheet.load(sheet, part, stream, ()).root
        twin.rows = self._rows_of(sheet)
        _forget_identity(twin)
        copy.left_out += self._parts.copy_links(part, twin.part, twin.root)
        renumber_threads(writer, twin.part)
        renaming = RenamingInCopy(sheet, name, self._tables.rename(twin.part))
        if self._foreign:
            self._cut_loose(sheet, copy, self._foreign)
        self._copy_names(renaming)
        _change_formulas(writer, name, partial(renaming.formula, sheet=sheet))
        rename_mentions(writer, name, renaming)
        if twin.find("sheetViews"):
            writer.ensure_view()
        return copy

    def _rows_of(self, sheet: str) -> Iterator[str]:
        """Results that another workbook lacks are calculated there, where all that they rest on is at hand."""
        source = self._source
        if self._foreign and sheet in source.without_results.sheets:
            yield from with_results(source.chunks(sheet), sheet, missing_results(source))
        else:
            yield from only_rows(source.chunks(sheet))

    def _cut_loose(self, sheet: str, copy: Copy, foreign: ForeignCells) -> None:
        """From everything else in the source."""
        writer, twin, left_behind = self._writer, copy.sheet, self._left_behind(sheet)
        foreign.restyle(twin.root)
        losses = [
            left_behind.let_go(each) for each in places_on(writer, twin.name) if left_behind.is_needed_by(each.formula)
        ]
        copy.left_out += filter(None, losses)
        change_vml_formulas(writer, twin.name, lambda formula: "" if left_behind.is_needed_by(formula) else formula)
        for root in map(writer.package.xml, parts_with_formulas(writer.package, twin.part)):
            xml.remove(xml.find_all(root, "pivotSource"))
        if self._source.package.linked(self._source.part, "rdRichValue"):
            copy.left_out += [PICTURES_IN_CELLS] if any(" vm=" in chunk for chunk in self._source.chunks(sheet)) else []
        copy.as_values = left_behind.cells
        twin.rows = foreign.rows(left_behind.without_formulas(twin.rows) if copy.as_values else twin.rows)

    def _copy_names(self, renaming: RenamingInCopy) -> None:
        """As in Excel, the copy gets names of its own for the workbook's names that mean cells of the sheet."""
        sheet = renaming.old
        own, shared = self._names_in(str(self._source.names.sheets.index(sheet))), self._names_in(None)
        known = shared | own
        texts = {name: each.text or "" for name, each in known.items()}
        without_it = Deletion(sheet, tables=renaming.tables)
        wanted = {name for name, text in texts.items() if name in own or without_it.formula(text, sheet) != text}
        if self._foreign:
            left_behind = self._left_behind(sheet)
            wanted = {name for name in wanted if not left_behind.is_needed_by(texts[name])}
            wanted |= left_behind.names_taken_along
        for name in sorted(wanted):
            twin = xml.copy(known[name])
            twin.text = renaming.formula(texts[name], sheet)
            self._writer.add_name(twin, renaming.new)

    def _names_in(self, scope: str | None) -> dict[str, Element]:
        every = xml.find_all(self._root, "definedNames", "definedName")
        return {xml.required(each, "name").lower(): each for each in every if each.get("localSheetId") == scope}


@contextmanager
def open_writer_like(source: Workbook, name: str) -> Iterator[WorkbookWriter]:
    """For a new workbook with the source's theme, styles and calendar, in which copied sheets look just the same.

    It has no sheet yet, and needs one before it is saved."""
    with open_package(io.BytesIO(blank_workbook(DEFAULT_SHEET)), name) as blank:
        writer = WorkbookWriter(Workbook(blank, Path(name), source.job))
        for kind in ("theme", "styles"):
            for own, theirs in zip(
                blank.linked(writer.source.part, kind), source.package.linked(source.part, kind), strict=False
            ):
                if not source.package.links(theirs):  # A theme with pictures is left, and its colours spelled out.
                    writer.package.put(own, source.package.read(theirs))
        if source.is_1904:
            xml.find_all(writer.root, "workbookPr")[0].set("date1904", "1")
        writer.drop_sheet(DEFAULT_SHEET)
        writer.package.save(file := io.BytesIO(), UNCOMPRESSED)
    with open_package(file, name) as package:
        yield WorkbookWriter(Workbook(package, Path(name), source.job))


def _change_formulas(writer: WorkbookWriter, sheet: str, change: Callable[[str], str]) -> None:
    """All of a new sheet's. `references` can't reach its cells, since it goes by the workbook as it was saved."""

    @lru_cache(maxsize=4096)
    def changed(stored: str) -> str:
        old = unescape_xml(stored)
        return stored if (new := change(old)) == old else escape(new, quote=False)

    def in_cell(found: re.Match[str]) -> str:
        return f"<f{found[1]}>{changed(found[2])}</f>" if found[2] else found[0]

    for place in places_on(writer, sheet):
        place.put(change(place.formula))
    change_vml_formulas(writer, sheet, change)
    worksheet = writer.worksheet(sheet)
    worksheet.rows = (re.sub(FORMULA, in_cell, chunk) for chunk in worksheet.rows)


def _forget_identity(sheet: Worksheet) -> None:
    """What only one sheet may have: a name for macros, an id, a place in a custom view, and being selected."""
    for name in [name for name in sheet.root.attrib if str(name).endswith("}uid")]:
        del sheet.root.attrib[name]
    xml.remove(sheet.find("customSheetViews"))
    xml.remove(sheet.find("sheetViews", "sheetView")[1:])
    for properties in sheet.find("sheetPr"):
        properties.attrib.pop("codeName", "")
    for view in sheet.find("sheetViews", "sheetView"):
        view.attrib.pop("tabSelected", "")
        view.set("workbookViewId", "0")
