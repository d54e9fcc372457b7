"""Excel repairs a workbook whose calcChain.xml lists a cell that holds no formula. It rebuilds one that is absent."""

import io
import re
import zipfile

import pytest

from tests.support.stored import calculated_workbook, cells_in
from tests.support.zip_parts import parts_of, with_part

CHAIN, LINKS, TYPES = "xl/calcChain.xml", "xl/_rels/workbook.xml.rels", "[Content_Types].xml"
COSTS = [["item", "cost"], ["pen", 10], ["ink", 30], ["tip", 5]]
SUMMED = [*COSTS, ["Total", ("=SUM(B2:B4)", 45)]]
TYPED_ABOVE_A_FORMULA = [*COSTS, ["Total", 45], [], [], ["Printed", ("=1+1", 2)]]


def formula_cells(file):
    return {place for place, cell in cells_in(file, formulas=True).items() if str(cell).startswith("=")}


def as_excel_saves(rows):
    workbook = calculated_workbook(Data=rows)
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/calcChain"
    link = f'<Relationship Id="rId99" Type="{kind}" Target="calcChain.xml"/>'
    content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.calcChain+xml"
    declaration = f'<Override PartName="/{CHAIN}" ContentType="{content_type}"/>'
    workbook = with_part(workbook, LINKS, lambda xml: xml.replace("</Relationships>", f"{link}</Relationships>"))
    workbook = with_part(workbook, TYPES, lambda xml: xml.replace("</Types>", f"{declaration}</Types>"))
    listed = "".join(f'<c r="{place}" i="1"/>' for place in formula_cells(io.BytesIO(workbook)))
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    with zipfile.ZipFile(file := io.BytesIO(workbook), "a") as archive:
        archive.writestr(CHAIN, f'<calcChain xmlns="{namespace}">{listed}</calcChain>')
    return file.getvalue()


@pytest.mark.parametrize(
    ("rows", "edit"),
    [
        (SUMMED, {"cells": {"B5": 45}}),
        (SUMMED, {"clear": "A5:B5"}),
        (SUMMED, {"sql": "SELECT 1", "at": "B5"}),
        (SUMMED, {"append": [["pad", 60]]}),
        (TYPED_ABOVE_A_FORMULA, {"append": [["pad", 60]]}),
        ([*COSTS, ["Total", 45, ("=1+1", 2)]], {"append": [["pad", 60]]}),
    ],
    ids=["overwritten", "cleared", "by a query", "a total moved", "moved below a typed total", "moved beside one"],
)
def test_the_chain_lists_no_cell_whose_formula_has_gone_or_moved(book, rows, edit):
    edited = book(as_excel_saves(rows))
    before = formula_cells(edited.path)
    edited.edit(**edit)
    parts, after = parts_of(edited.path), formula_cells(edited.path)
    assert before - after
    assert set(re.findall(r'r="(\w+)"', parts.get(CHAIN, b"").decode())) <= after
    assert (b"calcChain" in parts[LINKS], b"calcChain" in parts[TYPES]) == (CHAIN in parts, CHAIN in parts)


def test_an_edit_that_leaves_the_formulas_in_place_keeps_the_chain(book):
    edited = book(as_excel_saves(SUMMED))
    edited.edit(cells={"B2": 11})
    assert parts_of(edited.path)[CHAIN] == parts_of(edited.original)[CHAIN]
