"""Reading a changed workbook back, before it may replace the file."""

from collections.abc import Collection, Iterator, Mapping

from bridge.calculation.recalculation import Recalculation
from bridge.cells.address import Area, address
from bridge.cells.region import Position, Region
from bridge.cells.values import NUMBER, Cell
from bridge.formulas.runs import Formula
from bridge.ooxml.xml import is_well_formed
from bridge.workbook.changes import Content
from bridge.workbook.errors import DidNotReadBack
from bridge.workbook.results import storable
from bridge.workbook.workbook import Workbook
from bridge.workbook.writer import WorkbookWriter

_CHUNK_BYTES = 2**20

Written = Mapping[str, Mapping[tuple[int, int], Content]]
"""What each changed cell should store, by sheet and then by row and column."""


def check_read_back(saved: Workbook, writer: WorkbookWriter, written: Written, recalculation: Recalculation) -> None:
    if part := _faulty_part(saved, writer):
        raise DidNotReadBack(name=saved.path.name, where=part)
    if cell := _faulty_formula(saved, written) or _faulty_value(saved, written, recalculation):
        raise DidNotReadBack(name=saved.path.name, where=f"{cell[0]}!{address(*cell[1:])}")


def _faulty_part(saved: Workbook, writer: WorkbookWriter) -> str | None:
    """Every part is there, and each XML part that differs from the source's is well formed."""
    old, new = (
        {entry.filename: entry.CRC for entry in each.package.archive.infolist()} for each in (writer.source, saved)
    )

    def pieces(part: str) -> Iterator[bytes]:
        with saved.package.open(part) as stream:
            while piece := stream.read(_CHUNK_BYTES):
                saved.job.check()
                yield piece

    for part in writer.package.parts:
        if part not in new:
            return part
        # Pictures are no XML, and Excel itself writes VML that is not well formed.
        if new[part] != old.get(part) and part.lower().endswith((".xml", ".rels")) and not is_well_formed(pieces(part)):
            return part
    return None


def _faulty_formula(saved: Workbook, written: Written) -> Position | None:
    for sheet, contents in written.items():
        if unseen := {cell: content.text for cell, content in contents.items() if isinstance(content, Formula)}:
            for row, column, text in saved.formulas[sheet].within(_around(unseen)):
                if unseen.get((row, column)) == text:
                    del unseen[row, column]
        if unseen:
            return sheet, *min(unseen)
    return None


def _faulty_value(saved: Workbook, written: Written, recalculation: Recalculation) -> Position | None:
    def intended(position: Position) -> Cell:
        content = written.get(position[0], {}).get(position[1:])
        if content is None or isinstance(content, Formula) or position in recalculation.results:
            return storable(recalculation, position)
        return float(content) if isinstance(content, NUMBER) and not isinstance(content, bool) else content

    cells = Region((sheet, *cell) for sheet in written for cell in written[sheet]) | recalculation.affected
    seen = set()
    for position, value in saved.read(cells, as_stored=True):
        if value != intended(position):
            return position
        seen.add(position)
    return next((position for position in cells if position not in seen and intended(position) != ""), None)


def _around(cells: Collection[tuple[int, int]]) -> Area:
    rows, columns = zip(*cells, strict=True)
    return Area(min(rows), min(columns), max(rows), max(columns))
