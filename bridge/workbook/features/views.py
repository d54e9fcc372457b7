"""How a sheet shows on screen: frozen panes, and rows and columns that are hidden or grouped."""

from collections.abc import Iterable, Mapping

from bridge.cells.address import address
from bridge.ooxml import xml
from bridge.workbook.rows import Row
from bridge.workbook.worksheet import MAIN, Worksheet
from bridge.workbook.writer import WorkbookWriter

DEEPEST_GROUP = 7


def views_of(writer: WorkbookWriter, sheet: Worksheet) -> list[xml.Element]:
    """It has one for each window. One is added if it has none."""
    writer.ensure_view()
    if not sheet.find("sheetViews", "sheetView"):
        sheet.section("sheetViews").insert(0, MAIN("sheetView", workbookViewId=0))
    return sheet.find("sheetViews", "sheetView")


def freeze(writer: WorkbookWriter, sheet: Worksheet, rows: int, columns: int) -> None:
    """With 0 of both, it is unfrozen."""
    for view in views_of(writer, sheet):
        xml.remove(each for name in ("pane", "selection", "pivotSelection") for each in xml.find_all(view, name))
        view.attrib.pop("topLeftCell", "")  # The frozen rows are counted from it.
        if rows or columns:
            corner = address(rows + 1, columns + 1)
            active = ("bottom" if rows else "top") + ("Right" if columns else "Left")
            splits = {name: lines for name, lines in (("xSplit", columns), ("ySplit", rows)) if lines}
            view.insert(0, MAIN("pane", **splits, topLeftCell=corner, activePane=active, state="frozen"))
            view.insert(1, MAIN("selection", pane=active, activeCell=corner, sqref=corner))
            if view.get("view") == "pageLayout":  # Which can't have frozen panes.
                del view.attrib["view"]


def set_row_attributes(sheet: Worksheet, rows: Iterable[int], **attributes: object) -> None:
    """The rows are in order. An attribute that is 0 or None is removed."""
    sheet.change_rows(rows, lambda row: _update(row, attributes))


def set_row_heights(sheet: Worksheet, heights: Mapping[int, float], *, are_fixed: bool) -> None:
    """Unless it is fixed, Excel changes a row's height when its text changes."""
    sheet.change_rows(
        sorted(heights), lambda row: _update(row, {"ht": f"{heights[row.number]:g}", "customHeight": int(are_fixed)})
    )


def _update(row: Row, attributes: Mapping[str, object]) -> None:
    kept = {name: value for name, value in row.attributes.items() if name not in attributes}
    row.attributes = kept | {name: str(value) for name, value in attributes.items() if value}
