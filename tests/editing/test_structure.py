"""Inserting, deleting and moving rows, columns and cells, as other readers find the file afterwards."""

import io
import random
import re
from datetime import date

import openpyxl
import pytest
from PIL import Image

from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.schemas import assert_valid
from tests.support.stored import calculated_workbook, cells_in
from tests.support.zip_parts import parts_of, with_part

SHEET = "xl/worksheets/sheet1.xml"
RECORDS = [("pen", "open", 2, 5), ("ink", "void", 1, 30), ("pad", "open", 4, 3), ("cap", "void", 10, 1)]


def orders(furnish=lambda book, sheet: None, **others):
    """A title, a header in row 2, records in rows 3 to 6, and a total of 62."""

    def dress(book):
        sheet, ruled = book.worksheets()[0], book.add_format({"border": 1, "num_format": "0.00"})
        sheet.merge_range("A1:E1", "Orders", book.add_format({"font_size": 16}))
        sheet.write_row("A2", ["item", "state", "count", "price", "sum"], book.add_format({"bold": True}))
        for row, record in enumerate(RECORDS, 3):
            sheet.write_row(f"A{row}", record, ruled)
            sheet.write_formula(f"E{row}", f"=C{row}*D{row}", ruled, record[2] * record[3])
            sheet.set_row(row - 1, 24)
        sheet.write("A7", "Total")
        sheet.write_formula("E7", "=SUM(E3:E6)", None, 62)
        furnish(book, sheet)

    return calculated_workbook(dress, Data=[], **others)


def with_table(furnish=lambda book, sheet: None, **others):
    def dress(book):
        headings = [{"header": name} for name in ("item", "state", "count", "price")]
        total = {"header": "sum", "formula": "=[@count]*[@price]", "total_function": "sum", "total_value": 62}
        sheet = book.worksheets()[0]
        sheet.add_table("A1:E6", {"name": "T", "data": RECORDS, "columns": [*headings, total], "total_row": True})
        for row, (*_, count, price) in enumerate(RECORDS, 2):
            sheet.write_formula(f"E{row}", "=T[[#This Row],[count]]*T[[#This Row],[price]]", None, count * price)
        furnish(book, sheet)

    return calculated_workbook(dress, Data=[], **others)


def step(action, cells=None, **others):
    return {"action": action, "range": cells, **others}


def put(**cells):
    return {"action": "set_cells", "cells": cells}


@pytest.fixture
def run(book):
    """Gives the first sheet, with the result and the stored values as attributes."""

    def edit(content, *steps, approve="deny"):
        edited = book(content)
        result = edited.edit(steps=list(steps), approve=approve)
        assert_valid(edited.path, content)
        sheet = openpyxl.load_workbook(edited.path).worksheets[0]
        sheet.result, sheet.stored, sheet.file = result, edited.cells(), edited.path
        return sheet

    return edit


def column(sheet, letter):
    return [cell.value for cell in sheet[letter]]


def merges(sheet):
    return sorted(map(str, sheet.merged_cells.ranges))


@pytest.mark.parametrize(
    "which", [{"where": "state = 'void'"}, {"range": "4,6"}, {"range": ["6:6", 4]}, {"range": "Data!A4:B4, 6-6"}]
)
def test_deleted_rows_leave_the_total_right_and_no_text_behind(run, which):
    sheet = run(orders(), {"action": "delete_rows", **which})
    assert column(sheet, "E")[2:] == ["=C3*D3", "=C4*D4", "=SUM(E3:E4)"]
    assert (column(sheet, "A")[2:], sheet.stored["E5"]) == (["pen", "pad", "Total"], 22)
    assert "Deleted 2 rows of Data: 4, 6." in sheet.result["notes"]
    assert not re.search(b"ink|void", parts_of(sheet.file)["xl/sharedStrings.xml"])


def test_a_condition_that_no_row_meets_is_no_mistake(run):
    sheet = run(orders(), step("delete_rows", where="count > 99"))
    assert (sheet.max_row, sheet.result["notes"]) == (7, ["No row matched, so none was deleted."])


def test_what_stands_beside_the_table_outlives_its_records(run):
    rates = orders(lambda _, sheet: sheet.write_column("H2", ["rate", 0.1, 0.2]))
    sheet = run(rates, step("delete_rows", where="state = 'void'"))
    assert (column(sheet, "H")[1:4], column(sheet, "A")[2:5]) == (["rate", 0.1, 0.2], ["pen", "pad", "Total"])
    assert (sheet["E5"].value, sheet.stored["E5"]) == ("=SUM(E3:E4)", 22)


def test_empty_rows_and_columns_go_but_not_the_gap_under_a_title(run):
    rows = [["List"], [], ["item", None, "cost"], ["pen", None, 1], [" "], [], ["ink", None, 2], [], ["pad", None, 3]]
    sheet = run(calculated_workbook(Data=rows), step("delete_columns", empty=True), step("delete_rows", empty=True))
    assert list(sheet.values) == [("List", None), (None, None), ("item", "cost"), ("pen", 1), ("ink", 2), ("pad", 3)]


def test_typed_totals_lose_the_deleted_rows_or_are_warned_of(run):
    rows = [["item", "cost", "rate"], ["a", 0.1, 5], ["b", 0.2, 6], ["Subtotal", 0.3], ["c", 4, 7], ["d", 5, 8]]
    sheet = run(calculated_workbook(Data=[*rows, ["Subtotal", 9], ["Total", 9.3, 6.5]]), step("delete_rows", "2"))
    assert column(sheet, "B")[1:] == [0.2, 0.2, 4, 5, 9, 9.2]
    assert sheet.result["warnings"] == ["These totals were typed, and may still count the deleted rows: C7."]


def test_a_merged_cell_keeps_its_text_when_its_first_row_or_column_goes(run):
    def furnish(_, sheet):
        sheet.merge_range("G3:G5", "")
        sheet.write_formula("G3", "=D5*2", None, 6)

    sheet = run(orders(furnish), step("delete_rows", "3"), step("delete_columns", "item"))
    assert (sheet["A1"].value, sheet["A1"].font.size, merges(sheet)) == ("Orders", 16, ["A1:D1", "F3:F4"])
    assert (sheet["F3"].value, sheet.stored["F3"]) == ("=C4*2", 6)


def test_a_new_broken_reference_needs_consent_and_is_named(book):
    edited = book(orders(lambda workbook, _: workbook.define_name("dearest", "=Data!$D$4")))
    edited.refuses(steps=[step("delete_columns", "price")])
    result = edited.edit(steps=[step("delete_columns", "price")], approve="allow")
    assert result["warnings"] == ["These get #REF!: Data!E3, Data!E4, Data!E5, Data!E6, dearest."]
    assert edited.cells(formulas=True)["D3"] == "=C3*#REF!"


@pytest.mark.parametrize("row", [3, 5, 7], ids=["under the header", "among the records", "above the total"])
def test_a_new_row_looks_like_a_record_and_counts(run, row):
    def furnish(book, sheet):
        sheet.data_validation("B3:B6", {"validate": "list", "source": ["open", "void"]})
        sheet.conditional_format("A3:E6", {"type": "formula", "criteria": "=$C3>5", "format": book.add_format()})
        book.define_name("sums", "=Data!$E$3:$E$6")

    record = put(**{f"A{row}": [["nib", "open", 2, 4]]})
    sheet = run(orders(furnish), step("insert_rows", f"{row}:{row}", formulas=True), record)
    cell, [rule] = sheet[f"D{row}"], sheet.conditional_formatting
    assert (cell.font.b, cell.border.top.style, cell.number_format) == (False, "thin", "0.00")
    assert (sheet.row_dimensions[row].height, str(sheet.data_validations.dataValidation[0].sqref)) == (24, "B3:B7")
    assert (str(rule.sqref), rule.rules[0].formula) == ("A3:E7", ["$C3>5"])
    assert (sheet["E8"].value, sheet.stored["E8"]) == ("=SUM(E3:E7)", 70)
    assert sheet.parent.defined_names["sums"].value == "Data!$E$3:$E$7"


def test_a_running_balance_goes_on_through_new_rows(run):
    rows = [["in", "balance", "so far"], [1, ("=A2", 1), ("=SUM($A$2:A2)", 1)]]
    rows += [[1, (f"=B{row - 1}+A{row}", row - 1), (f"=SUM($A$2:A{row})", row - 1)] for row in (3, 4, 5)]
    sheet = run(calculated_workbook(Data=rows), step("insert_rows", "4,7", formulas=True), put(A4=10, A7=100))
    assert [[sheet.stored[f"{letter}{row}"] for row in range(2, 8)] for letter in "BC"] == [[1, 2, 12, 13, 14, 114]] * 2


def test_new_rows_join_their_own_group_and_its_running_total(run):
    def group(top):
        records = [[name, 1.5, (f"=SUM($B${top}:B{top + at})", 1.5 + at * 1.5)] for at, name in enumerate("ab")]
        return [*records, ["Subtotal", (f"=SUM(B{top}:B{top + 1})", 3)]]

    content = calculated_workbook(Data=[["item", "in", "so far"], *group(2), *group(5), ["Total", ("=B4+B7", 6)]])
    sheet = run(content, step("insert_rows", "2,5,7", formulas=True), put(B2=10, B5=100, B7=1000))
    assert [sheet.stored[cell] for cell in ("B6", "B10", "B11")] == [113, 1003, 1116]
    assert [sheet.stored[f"C{row}"] for row in (2, 3, 4, 5, 7, 8, 9)] == [10, 11.5, 13, 113, 1000, 1001.5, 1003]


def test_a_range_that_grows_where_excels_would_not_is_told_of(run):
    def furnish(book, sheet):
        book.define_name("sums", "=Data!$E$3:$E$6")
        (chart := book.add_chart({"type": "bar"})).add_series({"values": "=Data!$E$3:$E$6"})
        sheet.insert_chart("H2", chart)

    told = "These take in the added rows, which Excel would leave out of them: Data!E8, sums, a chart."
    assert told in run(orders(furnish), step("insert_rows", "7")).result["notes"]
    assert "take in" not in str(run(orders(furnish), step("insert_rows", "5")).result["notes"])
    sheet = run(orders(furnish), step("insert_rows", "7", in_totals=False))
    assert (sheet["E8"].value, "take in" in str(sheet.result["notes"])) == ("=SUM(E3:E6)", False)


@pytest.mark.parametrize(
    ("below", "sums"), [(False, ["=SUM(B4:B5)", "=SUM(B8:B9)"]), (True, ["=SUM(B3:B5)", "=SUM(B7:B9)"])]
)
def test_a_row_beside_a_subtotal_joins_only_the_records_that_it_adds_up(run, below, sums):
    def group(name, top):
        return [[f"Total {name}", (f"=SUM(B{top + 1}:B{top + 2})", 3)], [f"{name} 1", 1], [f"{name} 2", 2]]

    content = calculated_workbook(Data=[["item", "count"], *group("Bolts", 2), *group("Nails", 5)])
    sheet = run(content, step("insert_rows", where="item LIKE 'Total%'", below=below))
    assert [cell for cell in column(sheet, "B") if str(cell).startswith("=")] == sums


@pytest.mark.parametrize(
    ("change", "results"),
    [
        (step("insert_rows", "1"), [3, 30, 1]),
        (step("insert_columns", "A:A"), [2, 30, 2]),
        (step("insert_cells", "B1"), [2, 20, 1]),
    ],
)
def test_cells_that_slide_along_a_whole_column_or_row_change_its_results(run, change, results):
    uses = [('=MATCH("b",Data!A:A,0)', 2), ('=SUMIFS(Data!B:B,Data!A:A,"b")', 30), ('=MATCH("a",Data!1:1,0)', 1)]
    sheet = run(calculated_workbook(Data=[["a", 20], ["b", 30]], Other=[uses]), change)
    assert list(cells_in(sheet.file, "Other").values()) == results


@pytest.mark.parametrize(("sheet", "cell", "result"), [("Data", "A3", 20), ("Other", "A4", 40)])
def test_a_range_that_gives_the_value_in_its_formulas_row_gives_another_after_a_move(run, sheet, cell, result):
    content = calculated_workbook(Data=[["n"], [2], [3], [4]], Other=[["tenfold"], [], [("=Data!A2:A4*10", 30)]])
    assert cells_in(run(content, step("insert_rows", "1", sheet=sheet)).file, "Other")[cell] == result


@pytest.mark.parametrize("key", ["A4", "Data!$A4", "A5"])
def test_a_lookup_of_its_own_result_is_circular(run, key):
    cells = {"A4": f"=INDEX(A1:A2,MATCH({key},B1:B2,0))", "A5": "=INDEX(A1:A2,A4)"}
    steps = put(**{cell: {"formula": formula} for cell, formula in cells.items()})
    sheet = run(calculated_workbook(Data=[[1, "a"], [2, "b"]]), steps, approve="allow")
    assert ("A4" in sheet.stored, "circular reference" in sheet.result["warnings"][0]) == (False, True)


def test_rows_are_inserted_between_groups_or_by_a_condition(run):
    rows = [["a", 1, "Li"], ["A", 2, "Wu"], [None, 7, "Xu"], ["b", 4, "Ma"], ["c", 5, "He"]]
    content = calculated_workbook(Data=[["team", "n", "name"], *rows])
    assert column(run(content, step("insert_rows", between="team")), "B") == ["n", 1, 2, 7, None, 4, None, 5]
    sheet = run(content, step("insert_rows", where="n IN (1, 4)", below=True, count=2))
    assert column(sheet, "B") == ["n", 1, None, None, 2, 7, 4, None, None, 5]


def test_a_new_last_column_joins_the_title_the_filter_and_the_print_area(run):
    def furnish(_, sheet):
        sheet.set_column("E:E", 17)
        sheet.autofilter("A2:E6")
        sheet.print_area("A1:E7")

    sheet = run(orders(furnish), step("insert_columns", after="sum", headings=["tax", "gross"]))
    assert (sheet["G2"].value, sheet["G2"].font.b, sheet["G3"].border.left.style) == ("gross", True, "thin")
    assert (merges(sheet), sheet.auto_filter.ref, sheet.print_area) == (["A1:G1"], "A2:G6", "'Data'!$A$1:$G$7")
    assert (int(sheet.column_dimensions["F"].width), sheet.column_dimensions["F"].max) == (17, 7)


def test_a_new_column_takes_neither_a_date_format_nor_a_list_nor_hiding_from_its_neighbour(run):
    def furnish(book):
        book.worksheets()[0].data_validation("A2:A3", {"validate": "list", "source": ["x"]})
        book.worksheets()[0].set_column("A:A", 12, None, {"hidden": True})

    content = calculated_workbook(furnish, Data=[["day", "n"], [date(2025, 1, 1), 1], [date(2025, 1, 2), 2]])
    sheet = run(content, step("insert_columns", "B:B"), put(B2=5))
    assert (sheet["B2"].value, sheet.column_dimensions["B"].hidden) == (5, False)
    assert str(sheet.data_validations.dataValidation[0].sqref) == "A2:A3"


def test_a_lookup_that_now_picks_another_column_is_warned_of(run):
    content = orders(Other=[[('=VLOOKUP("pen",Data!A3:E6,2,0)', "open"), ('=VLOOKUP("pen",Data!A3:E6,4,0)', 5)]])
    [warning] = run(content, step("insert_columns", "C")).result["warnings"]
    assert warning.startswith("VLOOKUP in Other!B1 picks")


def test_a_span_of_sheets_stays_as_in_excel_with_a_new_result_and_a_warning(run):
    content = calculated_workbook(Jan=[["n"], [1]], Feb=[["n"], [20]], Year=[[("=SUM(Jan:Feb!A2)", 21)]])
    sheet = run(content, step("insert_rows", "2"))
    assert cells_in(sheet.file, "Year", formulas=True) == {"A1": "=SUM(Jan:Feb!A2)"}
    assert (cells_in(sheet.file, "Year"), sheet.result["warnings"][0].endswith("Year!A1.")) == ({"A1": 20}, True)


def test_a_relative_name_keeps_its_distance(run):
    def furnish(book):
        book.define_name("above", "=Data!$A1048576")

    content = calculated_workbook(furnish, Data=[[1], [2], [("=above*10", 20)]])
    sheet = run(content, step("delete_rows", "2"), step("insert_columns", "A:A"))
    assert (sheet.parent.defined_names["above"].value, sheet.stored["B2"]) == ("Data!$B1048576", 10)


def test_a_spill_spills_again_over_inserted_rows(book):
    edited = book(calculated_workbook(Data=[[3], [1], [2]]))
    edited.edit(cells={"C1": {"formula": "=SORT(FILTER(A1:A3,A1:A3>0))"}})
    edited.edit(steps=[step("insert_rows", "2")])
    assert edited.cells() == {"A1": 3, "A3": 1, "A4": 2, "C1": 1, "C2": 2, "C3": 3}


def headings_of(sheet):
    table = sheet.tables["T"]
    names = [each.name for each in table.tableColumns]
    assert names == [cell.value for cell in sheet[table.ref][0]]
    return names


def test_an_excel_table_gains_columns_that_can_be_named(run):
    steps = [step("insert_columns", "B:C"), put(C1="kind"), step("insert_columns", after="sum", headings="tax")]
    sheet = run(with_table(), *steps, put(H2={"formula": "=[@sum]/10"}))
    assert headings_of(sheet) == ["item", "Column1", "kind", "state", "count", "price", "sum", "tax"]
    assert (sheet.tables["T"].autoFilter.ref, sheet.stored["H2"]) == ("A1:H5", 1)


def test_an_excel_table_loses_columns_and_references_to_them_break(run):
    uses = [("=COUNTA(T[state])", 4), ("=SUM(T[[state]:[price]])", 56), ("=SUM(T[sum])", 62)]
    sheet = run(with_table(Other=[uses]), step("delete_columns", "state"), approve="allow")
    assert headings_of(sheet) == ["item", "count", "price", "sum"]
    formulas = list(cells_in(sheet.file, "Other", formulas=True).values())
    assert formulas == ["=COUNTA(#REF!)", "=SUM(T[[count]:[price]])", "=SUM(T[sum])"]


def test_an_excel_table_may_lose_all_its_records_its_totals_or_everything(run):
    sheet = run(with_table(), step("delete_rows", where="true"))
    assert (sheet.tables["T"].ref, sheet["A2"].value, sheet.stored["E3"]) == ("A1:E3", None, 0)
    assert not run(with_table(), step("delete_rows", "6")).tables["T"].totalsRowCount
    sheet = run(with_table(Other=[[("=ROWS(T)", 4)]]), step("delete_rows", "1:6"), approve="allow")
    assert (len(sheet.tables), cells_in(sheet.file, "Other", formulas=True)) == (0, {"A1": "=ROWS(#REF!)"})


def test_a_new_record_of_an_excel_table_gets_its_formulas(run):
    sheet = run(with_table(), step("insert_rows", "2"), put(C2=3, D2=3))
    assert (sheet.tables["T"].ref, sheet.stored["E2"], sheet.stored["E7"]) == ("A1:E7", 9, 71)


def test_moved_rows_take_their_heights_and_comments_and_stay_in_the_total(run):
    def furnish(_, sheet):
        sheet.set_row(5, 42)
        sheet.write_comment("A6", "late")

    sheet = run(orders(furnish), step("move_rows", "6", before=3))
    assert column(sheet, "A")[2:6] == ["cap", "pen", "ink", "pad"]
    assert column(sheet, "E")[2:] == ["=C3*D3", "=C4*D4", "=C5*D5", "=C6*D6", "=SUM(E3:E6)"]
    assert (sheet.row_dimensions[3].height, sheet["A3"].comment.text, sheet.stored["E3"]) == (42, "late", 10)


@pytest.mark.parametrize(
    ("cells", "before", "subtotals"), [("2", 7, [2, 31]), ("3", 5, [1, 32]), ("6", 2, [23, 10]), ("5", 4, [13, 20])]
)
def test_a_record_that_moves_to_the_edge_of_another_group_counts_in_its_subtotal(run, cells, before, subtotals):
    rows = [["item", "cost"], ["a", 1], ["b", 2], ["Subtotal", ("=SUM(B2:B3)", 3)]]
    rows += [["c", 10], ["d", 20], ["Subtotal", ("=SUM(B5:B6)", 30)], ["Total", ("=B4+B7", 33)]]
    sheet = run(calculated_workbook(Data=rows), step("move_rows", cells, before=before))
    assert [sheet.stored[cell.coordinate] for cell in sheet["B"] if cell.data_type == "f"] == [*subtotals, 33]
    assert (sheet.max_row, "take in the added rows" in str(sheet.result["notes"])) == (8, True)


def test_a_total_across_the_row_that_leaves_a_new_column_out_is_told_of(run):
    content = calculated_workbook(Data=[["name", "maths", "art", "sum"], ["Li", 1, 2, ("=SUM(B2:C2)", 3)]])
    sheet = run(content, step("insert_columns", after="art", headings="music"))
    assert (sheet["E2"].value, sheet.result["notes"][0].endswith("not the new ones: Data!E2.")) == ("=SUM(B2:C2)", True)


def test_moved_columns_take_their_widths_and_leave_the_title_whole(run):
    content = orders(lambda _, sheet: sheet.set_column("D:E", 21))
    sheet = run(content, step("move_columns", ["sum", "count"], before="A"))
    assert [cell.value for cell in sheet[2]] == ["sum", "count", "item", "state", "price"]
    assert (sheet["A1"].value, merges(sheet), sheet["A3"].value) == ("Orders", ["A1:E1"], "=B3*E3")
    assert [int(sheet.column_dimensions[letter].width) for letter in "AE"] == [21, 21]
    assert headings_of(run(with_table(), step("move_columns", "item", after="price")))[2:] == ["price", "item", "sum"]


def test_cut_cells_are_followed_and_overwrite_only_with_consent(run, book):
    content = orders(lambda _, sheet: sheet.write_comment("D4", "dear"))
    sheet = run(content, step("move_cells", "D2:D6", to="H10"))
    assert (sheet["E3"].value, sheet["D3"].value, sheet["H11"].number_format) == ("=C3*H11", None, "0.00")
    assert (sheet["H12"].comment.text, sheet.dimensions) == ("dear", "A1:H14")
    book(content).refuses(steps=[step("move_cells", "D3", to="A3")])
    assert run(content, step("move_cells", "D3", to="A3"), approve="allow")["A3"].value == 5


def test_inserted_and_deleted_cells_move_only_their_own_columns_or_rows(run):
    content = calculated_workbook(Data=[[1, 10, ("=SUM(A1:B3)", 66)], [2, 20, ("=A3", 3)], [3, 30]])
    sheet = run(content, step("insert_cells", "A2:A3"))
    assert (column(sheet, "A"), column(sheet, "B")[:3]) == ([1, None, None, 2, 3], [10, 20, 30])
    assert (sheet["C1"].value, sheet.stored["C1"], sheet["C2"].value) == ("=SUM(A1:B3)", 61, "=A5")
    sheet = run(content, step("delete_cells", "A2", shift="left"))
    assert ([cell.value for cell in sheet[2]], sheet.stored["C1"]) == ([20, "=A3", None], 67)


def test_a_rule_is_parted_by_inserted_cells_and_whole_again_without_them(run):
    content = orders(lambda _, sheet: sheet.data_validation("B3:B6", {"validate": "list", "source": ["open"]}))
    steps = [step("insert_cells", "A4", shift="right"), step("delete_cells", "A4", shift="left")]
    rules = [str(run(content, *steps[:count]).data_validations.dataValidation[0].sqref) for count in (1, 2)]
    assert [set(each.split()) for each in rules] == [{"B3", "C4", "B5:B6"}, {"B3:B6"}]


def test_a_records_photo_goes_with_it(run):
    def furnish(_, sheet):
        for row, colour in ((3, "red"), (4, "blue")):
            Image.new("RGB", (9, 9), colour).save(file := io.BytesIO(), "png")
            sheet.insert_image(f"F{row}", "photo.png", {"image_data": file})

    sheet = run(orders(furnish), step("delete_rows", "3"))
    assert [image.anchor._from.row for image in sheet._images] == [2]
    assert [part for part in parts_of(sheet.file) if "media" in part] == ["xl/media/image2.png"]


@pytest.mark.parametrize(
    ("wrong", "advice"),
    [
        (step("insert_rows"), "Give range"),
        (step("delete_rows", "A:B"), "names no rows"),
        (step("delete_columns", "qty"), "has no column qty"),
        (step("insert_columns", "B:C", headings=["a"]), "one for each"),
        (step("insert_columns", "B:XFD"), "up to 200 columns"),
        (step("move_rows", "3:4,4", before=6), "twice"),
        (step("move_columns", "A"), "before or after"),
        (step("move_cells", "A3", to="Other!A1"), "within their sheet"),
        (step("insert_cells", "B1:B2"), "the merged cells A1:E1"),
        (step("delete_cells", "A3,B4"), "the same columns"),
    ],
)
def test_a_wrong_step_says_how_to_mend_it(book, wrong, advice):
    assert advice in book(orders(Other=[])).refuses(steps=[wrong])


def random_formulas(chance):
    def cell():
        return "{}{}{}{}".format(
            chance.choice(["", "$"]), chance.choice("ABCD"), chance.choice(["", "$"]), chance.randint(2, 9)
        )

    def reference():
        return chance.choice(["", "Data!"]) + chance.choice([cell(), f"{cell()}:{cell()}", "B:C", "A2:A9", "$C$2:$C$9"])

    return [f"=COUNT({reference()},{reference()})" for _ in range(12)]


@pytest.mark.parametrize("seed", range(3))
def test_inserting_and_then_deleting_gives_back_the_same_formulas(book, seed):
    chance = random.Random(seed)
    rows = [[*"abcde"], *([row, 2, 3, 4, (f"=A{row}*B{row}", row * 2)] for row in range(2, 10))]
    rows += [["Total", ("=SUM(B2:B9)", 16)], *([None] * 5 + [(each, 0)] for each in random_formulas(chance))]

    def share(xml):
        xml = xml.replace("<f>A2*B2</f>", '<f t="shared" ref="E2:E9" si="0">A2*B2</f>')
        return re.sub(r"<f>A\d\*B\d</f>", '<f t="shared" si="0"/>', xml)

    edited = book(with_part(plain := calculated_workbook(Data=rows), SHEET, share))
    new_rows, new_columns = ",".join(map(str, [2, *chance.sample(range(3, 16), 3)])), chance.sample("ABCDEFG", 2)
    edited.edit(
        steps=[step("insert_rows", new_rows), step("insert_columns", [f"{each}:{each}" for each in new_columns])]
    )
    assert edited.cells(formulas=True) != cells_in(io.BytesIO(plain), formulas=True)
    edited.edit(
        steps=[step("delete_columns", [f"{each}:{each}" for each in new_columns]), step("delete_rows", new_rows)]
    )
    assert edited.cells(formulas=True) == cells_in(io.BytesIO(plain), formulas=True)


@needs_libreoffice
def test_libreoffice_gets_the_stored_results_after_each_kind_of_step(run, tmp_path):
    steps = [
        step("insert_columns", "D", headings=["note"]),
        step("insert_rows", "2", formulas=True),
        put(C2=2, E2=7),
        step("move_columns", "count", after="sum"),
        step("move_rows", "5", before=2),
        step("delete_rows", where="state = 'void'"),
        step("delete_columns", "note"),
    ]
    sheet = run(with_table(Other=[[("=SUM(T[sum])+Data!C2", 64)]]), *steps)
    [again] = converted([sheet.file], "xlsx", tmp_path / "again")
    assert (cells_in(again), cells_in(again, "Other")) == (sheet.stored, {"A1": 38})
