"""Steps on what cells hold: updating, filling, replacing, cleaning, copying, splitting, joining and duplicates."""

from datetime import date, datetime

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from tests.support.schemas import assert_valid
from tests.support.stored import calculated_workbook
from tests.support.workbooks import dressed, workbook_of

PAY = [
    ["工资表"],
    ["部门", "姓名", "工资"],
    ["销售", "甲", 100],
    ["财务", "乙", 250],
    ["销售", "丙", 410],
    ["合计", None, ("=SUM(C3:C5)", 760)],
]


def step(action, **fields):
    return [{"action": action, **fields}]


def opened(edited, sheet=None):
    assert_valid(edited.path, edited.original)
    book = openpyxl.load_workbook(edited.path, rich_text=True)
    return book[sheet] if sheet else book.worksheets[0]


def down(edited, cells, sheet=None):
    rows = openpyxl.load_workbook(edited.path, data_only=True)[sheet or "Data"][cells]
    return [cell.value for row in rows for cell in row]


def test_the_records_that_meet_a_condition_get_values_and_results_of_sql(book):
    edited = book(calculated_workbook(Data=PAY))
    change = step(
        "update_rows", where="部门 = '销售'", set={"A": "市场"}, set_sql="工资 = round(工资 * 1.1, 1), B = B || ','"
    )
    assert "Updated A, 工资, B in 2 rows." in edited.edit(steps=change)["notes"]
    assert edited.read("A3:C6") == [
        ["市场", "甲,", 110],
        ["财务", "乙", 250],
        ["市场", "丙,", 451],
        ["合计", None, 811],
    ]


def test_a_new_heading_adds_a_column_and_a_formula_is_as_for_the_first_record(book):
    edited = book(calculated_workbook(Data=PAY))
    edited.edit(steps=step("update_rows", where="工资 > 200", set={"奖金": {"formula": "=C3*10%"}}))
    assert down(edited, "D2:D6") == ["奖金", None, 25, 41, None]
    assert edited.cells(formulas=True)["D5"] == "=C5*10%"


def test_an_update_may_look_values_up_in_another_file_which_is_then_a_source(book, desk):
    desk.write({"raise.csv": "who,more\n乙,5\n"})
    edited = book(calculated_workbook(Data=PAY))
    sql = "工资 = 工资 + (SELECT more FROM 'raise.csv' WHERE who = 姓名)"
    edited.edit(steps=step("update_rows", set_sql=sql, where="姓名 IN (SELECT who FROM 'raise.csv')"))
    assert down(edited, "C3:C5") == [100, 255, 410]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({}, "Give set"), ({"set_sql": "cost + 1"}, "Give set"), ({"set": {"costs": 1}}, "no column costs")],
)
def test_a_wrong_update_says_how_to_mend_it(book, fields, cause):
    assert cause in book(workbook_of([["item", "cost"], ["pen", 1]])).refuses(steps=step("update_rows", **fields))


def test_an_update_that_matches_nothing_says_so(book):
    edited = book(calculated_workbook(Data=PAY))
    assert "No row matched." in edited.edit(steps=step("update_rows", where="工资 < 0", set={"C": 0}))["notes"]


def test_labels_and_dates_are_filled_down_through_the_records_alone(book):
    rows = [["日期", "部门", "金额"], [date(2025, 4, 1), "2025-04-01", 1], [None, None, 5], [], [None, "财务", 9]]
    edited = book(workbook_of([*rows, [None, None, 20], ["合计", None, 35]]))
    edited.edit(steps=step("fill_down", range="A2:B1000"))
    day = datetime(2025, 4, 1)
    assert down(edited, "A2:A8") == [day, day, None, day, day, "合计", None]
    assert down(edited, "B2:B7") == ["2025-04-01", "2025-04-01", None, "财务", "财务", None]


def test_a_first_rows_formulas_are_filled_through_a_range(book):
    edited = book(workbook_of([["n", "square"], [1, "=A2^2"], ["=A2+1", "=A3^2"]]))
    edited.edit(steps=step("fill_down", range="A3:B5"))
    assert edited.read("A4:B5") == [[3, 9], [4, 16]]
    edited.edit(steps=step("fill_down", range="A2:A3", overwrite=True))
    assert down(edited, "A2:A5") == [1, 1, 2, 3]


def test_merged_labels_must_be_unmerged_to_be_filled(book):
    edited = book(dressed([["部门", "金额"], ["销售", 1], [None, 5]], lambda sheet: sheet.merge_cells("A2:A3")))
    assert "Unmerge it first" in edited.refuses(steps=step("fill_down", columns="部门"))


@pytest.mark.parametrize(
    ("fields", "after"),
    [
        ({"old": "a-", "new": ""}, ["1", "1", "$x", -10, 2024, "2024-01-02"]),
        ({"old": "a-", "new": "", "match_case": True}, ["A-1", "1", "$x", -10, 2024, "2024-01-02"]),
        ({"old": "-", "new": ""}, ["A1", "a1", "$x", -10, 2024, "20240102"]),
        ({"old": "0", "new": "", "range": "A:F"}, ["A-1", "a-1", "$x", -10, 2024, "224-1-2"]),
        ({"old": "2024", "new": "2025"}, ["A-1", "a-1", "$x", -10, 2025, "2025-01-02"]),
        ({"old": "$X", "new": 0, "whole_cell": True}, ["A-1", "a-1", 0, -10, 2024, "2024-01-02"]),
        ({"old": r"^(\pL)-(\d)", "new": r"$2\1$$", "regex": True}, ["1A$", "1a$", "$x", -10, 2024, "2024-01-02"]),
        ({"old": "$", "new": "="}, ["A-1", "a-1", "=x", -10, 2024, "2024-01-02"]),
    ],
)
def test_replacing_keeps_text_as_text_and_numbers_as_numbers(book, fields, after):
    edited = book(workbook_of([["A-1", "a-1", "$x", -10, 2024, "2024-01-02"]]))
    edited.edit(steps=step("replace", **fields))
    assert down(edited, "A1:F1") == after


def test_a_part_of_a_date_is_replaced_where_its_column_is_given(book):
    edited = book(workbook_of([["day", "n"], [date(2024, 3, 1), 1], [date(2024, 2, 29), 5]]))
    notes = edited.edit(steps=step("replace", old="2024", new="2025", columns=["day"]))["notes"]
    assert down(edited, "A2:A3") == [datetime(2025, 3, 1), datetime(2024, 2, 29)]
    assert "which were left: A3." in notes[1]


def test_formulas_are_searched_only_on_request(book):
    edited = book(calculated_workbook(Data=[[1, 5, ('=A1&"x"', "1x")]]))
    assert "1 result of formulas" in edited.edit(steps=step("replace", old="x", new="y"))["notes"][1]
    edited.edit(steps=step("replace", old="A1", new="B1", formulas=True))
    assert edited.cells()["C1"] == "5x"
    assert "formula" in edited.refuses(steps=step("replace", old="&", new="(", formulas=True))


def test_a_wrong_pattern_is_refused(book):
    edited = book(workbook_of([["a"]]))
    assert "no lookaround" in edited.refuses(steps=step("replace", old="(?=a)", new="", regex=True))
    assert "names group 1" in edited.refuses(steps=step("replace", old="a", new="$1", regex=True))


def runs_of(cell):
    return [(getattr(run, "text", run), bool(getattr(run, "font", None) and run.font.b)) for run in cell.value]


@pytest.mark.parametrize("is_shared", [False, True])
def test_rich_text_keeps_its_runs(book, is_shared):
    def shared(workbook):
        workbook.worksheets()[0].write_rich_string("A1", " due in ", workbook.add_format({"bold": True}), "May & June")

    def inline(sheet):
        sheet["A1"] = CellRichText(" due in ", TextBlock(InlineFont(b=True), "May & June"))

    edited = book(calculated_workbook(shared, Data=[]) if is_shared else dressed([], inline))
    edited.edit(steps=step("replace", old="may", new="April") + step("trim") + step("copy_range", range="A1", to="B1"))
    assert runs_of(opened(edited)["B1"]) == [("due in ", False), ("April & June", True)]


def test_trimming_takes_off_odd_spaces_too(book):
    edited = book(workbook_of([["\u3000张  三\xa0", "a \n b\u200b", " 007", " "]]))
    edited.edit(steps=step("trim"))
    assert down(edited, "A1:D1") == ["张 三", "a\nb", "007", None]
    edited.edit(steps=step("trim", range="A1", all_spaces=True))
    assert down(edited, "A1:A1") == ["张三"]


def test_text_becomes_numbers_but_codes_do_not(book):
    def as_text(sheet):
        sheet["A2"].number_format = "@"

    texts = [" 12", "¥1,200.50", "3万", "7.5%", "(300)", "007", "110101199001011234", "缺考"]
    edited = book(dressed([["金额"], *([text] for text in texts), ["=SUM(A2:A9)"]], as_text))
    notes = edited.edit(steps=step("convert", to="number", range="A2:A9"))["notes"]
    assert down(edited, "A2:A10") == [12, 1200.5, 30000, 0.075, -300, *texts[5:], 30912.575]
    assert [opened(edited)[cell].number_format for cell in ("A2", "A3", "A5")] == ["General", "#,##0.00", "0.0%"]
    assert "A7, A8, A9" in notes[1]


def test_text_becomes_dates_in_the_order_that_its_column_shows(book):
    rows = [["a", "b", "c"], ["2025.4.1", "01/02/2025", "01/02/2025"], [20250402, "13/02/2025", "03/02/2025"]]
    edited = book(workbook_of(rows))
    assert "Give spelling: dmy, mdy" in edited.refuses(steps=step("convert", to="date", range="A2:C3"))
    edited.edit(
        steps=step("convert", to="date", range="A2:B3") + step("convert", to="date", range="C:C", spelling="mdy")
    )
    assert edited.read("A2:C3") == [
        ["2025-04-01", "2025-02-01", "2025-01-02"],
        ["2025-04-02", "2025-02-13", "2025-03-02"],
    ]


def test_amounts_in_several_currencies_are_not_made_alike(book):
    assert "currencies" in book(workbook_of([["$5"], ["€6"]])).refuses(steps=step("convert", to="number", range="A:A"))


def test_numbers_become_text_with_all_their_digits(book):
    def formats(sheet):
        sheet["A1"].number_format, sheet["B1"].number_format = "00000", "0.0"

    edited = book(dressed([[42, 1.25, 13800138000]], formats))
    edited.edit(steps=step("convert", to="text", range="1:1"))
    assert down(edited, "A1:C1") == ["00042", "1.25", "13800138000"]


def report(sheet):
    sheet.merge_cells("A1:C1")
    sheet["A2"].font, sheet["C3"].number_format = Font(bold=True), "0.00"
    sheet.column_dimensions["B"].width, sheet.row_dimensions[1].height = 22, 30
    sheet.conditional_formatting.add("C3:C5", FormulaRule(["C3>200"], font=Font(italic=True)))
    sheet.add_data_validation(DataValidation("list", formula1='"销售,财务"', sqref="A3:A5"))


def test_a_copy_has_the_formats_merges_sizes_rules_and_adjusted_formulas(book):
    edited = book(dressed(PAY, report))
    edited.edit(steps=step("copy_range", range="A:C", to="副本!B2"))
    sheet = opened(edited, "副本")
    assert (sheet["D7"].value, edited.cells("副本")["D7"], str(sheet.merged_cells)) == ("=SUM(D4:D6)", 760, "B2:D2")
    assert (sheet["B3"].font.b, sheet["D4"].number_format) == (True, "0.00")
    assert (sheet.column_dimensions["C"].width, sheet.row_dimensions[2].height) == (22, 30)
    assert [(str(each.sqref), each.rules[0].formula) for each in sheet.conditional_formatting] == [
        ("D4:D6", ["D4>200"])
    ]
    assert str(sheet.data_validations.dataValidation[0].sqref) == "B4:B6"


def test_only_the_rows_that_meet_a_condition_are_copied_under_the_header(book):
    rows = [["item", "cost", "double", "sum"]]
    rows += [
        [name, cost, f"=B{row}*2", f"=SUM(B$2:B{row})"]
        for row, (name, cost) in enumerate(zip("abc", (5, 1, 7), strict=True), 2)
    ]
    edited = book(workbook_of(rows))
    edited.edit(steps=step("copy_range", to="Big!A1", where="cost > 2"))
    assert down(edited, "A1:D4", "Big") == [*rows[0], "a", 5, 10, 5, "c", 7, 14, 13, None, None, None, None]
    assert [edited.cells("Big", formulas=True)[cell] for cell in ("C3", "D3")] == ["=B3*2", 13]


def test_a_formula_on_a_new_sheet_still_reads_what_was_not_copied(book):
    edited = book(workbook_of([[10, "=A1*$D$1", None, 3]]))
    edited.edit(steps=step("copy_range", range="A1:B1", to="New!B2") + step("copy_range", range="A1:B1", to="A2"))
    assert (edited.cells("New", formulas=True)["C2"], edited.cells("New")["C2"]) == ("=B2*'Data'!$D$1", 30)
    assert edited.cells(formulas=True)["B2"] == "=A2*$D$1"


def test_a_value_that_a_merge_hides_does_not_stop_a_copy(book):
    def merge(workbook):
        workbook.worksheets()[0].merge_range("A1:B1", "shown")
        workbook.worksheets()[0].write("B1", "hidden")

    edited = book(calculated_workbook(merge, Data=[]))
    edited.edit(steps=step("copy_range", range="A1:B1", to="A3"))
    assert edited.read("A3:B3") == [["shown", None]]


def test_a_transposed_copy_keeps_its_formulas_right(book):
    edited = book(calculated_workbook(Data=PAY))
    edited.edit(steps=step("copy_range", range="B2:C6", to="E1", transpose=True))
    assert edited.read("E1:I2") == [["姓名", "甲", "乙", "丙", None], ["工资", 100, 250, 410, 760]]
    assert edited.cells(formulas=True)["I2"] == "=SUM(F2:H2)"


def test_values_or_formats_can_be_copied_alone(book):
    edited = book(
        dressed(
            [[date(2025, 4, 1), "=1+1", None], ["x", "y", "z"]],
            lambda sheet: setattr(sheet["B1"], "font", Font(bold=True)),
        )
    )
    edited.edit(steps=step("copy_range", range="A1:C1", to="A2", only="values"))
    assert (down(edited, "A2:C2"), opened(edited)["B2"].font.b) == ([datetime(2025, 4, 1), 2, None], False)
    edited.edit(
        steps=step("copy_range", range="B1", to="B2", only="formats") + step("copy_range", range="1:1", only="values")
    )
    assert (opened(edited)["B2"].font.b, opened(edited)["B1"].value) == (True, 2)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"range": "C6", "to": "E1"}, "off the sheet's edge"), ({"range": "A3", "to": "B1"}, "merged"), ({}, "Give to")],
)
def test_a_copy_that_would_do_harm_is_refused(book, fields, cause):
    assert cause in book(dressed(PAY, report)).refuses(steps=step("copy_range", **fields))


def test_a_split_makes_room_and_keeps_leading_zeros(book):
    edited = book(workbook_of([["科目", "金额", "double"], ["001,现金,3", 5, "=B2*2"], ["120，银行", 7, "=B3*2"]]))
    edited.edit(steps=step("split_column", column="科目", separator=","))
    assert down(edited, "B1:F1") == ["科目 1", "科目 2", "科目 3", "金额", "double"]
    assert down(edited, "B2:F3") == ["001", "现金", 3, 5, 10, "120", "银行", None, 7, 14]


def test_a_split_goes_by_widths_and_its_last_column_takes_the_rest(book):
    edited = book(workbook_of([["n", "id"], [1, "110101199001011234"], [5, "32010219851212567X"]]))
    edited.edit(steps=step("split_column", column="id", widths=[6, 8], into=["area", "born", "rest"]))
    assert down(edited, "C1:E3") == ["area", "born", "rest", 110101, 19900101, "1234", 320102, 19851212, "567X"]
    assert "nothing to split" in edited.refuses(steps=step("split_column", column="id", separator="-"))


def test_columns_are_joined_as_they_show(book):
    edited = book(workbook_of([["who", "day", "n"], ["Al", date(2025, 4, 1), 1], ["Bo", None, 2.5]]))
    edited.edit(steps=step("join_columns", columns=["who", "day", "C"], separator="/", into="key"))
    assert down(edited, "D1:D3") == ["key", "Al/2025-04-01/1", "Bo/2.5"]


@pytest.mark.parametrize("column", ["day", "last"])
def test_the_parts_of_a_date_are_plain_numbers_and_join_an_excel_table(book, column):
    rows = [["day", "last"], [date(2025, 4, 11), date(2025, 4, 11)], [date(2025, 5, 12), date(2025, 5, 12)]]
    edited = book(dressed(rows, lambda sheet: sheet.add_table(Table(displayName="Days", ref="A1:B3"))))
    edited.edit(steps=step("split_column", column=column, separator="-", into=["year", "rest"]))
    table = opened(edited).tables["Days"]
    assert (table.ref, table.column_names[table.column_names.index(column) + 1]) == ("A1:D3", "year")
    assert {2025, "04-11"} < set(down(edited, "A2:D2"))


ORDERS = [
    ["id", "who", "sum"],
    [1, "Al", 10],
    [2, "Bo", 25],
    ["1", " al", 10],
    [None, "Cy", 7],
    [None, "Di", 9],
    [2, "Ed", 40],
]


@pytest.mark.parametrize(
    ("fields", "left"),
    [
        ({}, ["Al", "Bo", "Cy", "Di", "Ed"]),
        ({"columns": "id"}, ["Al", "Bo", "Cy", "Di"]),
        ({"columns": ["A"], "keep": "last"}, [" al", "Cy", "Di", "Ed"]),
        ({"columns": ["sum"], "range": "A4:C7"}, ["Al", "Bo", " al", "Cy", "Di", "Ed"]),
    ],
)
def test_duplicates_go_but_records_without_a_key_stay(book, fields, left):
    edited = book(workbook_of(ORDERS))
    edited.edit(steps=step("remove_duplicates", **fields))
    assert list(filter(None, down(edited, "B2:B7"))) == left


def test_removing_duplicates_shrinks_the_total_and_leaves_what_stands_beside(book):
    rows = [["item", "cost"], ["pen", 1], ["pen", 1, None, "rate", 5], ["ink", 7], ["Total", ("=SUM(B2:B4)", 9)]]
    edited = book(calculated_workbook(Data=rows))
    edited.edit(steps=step("remove_duplicates"))
    assert edited.read("A3:E4") == [["ink", 7, None, "rate", 5], ["Total", 8, None, None, None]]


def test_long_numbers_that_lost_their_digits_are_not_taken_for_duplicates(book):
    edited = book(workbook_of([["身份证号", "姓名"], [1.10101199001011e17, "甲"], [1.10101199001011e17, "乙"]]))
    assert "shortened" in edited.refuses(steps=step("remove_duplicates", columns="身份证号"))


WORDS = [["pear"], ["apple"], ["pear"], ["fig"]]


@pytest.mark.parametrize(
    ("action", "fields", "left"),
    [
        ("delete_rows", {"where": "A = 'pear'"}, ["apple", "fig", None, None]),
        ("remove_duplicates", {}, ["pear", "apple", "fig", None]),
        ("update_rows", {"set_sql": "A = upper(A)"}, ["PEAR", "APPLE", "PEAR", "FIG"]),
        ("replace", {"old": "pear", "new": "x", "columns": "A"}, ["x", "apple", "x", "fig"]),
    ],
)
def test_a_header_that_may_be_a_record_is_told_of_with_the_way_to_overrule_it(book, action, fields, left):
    told = book(workbook_of(WORDS)).edit(steps=step(action, **fields))["notes"][0]
    assert told.startswith("Row 1 was taken for the header")
    assert told.endswith("Data!A1:A4?header_row=0.")
    edited = book(workbook_of(WORDS))
    edited.edit(steps=step(action, **fields, range="Data!A1:A4?header_row=0"))
    assert down(edited, "A1:A4") == left


@pytest.mark.parametrize(
    ("first", "is_in_doubt"), [(["Ann", "absent", 80], True), (["Ann", 2000, 1990], True), (["name", "x", "y"], False)]
)
def test_a_header_with_values_in_it_is_in_doubt(book, first, is_in_doubt):
    result = book(workbook_of([first, ["Cy", 20, 33], ["Bo", 3, 5]])).edit(steps=step("sort", by="C"))
    assert ("taken for the header" in result["notes"][0]) == is_in_doubt


@pytest.mark.parametrize("where", ['姓名 = "B"', '姓名 IN ("A", "B")'])
def test_a_text_in_double_quotes_is_not_taken_for_a_columns_letter(book, where):
    assert "for the text" in book(calculated_workbook(Data=PAY)).refuses(steps=step("delete_rows", where=where))


def test_an_update_adds_up_typed_totals_again_or_warns_of_them(book):
    rows = [
        ["item", "cost", "tax", "rate"],
        ["a", 10, ("=B2/10", 1), 4],
        ["b", 20, ("=B3/10", 2), 6],
        ["Total", 30, 3, 5],
    ]
    edited = book(calculated_workbook(Data=rows))
    result = edited.edit(steps=step("update_rows", set_sql="cost = cost * 2, rate = rate + 1"))
    assert edited.read("B4:D4") == [[60, 6, 5]]
    assert result["warnings"] == ["These totals were typed, and may still count the old values: D4."]


def test_a_whole_sheet_is_trimmed_but_for_the_headings_of_excel_tables(book):
    rows = [["Net  pay", "name"], [100, " Ann "]]
    edited = book(dressed(rows, lambda sheet: sheet.add_table(Table(displayName="T", ref="A1:B2"))))
    notes = edited.edit(steps=[*step("trim"), *step("replace", old="n", new="m")])["notes"]
    assert list(opened(edited).values)[:2] == [("Net  pay", "name"), (100, "Amm")]
    assert "Headings of Excel tables and cells of pivot tables were left as they are: A1, B1." in notes


def test_a_formula_that_quotes_a_replaced_text_is_warned_of(book):
    edited = book(calculated_workbook(Data=PAY, Sums=[[('=SUMIF(Data!A3:A5,"销售",Data!C3:C5)', 510)]]))
    assert "Sums!A1" in edited.edit(sheet="Data", steps=step("replace", old="销售", new="市场"))["warnings"][0]


MARKS = [["name", "art", "law"], ["x", 1, "n/a"], ["y", "-", None], ["z", "#N/A", "12"], ["w", "007", 4]]


@pytest.mark.parametrize(
    ("change", "cells"),
    [
        (step("convert", to="number", columns="B:C", otherwise=0), [1, 0, 0, None, 0, 12, "007", 4]),
        (step("replace", old="", new=0), [1, "n/a", "-", 0, "#N/A", "12", "007", 4]),
        (step("replace", old="", new="?", range="C2:C3"), [1, "n/a", "-", "?", "#N/A", "12", "007", 4]),
        (step("replace", old="-", new="0", columns="art, law"), [1, "n/a", 0, None, "#N/A", "12", "007", 4]),
    ],
)
def test_what_is_no_number_or_is_empty_can_be_replaced(book, change, cells):
    edited = book(workbook_of(MARKS))
    edited.edit(steps=change)
    assert down(edited, "B2:C5") == cells


def test_a_sheets_name_is_not_taken_for_the_column_to_copy_to(book):
    assert "Summary!A1" in book(workbook_of(MARKS)).refuses(steps=step("copy_range", to="New"))


def test_a_querys_rows_can_be_written_as_columns(book):
    edited, sql = book(calculated_workbook(Data=PAY)), "SELECT 姓名, 工资 FROM 'a.xlsx' ORDER BY 工资 DESC"
    edited.edit(steps=step("write_query", sql=sql, at="F1", header=True, transpose=True))
    assert edited.read("F1:I2") == [["姓名", "丙", "乙", "甲"], ["工资", 410, 250, 100]]


def test_rows_are_appended_to_the_table_that_has_their_headings(book):
    edited = book(workbook_of([["item", "cost"], ["pen", 1], ["ink", 2], [], ["town", "size (km)"], ["Rome", 3]]))
    edited.edit(append=[{"town": "Oslo", "size": 4}])
    assert edited.read("A6:B7") == [["Rome", 3], ["Oslo", 4]]
    assert "no column size" in edited.refuses(append=[{"size (km)": 1, "size": 2}])


@pytest.mark.parametrize(
    ("where", "left"), [("art = 'absent'", ["x", "z", "w"]), ("art <> 'absent'", ["y", None, None])]
)
def test_a_condition_can_name_a_word_that_stands_among_numbers(book, where, left):
    edited = book(workbook_of([["name", "art"], ["x", 80], ["y", "absent"], ["z", 70], ["w", 65]]))
    edited.edit(steps=step("delete_rows", where=where))
    assert down(edited, "A2:A4") == left


def test_only_records_are_replaced_where_they_are_no_numbers(book):
    edited = book(workbook_of(MARKS))
    edited.edit(steps=step("convert", to="number", range="B:C", otherwise=""))
    assert down(edited, "B1:C3") == ["art", "law", 1, None, None, None]


def test_a_typed_total_follows_a_replaced_amount(book):
    edited = book(workbook_of([["item", "cost"], ["a", 1], ["b", 5], ["Total", 6]]))
    edited.edit(steps=step("replace", old=5, new=7))
    assert down(edited, "B2:B4") == [1, 7, 8]


def test_parts_go_into_the_empty_columns_that_wait_for_them_and_a_join_into_a_letter(book):
    edited = book(workbook_of([["full", "first", "last"], ["x y"], ["z w"]]))
    split = step("split_column", column="full", separator=" ", into=["first", "last"])
    edited.edit(steps=[*split, *step("join_columns", columns="last, first", into="E")])
    assert down(edited, "A1:E2") == ["full", "first", "last", None, None, "x y", "x", "y", None, "yx"]


def test_a_new_column_is_headed_as_high_as_a_header_of_two_rows(book):
    rows = [["name", "marks", None, "sum"], [None, "art", "law"], ["x", 1, 2, 3], ["y", 4, 5, 9]]
    edited = book(dressed(rows, lambda sheet: [sheet.merge_cells(each) for each in ("A1:A2", "B1:C1", "D1:D2")]))
    edited.edit(steps=step("update_rows", set_sql="SET gap = law - art"))
    assert down(edited, "E1:E4") == ["gap", None, 1, 1]
    assert "E1:E2" in opened(edited).merged_cells


def test_one_copy_is_not_made_where_several_were_asked_for(book):
    assert "several copies" in book(workbook_of(MARKS)).refuses(steps=step("copy_range", range="B2", to="E2:E5"))


@pytest.mark.parametrize(
    ("heading", "texts", "numbers"),
    [
        ("金额(万元)", ["3万", "5000元", "2"], [3, 0.5, 2]),
        ("金额(万元)", ["3万", "1.5万", "2万"], [3, 1.5, 2]),
        ("金额(元)", ["3万", "5000元", "2"], [30000, 5000, 2]),
        ("金额", ["3万", "5000元", "2"], [30000, 5000, 2]),
    ],
)
def test_converted_numbers_are_in_the_unit_of_their_column(book, heading, texts, numbers):
    edited = book(workbook_of([["项目", heading], *([name, text] for name, text in zip("甲乙丙", texts, strict=True))]))
    edited.edit(steps=step("convert", to="number", columns=["B"]))
    assert [edited.cells()[f"B{row}"] for row in (2, 3, 4)] == numbers
