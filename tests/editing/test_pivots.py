"""Making pivot tables, and keeping them true to their source."""

import re
from datetime import date, timedelta

import openpyxl
import pytest

from tests.support.corpus import CORPUS, needs_corpus
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.pivots import assert_consistent, pivot_rows
from tests.support.schemas import assert_valid
from tests.support.stored import calculated_workbook, cells_in
from tests.support.workbooks import workbook_of
from tests.support.zip_parts import parts_changed, parts_of, with_part

HEADINGS = ["Date", "Team", "Kind", "Amount"]
RECORDS = [
    [date(2024, 12, 30), "West", "Rent", 0.1],
    [date(2025, 1, 5), "east", "Food", 0.2],
    [date(2024, 1, 9), "East", "Rent", 10],
    [date(2025, 1, 31), "West", "Food", 7],
    [date(2025, 10, 2), "EAST", "Food", 0.1],
]
LEDGER = [["Expenses"], HEADINGS, *RECORDS, ["Total", None, None, ("=SUM(D3:D7)", 17.4)]]
BY_TEAM = {"rows": ["Team"], "values": ["sum(Amount)"]}
SHAPES = [
    BY_TEAM | {"columns": ["Date"]},
    {"rows": ["Team", "Kind"], "values": ["sum(Amount)", "count(*)", "avg(Amount)"]},
    {"rows": ["quarter(Date)", "month(Date)"], "columns": ["Team", "Kind"], "values": ["min(Amount)", "max(Amount)"]},
    {"rows": ["day(Date)"], "columns": ["Kind"], "values": ["Amount"], "filters": {"Team": "west"}},
    {"rows": ["month(Date)"], "columns": ["year(Date)"], "values": ["count(Kind)"], "filters": ["Team"]},
]


def pivot(**fields):
    return {"action": "pivot", "at": "Pivot!A1"} | fields


def with_pivot(book, rows=LEDGER, prepare=lambda _: None, /, **fields):
    edited = book(calculated_workbook(prepare, Data=rows))
    edited.edit(steps=[pivot(**(fields or BY_TEAM))])
    return edited


def shown(edited):
    assert_consistent(edited.path)
    assert_valid(edited.path, edited.original)
    return pivot_rows(edited.path, "Pivot")


def test_months_run_in_order_within_their_years_and_sums_are_exact(book):
    assert shown(with_pivot(book, **SHAPES[0])) == [
        ["Sum of Amount", "Years", "Date", None, None, None, None, None],
        [None, "2024", None, "2024 Total", "2025", None, "2025 Total", "Grand Total"],
        ["Team", "Jan", "Dec", None, "Jan", "Oct", None, None],
        ["east", 10, None, 10, 0.2, 0.1, 0.3, 10.3],
        ["West", None, 0.1, 0.1, 7, None, 7, 7.1],
        ["Grand Total", 10, 0.1, 10.1, 7.2, 0.1, 7.3, 17.4],
    ]


def test_several_row_fields_have_subtotals_for_each_value(book):
    assert shown(with_pivot(book, **SHAPES[1])) == [
        ["Team", "Kind", "Sum of Amount", "Count of Date", "Average of Amount"],
        ["east", "Food", 0.3, 2, 0.15],
        [None, "Rent", 10, 1, 10],
        ["east Total", None, 10.3, 3, 3.43333333333333],
        ["West", "Food", 7, 1, 7],
        [None, "Rent", 0.1, 1, 0.1],
        ["West Total", None, 7.1, 2, 3.55],
        ["Grand Total", None, 17.4, 5, 3.48],
    ]


@pytest.mark.parametrize("shape", SHAPES[2:])
def test_the_cells_follow_from_the_cache(book, shape):
    assert shown(with_pivot(book, **shape))[-1][0] == "Grand Total"


@pytest.mark.slow
@needs_libreoffice
def test_libreoffice_works_out_the_same_figures(book, tmp_path):
    def figures(path):
        rows = openpyxl.load_workbook(path)["Pivot"].iter_rows(min_col=2, values_only=True)
        found = [[round(cell, 9) for cell in row if isinstance(cell, int | float) and cell < 2000] for row in rows]
        return [row for row in found if row]

    expected, files = [], [tmp_path / f"{number}.xlsx" for number in range(len(SHAPES))]
    for shape, file in zip(SHAPES, files, strict=True):
        path = with_pivot(book, **shape).path
        expected.append(figures(path))
        file.write_bytes(with_part(path.read_bytes(), "xl/worksheets/sheet2.xml", _without_figures))
    assert list(map(figures, converted(files, "xlsx", tmp_path / "refreshed"))) == expected


def _without_figures(xml):
    return re.sub(r"<v>[^<]*</v>", "", xml)


@pytest.mark.parametrize(
    "labels",
    [
        ["2月", "10月", "11月"],
        ["2024年12月", "2025年2月", "2025年10月"],
        ["一班", "二班", "十一班"],
        ["财务部", "人事部", "销售部"],
        ["Jan", "Feb", "Apr"],
        [9, 10, "a"],
    ],
)
def test_labels_are_in_the_order_that_a_reader_expects(book, labels):
    rows = [["Team", "Amount"], *([label, 1] for label in reversed(labels))]
    assert [row[0] for row in shown(with_pivot(book, rows))[1:-1]] == labels


def test_blanks_and_odd_texts_are_items_and_text_is_no_zero(book):
    rows = [
        ["班级", "分数", "备注"],
        ["a&<b>\n_x0041_", 90, "x"],
        [None, 70, True],
        ["00123", 80],
        ["00123", "缺考"],
    ]
    edited = book(calculated_workbook(Data=rows))
    result = edited.edit(steps=[pivot(rows=["班级"], values=["average(分数) as 分数"])])
    found = shown(edited)
    assert [found[0], found[1], *found[3:]] == [["班级", "分数 "], ["00123", 80], ["(空白)", 70], ["总计", 80]]
    assert "Text is left out of 分数: 1 cell." in result["notes"]


def test_figures_keep_the_format_of_their_source_and_print_one_page_wide(book):
    def formatted(workbook):
        sheet, money, clock = (
            workbook.worksheets()[0],
            workbook.add_format({"num_format": 44}),
            workbook.add_format({"num_format": "h:mm"}),
        )
        sheet.write_column("B2", [1234567.5, 2], money)
        sheet.write_column("C2", [0.75, 0.5], clock)

    edited = book(calculated_workbook(formatted, Data=[["Team", "Amount", "Hours"], ["a"], ["a"]]))
    edited.edit(steps=[pivot(rows=["Team"], values=["Amount", "sum(Hours)"])])
    source, sheet = openpyxl.load_workbook(edited.path)
    assert (sheet["B2"].number_format, sheet["C2"].value) == (source["B2"].number_format, timedelta(hours=30))
    assert sheet.column_dimensions["B"].width > len("$ 1,234,569.50 ")
    assert (sheet.sheet_properties.pageSetUpPr.fitToPage, sheet.page_setup.fitToHeight) == (True, 0)


def test_a_filter_shows_what_it_lets_through(book):
    edited = with_pivot(book, **BY_TEAM, filters={"year(Date)": 2025, "Kind": ["Food", "rent"]})
    assert [cells_in(edited.path, "Pivot")[cell] for cell in ("B1", "B2")] == ["2025", "(Multiple Items)"]
    assert shown(edited)[-1] == ["Grand Total", 7.3]


def merged(*areas):
    return lambda workbook: [workbook.worksheets()[0].merge_range(area, text) for area, text in areas]


SUBTOTALS = [
    ["Team", "Amount"],
    ["a", 1],
    ["a", 2],
    ["Subtotal", ("=SUM(B2:B3)", 3)],
    ["b", 4],
    ["b", 5],
    ["Subtotal", ("=SUM(B5:B6)", 9)],
]


@pytest.mark.parametrize(
    ("rows", "prepare", "cause"),
    [
        (SUBTOTALS, merged(), "rows 4, which are subtotals"),
        ([["Team", "Amount"], ["a", 1], ["a", "2"], ["b", "¥9"]], merged(), "B3, B4 are stored as text"),
        ([["Team", "Amount"], ["a", 1], [None, 2], ["b", 9]], merged(("A2:A3", "a")), "take A3 as they are stored"),
        (
            [["Team", "Q1"], [None, "Amount", "Cost"], ["a", 3, 0], ["b", 9, 1]],
            merged(("A1:A2", "Team"), ("B1:C1", "Q1")),
            "finds none in A2",
        ),
    ],
)
def test_a_source_that_excel_would_misread_is_copied_and_the_user_is_told_why(book, rows, prepare, cause):
    edited = book(calculated_workbook(prepare, Data=rows))
    before = edited.cells()
    [warning] = edited.edit(steps=[pivot(**BY_TEAM)])["warnings"]
    assert shown(edited)[1:] == [["a", 3], ["b", 9], ["Grand Total", 12]]
    assert cause in warning
    assert "on Pivot data. Later changes on Data will not reach it" in warning
    assert edited.cells() == before


def test_a_few_dates_and_amounts_stored_as_text_are_converted_where_they_are(book):
    rows = [
        ["费用明细表"],
        ["日期", "部门", "金额(万元)"],
        [date(2025, 1, 5), "销售部", 1],
        ["2025.1.20", "销售部", "1,200.50"],
        ["2025年2月3日", None, 4],
        [date(2025, 2, 25), "销售部", "3万"],
        [date(2025, 2, 26), "财务部", 8],
        ["合计", None, ("=SUM(C3:C7)", 13)],
    ]
    edited = book(calculated_workbook(Data=rows))
    [warning] = edited.edit(steps=[pivot(rows=["部门"], columns=["日期"], values=["sum(金额)"])])["warnings"]
    assert shown(edited)[3:] == [
        ["财务部", None, 8, 8],
        ["销售部", 1201.5, 3, 1204.5],
        ["(空白)", None, 4, 4],
        ["总计", 1201.5, 15, 1216.5],
    ]
    assert "A4, C4, A5, C6 held numbers or dates as text" in warning
    assert (edited.cells()["C8"], _cache_of(edited).cacheSource.worksheetSource.sheet) == (1216.5, "Data")


def test_dates_kept_as_eight_digits_are_grouped(book):
    rows = [["Date", "Amount"], [20241230, 1], [20250105, 2], [20250301, 4]]
    found = shown(with_pivot(book, rows, rows=["year(Date)"], values=["Amount"]))
    assert found[1:] == [["2024", 1], ["2025", 6], ["Grand Total", 7]]


def test_labels_written_once_are_filled_down_or_left_as_the_range_says(book):
    rows = [["Team", "Kind", "Amount"], ["a", "x", 1], [None, "y", 2], ["b", "x", 4], [None, "y", 5]]
    assert "A1:C5?fill_down=Team" in book(calculated_workbook(Data=rows)).refuses(steps=[pivot(**BY_TEAM)])
    for option, figures in (("fill_down", [["a", 3], ["b", 9]]), ("as_is", [["a", 1], ["b", 4], ["(blank)", 7]])):
        assert shown(with_pivot(book, rows, **BY_TEAM, range=f"A1:C5?{option}=Team"))[1:-1] == figures


def test_formulas_saved_without_results_are_calculated_and_an_error_is_a_label(book):
    edited = book(workbook_of(Data=[["Team", "Amount"], ["a", "=2*3"], ["=NA()", "=B2+1"], ["a", 1]]))
    edited.edit(steps=[pivot(**BY_TEAM)])
    assert shown(edited)[1:] == [["a", 7], ["#N/A", 7], ["Grand Total", 14]]


QUARTERS = pivot(rows=["quarter(Date)"], values=["count(Kind)"], at="Other!A1")


def test_two_of_one_source_share_a_cache_and_both_follow_it(book):
    edited = with_pivot(book, **SHAPES[0])
    edited.edit(steps=[QUARTERS])
    assert sum(name.endswith(".xml") and "CacheDefinition" in name for name in parts_of(edited.path)) == 1
    edited.edit(append=[["2025-02-01", "West", "Tea", 100]])
    assert (shown(edited)[-1][-1], pivot_rows(edited.path, "Other")[-1][-1]) == (117.4, 6)


def test_a_cache_that_is_out_of_date_is_refreshed_and_not_shared(book):
    edited = with_pivot(book, **SHAPES[0])
    edited.edit(cells={"D3": 1.1}, steps=[QUARTERS])
    assert shown(edited)[-1][-1] == 18.4


@pytest.mark.slow
@needs_libreoffice
def test_libreoffice_keeps_the_periods_of_a_second_one(book, tmp_path):
    (edited := with_pivot(book, **SHAPES[0])).edit(steps=[QUARTERS])
    [drawn] = converted([edited.path], "xlsx", tmp_path / "drawn")
    rows = openpyxl.load_workbook(drawn)["Other"].iter_rows(values_only=True)
    assert [row[1:3] for row in rows if row[1] in ("Q1", "Q4")] == [("Q1", 1), ("Q4", 1), ("Q1", 2), ("Q4", 1)]


@pytest.mark.parametrize(
    ("cells", "fields", "cause"),
    [
        ({}, {"at": "D7"}, "D7 is not empty"),
        ({}, {"values": ["median(Amount)"]}, "can't work out median(Amount)"),
        ({}, {"values": ["sum(Kind)"]}, "Use count(Kind)"),
        ({}, {"columns": ["team"]}, "used twice"),
        ({}, {"filters": {"month(Date)": 1}}, "span several years"),
        ({}, {"filters": {"Kind": "Tea"}}, "No record has “Tea”"),
        ({}, {"rows": ["Tema"]}, "has no column Tema"),
        ({"A4": "soon"}, {"rows": ["Date"]}, "no date in A4"),
        ({"A4": "week 3"}, {"rows": ["Date"]}, "A4, which hold no clear numbers or dates"),
        ({"A4": "2024"}, {"rows": ["Date"]}, "A4, which hold no clear numbers or dates"),
        ({"D4": {"formula": "=1/0"}}, {}, "errors, or formulas without results, in D4"),
        ({"D4": "about 5"}, {}, "D4 are part of a text"),
    ],
)
def test_a_pivot_that_would_be_wrong_is_refused_with_the_cause(book, cells, fields, cause):
    edited = book(calculated_workbook(Data=LEDGER))
    assert cause in edited.refuses(cells=cells, steps=[pivot(**BY_TEAM | fields)])


def test_a_later_step_may_not_write_into_it(book):
    later = {"action": "set_cells", "cells": {"Pivot!B2": 1}}
    assert "in the pivot table" in book(calculated_workbook(Data=LEDGER)).refuses(steps=[pivot(**BY_TEAM), later])


def as_table(workbook):
    workbook.worksheets()[0].add_table("A2:D7", {"name": "Costs", "columns": [{"header": each} for each in HEADINGS]})


@pytest.mark.parametrize(("rows", "prepare"), [(LEDGER, merged()), (LEDGER[:-1], merged()), (LEDGER[:-1], as_table)])
def test_appended_records_join_the_pivot_and_look_like_the_others(book, rows, prepare):
    edited = with_pivot(book, rows, prepare, **SHAPES[0])
    result = edited.edit(append=[["2026-02-01", "North", "Tea", 100]])
    found, sheet = shown(edited), openpyxl.load_workbook(edited.path)["Pivot"]
    assert [(row[0], row[-1]) for row in found[3:]] == [
        ("east", 10.3),
        ("North", 100),
        ("West", 7.1),
        ("Grand Total", 117.4),
    ]
    assert (sheet["A6"].font.b, sheet["J7"].font.b, sheet["H5"].number_format) == (False, True, "#,##0.00")
    assert (result["warnings"], result["notes"].count("Refreshed the pivot table PivotTable1.")) == ([], 1)


def test_records_added_in_the_same_edit_join_it_too(book):
    edited = book(calculated_workbook(Data=LEDGER))
    edited.edit(steps=[pivot(**BY_TEAM), {"action": "append", "rows": [["2025-02-01", "West", "Tea", 100]]}])
    assert shown(edited)[-1] == ["Grand Total", 117.4]


def test_overwritten_values_leave_the_cache_and_the_pivot_shrinks(book):
    edited = with_pivot(book, **SHAPES[0])
    edited.edit(cells={"A3:D3": [["2025-01-01", "East", "Food", 1]], "B6": "East", "D6": 1})
    assert shown(edited)[-1] == ["Grand Total", 10, 10, 2.2, 0.1, 2.3, 12.3]
    everything = b"".join(parts_of(edited.path).values())
    assert (b"West" in everything, b"(removed" in everything, b'<s v="Dec"/>' in everything) == (False, False, True)
    assert len(cells_in(edited.path, "Pivot")) == sum(cell is not None for row in shown(edited) for cell in row)


def test_a_formula_that_rests_on_another_sheet_reaches_the_pivot(book):
    edited = book(calculated_workbook(Data=[["Team", "Amount"], ["a", ("=Rates!A1*2", 2)], ["b", 5]], Rates=[[1]]))
    edited.edit(steps=[pivot(**BY_TEAM)])
    edited.edit(sheet="Rates", cells={"A1": 10, "B1": {"formula": "=Pivot!B4"}})
    assert (shown(edited)[-1][1], cells_in(edited.path, "Rates")["B1"]) == (25, 25)


def test_a_renamed_heading_is_still_the_same_field(book):
    edited = with_pivot(book)
    edited.edit(cells={"D2": "Cost", "D3": 1})
    assert shown(edited)[-1] == ["Grand Total", 18.3]


def test_the_pivot_follows_new_columns_and_deleted_rows(book):
    edited = with_pivot(book, **SHAPES[0])
    edited.edit(steps=[{"action": "delete_columns", "range": "C:C"}, {"action": "delete_rows", "range": "3:3"}])
    edited.edit(steps=[{"action": "insert_columns", "range": "B:B"}, {"action": "set_cells", "cells": {"B2": "Tax"}}])
    assert shown(edited)[-1] == ["Grand Total", 10, 10, 7.2, 0.1, 7.3, 17.3]
    assert [each.name for each in _cache_of(edited).cacheFields] == [
        "Date",
        "Tax",
        "Team",
        "Amount",
        "Quarters",
        "Years",
    ]


def test_sorting_the_source_changes_no_figure(book):
    edited = with_pivot(book, **SHAPES[1])
    before = [row[2:] for row in shown(edited)]
    edited.edit(steps=[{"action": "sort", "by": ["Amount desc"]}])
    assert [row[2:] for row in shown(edited)] == before


def _cache_of(edited):
    return openpyxl.load_workbook(edited.path)["Pivot"]._pivots[0].cache


@pytest.mark.parametrize(
    ("step", "words"),
    [({"action": "delete_columns", "range": "B:B"}, "has changed"), ({"action": "delete_sheet"}, "is gone")],
)
def test_one_that_loses_its_source_or_a_field_is_warned_of(book, step, words):
    edited = with_pivot(book)
    *_, warning = edited.edit(steps=[step | {"sheet": "Data"}], approve="allow")["warnings"]
    assert (words in warning, _cache_of(edited).records) == (True, None)


def test_replacing_the_source_sheet_names_the_pivot_table(book, desk):
    edited = with_pivot(book)
    result = desk.tool("write_excel", path="a.xlsx", sheet="Data", data=[{"Team": "a"}], approve="allow")
    assert ("PivotTable1" in result["warnings"][0], _cache_of(edited).refreshOnLoad) == (True, True)


def test_empty_rows_and_dates_make_a_blank_item(book):
    edited = with_pivot(book, [HEADINGS, RECORDS[1], [], [None, "West", "Tea", 5]], **SHAPES[0], range="A1:D4?as_is=*")
    assert [(row[0], row[-1]) for row in shown(edited)[3:]] == [
        ("east", 0.2),
        ("West", 5),
        ("(blank)", None),
        ("Grand Total", 5.2),
    ]


@needs_corpus
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Slicer List")
def test_a_pivot_that_excel_made_is_refreshed_in_its_own_form(book):
    edited = book((CORPUS / "openxlsx-data/pivot_notes.xlsx").read_bytes())
    before = pivot_rows(edited.path, "Sheet4")
    edited.edit(sheet="Sheet3", append=[[100, 9, "a"]])
    after = pivot_rows(edited.path, "Sheet4")
    assert ([row for row in after[:-1] if row[0] != 9], after[-1][-1]) == (before[:-1], before[-1][-1] + 100)
    assert_consistent(edited.path)
    assert_valid(edited.path, edited.original)


def test_an_edit_beside_the_source_leaves_the_pivot_alone_and_says_nothing(book):
    edited = with_pivot(book)
    before = edited.path.read_bytes()
    result = edited.edit(cells={"A1": "Costs"})
    assert not [name for name in parts_changed(before, edited.path) if "pivot" in name or "sheet2" in name]
    assert "pivot table" not in str(result)


def test_one_that_has_no_room_to_grow_is_left_to_excel_with_a_warning(book):
    edited = with_pivot(book)
    edited.edit(sheet="Pivot", cells={"A5": "Mine"})
    [warning] = edited.edit(append=[["2025-02-01", "North", "Tea", 100]])["warnings"]
    parts = parts_of(edited.path)
    assert "PivotTable1 (Pivot!A1:B4)" in warning
    assert re.search(rb'refreshOnLoad="1".*ref="A2:D8"', parts["xl/pivotCache/pivotCacheDefinition1.xml"])
    assert (cells_in(edited.path, "Pivot")["A5"], [name for name in parts if "Records" in name]) == ("Mine", [])
    assert_valid(edited.path, edited.original)


def test_a_removed_pivot_leaves_nothing(book):
    edited = with_pivot(book, **BY_TEAM, filters=["Kind"])
    edited.edit(sheet="Pivot", steps=[{"action": "delete_pivot"}])
    assert (cells_in(edited.path, "Pivot"), [name for name in parts_of(edited.path) if "pivot" in name]) == ({}, [])
    assert_valid(edited.path, edited.original)
