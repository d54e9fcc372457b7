"""The formulas that are not in cells."""

import re
from dataclasses import replace
from html import escape, unescape

from bridge.cells.address import OPEN, Area
from bridge.formulas.cell_move import CellMove, pointing_at
from bridge.formulas.insertion import Insertion
from bridge.formulas.relocation import Relocation, is_newly_broken
from bridge.formulas.tokens import Token, coordinates, fixed_rows, is_relative, spelled, tokens_of
from bridge.language import Text
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.workbook.drawings import rewrite_chart_references
from bridge.workbook.features.ranges import bounded
from bridge.workbook.references.drawings import change_legacy_drawings
from bridge.workbook.references.rewrite import Rewrite, remove

RULES = {
    "conditionalFormatting": Text("a conditional format", "条件格式"),
    "dataValidation": Text("a validation rule", "数据验证"),
}
TABLE_FORMULA = Text("a table's formula", "表格中的公式")

_PIVOT_SOURCE = Text("a pivot table's source", "数据透视表的数据源")
_CONTROL = Text("a control or text box", "控件或文本框")
_BUILT_IN = "_xlnm."
_OVER_THE_TABLE = ("_xlnm.Print_Area", "_xlnm._FilterDatabase")
_VML_FORMULA = re.compile(r"(<(?:\w+:)?Fmla(?:Link|Range|Txbx|Group|Pict)>)([^<]+)")


def defined_names(rewrite: Rewrite) -> None:
    """Print areas, print titles and filtered ranges are names too. They go with their cells."""
    source, relocation = rewrite.writer.source, rewrite.relocation
    for defined in xml.find_all(rewrite.writer.package.xml(source.part), "definedNames", "definedName"):
        old, name, scope = defined.text or "", xml.required(defined, "name"), defined.get("localSheetId")
        if (new := _definition(relocation, name, old)) == old:
            continue
        defined.text = new
        is_on_deleted_sheet = scope is not None and not relocation.sheet_name(source.names.sheets[int(scope)])
        if is_on_deleted_sheet or not is_newly_broken(old, new):
            continue
        if not name.startswith(_BUILT_IN):
            rewrite.broken.names.append(name)
        elif left := [each for each in _areas_in(new) if not is_newly_broken("", each)]:
            defined.text = ",".join(left)
        else:
            remove(defined)


def _definition(relocation: Relocation, name: str, text: str) -> str:
    if isinstance(relocation, Insertion) and name in _OVER_THE_TABLE:
        return spelled(_stretched(relocation, token) for token in tokens_of(text))
    if isinstance(relocation, CellMove) and not name.startswith(_BUILT_IN) and is_relative(text):
        return spelled(_with_distances_kept(relocation, token) for token in tokens_of(text))
    return relocation.formula(text, "")


def _stretched(insertion: Insertion, token: Token) -> Token:
    return (
        pointing_at(token, insertion.stretched(Area.parse(token.text))) if token.is_on(insertion.sheet, "") else token
    )


def _with_distances_kept(move: CellMove, token: Token) -> Token:
    """In a name, a row or a column without a $ is a distance from the cell that uses it."""
    if not token.is_on(move.sheet, ""):
        return move.reference(token, "")
    reach, parts = Area.parse(token.text), coordinates(token.text)  # All that it may mean, wherever it is used.
    if not any(fixed_rows(token.text)):
        reach = replace(reach, top=1, bottom=OPEN)
    if not any(part[0] == "$" and part[1:].isalpha() for part in parts):
        reach = replace(reach, left=1, right=OPEN)
    if not (moved := move.area(reach)):
        return pointing_at(token, None)
    pairs = zip(parts, coordinates(pointing_at(token, bounded(moved)).text), strict=True)
    return token._replace(text="".join(now if was.startswith("$") else was for was, now in pairs))


def _areas_in(listed: str) -> list[str]:
    return re.findall(r"(?:'[^']*'|[^,'])+", listed)


def table_columns(rewrite: Rewrite) -> None:
    for sheet in rewrite.unmoved_sheets:
        for table in rewrite.linked(sheet, "table"):
            elements = table.iter("{*}calculatedColumnFormula", "{*}totalsRowFormula")
            rewrite.formulas(elements, sheet.name, TABLE_FORMULA)


def rules(rewrite: Rewrite) -> None:
    for sheet in rewrite.unmoved_sheets:
        for name, holder in RULES.items():
            for rule in sheet.root.iter(f"{{*}}{name}"):
                rewrite.formulas(formulas_of(rule), sheet.name, holder)
                rewrite.formulas(rule.iter("{*}cfvo"), sheet.name, holder, "val")


def formulas_of(rule: Element) -> list[Element]:
    return list(rule.iter("{*}formula", "{*}formula1", "{*}formula2", "{*}f"))


def hyperlinks(rewrite: Rewrite) -> None:
    for sheet in rewrite.sheets:
        within_workbook = (each for each in sheet.find("hyperlinks", "hyperlink") if LINK_ID not in each.attrib)
        rewrite.formulas(within_workbook, sheet.name, Text("a link", "超链接"), "location")


def sparklines(rewrite: Rewrite) -> None:
    for sheet in rewrite.sheets:
        for group in sheet.root.iter("{*}sparklineGroup"):
            rewrite.formulas(group.iter("{*}f"), sheet.name, Text("a sparkline", "迷你图"))


def charts(rewrite: Rewrite) -> None:
    rewrite_chart_references(rewrite.writer, lambda text: rewrite.formula(text, "", Text("a chart", "图表")))


def shapes_and_controls(rewrite: Rewrite) -> None:
    """A text box or a picture may show cells, and a list or a tick box may read or set one."""
    for sheet in rewrite.sheets:
        for drawing in rewrite.linked(sheet, "drawing"):
            rewrite.formulas(drawing.iter("{*}sp"), sheet.name, _CONTROL, "textlink")
            rewrite.formulas(drawing.iter("{*}cameraTool"), sheet.name, _CONTROL, "cellRange")
        for attribute in ("fmlaLink", "fmlaRange", "fmlaTxbx", "fmlaGroup"):
            rewrite.formulas(rewrite.linked(sheet, "ctrlProp"), sheet.name, _CONTROL, attribute)
        for attribute in ("linkedCell", "listFillRange"):
            rewrite.formulas(sheet.root.iter("{*}controlPr"), sheet.name, _CONTROL, attribute)


def legacy_controls(rewrite: Rewrite) -> None:
    for sheet in rewrite.sheets:

        def formula(found: re.Match[str], sheet: str = sheet.name) -> str:
            new = rewrite.formula(old := unescape(found[2]), sheet, _CONTROL)
            return found[0] if new == old else found[1] + escape(new, quote=False)

        change_legacy_drawings(rewrite.writer, sheet, lambda vml: _VML_FORMULA.sub(formula, vml))


def pivot_sources(rewrite: Rewrite) -> None:
    """A source that is deleted whole stays named, and Excel says so on refreshing."""
    package, workbook = rewrite.writer.package, rewrite.writer.source
    for part in package.linked(workbook.part, "pivotCacheDefinition"):
        for source in package.xml(part).iter("{*}worksheetSource", "{*}rangeSet"):
            if LINK_ID in source.attrib:
                continue
            if name := source.get("name"):
                rewrite.formula(name, "", _PIVOT_SOURCE)  # A table may be deleted.
            for sheet in workbook.names.sheets_meant(source.get("sheet", ""))[:1]:
                _move_pivot_source(rewrite, source, sheet)


def _move_pivot_source(rewrite: Rewrite, source: Element, sheet: str) -> None:
    if not (name := rewrite.relocation.sheet_name(sheet)):
        rewrite.broken.others.append((_PIVOT_SOURCE, sheet))
    elif name != sheet:
        source.set("sheet", name)
    if (old := source.get("ref")) and not is_newly_broken(old, new := rewrite.formula(old, sheet, _PIVOT_SOURCE)):
        source.set("ref", new)
