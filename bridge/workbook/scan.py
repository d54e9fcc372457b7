"""Reading cells with all that is needed to write them again: their styles, formulas and runs of text."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from bridge.cells.address import Area, column_number
from bridge.cells.region import Region
from bridge.cells.values import Cell
from bridge.formulas.runs import Formula, Run
from bridge.ooxml import xml
from bridge.workbook.changes import LiteralText
from bridge.workbook.results import missing_results, with_results
from bridge.workbook.rich_text import RichText, shared_rich_texts
from bridge.workbook.sheet_xml import ANY_CELL, attributes_of, inline_text_pattern, last_row_in, value_pattern
from bridge.workbook.workbook import Workbook

_PLAIN_CONTENT = re.compile(f"{value_pattern()}|{inline_text_pattern()}")


class FoundCell(NamedTuple):
    row: int
    column: int
    style: int
    value: Cell
    """What is stored as text is a LiteralText. A plain str is a number that reads as a code, such as 00042."""
    formula: Formula | None
    is_calculated: bool
    """Also where an array formula of another cell fills it."""


def scan_cells(workbook: Workbook, sheet: str, area: Area, *, as_stored: bool = False) -> Iterator[FoundCell]:
    """In reading order, with the empty ones that have a style. As stored, a date is its number."""
    formulas, rich = workbook.formulas[sheet], _rich_texts(workbook)
    runs: dict[tuple[int, int], Run] = {}
    arrays = Region()
    for run in (each for each in formulas.runs if each.area.overlaps(area)):
        runs.update(((row, run.column), run) for row in range(max(run.top, area.top), min(run.bottom, area.bottom) + 1))
        if run.array:
            arrays.add_area(sheet, run.array)
    in_arrays = arrays.flags(sheet)
    with closing(workbook.chunks(sheet)) as stored:
        for chunk in with_results(stored, sheet, missing_results(workbook)) if formulas.without_results else stored:
            last_row = last_row_in(chunk)
            for letters, digits, attributes, content in ANY_CELL.findall(chunk) if last_row >= area.top else ():
                if area.holds(row := int(digits), column := column_number(letters)):
                    value = _value(workbook, attributes, content, rich, as_stored=as_stored)
                    formula = Formula(own.at(row), own.kind) if (own := runs.get((row, column))) else None
                    is_calculated = bool(formula) or in_arrays.get(column, "")[row : row + 1] == "1"
                    yield FoundCell(
                        row, column, int(attributes_of(attributes).get("s", 0)), value, formula, is_calculated
                    )
            if last_row >= area.bottom:
                return


def _value(workbook: Workbook, attributes: str, content: str, rich: dict[int, RichText], *, as_stored: bool) -> Cell:
    if not content:
        return ""
    plain = _PLAIN_CONTENT.fullmatch(content)
    value, text = plain.groups("") if plain else ("", "")
    if rich and value and attributes_of(attributes).get("t") == "s" and int(value) in rich:
        return rich[int(value)]
    if not plain and "<r>" in content:
        return RichText.of(xml.find_all(xml.parse(f"<c>{content}</c>"), "is")[0])
    cell = workbook.cell_reader.cell(attributes, value, text, content, as_stored=as_stored)
    is_text = isinstance(cell, str) and attributes_of(attributes).get("t", "n") != "n"
    return LiteralText(cell) if is_text else cell


def _rich_texts(workbook: Workbook) -> dict[int, RichText]:
    for part in workbook.package.linked(workbook.part, "sharedStrings"):
        if b"rPr" in workbook.package.read(part):
            with workbook.package.open(part) as stream:
                return shared_rich_texts(stream)
    return {}
