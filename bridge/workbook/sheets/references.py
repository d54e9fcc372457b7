"""Renaming and moving a sheet, so that every reference to it follows."""

from urllib.parse import unquote

from bridge.cells.region import Region
from bridge.formulas.sheet_references import Renaming, Reordering
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID, links_part
from bridge.workbook.sheet_names import is_same_sheet
from bridge.workbook.sheets.formula_places import (
    Change,
    change_vml,
    parts_with_formulas,
    places_on,
    with_formulas_changed,
)
from bridge.workbook.sheets.tabs import list_titles, place_sheet
from bridge.workbook.writer import WorkbookWriter


def rename_sheet(writer: WorkbookWriter, old: str, new: str) -> None:
    writer.check_name_is_free(new, but=old)
    renaming = Renaming(old, new)
    rewrite_formulas(writer, renaming.formula)
    for sheet in writer.sheets:
        rename_pivot_charts(writer, sheet, renaming)
        rename_links_from_shapes(writer, sheet, renaming)
    caches = map(writer.package.xml, writer.package.linked(writer.source.part, "pivotCacheDefinition"))
    for root in (*caches, *map(writer.sheet_root, writer.sheets)):
        for source in root.iter("{*}worksheetSource", "{*}rangeSet", "{*}dataRef"):
            if is_same_sheet(source.get("sheet"), old) and LINK_ID not in source.attrib:
                source.set("sheet", new)
    writer.retitle(old, new)
    list_titles(writer)


def move_sheet(writer: WorkbookWriter, name: str, position: int) -> None:
    """`position` counts from 0, among the other sheets."""
    order = list(writer.tabs)
    place_sheet(writer, name, position)
    rewrite_formulas(writer, Reordering(name, order, list(writer.tabs)).formula)


def rewrite_formulas(writer: WorkbookWriter, change: Change) -> None:
    """Everywhere, and in the sheets that the writer has added too."""
    writer.rewrite_names(change)
    rewritten = {writer.source.worksheets[sheet] for sheet in cells_changed_by(change, writer).sheets}
    for sheet in writer.sheets:
        if writer.is_worksheet(sheet) and (writer.part_of(sheet) in rewritten or writer.is_rewritten(sheet)):
            worksheet = writer.worksheet(sheet)
            worksheet.rows = with_formulas_changed(worksheet.rows, change)
        for place in places_on(writer, sheet):
            place.put(change(place.formula))
        change_vml(writer, sheet, change)


def cells_changed_by(change: Change, writer: WorkbookWriter) -> Region:
    """Of the writer's source."""
    cells = Region()
    for sheet, formulas in writer.source.formulas.items():
        for run in formulas.runs:
            if change(run.text) != run.text:
                cells.add_area(sheet, run.area)
    return cells


def rename_pivot_charts(writer: WorkbookWriter, sheet: str, renaming: Renaming) -> None:
    """Such a chart names its table as [Book.xlsx]Sheet!PivotTable1, with no quotes."""
    for part in parts_with_formulas(writer.package, writer.part_of(sheet)):
        for name in xml.find_all(writer.package.xml(part), "pivotSource", "name"):
            place, _, table = (name.text or "").rpartition("!")
            book, bracket, source = place.strip("'").rpartition("]")
            if is_same_sheet(source, renaming.old):
                name.text = f"{book}{bracket}{renaming.new}!{table}"


def rename_links_from_shapes(writer: WorkbookWriter, sheet: str, renaming: Renaming) -> None:
    """A button that leads to a cell has a link such as #Sheet!A1."""
    package = writer.package
    for drawing in package.linked(writer.part_of(sheet), "drawing"):
        for link in package.xml(links_part(drawing)) if links_part(drawing) in package else ():
            target = unquote(link.get("Target", ""))
            if target.startswith("#") and (new := "#" + renaming.formula(target[1:])) != target:
                link.set("Target", new.replace("%", "%25").replace(" ", "%20"))
