"""A change of addresses: where each cell goes, and what becomes of the references to it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bridge.cells.region import Position, Region
from bridge.formulas.runs import Run
from bridge.formulas.tokens import Token, spelled, tokens_of

BROKEN_REFERENCE = "#REF!"


class Relocation:
    """This one moves nothing. One that renames or deletes sheets overrides the first three methods."""

    @property
    def inverse(self) -> "Relocation":
        """Maps a new address to the old one. A new cell has none."""
        return self

    def sheet_name(self, sheet: str) -> str | None:
        """None if the sheet is deleted."""
        return sheet

    def reference(self, token: Token, sheet: str) -> Token:
        """Any token of a formula that stands on `sheet`, as it reads afterwards."""
        return token

    def position(self, position: Position) -> Position | None:
        sheet, row, column = position
        return (name, row, column) if (name := self.sheet_name(sheet)) else None

    def region(self, cells: Region) -> Region:
        moved = Region()
        for sheet in cells.sheets:
            if name := self.sheet_name(sheet):
                for column, rows in cells.columns(sheet).items():
                    moved.add(name, column, column, rows)
        return moved

    def formula(self, text: str, sheet: str) -> str:
        """`sheet` is the one that the formula stands on, to which a reference without a sheet belongs."""
        return spelled([self.reference(token, sheet) for token in tokens_of(text)])

    def alters(self, tokens: list[Token], sheet: str) -> bool:
        """Whether a formula's result may change. That of one whose cells merely get other addresses does not."""
        return any(token.function == "INDIRECT" or self._breaks(token, sheet) for token in tokens)

    def treats_alike(self, run: Run, sheet: str) -> bool:
        """Whether what happens to one formula of the run happens to all, so that only one need be looked at."""
        return True

    def _breaks(self, token: Token, sheet: str) -> bool:
        return is_newly_broken(spelled([token]), spelled([self.reference(token, sheet)]))


@dataclass(frozen=True)
class Relocations(Relocation):
    """Where cells are after several in turn."""

    each: Sequence[Relocation]

    @property
    def inverse(self) -> "Relocations":
        return Relocations([relocation.inverse for relocation in reversed(self.each)])

    def position(self, position: Position) -> Position | None:
        moved: Position | None = position
        for relocation in self.each:
            moved = moved and relocation.position(moved)
        return moved

    def region(self, cells: Region) -> Region:
        for relocation in self.each:
            cells = relocation.region(cells)
        return cells


def is_newly_broken(old: str, new: str) -> bool:
    return new.count(BROKEN_REFERENCE) > old.count(BROKEN_REFERENCE)
