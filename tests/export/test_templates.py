from datetime import datetime

import openpyxl
import pytest

from tests.support.paperwork import saved
from tests.support.schemas import assert_valid
from tests.support.styled_sheets import MONEY, all_text_in, built, rows_of, sheet_of

SQL = "FROM 'staff.csv'"


def template(formula="=B3*VLOOKUP(B2,Rates!A:B,2,0)"):
    def fill(book):
        sheet, rates, bold = book.add_worksheet("Slip"), book.add_worksheet("Rates"), book.add_format({"bold": True})
        sheet.merge_range("A1:C1", "", bold)
        sheet.write_rich_string("A1", "For {{na", bold, "me}} & co, ", "{{pay大写}}")
        sheet.write_row("A2", ["{{ID}}", "{{team}}", "{{ day }}"])
        sheet.write("B3", "{{pay}}", book.add_format({"num_format": MONEY, "border": 1}))
        sheet.write_row("A4", ["=SUM(B:B)*2", None, formula])
        sheet.set_column("C:C", 4)
        rates.write_row("A1", ["Red", 0.1])
        rates.write_row("A2", ["Blue", 0.5])

    return built(fill)


@pytest.fixture(autouse=True)
def _staff(desk):
    staff = "id,name,team,day,pay\n007,=Ann,Red,2025-04-14,100.5\n008,Bob,Blue,2025-05-01,2000\n009,Bob,Red,,0\n"
    desk.write({"staff.csv": staff, "slip.xlsx": template()})


def test_a_file_for_each_record_has_real_values_live_formulas_and_no_other_sheet(desk):
    result = saved(desk, SQL, "out/{{name}}.xlsx", template="slip.xlsx")
    assert [each["path"] for each in result["saved"]] == ["out/=Ann.xlsx", "out/Bob.xlsx", "out/Bob (2).xlsx"]
    path = desk.root / "out/=Ann.xlsx"
    assert rows_of(path) == [
        ["For =Ann & co, 壹佰元伍角整", None, None],
        ["007", "Red", datetime(2025, 4, 14)],
        [None, 100.5, None],
        [201, None, 10.05],
    ]
    sheet = sheet_of(path)
    assert (sheet["A4"].value, sheet["C4"].value, sheet["B3"].number_format) == ("=SUM(B:B)*2", 10.05, MONEY)
    assert sheet.column_dimensions["C"].width > 10
    assert "Blue" not in all_text_in(path)
    assert "Rates" in result["warnings"][0]
    assert rows_of(desk.root / "out/Bob (2).xlsx")[2] == [None, 0, None]
    assert_valid(path)


@pytest.mark.parametrize("book", ["all.xlsx", "slip.xlsx"])
def test_a_sheet_for_each_record_keeps_its_lookups_live(desk, book):
    saved(desk, SQL, f"{book}#{{name}}", template="slip.xlsx#Slip", approve="allow")
    assert {"=Ann", "Bob", "Bob (2)", "Rates"} <= set(openpyxl.load_workbook(desk.root / book).sheetnames)
    assert "VLOOKUP" in sheet_of(desk.root / book, "Bob")["C4"].value
    assert rows_of(desk.root / book, "Bob")[3] == [4000, None, 1000]
    assert_valid(desk.root / book)


@pytest.mark.parametrize(("strips", "second", "breaks"), [(False, 5, [4, 8]), (True, 6, [])])
def test_copies_under_one_another_each_calculate_their_own_cells(desk, strips, second, breaks):
    saved(desk, SQL, "all.xlsx", template="slip.xlsx", strips=strips)
    sheet = sheet_of(path := desk.root / "all.xlsx")
    assert rows_of(path)[second + 2] == [4000, None, 1000]
    assert f"A{second}:C{second}" in sheet.merged_cells
    assert [each.id for each in sheet.row_breaks.brk] == breaks
    assert_valid(path)


def test_strips_of_any_query_can_have_a_title_and_be_split(desk):
    saved(
        desk,
        "SELECT team, name, pay * 2 AS pay FROM 'staff.csv'",
        "out/",
        split_by="team",
        strips=True,
        title="{{name}}, April",
    )
    assert rows_of(desk.root / "out/Red.xlsx") == [
        ["=Ann, April", None, None], ["team", "name", "pay"], ["Red", "=Ann", 201], [None] * 3,
        ["Bob, April", None, None], ["team", "name", "pay"], ["Red", "Bob", 0],
    ]  # fmt: skip
    assert_valid(desk.root / "out/Red.xlsx")


@pytest.mark.parametrize(
    ("sql", "save_as", "formula", "said"),
    [
        ("SELECT name FROM 'staff.csv'", "all.xlsx", "=1", "no column for"),
        (SQL, "out/{nobody}.xlsx", "=1", "no column {nobody}"),
        (SQL, "slip.xlsx#Slip", "=1", "never written over"),
        (SQL, "all.csv", "=1", "for a workbook"),
        (SQL, "all.xlsx", '=INDIRECT("B3")', "C4"),
    ],
)
def test_what_cannot_be_filled_rightly_is_refused_before_anything_is_written(desk, sql, save_as, formula, said):
    desk.write({"slip.xlsx": template(formula)})
    before = desk.files()
    assert said in desk.tool("query_tables", sql=sql, save_as=save_as, template="slip.xlsx")["error"]["message"]
    assert desk.files() == before


def test_a_filled_text_that_would_be_cut_off_wraps_or_shrinks(desk):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["{{pay大写}}", "{{team}}", "{{pay大写}}"])
        sheet.merge_range("A2:B2", "Paid in full to {{name}} of {{team}}")

    desk.write({"narrow.xlsx": built(fill)})
    saved(desk, f"{SQL} LIMIT 1", "out.xlsx", template="narrow.xlsx")
    sheet = sheet_of(desk.root / "out.xlsx")
    assert [bool(cell.alignment.wrap_text) for cell in sheet[1]] == [True, False, False]
    assert sheet["A2"].alignment.shrink_to_fit
