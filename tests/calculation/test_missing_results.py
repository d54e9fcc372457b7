import io
from datetime import date, timedelta

import openpyxl
import pytest
import xlsxwriter

from bridge.queries.sources import cache, csv_copy
from tests.support.workbooks import workbook_of

ORDERS = [["Item", "Pieces", "Price", "Amount"], ["a", 2, 0.1, "=B2*C2"], ["b", 3, 0.7, "=B3*C3"]]


def with_zeros(rows):
    """As a program that can't calculate leaves them."""
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet("Data")
        for row, cells in enumerate(rows):
            sheet.write_row(row, 0, cells)
    return file.getvalue()


@pytest.mark.parametrize("make", [workbook_of, with_zeros])
def test_they_are_calculated_when_read_or_queried_and_stored_by_any_edit(book, desk, make):
    edited = book(make(ORDERS))
    assert desk.perform("query_tables", sql="SELECT sum(Amount) FROM 'a.xlsx'")["rows"] == [[2.3]]
    read = desk.perform("read_excel", path="a.xlsx")
    assert ([row[3] for row in read["rows"]], "out of date" in str(read["notes"])) == ([0.2, 2.1], False)
    assert edited.path.read_bytes() == edited.original
    edited.edit(cells={"F9": "checked"})
    assert (edited.cells()["D2"], edited.cells()["D3"]) == (0.2, 2.1)


def test_a_result_is_read_in_its_cells_format_and_from_other_sheets(book):
    edited = book(workbook_of(Data=[["=Other!A1+1", '=""', "=Other!A1>1"]], Other=[["=DATE(2025,4,13)"]]))
    loaded = openpyxl.load_workbook(edited.path)
    loaded["Data"]["A1"].number_format = "yyyy-mm-dd"
    loaded.save(edited.path)
    assert edited.read("A1:C1") == [["2025-04-14", None, True]]


def test_a_formula_without_the_array_flag_takes_the_cell_in_its_own_row(book):
    formulas = [
        "=A1:A3*2",
        "=SUM(A1:A3*2)",
        "=SUMPRODUCT(A1:A3*2)",
        "=LOOKUP(2,1/(A1:A3<3),A1:A3)",
        "=_xlfn.SEQUENCE(3)",
    ]
    assert book(workbook_of([[1], [2, *formulas], [3]])).read("B2:F3") == [[4, 4, 12, 2, 1], [None] * 5]


def test_a_tables_column_is_calculated_as_xlsxwriter_spells_it(book):
    with xlsxwriter.Workbook(file := io.BytesIO()) as made:
        columns = [{"header": "n"}, {"header": "Twice", "formula": "=[@n]*2"}]
        made.add_worksheet().add_table("A1:B3", {"columns": columns, "data": [[1], [2]]})
    assert book(file.getvalue()).read("B2:B3") == [[2], [4]]


def test_what_cannot_be_calculated_is_named_with_its_cause(book, desk):
    book(workbook_of(Data=[["=MyMacro()", "=A1+1", "=1+1"]], Other=[["=2+2"]]))
    read, other = (desk.perform("read_excel", path="a.xlsx", range=cells) for cells in ("A1:C1", "Other!A1"))
    assert read["cells"] == [["not yet calculated", "not yet calculated", 2]]
    assert "Data!A1 uses MyMacro, which is not one of Excel's functions" in read["notes"][0]
    assert "MyMacro" not in str(other["notes"])


def test_a_query_of_today_is_not_answered_from_yesterdays_copy(book, desk, monkeypatch):
    class Yesterday(date):
        @classmethod
        def today(cls):
            return date.today() - timedelta(days=1)

    book(workbook_of([["Day", "n"], ["=TODAY()", 1]]))
    loads, load = [], csv_copy.load
    monkeypatch.setattr(csv_copy, "load", lambda *given: loads.append(1) or load(*given))
    with monkeypatch.context() as earlier:
        for module in (cache, csv_copy):
            earlier.setattr(module, "date", Yesterday)
        desk.perform("query_tables", sql="FROM 'a.xlsx'")
    for _ in range(2):
        desk.perform("query_tables", sql="FROM 'a.xlsx'")
    assert len(loads) == 2
