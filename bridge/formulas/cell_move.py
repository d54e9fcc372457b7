"""Cells that change places on one sheet, and the references to them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property

from bridge.cells.address import Area
from bridge.cells.region import Position, Region, span
from bridge.formulas.names import ExcelTable
from bridge.formulas.relocation import BROKEN_REFERENCE, Relocation
from bridge.formulas.runs import Run
from bridge.formulas.table_references import TableRemains, with_what_remains
from bridge.formulas.tokens import Token, edges_of, tokens_of, with_edges

_READS_ADDRESSES = ("ROW", "COLUMN", "OFFSET", "CELL", "FORMULATEXT", "ANCHORARRAY")


@dataclass(frozen=True)
class CellMove(Relocation, ABC):
    sheet: str
    tables: tuple[ExcelTable, ...] = field(default=(), kw_only=True)
    """The sheet's, since formulas name their columns."""

    @property
    @abstractmethod
    def inverse(self) -> "CellMove": ...

    @property
    @abstractmethod
    def deletes_cells(self) -> bool: ...

    @abstractmethod
    def area(self, area: Area) -> Area | None:
        """What a reference to it becomes."""

    @abstractmethod
    def pieces(self, area: Area) -> list[Area]:
        """Where its cells are afterwards, with any new ones among them."""

    @abstractmethod
    def disturbs(self, area: Area) -> bool:
        """Whether it gains or loses cells, or has them in another order, rather than staying or moving as a whole."""

    def stretched(self, area: Area) -> Area | None:
        """With any new cells at its edge that take after its own."""
        return self.area(area)

    def cell(self, row: int, column: int) -> tuple[int, int] | None:
        moved = self.area(Area(row, column, row, column))
        return (moved.top, moved.left) if moved else None

    def position(self, position: Position) -> Position | None:
        sheet, row, column = position
        if sheet != self.sheet:
            return position
        return (sheet, *cell) if (cell := self.cell(row, column)) else None

    def reference(self, token: Token, sheet: str) -> Token:
        if token.kind in ("table", "name") and self._remains:
            return with_what_remains(token, self._remains, is_on_their_sheet=sheet == self.sheet)
        if not token.is_on(self.sheet, sheet):
            return token
        new = self.area(old := Area.parse(token.text))
        return token if new == old else pointing_at(token, new)

    def alters(self, tokens: list[Token], sheet: str) -> bool:
        if any(map(self.leaves_behind, tokens)):
            return True
        own = [Area.parse(token.text) for token in tokens if token.is_on(self.sheet, sheet)]
        is_concerned = bool(own) or sheet == self.sheet
        # A colon of its own makes a range of what stands on either side, as in A1:INDEX(A:A,9).
        return any(map(self.disturbs, own)) or any(
            token.function == "INDIRECT" or (is_concerned and (token.function in _READS_ADDRESSES or token.text == ":"))
            for token in tokens
        )

    def leaves_behind(self, token: Token) -> bool:
        """A reference to a span of sheets, such as Jan:Dec!B5, can't follow cells that move on one of them."""
        if token.kind != "area" or token.is_external or ":" not in token.prefix:
            return False
        return self.area(area := Area.parse(token.text)) != area

    def treats_alike(self, run: Run, sheet: str) -> bool:
        reads_it = any(token.is_on(self.sheet, sheet) or ":" in token.prefix for token in tokens_of(run.text))
        return sheet != self.sheet and not reads_it

    def remains_of(self, table: ExcelTable) -> TableRemains:
        whole = table.area
        if not self.area(whole):
            return TableRemains(table, [], has_totals=False)
        columns = enumerate(table.columns, whole.left)
        left = [name for column, name in columns if self.area(replace(whole, left=column, right=column))]
        return TableRemains(table, left, table.has_totals and bool(self.area(replace(whole, top=whole.bottom))))

    @cached_property
    def _remains(self) -> list[TableRemains]:
        """Empty if no table loses anything."""
        every = list(map(self.remains_of, self.tables))
        return [] if all(each.is_whole for each in every) else every


@dataclass(frozen=True)
class Paste(CellMove):
    """Cut and paste: the cells leave empty ones behind, and take the place of those that were at the target."""

    source: Area
    target: Area

    @cached_property
    def inverse(self) -> "Paste":
        return replace(self, source=self.target, target=self.source)

    @property
    def deletes_cells(self) -> bool:
        return True

    @property
    def distance(self) -> tuple[int, int]:
        """Down and to the right."""
        return self.target.top - self.source.top, self.target.left - self.source.left

    def area(self, area: Area) -> Area | None:
        """As in Excel, a range of which one whole edge is moved outwards stretches with it."""
        if self.source.contains(area):
            return area.moved(*self.distance)
        part = area.within(self.source)
        if self.target.contains(area) and not part:
            return None
        if not part or area.is_open:
            return area
        (down, right), moved = self.distance, part.moved(*self.distance)
        if not right and part.width == area.width:
            top = moved.top if down < 0 and part.top == area.top else area.top
            return replace(
                area, top=top, bottom=moved.bottom if down > 0 and part.bottom == area.bottom else area.bottom
            )
        if not down and part.height == area.height:
            left = moved.left if right < 0 and part.left == area.left else area.left
            return replace(area, left=left, right=moved.right if right > 0 and part.right == area.right else area.right)
        return area

    def pieces(self, area: Area) -> list[Area]:
        if area.contains(self.source) and area.contains(self.target):
            return [area]
        staying = [piece for rest in area.without(self.source) for piece in rest.without(self.target)]
        return [*staying, part.moved(*self.distance)] if (part := area.within(self.source)) else staying

    def disturbs(self, area: Area) -> bool:
        return not self.source.contains(area) and (area.overlaps(self.source) or area.overlaps(self.target))

    def region(self, cells: Region) -> Region:
        (down, right), source = self.distance, self.source
        moved = cells - Region.of_area(self.sheet, source) - Region.of_area(self.sheet, self.target)
        for column, rows in cells.columns(self.sheet).items():
            if source.left <= column <= source.right:
                cut = rows & span(source.top, source.bottom)
                moved.add(self.sheet, column + right, column + right, cut << down if down > 0 else cut >> -down)
        return moved


def pointing_at(reference: Token, area: Area | None) -> Token:
    """With each $ where it was."""
    if area is None:
        return Token("error", BROKEN_REFERENCE, reference.prefix)
    text = reference.text
    # A:C names no rows, and filling a formula can turn a range such as B$5:B6 into B$5:B4.
    if rows := edges_of(text, "rows"):
        text = with_edges(text, "rows", sorted([area.top, area.bottom], reverse=rows[0] > rows[-1]))
    if columns := edges_of(text, "columns"):
        text = with_edges(text, "columns", sorted([area.left, area.right], reverse=columns[0] > columns[-1]))
    return reference._replace(text=text)
