"""The formulas that are not in cells."""

import re
from dataclasses import replace
from functools import partial

from bridge.cells.address import OPEN, Area
from bridge.formulas.cell_move import CellMove, pointing_at
from bridge.formulas.insertion import Insertion
from bridge.formulas.relocation import Relocation, is_newly_broken
from bridge.formulas.tokens import Token, coordinates, fixed_rows, is_relative, spelled, tokens_of
from bridge.language import Text
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.workbook.features.defined_names import FILTER, PRINT_AREA
from bridge.workbook.features.ranges import bounded
from bridge.workbook.formula_places import (
    CONDITIONAL_FORMAT,
    CONTROL,
    TABLE_FORMULA,
    VALIDATION,
    change_vml_formulas,
    places_on,
)
from bridge.workbook.references.rewrite import Rewrite

_MOVED_WITH_CELLS = (CONDITIONAL_FORMAT, VALIDATION, TABLE_FORMULA)  # Their formulas depend on where they stand.
_PIVOT_SOURCE = Text("a pivot table's source", "数据透视表的数据源")
_BUILT_IN = "_xlnm."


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
        elif left := [each for each in _parts_of(new) if not is_newly_broken("", each)]:
            defined.text = ",".join(left)
        else:
            xml.remove_from_lists([defined])


def _definition(relocation: Relocation, name: str, text: str) -> str:
    if isinstance(relocation, Insertion) and name in (PRINT_AREA, FILTER):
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


def _parts_of(listed: str) -> list[str]:
    """Of a name such as a print area, which lists several ranges."""
    return re.findall(r"(?:'[^']*'|[^,'])+", listed)


def on_sheets(rewrite: Rewrite) -> None:
    """In rules, tables, charts, links and controls."""
    writer, relocation = rewrite.writer, rewrite.relocation
    moved = relocation.sheet if isinstance(relocation, CellMove) else None
    for sheet in filter(relocation.sheet_name, writer.sheets):
        places = places_on(writer, sheet)
        rewrite.places((each for each in places if sheet != moved or each.holder not in _MOVED_WITH_CELLS), sheet)
        change_vml_formulas(writer, sheet, partial(rewrite.formula, sheet=sheet, holder=CONTROL))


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
