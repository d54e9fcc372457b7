"""What the holders of references work with: one relocation of one workbook."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from operator import attrgetter

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area
from bridge.cells.notes import first_cells
from bridge.cells.region import Region
from bridge.formulas.cell_move import CellMove
from bridge.formulas.relocation import Relocation, is_newly_broken
from bridge.formulas.shift import Axis, Shift
from bridge.formulas.tokens import filler
from bridge.language import Text
from bridge.notes import Note, joined, listed, warning
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.workbook.features.ranges import areas_in, bounded, first_cell, listed_ranges
from bridge.workbook.formula_places import Place
from bridge.workbook.worksheet import Worksheet
from bridge.workbook.writer import WorkbookWriter


@dataclass
class Broken:
    """What gets a new #REF!."""

    cells: Region = field(default_factory=Region)
    """At their old addresses."""
    names: list[str] = field(default_factory=list)
    others: list[tuple[Text, str]] = field(default_factory=list)
    """What each is, such as a chart, with its sheet if that is known."""

    def __bool__(self) -> bool:
        return bool(self.cells or self.names or self.others)

    def warning(self) -> Note:
        cells = [first_cells(self.cells)] if self.cells else []
        others = [joined([kind, sheet] if sheet else [kind], " on ", "：") for kind, sheet in self.others]
        things = listed([*cells, *self.names, *others], 10)
        return warning("broken", "These get #REF!: {things}.", "以下引用将变为 #REF!：{things}。", things=things)


@dataclass
class Rewrite:
    writer: WorkbookWriter
    relocation: Relocation
    broken: Broken = field(default_factory=Broken)

    def formula(self, text: str, sheet: str, holder: Text) -> str:
        """The new text of a formula that stands on `sheet`."""
        new = self.relocation.formula(text, sheet)
        if is_newly_broken(text, new) and (holder, sheet) not in self.broken.others:
            self.broken.others.append((holder, sheet))
        return new

    def places(self, places: Iterable[Place], sheet: str) -> None:
        for place in places:
            place.put(self.formula(place.formula, sheet, place.holder))


class Move(Rewrite):
    """For what is tied to places on the sheet whose cells move."""

    def __init__(self, writer: WorkbookWriter, cells: CellMove, broken: Broken) -> None:
        super().__init__(writer, cells, broken)
        self.cells = cells

    @property
    def sheet(self) -> Worksheet:
        return self.writer.worksheet(self.cells.sheet)

    @property
    def is_sideways(self) -> bool:
        return isinstance(self.cells, Shift) and self.cells.axis == "columns"

    def linked(self, *kinds: str) -> list[Element]:
        """The sheet's parts of these kinds."""
        package = self.writer.package
        return [package.xml(part) for kind in kinds for part in package.linked(self.sheet.part, kind)]

    def of_whole(self, axis: Axis) -> Shift | None:
        """The move, if it is one of whole rows or of whole columns."""
        cells = self.cells
        return cells if isinstance(cells, Shift) and cells.axis == axis and cells.moves_whole_lines else None

    def pieces(self, area: Area) -> list[Area]:
        return [
            bounded(piece) for piece in self.cells.pieces(area) if piece.top <= MAX_ROWS and piece.left <= MAX_COLUMNS
        ]

    def range(self, text: str) -> str:
        """Empty if nothing is left of it."""
        new = self.cells.area(old := Area.parse(text))
        return text if new == old else str(bounded(new)) if new else ""

    def ranges(self, text: str, *, takes_in: bool = False) -> str:
        """What becomes of a list such as A1:B2 D4. It may take in new cells at its edges."""
        old, new = areas_in(text), list[Area]()
        for area in old:
            pieces = self.pieces(area)
            stretched = self.cells.stretched(area) if takes_in else None
            new += [stretched] if stretched and stretched != self.cells.area(area) else pieces
        return text if new == old else listed_ranges(_joined(new) if len(old) > 1 else new)

    def follow(self, elements: Iterable[Element], attribute: str) -> None:
        """For elements that belong to the cells in that attribute, and go when those do."""
        moved, gone = self.ranges if attribute == "sqref" else self.range, []
        for element in elements:
            if cells := moved(xml.required(element, attribute)):
                element.set(attribute, cells)
            else:
                gone.append(element)
        xml.remove_from_lists(gone)

    def filled_places(self, places: Iterable[Place], old: list[Area], new: list[Area]) -> None:
        """For formulas that hold for all these cells, and are written as for the first."""
        for place in places:
            place.put(self._filled(place.formula, old, new, place.holder))

    def _filled(self, text: str, old: list[Area], new: list[Area], holder: Text) -> str:
        """A cell beside the change may fare otherwise than the rest, so a few are tried, and most decide."""
        sheet, (top, left), (new_top, new_left) = self.cells.sheet, first_cell(old), first_cell(new)
        outcomes = Counter[str]()
        for row, column in _some_cells(max(new, key=lambda area: area.height * area.width)):
            if origin := self.cells.inverse.cell(row, column):
                there = self.cells.formula(filler(text, origin[1] - left)(origin[0] - top), sheet)
                outcomes[filler(there, new_left - column)(new_top - row)] += 1
        sound = (each for each, _ in outcomes.most_common() if not is_newly_broken(text, each))
        return next(sound, None) or self.formula(text, sheet, holder)


def _joined(areas: list[Area]) -> list[Area]:
    """Those that an earlier move parted, and that meet again, are one. Or a rule would fall into ever more pieces."""
    for in_order in (attrgetter("left", "right", "top"), attrgetter("top", "bottom", "left")):
        joined = list[Area]()
        for area in sorted(areas, key=in_order):
            both = replace(joined[-1], bottom=area.bottom, right=area.right) if joined else area
            if joined and both.contains(joined[-1]) and both.without(joined[-1]) == [area]:
                joined[-1] = both
            else:
                joined.append(area)
        areas = joined
    return areas


def _some_cells(area: Area) -> list[tuple[int, int]]:
    """From one corner to the other."""
    return [(area.top + (area.height - 1) * at // 4, area.left + (area.width - 1) * at // 4) for at in range(5)]
