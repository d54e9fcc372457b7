"""The places that give a sheet's name other than in a formula."""

from urllib.parse import unquote

from bridge.formulas.sheet_references import Renaming
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID, links_part
from bridge.workbook.formula_places import parts_with_formulas
from bridge.workbook.sheets.tabs import list_titles
from bridge.workbook.writer import WorkbookWriter


def rename_tab(writer: WorkbookWriter, renaming: Renaming) -> None:
    """Once the formulas have followed."""
    for sheet in writer.sheets:
        rename_mentions(writer, sheet, renaming)
    writer.retitle(renaming.old, renaming.new)
    list_titles(writer)


def rename_mentions(writer: WorkbookWriter, sheet: str, renaming: Renaming) -> None:
    """On one sheet: in its pivot charts, its buttons and the ranges that it consolidates."""
    package = writer.package
    for part in parts_with_formulas(package, writer.part_of(sheet)):
        for name in xml.find_all(package.xml(part), "pivotSource", "name"):  # Such as [Book.xlsx]Sheet!PivotTable1
            place, _, table = (name.text or "").rpartition("!")
            book, bracket, source = place.strip("'").rpartition("]")
            if (new := renaming.sheet_name(source)) != source:
                name.text = f"{book}{bracket}{new}!{table}"
        for link in package.xml(links_part(part)) if links_part(part) in package else ():
            target = unquote(link.get("Target", ""))  # Such as #Sheet!A1
            if target.startswith("#") and (new := "#" + renaming.formula(target[1:], sheet)) != target:
                link.set("Target", new.replace("%", "%25").replace(" ", "%20"))
    for cells in xml.find_all(writer.sheet_root(sheet), "dataConsolidate", "dataRefs", "dataRef"):
        if (source := cells.get("sheet", "")) and LINK_ID not in cells.attrib:
            cells.set("sheet", renaming.sheet_name(source))
