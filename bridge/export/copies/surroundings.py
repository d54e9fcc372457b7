"""What a copy keeps of the XML around the original's rows: widths, views, merges, rules, links and page setup."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area, address, prefix_for
from bridge.export.copies.copy import ByRow, Copy
from bridge.export.copies.original import Original
from bridge.export.copies.placement import Placement, is_own, leads_elsewhere
from bridge.formulas.tokens import Token, edges_of, filler, fixed_rows, spelled, with_edges
from bridge.language import Text
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.workbook.features.defined_names import FILTER, PRINT_AREA, PRINT_TITLES, define
from bridge.workbook.features.ranges import first_cell, reference_to
from bridge.workbook.worksheet import MAIN, Worksheet, area_of, columns_of
from bridge.workbook.writer import WorkbookWriter

_KEPT = (
    *("sheetPr", "sheetViews", "sheetFormatPr", "cols", "sheetProtection", "mergeCells", "phoneticPr"),
    *("dataValidations", "hyperlinks", "printOptions", "pageMargins", "pageSetup", "headerFooter", "ignoredErrors"),
    "extLst",
)
_KEPT_EXTENSIONS = ("conditionalFormattings", "dataValidations", "sparklineGroups")
_OF_CELLS = ("mergeCell", "conditionalFormatting", "dataValidation", "hyperlink", "ignoredError", "sparkline")
_FORMULAS = ("{*}formula", "{*}formula1", "{*}formula2", "{*}f")
_RULES_ON_ONE_CELL = ("cellIs", "expression", "containsText", "notContainsText", "beginsWith", "endsWith")
_RULES = Text("rules and links that rest on cells which are not copied", "依赖未复制单元格的规则和链接")

Path = tuple[int, ...]
"""The way from a sheet's root to one of its lists, by the places of the children."""


class Surroundings:
    def __init__(self, original: Original, *, only_looks: bool = False) -> None:
        """With `only_looks`, nothing is kept that compares records or helps to type them."""
        self._original, self._frame = original, MAIN("worksheet", MAIN("sheetData"))
        self.left_out: set[Text] = set()
        sheet = Worksheet("", "", self._frame, ())
        for element in original.sheet.root:
            if xml.local_name(element) in (*_KEPT, "conditionalFormatting"):
                sheet.insert(xml.copy(element))
        _forget_state(sheet)
        if only_looks:
            _keep_only_looks(sheet)
        found = [(each, each.getparent()) for each in self._frame.iter(*(f"{{*}}{name}" for name in _OF_CELLS))]
        xml.remove(each for each, _ in found)
        self._lists = {each: _path_to(parent) for each, parent in found if parent is not None}
        areas = {each: list(map(Area.parse, _cells_of(each).split())) for each in self._lists}
        self._corners = {each: first_cell(own) for each, own in areas.items() if own}
        self._items = ByRow(((area, each) for each, own in areas.items() for area in own), original.last_row)
        self._priorities = max((int(rule.get("priority") or 0) for each in self._lists for rule in each), default=0)
        with original.opened() as book:
            self._targets = {link.id: link.target for link in book.package.links(original.sheet.part)}

    def apply(self, writer: WorkbookWriter, sheet: Worksheet, copy: Copy) -> None:
        sheet.root, first = xml.copy(self._frame), copy.placements[0]
        lists = {path: _at(sheet.root, path) for path in set(self._lists.values())}
        for number, placement in enumerate(copy.placements):
            for old, element in self._placed(placement, sheet.name):
                if number and not self._repeat(element, number):
                    continue
                if link := element.get(LINK_ID):
                    element.set(LINK_ID, self._link(writer, sheet, link))
                if self._lists[old]:
                    lists[self._lists[old]].append(element)
                else:
                    sheet.insert(element)
        sheet.merge(copy.merges)
        _set_columns(sheet, first)
        _tidy([*(each for path, each in lists.items() if path), *sheet.find("mergeCells"), *sheet.find("cols")])
        _set_panes(sheet, None if copy.is_stack else first)
        self._set_ranges(writer, sheet, copy)
        writer.ensure_view()

    def _placed(self, placement: Placement, sheet: str) -> Iterator[tuple[Element, Element]]:
        """Each element that belongs to kept cells, with its twin for their new place."""
        areas: dict[Element, list[tuple[Area, Area]]] = {}
        for old, new, element in self._items.within(placement):
            if not (new.is_one_cell and xml.local_name(element) == "mergeCell"):
                areas.setdefault(element, []).append((old, new))
        for element, moved in areas.items():
            twin = xml.copy(element)
            _set_cells(twin, " ".join(str(new) for _, new in moved))
            if self._rewrite(twin, self._corners[element], moved, placement, sheet):
                yield element, twin

    def _rewrite(
        self,
        twin: Element,
        written_for: tuple[int, int],
        moved: Sequence[tuple[Area, Area]],
        placement: Placement,
        sheet: str,
    ) -> bool:
        """Its formulas, which read as for its first cell. Says whether anything is left of it."""
        if "location" in twin.attrib and LINK_ID not in twin.attrib:
            tokens = self._original.tokens(twin.get("location", ""), 1, 1)
            if len(tokens) != 1 or not is_own(tokens[0]) or not (cells := placement.formula(tokens)):
                self.left_out.add(_RULES)
                return False
            twin.set("location", prefix_for(sheet) + spelled(cells))
        row = min(placement.rows.first_kept(old.top, old.bottom) for old, _ in moved)
        column = min(placement.columns.first_kept(old.left, old.right) for old, _ in moved)
        down = min(new.top for _, new in moved) - row

        def rewritten(text: str) -> str | None:
            tokens = self._original.tokens(filler(text, column - written_for[1])(row - written_for[0]), row, column)
            followed = [_followed(each, placement, down) for each in tokens]
            if xml.local_name(twin) == "sparkline":
                followed = [each and each._replace(prefix=prefix_for(sheet)) for each in followed]
            return None if None in followed else spelled(filter(None, followed))

        rules = xml.find_all(twin, "cfRule") or [twin]
        lost = [rule for rule in rules if not _rewrite_formulas(rule, rewritten)]
        if lost:
            self.left_out.add(_RULES)
            xml.remove(lost)
        return len(lost) < len(rules)

    def _repeat(self, element: Element, number: int) -> bool:
        """For a later copy on the same sheet. A rule's priority is its own, as is the id of its newer half."""
        rules = xml.find_all(element, "cfRule")
        for rule in rules:
            rule.set("priority", str(int(rule.get("priority") or 0) + number * self._priorities))
            xml.remove(xml.find_all(rule, "extLst"))
        return not rules or xml.namespace_of(element) == MAIN.uri

    def _link(self, writer: WorkbookWriter, sheet: Worksheet, old: str) -> str:
        new, target = f"link{len(sheet.find('hyperlinks')[0])}", self._targets.get(old, "")
        return writer.package.link(sheet.part, "hyperlink", target, is_external=True, link_id=new)

    def _set_ranges(self, writer: WorkbookWriter, sheet: Worksheet, copy: Copy) -> None:
        """The filter, the page breaks, and what is printed."""
        first, last, own = copy.placements[0], copy.placements[-1], prefix_for(sheet.name)
        if copy.is_stack:
            areas = list(map(first.area, self._original.print_areas))
            if len(areas) == 1 and areas[0]:
                printed = replace(areas[0], top=1, bottom=last.rows.stop - 1)
                define(writer, PRINT_AREA, sheet.name, reference_to(sheet.name, printed))
            return
        for name in (PRINT_AREA, PRINT_TITLES):
            kept = [
                new.text for each in self._original.definition(name) if is_own(each) and (new := first.reference(each))
            ]
            if kept:
                define(writer, name, sheet.name, ",".join(own + each for each in kept))
        for old in self._original.sheet.find("autoFilter"):
            if "ref" in old.attrib and (cells := first.area(area_of(old))):
                sheet.insert(MAIN("autoFilter", ref=cells))
                define(writer, FILTER, sheet.name, reference_to(sheet.name, cells))
        for name, lines in (("rowBreaks", first.rows), ("colBreaks", first.columns)):
            if len(lines.kept) == lines.end:
                for breaks in self._original.sheet.find(name):
                    sheet.insert(xml.copy(breaks))


def _forget_state(sheet: Worksheet) -> None:
    """Where the user was, ids that only one sheet may have, and links to parts that are not copied."""
    xml.remove_from_lists(
        each for each in sheet.find("extLst", "ext") if not len(each) or xml.local_name(each[0]) not in _KEPT_EXTENSIONS
    )
    xml.remove([*sheet.find("sheetViews", "sheetView")[1:], *sheet.find("sheetViews", "sheetView", "selection")])
    xml.remove(sheet.find("sheetViews", "sheetView", "pivotSelection"))
    for element in sheet.root.iter():
        for name in [str(each) for each in element.attrib]:
            is_foreign = name.startswith("{") and not name.endswith("}space") and xml.local_name(element) != "hyperlink"
            if is_foreign or name.endswith("}uid") or name in ("codeName", "filterMode", "tabSelected", "topLeftCell"):
                del element.attrib[name]


def _keep_only_looks(sheet: Worksheet) -> None:
    xml.remove(
        each for name in ("dataValidations", "hyperlinks", "extLst", "sheetProtection") for each in sheet.find(name)
    )
    for rule in sheet.find("conditionalFormatting", "cfRule"):
        if rule.get("type") not in _RULES_ON_ONE_CELL or ":" in "".join(each.text or "" for each in rule):
            xml.remove_from_lists([rule])


def _followed(token: Token, placement: Placement, down: int) -> Token | None:
    """A rule stands in many rows, so a row with no $ keeps its distance, whichever row is now there."""
    if not is_own(token):
        return None if leads_elsewhere(token) else token
    if all(are_fixed := fixed_rows(token.text)):
        return placement.reference(token)
    rows, columns = edges_of(token.text, "rows"), edges_of(token.text, "columns")
    edges = zip(rows, are_fixed, strict=True)
    moved = [placement.rows.nearest(row) if is_fixed else (row + down - 1) % MAX_ROWS + 1 for row, is_fixed in edges]
    text = with_edges(token.text, "rows", moved)
    if not columns:
        return token._replace(text=text)
    left = placement.columns.span(min(columns), max(columns))
    return token._replace(text=with_edges(text, "columns", left)) if left else None


def _rewrite_formulas(rule: Element, rewritten: Callable[[str], str | None]) -> bool:
    """Says whether all of them could be."""
    for element in rule.iter(*_FORMULAS):
        if element.text and not len(element):
            element.text = rewritten(element.text)
            if element.text is None:
                return False
    for limit in rule.iter("{*}cfvo"):
        if value := limit.get("val"):
            if (new := rewritten(value)) is None:
                return False
            limit.set("val", new)
    return True


def _set_columns(sheet: Worksheet, placement: Placement) -> None:
    for element in sheet.find("cols", "col"):
        old = columns_of(element)
        if new := placement.columns.span(old[0], min(old[-1], MAX_COLUMNS)):
            xml.set_attributes(element, min=new[0], max=new[1])
        else:
            xml.remove([element])


def _set_panes(sheet: Worksheet, placement: Placement | None) -> None:
    for pane in sheet.find("sheetViews", "sheetView", "pane"):
        old_rows, old_columns = (int(float(pane.get(split, 0))) for split in ("ySplit", "xSplit"))
        is_frozen = placement and pane.get("state", "").startswith("frozen")
        rows = placement.rows.nearest(old_rows + 1) - 1 if placement and old_rows else 0
        columns = placement.columns.nearest(old_columns + 1) - 1 if placement and old_columns else 0
        if is_frozen and (rows or columns):
            active = "bottomRight" if rows and columns else "bottomLeft" if rows else "topRight"
            corner = address(rows + 1, columns + 1)
            xml.set_attributes(pane, ySplit=rows, xSplit=columns, topLeftCell=corner, activePane=active)
        else:
            xml.remove([pane])


def _tidy(lists: Sequence[Element]) -> None:
    """Excel refuses an empty list, and one whose count is wrong."""
    for each in lists:
        if not len(each):
            xml.remove_from_lists(list(each.iterancestors("{*}sparklineGroup")) or [each])
        elif "count" in each.attrib:
            each.set("count", str(len(each)))


def _cells_of(element: Element) -> str:
    return element.get("sqref") or element.get("ref") or element.findtext("{*}sqref") or ""


def _set_cells(element: Element, cells: str) -> None:
    if inner := xml.find_all(element, "sqref"):
        inner[0].text = cells
    else:
        element.set("sqref" if "sqref" in element.attrib else "ref", cells)


def _path_to(element: Element) -> Path:
    parent = element.getparent()
    return () if parent is None else (*_path_to(parent), parent.index(element))


def _at(root: Element, path: Path) -> Element:
    return _at(root[path[0]], path[1:]) if path else root
