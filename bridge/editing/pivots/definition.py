"""A pivot table's definition: reading what it asks for, and listing its items, rows and columns anew."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from bridge.cells.address import MAX_COLUMNS, Area
from bridge.cells.values import Cell
from bridge.editing.pivots.cache import Field, name_of
from bridge.editing.pivots.errors import NotRefreshable, PivotTooLarge
from bridge.editing.pivots.figures import FUNCTIONS, Figures, Measure, Path
from bridge.editing.pivots.layout import AxisField, Layout, Line, lines_of, with_shared_depths
from bridge.editing.pivots.wording import Wording
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.workbook.changes import MOST_CELLS
from bridge.workbook.worksheet import MAIN, area_of

VALUES = -2
"""Stands among the fields of an axis for the measures, where there are several."""

_ORDER = ("location", "pivotFields", "rowFields", "rowItems", "colFields", "colItems", "pageFields", "dataFields")
# The settings that change what the cells show, in ways that are not worked out here.
_UNKNOWN_SETTINGS = {
    "pivotTableDefinition": ("gridDropZones", "mergeItem", "showError", "showEmptyRow", "showEmptyCol", "dataOnRows"),
    "pivotField": ("insertBlankRow", "autoShow", "measureFilter"),
    "item": ("f",),
}
_UNKNOWN_PARTS = ("filter", "autoSortScope", "pivotHierarchies")


@dataclass(frozen=True)
class Filled:
    """A pivot table as it is to be shown."""

    area: Area
    layout: Layout
    cells: list[list[Cell]]


def listed_fields(table: Element) -> set[int]:
    return {index for index, each in enumerate(_fields_of(table)) if xml.find_all(each, "items")}


def renew_items(table: Element, fields: Sequence[Field]) -> None:
    """An item keeps its place, its caption and whether it is hidden. Those that are gone from the source go."""
    if len(_fields_of(table)) != len(fields):
        raise NotRefreshable
    for index in listed_fields(table):
        element, field = _fields_of(table)[index], fields[index]
        old = _items_of(element)
        chosen = [(page, old[int(page.get("item", 0))]) for page in _pages(table, index) if "item" in page.attrib]
        [items] = xml.find_all(element, "items")
        items[:] = [*_renewed(element, field), *(each for each in items if "x" not in each.attrib)]
        items.set("count", str(len(items)))
        for page, item in chosen:
            if item.getparent() is None:
                raise NotRefreshable
            page.set("item", str(items.index(item)))


def fill_table(table: Element, fields: Sequence[Field], wording: Wording, epoch: datetime) -> Filled:
    """Its items must have been renewed. Changes the definition's rows, columns and size to suit."""
    _check_is_plain(table)
    measures = [_measure(each, fields) for each in xml.find_all(table, "dataFields", "dataField")]
    groups = _groups(table, fields)
    if not groups:
        raise NotRefreshable
    down, across = _axis_fields(table, "row", fields, wording), _axis_fields(table, "col", fields, wording)
    rows = lines_of(down, (row for row, _ in groups), 1, has_grand_total=_is_on(table, "rowGrandTotals"))
    paths = (column for _, column in groups)
    columns = lines_of(across, paths, len(measures), has_grand_total=_is_on(table, "colGrandTotals"))
    layout = Layout(down, across, [each.caption for each in measures], rows, columns)
    [location] = xml.find_all(table, "location")
    corner = area_of(location)
    bottom, right = corner.top + layout.first_row + len(rows), corner.left + layout.first_column + len(columns)
    area = replace(corner, bottom=bottom - 1, right=right - 1)
    if area.height * area.width > MOST_CELLS or area.right > MAX_COLUMNS:
        raise PivotTooLarge(rows=area.height, columns=area.width)
    xml.set_attributes(location, ref=area, firstDataRow=layout.first_row, firstDataCol=layout.first_column)
    for name, lines, count in (("rowItems", rows, 1), ("colItems", columns, len(measures))):
        element = xml.find_or_insert(table, name, _ORDER)
        element[:] = list(_line_elements(lines, has_measures=count > 1))
        element.set("count", str(len(lines)))
    wording = replace(wording, grand_total=name_of(table, "grandTotalCaption") or wording.grand_total)
    return Filled(area, layout, layout.cells(Figures(measures, groups, epoch), wording))


def stored_lines(table: Element, name: str, depth: int) -> Iterator[Line]:
    """Those in rowItems or colItems, whose axis has so many fields."""
    path: Path = ()
    for element in xml.find_all(table, name, "i"):
        path = (*path[: int(element.get("r", 0))], *(int(each.get("v", 0)) for each in element))[:depth]
        measure = int(element.get("i", 0))
        if element.get("t") == "grand":
            yield Line("grand", (), measure)
        else:
            yield Line("default" if element.get("t") == "default" else "data", path, measure)


def _renewed(element: Element, field: Field) -> list[Element]:
    indexes = {key: index for index, key in enumerate(field.keys)}
    old_keys = dict(enumerate(field.old_keys))
    known = ((indexes.get(old_keys.get(int(each.attrib["x"]), ())), each) for each in _items_of(element))
    kept = {index: item for index, item in known if index is not None}
    order, sorting = field.order(), element.get("sortType", "manual")
    if sorting == "descending":
        order.reverse()
    elif sorting == "manual" and list(kept) != [index for index in order if index in kept]:
        order = [*kept, *(index for index in order if index not in kept)]
    # As in Excel, a field that is filtered shows no new item unless it is set to.
    hides = xml.is_on(_items_of(element), "h") and not xml.is_on([element], "includeNewItemsInFilter")
    items = [kept[index] if index in kept else MAIN("item", **({"h": 1} if hides else {})) for index in order]
    for index, item in zip(order, items, strict=True):
        item.set("x", str(index))
        item.attrib.pop("m", "")  # It was missing from the source.
    return items


def _check_is_plain(table: Element) -> None:
    rows, columns = _axis(table, "row"), _axis(table, "col")
    measures = xml.find_all(table, "dataFields", "dataField")
    shown = [_fields_of(table)[index] for index in (*rows, *columns) if index != VALUES]
    items = [item for field in shown for item in xml.find_all(field, "items", "item")]
    is_plain = (
        bool(rows and measures)
        and VALUES not in (*rows, *columns[:-1])
        and not any(
            xml.is_on(table.iter(f"{{*}}{tag}"), each) for tag, names in _UNKNOWN_SETTINGS.items() for each in names
        )
        and not list(table.iter(*(f"{{*}}{name}" for name in _UNKNOWN_PARTS)))
        and not (table.get("missingCaption") or xml.is_on([table], "subtotalHiddenItems"))
        and _is_on(table, "showHeaders")
        and not any(_is_on(field, "showAll") or field.get("subtotalCaption") for field in shown)
        and all(_is_on(item, "sd") and item.get("t", "data") in ("data", "default") for item in items)
    )
    if not is_plain:
        raise NotRefreshable


def _measure(element: Element, fields: Sequence[Field]) -> Measure:
    field, function = fields[int(xml.required(element, "fld"))], element.get("subtotal", "sum")
    # The newer ways to show a value, such as a rank, are in an extension.
    is_derived = element.get("showDataAs", "normal") != "normal" or element.find(".//*[@pivotShowAs]") is not None
    if function not in FUNCTIONS or is_derived or (field.period and function != "count"):
        raise NotRefreshable
    return Measure(name_of(element), function, field.cells)


def _groups(table: Element, fields: Sequence[Field]) -> dict[tuple[Path, Path], list[int]]:
    """The records that no filter hides, by their row and column."""
    rows, columns = _axis(table, "row"), [index for index in _axis(table, "col") if index != VALUES]
    pages = [int(xml.required(each, "fld")) for each in xml.find_all(table, "pageFields", "pageField")]
    positions = []
    for index in (*rows, *columns, *pages):
        items = _items_of(_fields_of(table)[index])
        chosen = [int(page.attrib["item"]) for page in _pages(table, index) if "item" in page.attrib]
        shown = chosen or [at for at, item in enumerate(items) if not xml.is_on([item], "h")]
        position_of = {int(items[at].attrib["x"]): at for at in shown}
        positions.append([position_of.get(item, -1) for item in fields[index].item_of_record])
    groups, split, end = defaultdict(list), len(rows), len(rows) + len(columns)
    for record, path in enumerate(zip(*positions, strict=True)):
        if -1 not in path:
            groups[path[:split], path[split:end]].append(record)
    return groups


def _axis_fields(table: Element, axis: str, fields: Sequence[Field], wording: Wording) -> list[AxisField]:
    found = []
    for index in (each for each in _axis(table, axis) if each != VALUES):
        element, field = _fields_of(table)[index], fields[index]
        labels = [name_of(item, "n") or field.items[int(item.attrib["x"])] for item in _items_of(element)]
        is_outline = axis == "row" and _is_on(element, "outline")
        found.append(
            AxisField(
                name=name_of(element) or field.name,
                labels=[wording.blank if label is None else label for label in labels],
                has_subtotals=_is_on(element, "defaultSubtotal"),
                is_outline=is_outline,
                is_compact=is_outline and _is_on(element, "compact"),
                has_subtotals_on_top=is_outline and _is_on(element, "subtotalTop"),
                repeats_labels=xml.is_on(element.iter(), "fillDownLabels"),
            )
        )
    return found


def _line_elements(lines: Sequence[Line], *, has_measures: bool) -> Iterator[Element]:
    """Each leaves out the outer items that it shares with the one before, and says how many those are."""
    if has_measures:
        lines = [each._replace(path=(*each.path, each.measure)) if each.kind == "data" else each for each in lines]
    for line, shared in with_shared_depths(lines):
        positions = (0,) if line.kind == "grand" else line.path[shared:]
        attributes = {"t": line.kind != "data" and line.kind, "r": shared, "i": line.measure}
        members = (MAIN("x", v=position) if position else MAIN("x") for position in positions)
        yield MAIN("i", *members, **{name: value for name, value in attributes.items() if value})


def _axis(table: Element, name: str) -> list[int]:
    return [int(xml.required(each, "x")) for each in xml.find_all(table, f"{name}Fields", "field")]


def _fields_of(table: Element) -> list[Element]:
    return xml.find_all(table, "pivotFields", "pivotField")


def _items_of(field: Element) -> list[Element]:
    """Without those that stand for its subtotals."""
    return [each for each in xml.find_all(field, "items", "item") if "x" in each.attrib]


def _pages(table: Element, field: int) -> list[Element]:
    return [each for each in xml.find_all(table, "pageFields", "pageField") if each.get("fld") == str(field)]


def _is_on(element: Element, attribute: str) -> bool:
    """For one that is on unless it says otherwise."""
    return element.get(attribute) not in ("0", "false")
