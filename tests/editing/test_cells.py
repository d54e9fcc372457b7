import re
from datetime import date, datetime, time

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from bridge.protocol.entries import ToolRun
from bridge.workbook import patch
from tests.support.stored import calculated_workbook, cells_by_calamine
from tests.support.workbooks import workbook_of
from tests.support.zip_parts import parts_changed, parts_of, with_part

SHEET = "xl/worksheets/sheet1.xml"
PLAIN = calculated_workbook(Data=[["item", "cost"], ["pen", 2], [], ["ink", 5]], Other=[["kept"]])


def styled(book):
    sheet, money = book.get_worksheet_by_name("Data"), book.add_format({"num_format": "0.00", "italic": True})
    sheet.write("B2", 2, money)
    sheet.set_column("D:F", 20, book.add_format({"num_format": "0%"}))
    sheet.write("C2", None, book.add_format({"num_format": "@"}))


def test_one_cell_changes_one_part_and_is_shown_before_and_after(book, desk):
    result = book(PLAIN).edit(cells={"b2": 3.5})
    assert result["changed"] == [{"change": "changed", "sheet": "Data", "cell": "B2", "before": 2, "after": 3.5}]
    assert parts_changed(PLAIN, desk.root / "a.xlsx") == {SHEET}
    view = next(event.entry.view for event in reversed(desk.events) if isinstance(event.entry, ToolRun))
    assert (view.rows, view.is_open) == ([["B2", "2", "3.5"]], True)
    desk.undo()
    assert (desk.root / "a.xlsx").read_bytes() == PLAIN


def test_a_cell_keeps_its_style_and_a_new_one_takes_its_columns(book):
    edited = book(calculated_workbook(styled, Data=[["a"]]))
    edited.edit(cells={"B2": 7, "E9": 0.5, "C2": "2025-04-14", "A5": "2025-04-14", "G1": 13800138000123})
    sheet = openpyxl.load_workbook(edited.path).active
    assert [(sheet[place].value, sheet[place].number_format) for place in ("B2", "E9", "C2", "A5", "G1")] == [
        (7, "0.00"),
        (0.5, "0%"),
        ("2025-04-14", "@"),
        (datetime(2025, 4, 14), "yyyy-mm-dd"),
        (13800138000123, "0"),
    ]
    assert (sheet["B2"].font.i, sheet.column_dimensions["A"].width) == (True, 12)


def test_text_stays_text_and_the_model_is_told_if_it_may_have_meant_more(book):
    texts = {"A1": "=1+1", "A2": "00123", "A3": "1,234.50", "A4": "110101199003071234", "A5": ' <a>&"\n'}
    edited = book(PLAIN)
    notes = edited.edit(cells=texts | {"A6": 110101199003071234})["notes"]
    assert edited.cells(formulas=True).items() >= (texts | {"A6": "110101199003071234"}).items()
    assert b"<f" not in parts_of(edited.path)[SHEET]
    assert [note for note in notes if "A1, A3." in note or "alter it: A6" in note] == [notes[0], notes[2]]


def test_ranges_are_filled_cleared_and_given_blocks_on_any_sheet(book):
    edited = book(PLAIN)
    edited.edit(cells={"D1:E2": 0, "G1": [[1, 2], [3]], "J1:J2": [8, 9], "A4": None, "Other!B1": "x"}, clear="B:B")
    zeros = dict.fromkeys(["D1", "E1", "D2", "E2"], 0)
    assert edited.cells() == {"A1": "item", "A2": "pen", "G1": 1, "H1": 2, "G2": 3, "J1": 8, "J2": 9} | zeros
    assert edited.cells("Other") == {"A1": "kept", "B1": "x"}


def test_formats_change_only_what_they_name(book):
    edited = book(calculated_workbook(styled, Data=[["a", "b"], [1]]))
    money = '#,##0.00"元"'
    edited.edit(formats={"1:1": {"bold": True, "fill": "yellow"}, "B2": {"number_format": money}, "E:E": {"width": 33}})
    edited.edit(formats={"A1": {"bold": False, "fill": "none"}})
    sheet = openpyxl.load_workbook(edited.path).active
    assert [(cell.font.b, cell.fill.fgColor.rgb) for cell in sheet[1][:2]] == [(False, "00000000"), (True, "FFFFFF00")]
    assert (sheet["B2"].value, sheet["B2"].number_format, sheet["B2"].font.i) == (2, money, True)
    columns = [sheet.column_dimensions[letter] for letter in "DEF"]
    assert [(int(each.width), each.number_format) for each in columns] == [(20, "0%"), (33, "0%"), (20, "0%")]


def test_a_querys_result_goes_in_at_a_cell_without_its_header(book, desk):
    desk.write({"sales.csv": "region,day,amount\nEast,2025/4/1,0.1\nEast,2025/4/2,0.2\nWest,2025/4/3,5\n"})
    edited, sql = book(PLAIN), "SELECT region, max(day), sum(amount) FROM 'sales.csv' GROUP BY 1 ORDER BY 1"
    assert edited.edit(sql=sql, at="A2:C4")["sources"][0]["rows_read"] == 3
    assert edited.read("A2:C4") == [["East", "2025-04-02", 0.3], ["West", "2025-04-03", 5], [None] * 3]
    assert "2 by 3 values do not fit A2:C2" in edited.refuses(sql=sql, at="A2:C2")
    assert "sql and at go together" in edited.refuses(sql=sql)


@pytest.mark.parametrize(("rows", "left", "total"), [(0, "A2:B4", 0), (1, "A3:B4", 0), (2, "A4:B4", 2)])
def test_a_shorter_result_leaves_nothing_of_an_earlier_one_unasked(book, rows, left, total):
    edited = book(calculated_workbook(Data=[["n", "twice"], [], [], [], ["Total", ("=SUM(B2:B4)", 0)]]))
    sql = "SELECT range, range * 2 FROM range({})".format
    for _ in range(2):
        edited.edit(sql=sql(3), at="A2")
    message = edited.refuses(sql=sql(rows), at="A2")
    assert message.startswith(f"Data!{left}, directly under the result")
    assert "Give at as A2:B4 to empty" in message
    edited.edit(sql=sql(rows), at="A2", clear="A2:B4")
    assert edited.cells()["B5"] == total


def test_a_result_can_go_above_cells_that_are_to_stay(book):
    edited = book(calculated_workbook(Data=[["n", "twice"], [1, 2], [3, 6]]))
    assert "As A2:B2, it keeps them" in edited.refuses(sql="SELECT 5, 10", at="A2")
    edited.edit(sql="SELECT 5, 10", at="A2:B2")
    edited.edit(sql="SELECT 4", at="A2")
    assert edited.read("A2:B3") == [[4, 10], [3, 6]]


def test_a_new_sheet_gets_a_header_and_widths(book):
    edited = book(PLAIN)
    edited.edit(sheet="汇总", sql="SELECT item AS 很长很长的名称, cost / 4 AS share FROM 'a.xlsx'")
    sheet = openpyxl.load_workbook(edited.path)["汇总"]
    assert list(sheet.values) == [("很长很长的名称", "share"), ("pen", 0.5), ("ink", 1.25)]
    assert (sheet["A1"].font.b, sheet["B2"].number_format, sheet.column_dimensions["A"].width) == (True, "#,##0.00", 18)
    assert SHEET not in parts_changed(PLAIN, edited.path)


@pytest.mark.parametrize("slip", ["Othre", "Sheet1"])
def test_a_slip_in_a_sheets_name_adds_no_sheet_unless_that_is_meant(book, slip):
    edited = book(PLAIN)
    assert "The sheets are: Data, Other" in edited.refuses(sheet=slip, cells={"A1": 1})
    edited.edit(sheet=slip, cells={"A1": 1}, new_sheet=True)
    assert edited.cells(slip) == {"A1": 1}


def test_save_as_leaves_the_template_as_it_was(book, desk):
    book(PLAIN).edit(cells={"B2": 9}, save_as="April/a.xlsx")
    assert (desk.root / "a.xlsx").read_bytes() == PLAIN
    assert parts_changed(PLAIN, desk.root / "April/a.xlsx") == {SHEET}


def test_line_breaks_in_a_validation_prompt_survive(book):
    rule = '<dataValidations><dataValidation sqref="B2" prompt="one&#10;two"/></dataValidations><pageMargins'
    edited = book(with_part(PLAIN, SHEET, lambda xml: xml.replace("<pageMargins", rule)))
    edited.edit(cells={"B2": 1})
    assert openpyxl.load_workbook(edited.path).active.data_validations.dataValidation[0].prompt == "one\ntwo"


def test_a_workbook_that_does_not_read_back_replaces_nothing(book, monkeypatch):
    edited = book(PLAIN)
    for wrong, where in (("<v>4</v>", "Data!B2"), ("", "Data!B2"), ("<v>3", SHEET)):
        monkeypatch.setattr(patch, "value_xml", lambda _, wrong=wrong: (wrong, ""))
        assert f"did not read back as intended ({where})" in edited.refuses(cells={"B2": 3})


FORMS = {
    "as Excel writes it": lambda xml: xml + "\n",
    "with prefixes": lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    "without addresses": lambda xml: re.sub(r' r="\w+"', "", xml),
    "indented": lambda xml: re.sub(r"(</?(?:row|c|sheetData)\b)", r"\n  \1", xml),
    "in single quotes": lambda xml: xml.replace('"', "'"),
}
GRID = [[f"r{row}", row * 1.5, row] for row in range(1, 7)]
VALUES = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-(10**15) + 1, 10**15 - 1),
    st.floats(allow_nan=False, allow_infinity=False),
    st.dates(date(1900, 3, 1)),
    # A number in quotes that joins numbers becomes one, which is tested with appending.
    st.text(st.characters(codec="utf-8"), min_size=1).filter(lambda text: not re.fullmatch(r"[-\d,.% ¥￥$€£]+", text))
    | st.sampled_from(["_x0041_", " a ", "=A1", "]]>", "<c r='A1'>"]),
)
PLACES = st.builds("{}{}".format, st.sampled_from(["A", "B", "C", "D", "Z", "AA"]), st.integers(1, 12))


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(cells=st.dictionaries(PLACES, VALUES, min_size=1, max_size=12))
def test_any_cells_read_back_the_same_in_two_other_readers(book, form, cells):
    edited = book(with_part(calculated_workbook(Data=GRID), SHEET, FORMS[form]))
    edited.edit(cells={place: str(value) if isinstance(value, date) else value for place, value in cells.items()})
    held = {
        f"{letter}{row}": value for row, line in enumerate(GRID, 1) for letter, value in zip("ABC", line, strict=True)
    }
    expected = {place: value for place, value in (held | cells).items() if value is not None}
    assert cells_by_calamine(edited.path) == expected

    def as_written(value):
        """openpyxl leaves an inline text's escapes to its caller, and has no plain dates."""
        return unescape(value) if isinstance(value, str) else value.date() if isinstance(value, datetime) else value

    assert {place: as_written(value) for place, value in edited.cells().items()} == expected


def test_cells_far_apart_in_a_long_sheet(book):
    edited = book(workbook_of([[number, "x" * 50] for number in range(1, 12_001)]))
    edited.edit(cells={"A1": "08:30:00", "C6000": 1, "A12000": None, "B20000": 2})
    found = cells_by_calamine(edited.path)
    assert (found["A1"], found["C6000"], found["B20000"], len(found)) == (time(8, 30), 1, 2, 24_001)


def test_a_time_without_seconds_is_a_time_in_a_cell_that_shows_times(book):
    edited = book(workbook_of([[time(9), "text"]]))
    edited.edit(cells={"A1": "8:30", "B1": "8:30"})
    assert edited.cells() == {"A1": time(8, 30), "B1": "8:30"}
