"""Taking a pivot table out of a workbook."""

from bridge.cells.address import Area
from bridge.editing.context import EditContext
from bridge.editing.pivots.errors import NoSuchPivot, TiedPivot
from bridge.editing.pivots.placing import vacate
from bridge.language import Text
from bridge.notes import listed, note
from bridge.ooxml import xml
from bridge.workbook.pivot_parts import has_slicers, pivot_caches, remove_pivot_parts


def remove_pivot(edit: EditContext, sheet: str, cells: Area) -> None:
    """The one that has any of these cells."""
    workbook = edit.current()
    pivots = [(cache, pivot) for cache in pivot_caches(workbook) for pivot in cache.tables]
    meant = [(cache, pivot) for cache, pivot in pivots if pivot.sheet == sheet and pivot.area.overlaps(cells)]
    if len(meant) != 1:
        raise NoSuchPivot(pivots=listed((pivot.label for _, pivot in pivots), 20) if pivots else Text("none", "无"))
    [(cache, pivot)] = meant
    root = workbook.package.xml(pivot.part)
    if has_slicers(workbook, cache) or "chartFormat" in root.attrib:
        raise TiedPivot(pivot=pivot.label)
    vacate(edit, sheet, area := pivot.area)
    [location] = xml.find_all(root, "location")
    if (rows := int(location.get("rowPageCount", 0))) and area.top > rows + 1:
        # Each filter has two cells, and an empty column parts those that stand side by side.
        right = area.left + 3 * int(location.get("colPageCount", 1)) - 2
        vacate(edit, sheet, Area(area.top - rows - 1, area.left, area.top - 2, right))
    remove_pivot_parts(edit.editor.writer, cache, pivot)
    edit.notes.append(
        note("pivot_removed", "Removed the pivot table {pivot}.", "已删除数据透视表 {pivot}。", pivot=pivot.label)
    )
