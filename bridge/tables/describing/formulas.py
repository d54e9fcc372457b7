"""A sheet's formulas, each given once with all the cells that it was filled or copied into."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bridge.cells.address import MAX_ROWS, Area, address
from bridge.cells.region import Region
from bridge.formulas.display import as_typed
from bridge.formulas.runs import FormulaKind, Run
from bridge.formulas.tokens import filler
from bridge.notes import Note, Phrase, Quote, listed, note, phrase
from bridge.tables.blocks import Line
from bridge.tables.describing.grid import Facts, given
from bridge.tables.describing.ranges import region_named, some_of
from bridge.tables.sheet import Sheet


@dataclass
class FilledFormula:
    areas: list[Area]
    """One under another, in the same columns."""
    text: str
    """As the file stores it in the first cell."""
    kind: FormulaKind
    is_one_formula: bool
    """Whether its results fill the area, which otherwise has a copy of it in each cell."""

    @property
    def spills(self) -> bool:
        return self.is_one_formula and self.kind == "dynamic"

    @property
    def place(self) -> str:
        """The cells that it is typed in."""
        return address(self.areas[0].top, self.areas[0].left) if self.spills else some_of(self.areas)

    @property
    def typed(self) -> str:
        return as_typed(self.text, self.kind)


def runs_of(sheet: Sheet, last_row: int = MAX_ROWS) -> list[Run]:
    """Empty for a format whose formulas can't be read."""
    return sheet.scan_formulas(last_row).runs if sheet.scan_formulas else []


def blocks_in(runs: Iterable[Run], area: Area) -> list[FilledFormula]:
    """Those that reach into the area, in reading order. Each has one range."""
    reaching = (each for each in _joined_across(runs) if each.areas[0].overlaps(area))
    return sorted(reaching, key=lambda each: (each.areas[0].top, each.areas[0].left))


def formulas_in(runs: Iterable[Run], area: Area) -> list[FilledFormula]:
    """The same, but empty rows and subtotals don't part a formula's copies."""
    found: dict[object, FilledFormula] = {}
    for formula in blocks_in(runs, area):
        [block] = formula.areas
        in_first_row = filler(formula.text)(1 - block.top)
        key = block if formula.is_one_formula else (block.left, block.right, formula.kind, in_first_row)
        if key in found:
            found[key].areas.append(block)
        else:
            found[key] = formula
    return list(found.values())


def formula_facts(formulas: Sequence[FilledFormula]) -> Facts:
    spilled = [str(each.areas[0]) for each in formulas if each.spills]
    return {"formulas": {each.place: each.typed for each in formulas}} | given(spilled=spilled)


def formulas_note(formulas: Sequence[FilledFormula], most: int) -> Iterator[Note]:
    def told(formula: FilledFormula) -> Phrase:
        place, area = formula.place, formula.areas[0]
        en, zh = (f" (spills over {area})", f"（溢出到 {area}）") if formula.spills else ("", "")
        return phrase(f"{place} {{text}}{en}", f"{place} {{text}}{zh}", text=Quote(formula.typed, "text"))

    if formulas:
        shown = listed(map(told, formulas[:most]), most, len(formulas))
        yield note("formulas", "Formulas: {formulas}", "公式：{formulas}", formulas=shown)


def blank_results(runs: Iterable[Run], area: Area, lines: Iterable[Line]) -> str:
    """The cells of the area that look empty but hold a formula. `lines` are all its rows that show anything."""
    with_formulas = Region()
    for cells in filter(None, (run.area.within(area) for run in runs)):
        with_formulas.add_area("", cells)
    if not with_formulas:
        return ""
    return region_named(with_formulas - Region(("", line.number, at + 1) for line in lines for at in line.filled))


def _joined_across(runs: Iterable[Run]) -> list[FilledFormula]:
    """Each has one area."""
    found: list[FilledFormula] = []
    for run in sorted(runs, key=lambda run: (run.top, run.bottom, run.column)):
        if found and _continues(found[-1], run):
            found[-1].areas = [Area(run.top, found[-1].areas[0].left, run.bottom, run.column)]
        else:
            found.append(FilledFormula([run.area], run.text, run.kind, is_one_formula=run.array is not None))
    return found


def _continues(formula: FilledFormula, run: Run) -> bool:
    [area] = formula.areas
    is_beside = (area.top, area.bottom, area.right + 1, formula.kind) == (run.top, run.bottom, run.column, run.kind)
    return is_beside and not (formula.is_one_formula or run.array) and filler(formula.text, area.width)(0) == run.text
