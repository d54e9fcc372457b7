"""Everything in a workbook that holds a reference, and how each follows when rows or columns are inserted or deleted.

To teach Deskhand another, write a function for it and add that to HOLDERS, at the end of this file.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from html import escape, unescape

from bridge.cells.address import Area, address
from bridge.cells.region import Position, Region, rows_of
from bridge.formulas.runs import WHAT_IF_TABLE, Run, SheetFormulas
from bridge.formulas.shift import BROKEN_REFERENCE, Shift
from bridge.formulas.tokens import filler
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.workbook.drawings import rewrite_chart_references
from bridge.workbook.rows import Row, formula_xml
from bridge.workbook.shared_strings import unescape_xml
from bridge.workbook.sheet_xml import attributes_of, last_row_in, renumbered, rows_in
from bridge.workbook.worksheet import Worksheet, area_of, columns_of
from bridge.workbook.writer import WorkbookWriter


def move_references(writer: WorkbookWriter, shift: Shift) -> Region:
    """Gives the cells whose formulas are rewritten, at their old addresses."""
    move = _Move(writer, shift)
    for holder in HOLDERS:
        holder(move)
    return move.rewritten


@dataclass
class _Move:
    """One shift of one workbook, with what the holders have in common."""

    writer: WorkbookWriter
    shift: Shift
    rewritten: Region = field(default_factory=Region)

    @property
    def sheet(self) -> Worksheet:
        """The one whose cells move."""
        return self.writer.worksheet(self.shift.sheet)

    @property
    def sheets(self) -> list[Worksheet]:
        return [self.writer.worksheet(name) for name in self.writer.source.worksheets]

    def linked(self, sheet: Worksheet, *kinds: str) -> list[Element]:
        package = self.writer.package
        return [package.xml(part) for kind in kinds for part in package.linked(sheet.part, kind)]

    def ranges(self, listed: str) -> str:
        """What is left of a list such as A1:B2 D4."""
        moved = (self.shift.formula(each, self.shift.sheet) for each in listed.split())
        return " ".join(each for each in moved if each != BROKEN_REFERENCE)

    def follow(self, elements: Iterable[Element], attribute: str) -> None:
        """For elements that belong to the cells in that attribute, and go when those do."""
        for element in list(elements):
            if cells := self.ranges(xml.required(element, attribute)):
                element.set(attribute, cells)
            else:
                _remove(element)

    def rewrite(self, elements: Iterable[Element], sheet: str, attribute: str = "") -> None:
        """For elements whose text, or else that attribute, is a formula that stands on `sheet`."""
        _rewrite(elements, attribute, lambda text: self.shift.formula(text, sheet))

    def nearest(self, line: int) -> int:
        """Where a line goes, or if it is deleted, the one that takes its place."""
        return self.shift.line(line) or (self.shift.start if self.shift.count < 0 else self.shift.last_line)


def _cell_formulas(move: _Move) -> None:
    for sheet, formulas in move.writer.source.formulas.items():
        if runs := [run for run in formulas.runs if _is_affected(run, sheet, move.shift)]:
            _rewrite_formulas(move, sheet, formulas, runs)
            move.writer.drop_calculation_chain()


def _is_affected(run: Run, sheet: str, shift: Shift) -> bool:
    """References slide evenly through a run, so if any cell's change, those of its first or last do."""
    moves = sheet == shift.sheet and shift.area(run.area) != run.area
    is_what_if = run.text == WHAT_IF_TABLE and sheet == shift.sheet  # Its inputs are not in its text.
    return moves or is_what_if or any(shift.formula(text, sheet) != text for text in {run.text, run.at(run.bottom)})


def _rewrite_formulas(move: _Move, sheet: str, formulas: SheetFormulas, runs: list[Run]) -> None:
    shift, affected, texts = move.shift, Region(), dict[Position, str]()
    for run in runs:
        move.writer.source.job.check()
        affected.add_area(sheet, Area(run.top, run.column, run.bottom, run.column))
        for row in range(run.top, run.bottom + 1):
            if (text := shift.formula(old := run.at(row), sheet)) != old:
                texts[sheet, row, run.column] = text
    move.rewritten |= Region(texts)
    # Cells that share a formula may no longer differ only by their places, so each gets its own.
    unshared = {index: each for index, each in formulas.shared.items() if affected.rows_in(sheet, each.area)}
    for shared in unshared.values():
        affected.add_area(sheet, replace(shared.area, bottom=min(shared.area.bottom, formulas.last_row)))

    def rewrite(row: Row) -> None:
        for column, cell in row.cells.items():
            if not (found := cell.formula):
                continue
            attributes, text = attributes_of(found[1]), unescape_xml(found[2] or "")
            if shared := unshared.get(attributes.get("si", "")):
                attributes, text = {}, shared.at(row.number, column)
            elif sheet == shift.sheet and attributes.get("t") in ("array", "dataTable"):
                places = {name: attributes[name] for name in ("ref", "r1", "r2") if name in attributes}
                attributes = attributes | {name: shift.formula(cells, sheet) for name, cells in places.items()}
            new = formula_xml(texts.get((sheet, row.number, column), text), attributes)
            cell.content = cell.content.replace(found[0], new, 1)

    move.writer.worksheet(sheet).change_rows(rows_of(affected.rows(sheet)), rewrite)


def _cells(move: _Move) -> None:
    sheet, shift = move.sheet, move.shift
    sheet.rows = _moved_rows(sheet.rows, shift) if shift.axis == "rows" else _moved_columns(sheet.rows, shift)
    for dimension in sheet.find("dimension"):
        dimension.set("ref", move.ranges(dimension.get("ref", "")) or "A1")


def _moved_rows(chunks: Iterable[str], shift: Shift) -> Iterator[str]:
    for chunk in chunks:
        if last_row_in(chunk) < shift.start:
            yield chunk
        else:
            rows = ((chunk[start:end], old, shift.line(old)) for old, start, end in rows_in(chunk))
            yield "".join([row if new == old else renumbered(row, new) for row, old, new in rows if new])


def _moved_columns(chunks: Iterable[str], shift: Shift) -> Iterator[str]:
    for chunk in chunks:
        rows = [Row.parse(number, chunk[start:end]) for number, start, end in rows_in(chunk)]
        for row in rows:
            row.cells = {new: cell for column, cell in row.cells.items() if (new := shift.line(column))}
        yield "".join([row.xml() for row in rows])


def _column_widths(move: _Move) -> None:
    if move.shift.axis != "columns":
        return
    for element in move.sheet.find("cols", "col"):
        old = columns_of(element)
        if new := move.shift.lines(old[0], old[-1]):
            xml.set_attributes(element, min=new[0], max=new[1])
        else:
            _remove(element)


def _frozen_panes(move: _Move) -> None:
    shift = move.shift
    for view in move.sheet.find("sheetViews", "sheetView"):
        for pane in xml.find_all(view, "pane"):
            rows, columns = (int(float(pane.get(split, 0))) for split in ("ySplit", "xSplit"))
            frozen = Area(1, 1, rows, columns)
            if not pane.get("state", "").startswith("frozen") or shift.extent(frozen)[1] < shift.start:
                continue
            lines = max(shift.extent(frozen)[1] + shift.count, shift.start - 1)
            rows, columns = (lines, columns) if shift.axis == "rows" else (rows, lines)
            xml.set_attributes(pane, ySplit=rows, xSplit=columns, topLeftCell=address(rows + 1, columns + 1))
            if not lines:  # The selections name panes that are gone.
                xml.remove(xml.find_all(view, "selection"))
                pane.set("activePane", "bottomLeft" if rows else "topRight")
            if not (rows or columns):
                xml.remove([pane])


def _defined_names(move: _Move) -> None:
    """Print areas, print titles and filtered ranges are names too."""
    move.writer.rewrite_names(lambda text: move.shift.formula(text, ""))


def _tables(move: _Move) -> None:
    for table in move.writer.source.names.tables:
        root = move.writer.package.xml(table.part)
        move.rewrite(root.iter("{*}calculatedColumnFormula", "{*}totalsRowFormula"), table.sheet)
        if table.sheet == move.shift.sheet and (area := move.shift.area(table.area)):
            root.set("ref", str(area))
            move.follow(root.iter("{*}sortCondition"), "ref")
            move.follow(root.iter("{*}sortState"), "ref")
            for element in xml.find_all(root, "autoFilter"):
                element.set("ref", str(replace(area, bottom=replace(table, area=area).body.bottom)))


def _merges(move: _Move) -> None:
    for merge in move.sheet.find("mergeCells", "mergeCell"):
        new = move.shift.area(old := area_of(merge))
        if not new or (new.is_one_cell and not old.is_one_cell):
            _remove(merge)
        elif new != old:
            merge.set("ref", str(new))


def _conditional_formats(move: _Move) -> None:
    _rules(move, "conditionalFormatting")


def _validation(move: _Move) -> None:
    _rules(move, "dataValidation")


def _rules(move: _Move, name: str) -> None:
    """A rule's formulas are written as for its first cell, which a deletion may change.

    Its cells are in an attribute, or in a child where it uses something that is newer than Excel 2007."""
    for sheet in move.sheets:
        for rule in list(sheet.root.iter(f"{{*}}{name}")):
            formulas = list(rule.iter("{*}formula", "{*}formula1", "{*}formula2", "{*}f"))
            if sheet.name == move.shift.sheet:
                children = xml.find_all(rule, "sqref")
                old = rule.get("sqref") or " ".join(child.text or "" for child in children)
                if not (new := move.ranges(old)):
                    _remove(rule)
                    continue
                for child in children:
                    child.text = new
                if not children:
                    rule.set("sqref", new)
                _refill(formulas, _first_cell(old), move.shift.inverse.cell(*_first_cell(new)))
            move.rewrite(formulas, sheet.name)
            move.rewrite(rule.iter("{*}cfvo"), sheet.name, "val")


def _first_cell(listed: str) -> tuple[int, int]:
    areas = [Area.parse(each) for each in listed.split()]
    return min(area.top for area in areas), min(area.left for area in areas)


def _refill(formulas: list[Element], written_for: tuple[int, int], wanted_for: tuple[int, int] | None) -> None:
    if wanted_for and wanted_for != written_for:
        down, right = wanted_for[0] - written_for[0], wanted_for[1] - written_for[1]
        _rewrite(formulas, "", lambda text: filler(text, right)(down))


def _filters(move: _Move) -> None:
    """With the sort orders, and those of custom views."""
    root = move.sheet.root
    for element in root.iter("{*}autoFilter"):
        if (
            move.shift.axis == "columns"
            and "ref" in element.attrib
            and (new := move.shift.area(old := area_of(element)))
        ):
            for criterion in xml.find_all(element, "filterColumn"):
                if column := move.shift.line(old.left + int(xml.required(criterion, "colId"))):
                    criterion.set("colId", str(column - new.left))
                else:
                    xml.remove([criterion])
    for name in ("sortCondition", "sortState", "autoFilter"):
        move.follow((each for each in root.iter(f"{{*}}{name}") if "ref" in each.attrib), "ref")


def _hyperlinks(move: _Move) -> None:
    links = move.sheet.find("hyperlinks", "hyperlink")
    if gone := [link for link in links if not move.ranges(xml.required(link, "ref"))]:
        move.writer.remove_hyperlinks(move.sheet, gone)
    move.follow(move.sheet.find("hyperlinks", "hyperlink"), "ref")
    for sheet in move.sheets:
        within_workbook = (each for each in sheet.find("hyperlinks", "hyperlink") if LINK_ID not in each.attrib)
        move.rewrite(within_workbook, sheet.name, "location")


def _page_breaks(move: _Move) -> None:
    """A break is stored by the last line before it, and belongs to the line after it."""
    for breaks in list(move.sheet.root.iter("{*}rowBreaks" if move.shift.axis == "rows" else "{*}colBreaks")):
        for each in list(breaks):
            if (line := move.shift.line(int(each.get("id") or 0) + 1)) and line > 1:
                each.set("id", str(line - 1))
            else:
                _remove(each)
        if "manualBreakCount" in breaks.attrib:
            breaks.set("manualBreakCount", str(sum(xml.is_on([each], "man") for each in breaks)))


def _marked_ranges(move: _Move) -> None:
    """Those that may be edited on a protected sheet, that are spared Excel's green flags, or that are watched."""
    move.follow(move.sheet.find("protectedRanges", "protectedRange"), "sqref")
    move.follow(move.sheet.find("ignoredErrors", "ignoredError"), "sqref")
    move.follow(move.sheet.find("cellWatches", "cellWatch"), "r")
    move.follow(move.sheet.find("scenarios", "scenario", "inputCells"), "r")


def _sparklines(move: _Move) -> None:
    for sheet in move.sheets:
        for group in list(sheet.root.iter("{*}sparklineGroup")):
            move.rewrite(group.iter("{*}f"), sheet.name)
            if sheet.name == move.shift.sheet:
                _rewrite(group.iter("{*}sqref"), "", move.ranges)
                sparklines = xml.find_all(group, "sparklines", "sparkline")
                xml.remove(gone := [each for each in sparklines if not each.findtext("{*}sqref")])
                if gone == sparklines:
                    _remove(group)


def _charts(move: _Move) -> None:
    rewrite_chart_references(move.writer, lambda text: move.shift.formula(text, ""))


def _anchors(move: _Move) -> None:
    """Of pictures, charts, shapes and controls. One may move and size with its cells, only move, or do neither."""
    axis = "row" if move.shift.axis == "rows" else "col"
    drawings = move.linked(move.sheet, "drawing")
    anchors = [each for root in drawings for each in root.iter("{*}oneCellAnchor", "{*}twoCellAnchor")]
    for anchor in (*anchors, *move.sheet.root.iter("{*}anchor")):
        if anchor.get("editAs") == "absolute":
            continue
        corners = [*xml.find_all(anchor, "from", axis), *xml.find_all(anchor, "to", axis)]
        lines = [int(corner.text or 0) + 1 for corner in corners]
        keeps_size = anchor.get("editAs") == "oneCell"
        for corner, line in zip(corners, lines, strict=True):
            moved = line + move.nearest(lines[0]) - lines[0] if keeps_size else move.nearest(line)
            corner.text = str(min(moved, move.shift.last_line) - 1)


def _shapes_and_controls(move: _Move) -> None:
    """A text box may show a cell, and a list or a tick box may read or set one."""
    for sheet in move.sheets:
        for drawing in move.linked(sheet, "drawing"):
            move.rewrite(drawing.iter("{*}sp"), sheet.name, "textlink")
        for attribute in ("fmlaLink", "fmlaRange", "fmlaTxbx", "fmlaGroup"):
            move.rewrite(move.linked(sheet, "ctrlProp"), sheet.name, attribute)
        for attribute in ("linkedCell", "listFillRange"):
            move.rewrite(sheet.root.iter("{*}controlPr"), sheet.name, attribute)


def _comments(move: _Move) -> None:
    for root in move.linked(move.sheet, "comments", "threadedComment"):
        for comment in list(root.iter("{*}comment", "{*}threadedComment")):
            if cell := move.ranges(comment.get("ref", "")):
                comment.set("ref", cell)
            else:
                xml.remove([comment])


# The boxes of comments and controls are in VML, which Excel does not always write as well-formed XML.
_VML_SHAPE = re.compile(r"(?s)<(\w+:|)shape\b[^>]*(?<!/)>.*?</\1shape>")
_VML_ANCHOR = re.compile(r"(<(?:\w+:)?Anchor>)([^<]+)")
_VML_FORMULA = re.compile(r"(<(?:\w+:)?Fmla(?:Link|Range|Txbx|Group)>)([^<]+)")
_VML_CELL = {"rows": re.compile(r"(<(?:\w+:)?Row>)\s*(\d+)"), "columns": re.compile(r"(<(?:\w+:)?Column>)\s*(\d+)")}


def _legacy_drawings(move: _Move) -> None:
    package = move.writer.package
    for sheet in move.sheets:
        for part in package.linked(sheet.part, "vmlDrawing"):
            old = package.read(part).decode(errors="surrogateescape")
            if (new := _moved_vml(move, sheet.name, old)) != old:
                package.put(part, new.encode(errors="surrogateescape"))


def _moved_vml(move: _Move, sheet: str, vml: str) -> str:
    def formula(found: re.Match[str]) -> str:
        old = unescape(found[2])
        return found[0] if (new := move.shift.formula(old, sheet)) == old else found[1] + escape(new, quote=False)

    vml = _VML_FORMULA.sub(formula, vml)
    return _VML_SHAPE.sub(lambda shape: _moved_shape(move, shape[0]), vml) if sheet == move.shift.sheet else vml


def _moved_shape(move: _Move, shape: str) -> str:
    """A comment's box keeps its size and its distance from its cell, and goes when the cell does."""
    pattern, distance = _VML_CELL[move.shift.axis], None
    if cell := pattern.search(shape):
        if not (line := move.shift.line(int(cell[2]) + 1)):
            return ""
        shape, distance = pattern.sub(rf"\g<1>{line - 1}", shape), line - 1 - int(cell[2])

    def anchor(found: re.Match[str]) -> str:
        """Left, top, right and bottom, each as a line from 0 and an offset."""
        old = [int(each) for each in found[2].split(",")]
        new = list(old)
        for at in (2, 6) if move.shift.axis == "rows" else (0, 4):
            new[at] = move.nearest(old[at] + 1) - 1 if distance is None else max(old[at] + distance, 0)
        return found[0] if new == old else found[1] + ", ".join(map(str, new))

    return _VML_ANCHOR.sub(anchor, shape)


def _pivot_tables(move: _Move) -> None:
    """Their places and their sources. A source that is deleted whole stays named, and Excel says so on refreshing."""
    package = move.writer.package
    for pivot in move.linked(move.sheet, "pivotTable"):
        move.follow(xml.find_all(pivot, "location"), "ref")
    for part in package.linked(move.writer.source.part, "pivotCacheDefinition"):
        for source in package.xml(part).iter("{*}worksheetSource", "{*}rangeSet"):
            is_on_sheet = source.get("sheet", "").lower() == move.shift.sheet.lower() and LINK_ID not in source.attrib
            if is_on_sheet and (cells := move.ranges(source.get("ref", ""))):
                source.set("ref", cells)


def _rewrite(elements: Iterable[Element], attribute: str, change: Callable[[str], str]) -> None:
    for element in elements:
        if not attribute and element.text:
            element.text = change(element.text)
        elif attribute and (text := element.get(attribute)):
            element.set(attribute, change(text))


def _remove(element: Element) -> None:
    """Also its list, once that is empty, since Excel refuses an empty one."""
    parent = element.getparent()
    xml.remove([element])
    if parent is None or parent.getparent() is None:
        return
    if not len(parent) and "ref" not in parent.attrib:
        _remove(parent)
    elif "count" in parent.attrib:
        parent.set("count", str(len(parent)))


HOLDERS: tuple[Callable[[_Move], None], ...] = (
    _cell_formulas,  # Before the cells move, since it finds them by their old addresses.
    _cells,
    _column_widths,
    _frozen_panes,
    _defined_names,
    _tables,
    _merges,
    _conditional_formats,
    _validation,
    _filters,
    _hyperlinks,
    _page_breaks,
    _marked_ranges,
    _sparklines,
    _charts,
    _anchors,
    _shapes_and_controls,
    _comments,
    _legacy_drawings,
    _pivot_tables,
)
