"""Merged cells, which keep what they show as long as any of them is left."""

from collections import defaultdict
from collections.abc import Iterator

from bridge.cells.address import Area
from bridge.formulas.insertion import Insertion
from bridge.ooxml import xml
from bridge.workbook.references.rewrite import Move
from bridge.workbook.rows import Row, StoredCell, formula_xml
from bridge.workbook.worksheet import area_of

_RowAndColumn = tuple[int, int]


def contents(move: Move) -> None:
    """They are in the first cell. Where another becomes the first, the two change places before the cells move."""
    successors = dict(_successors(move))
    if not successors:
        return
    sheet, held = move.cells.sheet, dict[_RowAndColumn, StoredCell]()
    deleted = ((sheet, *first) for first in successors if not move.cells.cell(*first))
    formulas = move.writer.source.formulas_of(deleted)
    columns = defaultdict[int, list[int]](list)
    for row, column in sorted({*successors, *successors.values()}):
        columns[row].append(column)

    def change(row: Row) -> None:
        for column in columns[row.number]:
            if successor := successors.get(place := (row.number, column)):
                held[successor] = first = row.cells.get(column, StoredCell())
                row.cells[column] = StoredCell(first.attributes)
                row.cells[column].hold("")
                if formula := formulas.get((sheet, *place)):
                    first.hold(formula_xml(move.cells.formula(formula.removeprefix("="), sheet)))
            else:
                row.cells[column] = held.pop(place)

    move.sheet.change_rows(columns, change)


def _successors(move: Move) -> Iterator[tuple[_RowAndColumn, _RowAndColumn]]:
    for old in move.sheet.merges():
        new = move.cells.area(old)
        if new and (first := move.cells.inverse.cell(new.top, new.left)) and first != (old.top, old.left):
            yield (old.top, old.left), first


def ranges(move: Move) -> None:
    cells, every = move.cells, move.sheet.merges()
    gone = []
    for element in move.sheet.find("mergeCells", "mergeCell"):
        old = area_of(element)
        new = cells.stretched(old) if isinstance(cells, Insertion) and _is_a_title(old, cells) else cells.area(old)
        if not new or (new.is_one_cell and not old.is_one_cell):
            gone.append(element)
        elif new != old:
            element.set("ref", str(new))
    xml.remove_from_lists(gone)
    if isinstance(cells, Insertion) and (repeated := list(_repeated(every, cells))):
        move.sheet.merge(repeated)


def _is_a_title(merge: Area, insertion: Insertion) -> bool:
    """Or a footnote: it is as wide as the table. It does not grow to the left, where its text would have to move."""
    body, starts = insertion.body, (block.before for block in insertion.blocks)
    if insertion.axis == "rows" or not body or merge.left in starts:
        return False
    return merge.left <= body.left and body.right <= merge.right and merge.width > 1


def _repeated(merges: list[Area], insertion: Insertion) -> Iterator[Area]:
    """A new record has those of its model, and a new column has that of a heading which takes two rows."""
    by_line, body = defaultdict[tuple[int, int], list[Area]](list), insertion.body
    for merge in merges:
        by_line[insertion.extent(merge)].append(merge)
    for block in insertion.blocks:
        for merge in by_line[block.model or 0, block.model or 0]:
            is_a_heading = insertion.axis == "columns" and body and merge.bottom == body.top - 1
            if (block.records or is_a_heading) and insertion.band.contains(merge):
                yield from (insertion.with_extent(merge, line, line) for line in insertion.lines_of(block))
