import re

import openpyxl
import pytest

from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.stored import calculated_workbook, cells_in
from tests.support.workbooks import workbook_of
from tests.support.zip_parts import parts_of, with_part

SALES = [["华东", 10], ["华南", 20], ["华东", 30], ["华北", 40]]
SHEET, METADATA = "xl/worksheets/sheet1.xml", "xl/metadata.xml"


def xml_of(edited, cell):
    return re.search(rf'<c r="{cell}".*?(?:/>|</c>)', parts_of(edited.path)[SHEET].decode())[0]


def spilling(book):
    edited = book(workbook_of(SALES))
    formulas = {"D1": "=UNIQUE(A1:A4)", "E1": "=SUMIF(A:A,D1#,B:B)", "G1": "=COUNTA(D1:D9)"}
    edited.edit(cells={place: {"formula": text} for place, text in formulas.items()})
    return edited


def test_a_spill_is_stored_as_excel_stores_it(book):
    edited = spilling(book)
    assert edited.read("D1:G4") == [
        ["华东", 40, None, 3],
        ["华南", 20, None, None],
        ["华北", 40, None, None],
        [None] * 4,
    ]
    assert xml_of(edited, "E1") == (
        '<c r="E1" cm="1"><f t="array" ref="E1:E3">SUMIF(A:A,_xlfn.ANCHORARRAY(D1),B:B)</f><v>40</v></c>'
    )
    assert xml_of(edited, "E2") == '<c r="E2"><v>20</v></c>'
    parts = parts_of(edited.path)
    assert b'fDynamic="1"' in parts[METADATA]
    assert b"sheetMetadata+xml" in parts["[Content_Types].xml"]
    assert b"metadata.xml" in parts["xl/_rels/workbook.xml.rels"]


def test_a_spill_grows_and_shrinks_with_its_inputs(book):
    edited = spilling(book)
    edited.edit(cells={"A3": "西南"})
    assert (edited.read("D3:E4"), edited.read("G1")) == ([["西南", 30], ["华北", 40]], [[4]])
    edited.edit(cells={"A2:A4": "华东"})
    assert {cell: value for cell, value in edited.cells().items() if cell[0] > "B"} == {
        "D1": "华东",
        "E1": 100,
        "G1": 1,
    }
    assert 'ref="E1"' in xml_of(edited, "E1")


def test_replacing_the_formula_takes_its_spill_away_and_typing_into_the_spill_is_refused(book):
    edited = spilling(book)
    assert "part of the array formula in D1:D3" in edited.refuses(cells={"D2": "x"})
    edited.edit(cells={"E1": None, "D1": {"formula": "=SEQUENCE(2)"}})
    assert edited.read("D1:G3") == [[1, None, None, 2], [2, None, None, None], [None] * 4]


@pytest.mark.parametrize(
    "block",
    [
        lambda sheet: sheet.write("D3", "mine"),
        lambda sheet: sheet.write_formula("D3", '="mi"&"ne"', None, "mine"),
        lambda sheet: sheet.write_formula("D3", "=MyMacro()", None, ""),
        lambda sheet: sheet.write_dynamic_array_formula("C3:D3", "={0,0}", None, 0),
        lambda sheet: sheet.merge_range("D3:E3", ""),
        lambda sheet: sheet.add_table("D1:D5"),
    ],
    ids=["a value", "a formula", "a macro", "another spill", "a merge", "a table"],
)
def test_a_spill_never_overwrites_what_is_in_its_way(book, block):
    edited = book(calculated_workbook(lambda book: block(book.worksheets()[0]), Data=SALES))
    before = edited.cells()
    result = edited.edit(cells={"D2": {"formula": "=B1:B4*2"}, "G1": {"formula": "=ISERROR(D2)"}})
    assert "Data!D2 shows #SPILL!" in result["warnings"][0]
    assert {each["cell"]: each["after"] for each in result["changed"]} == {"G1": True, "D2": "#SPILL!"}
    assert (edited.read("D2"), edited.cells()) == ([["#SPILL!"]], before | {"G1": True})


def test_a_blocked_spill_comes_out_once_there_is_room(book):
    edited = book(workbook_of([[1], [2, "mine"]]))
    edited.edit(cells={"B1": {"formula": "=A1:A2*2"}})
    edited.edit(clear="B2")
    assert edited.cells() == {"A1": 1, "A2": 2, "B1": 2, "B2": 4}


def test_a_spill_that_excel_found_blocked_comes_out_too(book):
    def add_blocked(book):
        book.worksheets()[0].write_dynamic_array_formula("B1", "=A1:A2*2", None, "#VALUE!")

    edited = book(with_part(calculated_workbook(add_blocked, Data=[[1], [2, "mine"]]), SHEET, as_an_error))
    edited.edit(clear="B2")
    assert edited.read("B1:B2") == [[2], [4]]


def as_an_error(xml):
    return re.sub(r'<c r="B1"[^>]*>', '<c r="B1" cm="1" t="e">', xml)


def test_a_spill_of_random_numbers_is_read_as_it_stands(book):
    edited = book(workbook_of([[1]]))
    edited.edit(cells={"B1": {"formula": "=RANDARRAY(3,1,1,999,TRUE)"}})
    numbers = edited.read("B1:B3")
    edited.edit(cells={"C1": {"formula": "=SUM(B1#)"}})
    assert (edited.read("B1:B3"), edited.read("C1")) == (numbers, [[sum(each for [each] in numbers)]])


def test_a_spill_over_all_the_records_takes_in_appended_ones(book):
    edited = book(workbook_of(Data=[["区域", "金额"], *SALES], List=[]))
    edited.edit(cells={"List!A1": {"formula": "=UNIQUE(Data!A2:A5)"}})
    edited.edit(sheet="Data", append=[["西南", 5]])
    assert edited.read("List!A1:A4") == [["华东"], ["华南"], ["华北"], ["西南"]]


def test_a_whole_column_takes_in_a_spill_that_reaches_under_the_last_row(book):
    edited = book(workbook_of([[1]]))
    edited.edit(cells={"B1": {"formula": "=SEQUENCE(9)"}, "C1": {"formula": "=SUM(FILTER(B:B,B:B>7))"}})
    assert edited.read("C1") == [[17]]


def test_a_filled_array_formula_goes_on_into_appended_rows(book):
    edited = book(workbook_of([["Code", "Digits"], ["12"], ["345"]]))
    edited.edit(cells={"B2:B3": {"formula": "=SUM(--MID(A2,SEQUENCE(LEN(A2)),1))"}})
    edited.edit(append=[{"Code": "99"}])
    assert edited.read("B2:B4") == [[3], [12], [18]]
    assert 'cm="1"><f t="array" ref="B4">' in xml_of(edited, "B4")


def test_metadata_that_is_there_for_pictures_stays_beside_the_new(book):
    rich = (
        '<metadata xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><metadataTypes count="1">'
        '<metadataType name="XLRICHVALUE" minSupportedVersion="120000"/></metadataTypes>'
        '<futureMetadata name="XLRICHVALUE" count="1"><bk/></futureMetadata>'
        '<valueMetadata count="1"><bk><rc t="1" v="0"/></bk></valueMetadata></metadata>'
    )
    edited = book(with_part(spilling(book).path.read_bytes(), METADATA, lambda _: rich))
    for place in ("I1", "J1"):
        edited.edit(cells={place: {"formula": "=SEQUENCE(2)"}})
    metadata = parts_of(edited.path)[METADATA].decode()
    assert re.findall(r'<(\w+Metadata|metadataType|rc) (?:xmlns:\S+ )?(?:name|t|count)="(\w+)"', metadata) == [
        *[("metadataType", "XLRICHVALUE"), ("metadataType", "XLDAPR")],
        *[("futureMetadata", "XLRICHVALUE"), ("futureMetadata", "XLDAPR")],
        *[("cellMetadata", "1"), ("rc", "2"), ("valueMetadata", "1"), ("rc", "1")],
    ]


def test_structured_references_are_calculated_in_a_table_and_outside_it(book):
    def add_table(book):
        columns = [{"header": name} for name in ("区域", "金额", "Half")]
        book.worksheets()[0].add_table("A1:C5", {"name": "Sales", "columns": columns, "data": SALES})

    edited = book(calculated_workbook(add_table, Data=[]))
    formulas = {
        "C2:C5": "=[@金额]/2",
        "E1": '=FILTER(Sales[Half],Sales[区域]="华东")',
        "F1": '=SUM(INDIRECT("Sales[金额]"))',
    }
    edited.edit(cells={place: {"formula": text} for place, text in formulas.items()})
    assert (edited.read("C5"), edited.read("E1:F2")) == ([[20]], [[5, 100], [15, None]])


@needs_libreoffice
def test_libreoffice_calculates_the_same_from_the_flags(book, tmp_path):
    edited = book(workbook_of(SALES))
    formulas = {"D1": "=B1:B4*2", "E1": '=SUM(IF(A1:A4="华东",B1:B4))', "F1": "=TRANSPOSE(A1:A2)"}
    edited.edit(cells={place: {"formula": text} for place, text in formulas.items()})
    openpyxl.load_workbook(edited.path).save(bare := tmp_path / "bare.xlsx")  # That drops the formulas' results.
    assert cells_in(converted([bare], "xlsx", tmp_path / "out")[0]) == edited.cells()
    assert [edited.cells()[cell] for cell in ("D4", "E1", "G1")] == [80, 40, "华南"]
