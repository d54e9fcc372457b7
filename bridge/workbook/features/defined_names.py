"""Defined names, among them those in which Excel keeps a sheet's print area, print titles and filter."""

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.workbook.worksheet import MAIN
from bridge.workbook.writer import WorkbookWriter

FILTER, PRINT_AREA, PRINT_TITLES = "_xlnm._FilterDatabase", "_xlnm.Print_Area", "_xlnm.Print_Titles"

_ORDER = ("sheets", "functionGroups", "externalReferences", "definedNames")


def definition(writer: WorkbookWriter, name: str, sheet: str | None) -> str | None:
    """The formula of that sheet's own name, or without a sheet, of the workbook's."""
    return next((each.text or "" for each in _elements(writer, name, sheet)), None)


def define(writer: WorkbookWriter, name: str, sheet: str | None, formula: str) -> None:
    if known := _elements(writer, name, sheet):
        known[0].text = formula
        return
    element = MAIN("definedName", formula, name=name)
    if sheet:
        element.set("localSheetId", _place_of(writer, sheet))
    if name == FILTER:
        element.set("hidden", "1")
    xml.find_or_insert(writer.root, "definedNames", _ORDER).append(element)


def undefine(writer: WorkbookWriter, name: str, sheet: str | None) -> None:
    xml.remove_from_lists(_elements(writer, name, sheet))


def _elements(writer: WorkbookWriter, name: str, sheet: str | None) -> list[Element]:
    wanted = name.lower(), _place_of(writer, sheet) if sheet else None
    every = xml.find_all(writer.root, "definedNames", "definedName")
    return [each for each in every if (each.get("name", "").lower(), each.get("localSheetId")) == wanted]


def _place_of(writer: WorkbookWriter, sheet: str) -> str:
    return str(list(writer.tabs).index(sheet))
