"""What is laid over ranges of cells: rules, links, marks and sparklines."""

from bridge.formulas.insertion import Insertion
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.workbook.features.ranges import areas_in
from bridge.workbook.features.rules import cells_of, set_cells_of
from bridge.workbook.formula_places import places_in
from bridge.workbook.references.rewrite import Move


def rules(move: Move) -> None:
    for name in ("conditionalFormatting", "dataValidation"):
        gone = []
        for rule in move.sheet.root.iter(f"{{*}}{name}"):
            old = cells_of(rule)
            if not (new := move.ranges(old, takes_in=_takes_in_new_lines(move, rule))):
                gone.append(rule)
                continue
            set_cells_of(rule, new)
            move.filled_places(places_in(rule), areas_in(old), areas_in(new))
        xml.remove_from_lists(gone)


def _takes_in_new_lines(move: Move, rule: Element) -> bool:
    """A new column is for something else than its neighbour, and must not be held to that one's list."""
    return not (isinstance(move.cells, Insertion) and move.is_sideways and xml.local_name(rule) == "dataValidation")


def hyperlinks(move: Move) -> None:
    links = move.sheet.find("hyperlinks", "hyperlink")
    if gone := [link for link in links if not move.range(xml.required(link, "ref"))]:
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
        for cell in group.iter("{*}sqref"):
            cell.text = cell.text and move.range(cell.text)
        lines = xml.find_all(group, "sparklines", "sparkline")
        xml.remove(gone := [each for each in lines if not each.findtext("{*}sqref")])
        if gone == lines:
            xml.remove_from_lists([group])
