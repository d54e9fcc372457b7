"""What read_excel shows a model of a sheet, besides its records."""

import json
from datetime import date

import pytest
from openpyxl import Workbook

from bridge.formulas.display import as_typed
from bridge.tables.describing import outline
from tests.support.stored import calculated_workbook
from tests.support.zip_parts import with_part

REPORT = [
    ["Sales in March"],
    [],
    [None, "item", "count", "price", "amount"],
    [None, "pen", 2, 3, ("=C4*D4", 6)],
    [None, "ink", "4", 5, ("=C5*D5", 20)],
    [],
    [None, "#N/A", 1, ("=1/0", "#DIV/0!"), ("=C7*D7", "#DIV/0!")],
    [None, "Total", ("=SUM(C4:C7)", 3), ("=SUM(D4:D7)", "#DIV/0!"), ("=SUM(E4:E7)", "#DIV/0!")],
]


@pytest.fixture
def read(desk):
    def run(content=None, name="a.xlsx", **arguments):
        desk.write({name: content or calculated_workbook(Data=REPORT)})
        result = desk.tool("read_excel", path=name, **arguments)
        assert result["ok"], result
        return result

    return run


def test_a_table_says_where_it_stands_and_what_stands_around_it(read):
    found = read()
    assert (found["table"], found["header_row"], found["row_numbers"]) == ("B3:E7", 3, "4:5, 7:7")
    assert found["letters"] == {"B": "item", "C": "count", "D": "price", "E": "amount"}
    assert {row: next(iter(cells.items())) for row, cells in found["outside"].items()} == {
        "1": ("A", "Sales in March"),
        "8": ("B", "Total"),
    }
    assert "E4:E5, E7 =C4*D4" in str(found["notes"])


def test_a_later_page_of_a_long_text_file_knows_its_rows(read):
    text = "Export\n\nn,item\n" + "".join(f"{number},a\n" for number in range(4, 9000))
    found = read(text, "a.csv", offset=5000, limit=2)
    assert (found["table"], found["row_numbers"], found["rows"][0]) == ("A3:B8999", "5004:5005", [5004, "a"])


@pytest.mark.parametrize("form", [{}, {"range": "A1:E7"}, {"range": "A1:E7", "show": "grid"}])
def test_errors_and_numbers_are_told_apart_from_text_that_looks_like_them(read, form):
    found = read(**form)
    assert found["stored_as_text"] == "C5, B7"
    assert found["errors"].keys() == {"#DIV/0!"}
    assert found["errors"]["#DIV/0!"].startswith("D7:E")


def test_a_grid_has_every_value_under_its_row_and_letter(read):
    form = [["Leave request"], [], ["Name", "Ann ", None, "From", date(2025, 4, 14)], ["Days", 3]]
    found = read(
        calculated_workbook(lambda book: book.worksheets()[0].merge_range("A6:E7", "Signed"), F=form), show="grid"
    )
    assert found["grid"] == {
        "1": {"A": "Leave request"},
        "3": {"A": "Name", "B": "Ann ", "D": "From", "E": "2025-04-14"},
        "4": {"A": "Days", "B": 3},
        "6": {"A": "Signed"},
    }
    assert (found["used_range"], found["merges"], found["truncated"]) == ("A1:E6", "A6:E7", False)


def test_a_grid_that_is_cut_names_the_rest(read):
    found = read(show="grid", limit=2, offset=1)
    assert (list(found["grid"]), found["used_range"], found["truncated"]) == (["3", "4"], "A1:E8", True)
    assert "The rest is in A5:E8" in str(found["notes"])


def test_the_used_range_is_the_whole_sheets_and_has_formulas_that_show_nothing(desk):
    book = Workbook()
    for row in range(1, 7):
        book.active.append([row if row < 3 else None, f'=IF(A{row}="","",A{row})'])
    book.save(desk.root / "a.xlsx")
    whole, part = (desk.tool("read_excel", path="a.xlsx", show="grid", **each) for each in ({}, {"range": "B2:B4"}))
    assert (whole["used_range"], whole["blank_results"], list(whole["grid"])) == ("A1:B6", "B3:B6", ["1", "2"])
    assert (part["used_range"], part["blank_results"]) == ("A1:B6", "B3:B4")
    assert "blank_results" not in desk.tool("read_excel", path="a.xlsx", show="grid", limit=1)
    assert desk.tool("read_excel", path="a.xlsx", show="outline")["outline"][0]["used_range"] == "A1:B6"


def test_a_grid_names_the_excel_tables(read):
    assert read(calculated_workbook(dress, Data=[]), show="grid")["features"] == {"tables": ['"Stock" E1:E3']}


def test_a_formula_is_given_once_though_other_rows_part_its_copies(read):
    rows = [[1, ("=A1*2", 2)], [], [1, ("=A3*2", 2)], [1, ("=A4*2", 2)], [1, ("=A1*2", 2)], [1, ("=A6*2", 2)]]
    assert read(calculated_workbook(Data=rows), show="grid")["formulas"] == {"B1, B3:B4, B6": "=A1*2", "B5": "=A1*2"}


def test_coloured_rows_stay_whole_beside_other_cells_of_their_colour(read):
    def colour(book):
        yellow = book.add_format({"bg_color": "yellow"})
        for first, width in (("A2", 5), ("C3", 1), ("C5", 1), ("A6", 5)):
            book.worksheets()[0].write_row(first, [1] * width, yellow)

    fills = read(calculated_workbook(colour, Data=[]), show="formats")["formats"]["fills"]
    assert fills == {"yellow FFFF00": "A2:E2, C3, C5, A6:E6"}


def test_like_validations_and_namesakes_are_told_once(read):
    def prepare(book):
        for row in (3, 2, 6):
            book.worksheets()[0].data_validation(f"B{row}", {"validate": "list", "source": ["yes", "no"]})
            book.worksheets()[0].data_validation(f"C{row}", {"validate": "custom", "value": f"=C{row}>A{row}"})
        book.define_name("Rate", "=Data!$A$1")
        book.define_name("Data!Rate", "=Data!$A$2")

    assert read(calculated_workbook(prepare, Data=[[1]]), show="formats")["features"] == {
        "validation": ['B2:B3, B6 list "yes,no"', "C2:C3, C6 custom =C2>A2"],
        "names": ['"Rate" =Data!$A$2'],
    }


def test_a_full_grid_is_under_twice_the_size_of_plain_lists(read):
    book = calculated_workbook(Data=[[f"name {row}", date(2025, 4, 14), row * 1.5, row] for row in range(100)])
    grid, cells = (len(json.dumps(read(book, range="A:D", **form))) for form in ({"show": "grid"}, {}))
    assert grid < 2 * cells


def test_formulas_are_grouped_across_and_down_and_spelled_as_they_are_typed(read):
    def prepare(book):
        sheet = book.worksheets()[0]
        sheet.write_dynamic_array_formula("G1:G2", "=_xlfn._xlws.SORT(A1:A2)", None, 1)
        sheet.write_array_formula("H1:H2", "{=A1:A2*2}", None, 2)

    rows = [[row, row, *((f"=_xlfn.IFNA({letter}{row},$A$1)", row) for letter in "AB")] for row in (1, 2)]
    found = read(calculated_workbook(prepare, Data=rows), show="grid")
    assert found["formulas"] == {"C1:D2": "=IFNA(A1,$A$1)", "G1": "=SORT(A1:A2)", "H1:H2": "{=A1:A2*2}"}
    assert found["spilled"] == ["G1:G2"]


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ('_xlfn.LET(_xlpm.x,A1,_xlpm.x&"_xlfn.")', '=LET(x,A1,x&"_xlfn.")'),
        ("SUM(_xlfn.ANCHORARRAY(S!A1))+_xlfn.SINGLE(INDEX(A:A,(2)))", "=SUM(S!A1#)+@INDEX(A:A,(2))"),
        ("_xlfn.BYROW(A1:B2,_xleta.SUM)", "=BYROW(A1:B2,SUM)"),
        ("T[[#This Row],[qty]]*T[[#This Row],[unit price]]", "=T[@qty]*T[@[unit price]]"),
    ],
)
def test_a_formula_is_shown_without_what_only_the_file_has(stored, typed):
    assert as_typed(stored) == typed


def dress(book):
    sheet, heading = book.worksheets()[0], book.add_format({"bold": True, "bg_color": "#C6EFCE", "border": 1})
    sheet.write_row("A1", ["item", "count"], heading)
    sheet.write_column("B2", [1, 2], book.add_format({"num_format": "0.0%", "font_color": "red", "align": "center"}))
    sheet.set_column("A:B", 20)
    sheet.set_column("C:C", None, None, {"hidden": True})
    sheet.set_row(2, None, None, {"hidden": True})
    sheet.freeze_panes(1, 0)
    sheet.autofilter("A1:B3")
    sheet.filter_column_list(0, ["pen"])
    sheet.conditional_format("B2:B3", {"type": "cell", "criteria": ">", "value": 1, "format": heading})
    sheet.data_validation("A2:A9", {"validate": "list", "source": ["pen", "ink"]})
    sheet.write_comment("A2", 'Ask "why"')
    sheet.add_table("E1:E3", {"name": "Stock"})
    book.define_name("Rate", "=Data!$B$2")
    chart = book.add_chart({"type": "column"})
    chart.add_series({"values": "=Data!$B$2:$B$3"})
    chart.set_title({"name": "Counts"})
    sheet.insert_chart("G2", chart)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    sheet.set_footer("&CPage &P")


def test_formats_and_features_are_given_briefly_by_range(read):
    found = read(calculated_workbook(dress, Data=[[], ["pen"], ["ink"]]), show="formats")
    assert found["formats"] == {
        "fills": {"light green C6EFCE": "A1:B1"},
        "usual_font": "Calibri 11pt",
        "fonts": {"bold": "A1:B1", "red FF0000": "B2:B3"},
        "number_formats": {"0.0%": "B2:B3"},
        "borders": {"thin": "A1:B1"},
        "alignment": {"center": "B2:B3"},
        "widths": {"A:B": 20.7, "C:C": 0},
        "hidden_rows": "3:3",
        "hidden_columns": "C:C",
        "frozen_at": "A2",
    }
    assert found["features"] == {
        "conditional_formats": ["B2:B3 if greater than 1: fill light green C6EFCE, font bold, border thin"],
        "filters": ['A1:B3; A shows "pen"', "E1:E3"],
        "validation": ['A2:A9 list "pen,ink"'],
        "comments": ["A2 \"Ask 'why'\""],
        "tables": ['"Stock" E1:E3'],
        "names": ['"Rate" =Data!$B$2'],
        "charts": ['G2:N17 column "Counts" of Data!$B$2:$B$3'],
        "printing": ["landscape", "fit to pages: 1 wide", "titles =Data!$1:$1", 'footer "Page &P"'],
    }


def test_a_workbook_of_twelve_sheets_has_a_short_outline(read):
    months = {f"{month}月": [["费用"], ["部门", "金额"], *[["财务", 5]] * month] for month in range(1, 13)}
    book = calculated_workbook(lambda book: book.worksheets()[11].hide(), **months)
    found = read(book, show="outline")["outline"]
    assert found[0] == {
        "sheet": "1月",
        "used_range": "A1:B3",
        "table": "A2:B3",
        "records": 1,
        "headings": ["部门", "金额"],
    }
    assert (found[11]["records"], found[11]["hidden"], found[11]["headings_like"]) == (12, True, "1月")
    assert len(json.dumps(found, ensure_ascii=False)) < 1300
    assert read(book)["outline"] == found
    assert "outline" not in read(book, sheet="2月")


def test_a_large_sheet_is_outlined_from_its_first_rows(read, monkeypatch):
    monkeypatch.setattr(outline, "_MOST_BYTES_READ", 0)
    monkeypatch.setattr("bridge.workbook.sheet_xml._CHUNK_BYTES", 4000)
    rows = [["n", "double"], *([row, (f"=A{row}*2", row * 2)] for row in range(2, 501))]
    [found] = read(
        calculated_workbook(lambda book: book.worksheets()[0].autofilter("A1:B500"), D=rows), show="outline"
    )["outline"]
    assert (found["used_range"], found["records_about"], found["holds"]) == ("A1:B500", 499, ["formulas", "filter"])


def test_a_number_that_its_format_pads_with_zeros_is_not_said_to_be_text(read):
    def pad(book):
        book.worksheets()[0].write("A1", 42, book.add_format({"num_format": "00000"}))

    assert read(calculated_workbook(Data=[["00042"]]), show="grid")["stored_as_text"] == "A1"
    assert "stored_as_text" not in read(calculated_workbook(pad, Data=[]), show="grid")


def test_a_rule_that_pasting_has_split_is_told_once(read):
    def paste(book):
        red = book.add_format({"font_color": "red"})
        for cells, formula in (("A5:A6", "=$B5>1"), ("A2:A3", "=$B2>1"), ("A8", "=$B2>1")):
            book.worksheets()[0].conditional_format(cells, {"type": "formula", "criteria": formula, "format": red})

    rules = read(calculated_workbook(paste, Data=REPORT), show="formats")["features"]["conditional_formats"]
    assert rules == ["A2:A3, A5:A6 if =$B2>1: font red FF0000", "A8 if =$B2>1: font red FF0000"]


def test_an_edit_tells_the_same_old_results_as_a_reading_though_none_were_saved(desk):
    book = Workbook()
    book.active.append([2, "=A1*2", "=1+1"])
    book.save(desk.root / "a.xlsx")
    recalculated = desk.perform("edit_excel", path="a.xlsx", cells={"A1": 3})["recalculated"]
    assert [(each["cell"], each["before"], each["after"]) for each in recalculated] == [("B1", 4, 6)]


def test_a_number_that_its_format_pads_is_told_from_a_code_stored_as_text(desk):
    def pad(book):
        book.worksheets()[0].write_column("A1", [7, 410], book.add_format({"num_format": "000"}))

    desk.write({"a.xlsx": calculated_workbook(pad, Data=[[0, "007"], [0, "410"]])})
    seen = desk.tool("read_excel", path="a.xlsx", show="grid")
    assert seen["grid"] == {"1": {"A": "007", "B": "007"}, "2": {"A": "410", "B": "410"}}
    assert (seen["stored_as_numbers"], seen["stored_as_text"]) == ("A1:A2", "B1:B2")


@pytest.mark.parametrize(("element", "holds"), [('objects="1"', None), ('sheet="1"', ["protection"])])
def test_an_outline_tells_of_protection_only_where_it_is_on(desk, element, holds):
    def protect(xml):
        return xml.replace("</sheetData>", f"</sheetData><sheetProtection {element}/>")

    desk.write({"a.xlsx": with_part(calculated_workbook(Data=[["a"], [1]]), "xl/worksheets/sheet1.xml", protect)})
    assert desk.tool("read_excel", path="a.xlsx", show="outline")["outline"][0].get("holds") == holds
