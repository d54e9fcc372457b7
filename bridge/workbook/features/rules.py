"""Conditional formats and validation. A rule that uses what Excel 2007 lacked is kept in the sheet's extensions."""

from collections.abc import Callable, Sequence
from typing import Literal
from uuid import uuid4

from bridge.cells.address import Area
from bridge.formulas.tokens import filler
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, Namespace
from bridge.workbook.features.ranges import areas_in, first_cell, listed_ranges, without
from bridge.workbook.formula_places import places_in
from bridge.workbook.worksheet import MAIN, Worksheet

RuleKind = Literal["conditionalFormatting", "dataValidation"]

_X14 = Namespace("http://schemas.microsoft.com/office/spreadsheetml/2009/9/main", "x14")
_XM = Namespace("http://schemas.microsoft.com/office/excel/2006/main", "xm")
_NEWER_FORMATS, _NEWER_PART = "{78C0D931-6437-407d-A8EE-F0AAD7539E65}", "{B025F937-C7B1-47D3-B67F-A62EFF666E3E}"
_RED, _BLACK = "FFFF0000", "FF000000"


def colour_scale(colours: Sequence[str]) -> Element:
    """Of two or three colours, from the lowest value's."""
    middle = [MAIN("cfvo", type="percentile", val=50)] if len(colours) > 2 else []
    points = [MAIN("cfvo", type="min"), *middle, MAIN("cfvo", type="max")]
    return MAIN(
        "cfRule", MAIN("colorScale", *points, *(MAIN("color", rgb=each) for each in colours)), type="colorScale"
    )


def data_bar(colour: str) -> Element:
    bar = MAIN("dataBar", MAIN("cfvo", type="min"), MAIN("cfvo", type="max"), MAIN("color", rgb=colour))
    return MAIN("cfRule", bar, type="dataBar")


def icon_set(name: str) -> Element:
    """The name starts with how many icons there are."""
    count = int(name[0])
    points = (MAIN("cfvo", type="percent", val=round(100 * at / count)) for at in range(count))
    return MAIN("cfRule", MAIN("iconSet", *points, iconSet=name), type="iconSet")


def add_conditional_format(sheet: Worksheet, areas: Sequence[Area], rule: Element) -> None:
    """As in Excel, it wins over the older ones. One that tests the same cells in the same way is replaced."""
    cells = listed_ranges(areas)
    for group in sheet.find("conditionalFormatting"):
        if group.get("sqref") == cells:
            for old in [each for each in xml.find_all(group, "cfRule") if _test_of(each) == _test_of(rule)]:
                _remove_with_newer_part(sheet, old)
    for old in sheet.root.iter("{*}cfRule"):
        if priority := old.get("priority"):
            old.set("priority", str(int(priority) + 1))
    rule.set("priority", "1")
    sheet.insert(MAIN("conditionalFormatting", rule, sqref=cells))
    if rule.get("type") == "dataBar":
        _draw_bars_from_zero(sheet, rule, cells)


def add_validation(sheet: Worksheet, areas: Sequence[Area], rule: Element) -> None:
    """A cell can have only one."""
    remove_rules(sheet, "dataValidation", areas)
    rule.set("sqref", listed_ranges(areas))
    (section := sheet.section("dataValidations")).append(rule)
    section.set("count", str(len(section)))


def remove_rules(sheet: Worksheet, kind: RuleKind, areas: Sequence[Area]) -> bool:
    """From these cells, while a rule's other cells keep it. Says whether they had any."""
    return change_rule_ranges(sheet, kind, lambda _, cells: without(cells, areas))


def change_rule_ranges(sheet: Worksheet, kind: RuleKind, change: Callable[[Element, list[Area]], list[Area]]) -> bool:
    """Says whether any changed."""
    has_changed = False
    for rule in list(sheet.root.iter(f"{{*}}{kind}")):
        old = areas_in(cells_of(rule))
        if (new := change(rule, old)) == old:
            continue
        has_changed = True
        if not new:
            xml.remove_from_lists([rule])
            continue
        set_cells_of(rule, listed_ranges(new))
        down, right = (now - before for now, before in zip(first_cell(new), first_cell(old), strict=True))
        for place in places_in(rule):
            place.put(filler(place.formula, right)(down))
    return has_changed


def cells_of(rule: Element) -> str:
    """They are in an attribute, or in a child where the rule uses something that is newer than Excel 2007."""
    return rule.get("sqref") or " ".join(child.text or "" for child in xml.find_all(rule, "sqref"))


def set_cells_of(rule: Element, cells: str) -> None:
    if children := xml.find_all(rule, "sqref"):
        children[0].text = cells
    else:
        rule.set("sqref", cells)


def _test_of(rule: Element) -> tuple[dict[str, object], list[str]]:
    attributes = {str(name): value for name, value in rule.items() if name not in ("dxfId", "priority", "rank")}
    return dict(attributes), [place.formula for place in places_in(rule) if not place.attribute]


def _draw_bars_from_zero(sheet: Worksheet, rule: Element, cells: str) -> None:
    """Without this newer part, the least value has almost no bar, and a negative one has a bar like any other."""
    key = f"{{{str(uuid4()).upper()}}}"
    rule.append(MAIN("extLst", MAIN("ext", _X14("id", key), uri=_NEWER_PART)))
    ends = _X14("cfvo", type="autoMin"), _X14("cfvo", type="autoMax")
    colours = _X14("negativeFillColor", rgb=_RED), _X14("axisColor", rgb=_BLACK)
    newer = _X14("cfRule", _X14("dataBar", *ends, *colours, minLength=0, maxLength=100), type="dataBar", id=key)
    if not sheet.find("extLst", "ext", "conditionalFormattings"):
        sheet.section("extLst").insert(0, MAIN("ext", _X14("conditionalFormattings"), uri=_NEWER_FORMATS))
    [formats, *_] = sheet.find("extLst", "ext", "conditionalFormattings")
    formats.append(_X14("conditionalFormatting", newer, _XM("sqref", cells)))


def _remove_with_newer_part(sheet: Worksheet, rule: Element) -> None:
    keys = {each.text for each in rule.iter(_X14.tag("id"))}
    for each in [rule, *(newer for newer in sheet.root.iter(_X14.tag("cfRule")) if newer.get("id") in keys)]:
        group = next(each.iterancestors())
        group.remove(each)
        if not xml.find_all(group, "cfRule"):
            xml.remove_from_lists([group])
