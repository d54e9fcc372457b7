"""Ranges as a sheet's rules and names store them."""

from collections.abc import Iterable
from dataclasses import replace

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, OPEN, Area, column_letters, prefix_for
from bridge.formulas.tokens import absolute


def listed_ranges(areas: Iterable[Area]) -> str:
    """As an sqref attribute has them."""
    return " ".join(str(bounded(area)) for area in areas)


def areas_in(listed: str) -> list[Area]:
    return [bounded(Area.parse(each)) for each in listed.split()]


def bounded(area: Area) -> Area:
    """Whole rows and columns end where the sheet does."""
    return replace(area, bottom=min(area.bottom, MAX_ROWS), right=min(area.right, MAX_COLUMNS))


def reference_to(sheet: str, area: Area) -> str:
    return prefix_for(sheet) + absolute(range_name(area))


def range_name(area: Area) -> str:
    """Such as A1:C9, 1:2 or A:A."""
    if area.left == 1 and area.right == OPEN and area.bottom != OPEN:
        return f"{area.top}:{area.bottom}"
    if area.top == 1 and area.bottom == OPEN:
        return f"{column_letters(area.left)}:{column_letters(bounded(area).right)}"
    return str(bounded(area))


def first_cell(areas: Iterable[Area]) -> tuple[int, int]:
    """The cell that a rule's formulas are written for."""
    tops, lefts = zip(*((area.top, area.left) for area in areas), strict=True)
    return min(tops), min(lefts)


def without(areas: Iterable[Area], cuts: Iterable[Area]) -> list[Area]:
    left = list(areas)
    for cut in cuts:
        left = [piece for area in left for piece in area.without(cut)]
    return left
