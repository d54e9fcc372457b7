"""What is laid over ranges of cells: merges, rules, links and sparklines."""

from bridge.cells.address import Area
from bridge.formulas.tokens import filler
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.workbook.references.formulas import RULES, formulas_of
from bridge.workbook.references.rewrite import Move, change_texts, remove
from bridge.workbook.worksheet import area_of


def merges(move: Move) -> None:
    for merge in move.sheet.find("mergeCells", "mergeCell"):
        new = move.shift.area(old := area_of(merge))
        if not new or (new.is_one_cell and not old.is_one_cell):
            remove(merge)
        elif new != old:
            merge.set("ref", str(new))


def rules(move: Move) -> None:
    """A rule's formulas are written as for its first cell, which a deletion may change.

    Its cells are in an attribute, or in a child where it uses something that is newer than Excel 2007."""
    for rule in list(move.sheet.root.iter(*(f"{{*}}{name}" for name in RULES))):
        children = xml.find_all(rule, "sqref")
        old = rule.get("sqref") or " ".join(child.text or "" for child in children)
        if not (new := move.ranges(old)):
            remove(rule)
            continue
        for child in children:
            child.text = new
        if not children:
            rule.set("sqref", new)
        _refill(formulas_of(rule), _first_cell(old), move.shift.inverse.cell(*_first_cell(new)))


def _first_cell(listed: str) -> tuple[int, int]:
    areas = [Area.parse(each) for each in listed.split()]
    return min(area.top for area in areas), min(area.left for area in areas)


def _refill(formulas: list[Element], written_for: tuple[int, int], wanted_for: tuple[int, int] | None) -> None:
    if wanted_for and wanted_for != written_for:
        down, right = wanted_for[0] - written_for[0], wanted_for[1] - written_for[1]
        change_texts(formulas, lambda text: filler(text, right)(down))


def hyperlinks(move: Move) -> None:
    links = move.sheet.find("hyperlinks", "hyperlink")
    if gone := [link for link in links if not move.ranges(xml.required(link, "ref"))]:
        move.writer.remove_hyperlinks(move.sheet, gone)
    move.follow(move.sheet.find("hyperlinks", "hyperlink"), "ref")


def marked_ranges(move: Move) -> None:
    """Those that may be edited on a protected sheet, that are spared Excel's green flags, or that are watched."""
    move.follow(move.sheet.find("protectedRanges", "protectedRange"), "sqref")
    move.follow(move.sheet.find("ignoredErrors", "ignoredError"), "sqref")
    move.follow(move.sheet.find("cellWatches", "cellWatch"), "r")
    move.follow(move.sheet.find("scenarios", "scenario", "inputCells"), "r")


def sparklines(move: Move) -> None:
    for group in list(move.sheet.root.iter("{*}sparklineGroup")):
        change_texts(group.iter("{*}sqref"), move.ranges)
        lines = xml.find_all(group, "sparklines", "sparkline")
        xml.remove(gone := [each for each in lines if not each.findtext("{*}sqref")])
        if gone == lines:
            remove(group)
