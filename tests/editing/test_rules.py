"""Conditional formats and validation."""

import openpyxl
import pytest

from tests.support.looks import MARKS, marks, sheet_after, step
from tests.support.stored import calculated_workbook
from tests.support.zip_parts import parts_of


def formats_in(sheet):
    """The rule that wins comes first."""
    found = [(str(group.sqref), rule) for group in sheet.conditional_formatting for rule in group.rules]
    return sorted(found, key=lambda each: each[1].priority)


def checks_in(sheet):
    return {str(each.sqref): each for each in sheet.data_validations.dataValidation}


def test_a_rules_formula_is_stored_as_a_typed_one_is_and_may_read_its_own_cell(book):
    rule = step("highlight", range="语文", formula="=xor（c3<60，D3<60）", font_color="red", bold=True, fill="FFFF00")
    [(cells, found)] = formats_in(sheet_after(book(MARKS), rule, rule))
    assert (cells, found.formula) == ("C3:C6", ["_xlfn.XOR(C3<60,D3<60)"])
    assert (found.dxf.font.b, found.dxf.font.color.rgb, found.dxf.fill.bgColor.rgb) == (True, "FFFF0000", "FFFFFF00")


@pytest.mark.filterwarnings("ignore:.*extension is not supported")
def test_each_kind_of_rule_is_added_and_the_last_wins(book):
    kinds = [
        {"duplicates": True},
        {"top": 2},
        {"bottom": "10%"},
        {"color_scale": True},
        {"icons": True},
        {"data_bar": "green"},
    ]
    edited = book(MARKS)
    rules = [
        rule for _, rule in formats_in(sheet_after(edited, *(step("highlight", range="D:D", **each) for each in kinds)))
    ]
    assert [rule.type for rule in rules] == ["dataBar", "iconSet", "colorScale", "top10", "top10", "duplicateValues"]
    assert (rules[3].rank, rules[3].percent, rules[3].bottom) == (10, True, True)
    assert formats_in(sheet_after(edited, step("highlight", remove=True))) == []
    assert b"extLst" not in parts_of(edited.path)["xl/worksheets/sheet1.xml"]


def test_a_rule_that_loses_its_first_cells_means_the_same_in_the_rest(book):
    steps = step("highlight", range="C3:D6", formula="=C3<$D3"), step("highlight", range="3:4", remove=True)
    [(cells, rule)] = formats_in(sheet_after(book(MARKS), *steps))
    assert (cells, rule.formula) == ("C5:D6", ["C5<$D5"])


def test_a_tables_columns_become_ranges_since_a_rule_may_not_name_them(book):
    steps = step("make_table", name="T"), step("highlight", range="C3:C6", formula="=[@语文]>AVERAGE(T[语文])")
    assert formats_in(sheet_after(book(MARKS), *steps))[0][1].formula == ["$C3>AVERAGE($C$3:$C$6)"]


@pytest.mark.parametrize(
    ("fields", "stored"),
    [
        ({"list": ["男", '5"', 3]}, ("list", None, '"男,5"",3"', None)),
        ({"list": "是，否"}, ("list", None, '"是,否"', None)),
        ({"list": "Other!A1:A3"}, ("list", None, "Other!$A$1:$A$3", None)),
        ({"list": "=INDIRECT($A3)"}, ("list", None, "INDIRECT($A3)", None)),
        ({"type": "integer", "min": 0, "max": 100}, ("whole", None, "0", "100")),
        ({"max": 0.5}, ("decimal", "lessThanOrEqual", "0.5", None)),
        ({"min": "2025-01-01", "max": "=today()"}, ("date", None, "45658", "TODAY()")),
        ({"min": "6:00"}, ("time", "greaterThanOrEqual", "0.25", None)),
        ({"type": "text_length", "min": 18, "max": 18}, ("textLength", None, "18", "18")),
        ({"formula": "=COUNTIF(F:F,F3)=1"}, ("custom", None, "COUNTIF(F:F,F3)=1", None)),
    ],
)
def test_each_kind_of_validation_is_stored_as_excel_stores_it(book, fields, stored):
    sheet = sheet_after(
        book(marks(Other=[["a"]])), step("validate", range="F3:F9", prompt="提示", error="错了", **fields)
    )
    rule = checks_in(sheet)["F3:F9"]
    assert (rule.type, rule.operator, rule.formula1, rule.formula2) == stored
    assert (rule.prompt, rule.showInputMessage, rule.error, rule.showErrorMessage) == ("提示", True, "错了", True)


def test_a_long_list_and_one_with_commas_or_codes_go_on_a_hidden_sheet(book):
    long, odd = [f"第{number}车间" for number in range(99)], ["Li, Ann", "007", "=1+1", "2025-04-14"]
    lists = {"F1": long, "G1": odd, "H1": long}
    edited = book(MARKS)
    rules = checks_in(sheet_after(edited, *(step("validate", range=cell, list=items) for cell, items in lists.items())))
    hidden = openpyxl.load_workbook(edited.path).worksheets[1]
    assert (hidden.sheet_state, hidden.max_column) == ("hidden", 2)
    for cell, items in lists.items():
        assert [each.value for [each] in hidden[rules[cell].formula1.partition("!")[2].replace("$", "")]] == items


def test_a_new_validation_replaces_the_old_only_on_its_own_cells(book):
    edited = book(marks(lambda _, sheet: sheet.data_validation("C3:D6", {"validate": "custom", "value": "=C3>0"})))
    rules = checks_in(sheet_after(edited, step("validate", range="语文", min=0)))
    assert {cells: rule.formula1 for cells, rule in rules.items()} == {"D3:D6": "D3>0", "C3:C6": "0"}
    assert checks_in(sheet_after(edited, step("validate", remove=True))) == {}


def test_a_heading_over_an_open_list_means_the_records_to_come_too(book):
    edited = book(calculated_workbook(Data=[["Qty", "Kind"], [1, "a"]]))
    assert list(checks_in(sheet_after(edited, step("validate", range="Qty", type="whole")))) == ["A2:A1048576"]


@pytest.mark.parametrize(
    ("wrong", "reason"),
    [
        (step("highlight", fill="red"), "exactly one of: formula"),
        (step("highlight", formula="=NOSUCH(A1)"), "no function NOSUCH"),
        (step("highlight", formula="=OR(A3={1,2})"), "no list in braces"),
        (step("validate", range="F1", list="A1:B2"), "one row or one column"),
        (step("validate", range="F1", min=5, max=1), "min is greater"),
        (step("validate", range="F1", min="soon"), "can't be a limit"),
    ],
)
def test_a_rule_that_excel_would_refuse_is_refused(book, wrong, reason):
    assert reason in book(MARKS).refuses(steps=[wrong])
