"""Merges, frozen panes, filters, groups, Excel tables, names, comments, links and page setup."""

import re
from datetime import date

import pytest

from tests.support.looks import MARKS, marks, sheet_after, step
from tests.support.stored import calculated_workbook
from tests.support.zip_parts import parts_of, with_part


def merges_in(sheet):
    return sorted(map(str, sheet.merged_cells.ranges))


def hidden_rows(sheet):
    return [number for number, row in sheet.row_dimensions.items() if row.hidden]


def is_asked_about(edited, *steps):
    before = edited.path.read_bytes()
    result = edited.desk.tool("edit_excel", path="a.xlsx", steps=list(steps), approve="deny")
    return not result["ok"] and result["error"]["code"] == "denied" and edited.path.read_bytes() == before


def test_a_merge_keeps_its_first_value_wherever_that_is_and_takes_in_smaller_merges(book):
    edited = book(calculated_workbook(Data=[[None, date(2025, 4, 14)], ["a", "a"], ["b"]]))
    sheet = sheet_after(edited, step("merge", range="A1:B3", by="row"), step("merge", range="A3:C4"))
    assert (merges_in(sheet), sheet["A1"].alignment.horizontal) == (["A1:B1", "A2:B2", "A3:C4"], "center")
    assert edited.read("A1:B2") == [["2025-04-14", None], ["a", None]]


def test_a_merge_that_would_lose_a_value_asks_first(book):
    edited = book(MARKS)
    assert is_asked_about(edited, step("merge", range="D3:D4"))
    sheet_after(edited, step("merge", range="D3:D4"), approve="allow")
    assert edited.cells()["D7"] == 306 - 70


def test_equal_values_merge_within_the_column_before_and_totals_hold(book):
    rows = [
        ["a", "b", "n"],
        ["x", "p", 1],
        ["x", "q", 2],
        ["y", "q", 4],
        ["y", "q", 8],
        [],
        [('=SUMIF(A2:A5,"y",C2:C5)', 12)],
    ]
    edited = book(calculated_workbook(Data=rows))
    sheet = sheet_after(edited, step("merge", range="A2:B5", by="equal_values"), step("set_cells", cells={"C5": 9}))
    assert (merges_in(sheet), edited.cells()["A7"]) == (["A2:A3", "A4:A5", "B4:B5"], 13)


def test_unmerging_can_fill_each_cell_and_then_leaves_the_title(book):
    edited = book(MARKS)
    sheet = sheet_after(edited, step("merge", range="A3:A4,A5:A6"), step("unmerge", fill=True))
    assert (merges_in(sheet), edited.read("A3:A6")) == (["A1:D1"], [["一班"], ["一班"], ["二班"], ["二班"]])
    assert merges_in(sheet_after(edited, step("unmerge"))) == []


@pytest.mark.parametrize(
    ("fields", "corner"), [({}, "A3"), ({"columns": 2}, "C1"), ({"at": "B3"}, "B3"), ({"rows": 0}, None)]
)
def test_panes_are_frozen_under_the_header_or_where_they_are_asked_for(book, fields, corner):
    edited = book(marks(lambda _, sheet: sheet.freeze_panes(5, 1)))
    assert sheet_after(edited, step("freeze", **fields)).freeze_panes == corner


def test_a_filter_hides_rows_stores_its_criteria_and_renews_subtotals(book):
    edited = book(MARKS)
    sheet = sheet_after(edited, step("filter", where="班级 = '二班' AND 语文 >= 60"))
    names, scores = sheet.auto_filter.filterColumn
    [test] = scores.customFilters.customFilter
    assert (names.filters.filter, scores.colId, test.operator, float(test.val)) == (
        ["二班"],
        2,
        "greaterThanOrEqual",
        60,
    )
    assert (sheet.auto_filter.ref, hidden_rows(sheet), edited.cells()["C7"]) == ("A2:D6", [3, 4, 6], 72)
    sheet = sheet_after(edited, step("filter", remove=True))
    assert (sheet.auto_filter.ref, hidden_rows(sheet), edited.cells()["C7"]) == (None, [], 257)


def test_a_condition_that_buttons_cannot_show_stores_no_false_criteria(book):
    edited = book(calculated_workbook(Data=[["a", "b"], [1, 1], [1, 2], [2, 1], [2, 2]]))
    sheet = sheet_after(edited, step("filter", range="A1:B1", where="a = 1 OR b = 1"))
    assert (sheet.auto_filter.ref, sheet.auto_filter.filterColumn, hidden_rows(sheet)) == ("A1:B5", [], [5])
    assert hidden_rows(sheet_after(edited, step("filter"))) == []


def test_an_excel_table_is_filtered_by_its_own_buttons(book):
    sheet = sheet_after(book(MARKS), step("filter"), step("make_table"), step("filter", where="姓名 LIKE '张%'"))
    assert sheet.tables["Table1"].autoFilter.filterColumn[0].filters.filter == ["张三"]
    assert (sheet.auto_filter.ref, hidden_rows(sheet)) == (None, [4, 5, 6])


def test_groups_nest_and_fold(book):
    steps = step("group", range="3:6,3:4"), step("group", range="3:4", collapsed=True), step("group", range="C:C")
    sheet = sheet_after(edited := book(MARKS), *steps)
    assert [sheet.row_dimensions[row].outlineLevel for row in range(2, 8)] == [0, 2, 2, 1, 1, 0]
    assert (hidden_rows(sheet), sheet.row_dimensions[5].collapsed, sheet.sheet_format.outlineLevelRow) == (
        [3, 4],
        True,
        2,
    )
    assert sheet.column_dimensions["C"].outlineLevel == 1
    sheet = sheet_after(edited, step("group", range="3:6", remove=True))
    assert (hidden_rows(sheet), sheet.row_dimensions[3].outlineLevel) == ([], 0)


def test_a_table_gets_headings_that_excel_takes_and_a_live_total_above_the_footnote(book):
    rows = [["名称", 2024, "名称", None, "金额[元]"], ["a", 1, "x", 1, 10], ["b", 2, "y", 2, 20], ["制表：小林"]]
    edited = book(calculated_workbook(Data=rows))
    made = step("make_table", range="A1:E3", name="销售", style="light9", total=True)
    sheet = sheet_after(
        edited,
        step("format", range="E2:E3", number_format="0.00"),
        made,
        step("set_cells", cells={"G1": {"formula": "=SUM(销售[2024])"}}),
    )
    table, headings = sheet.tables["销售"], ["名称", "2024", "名称2", "Column4", "金额[元]"]
    assert [each.name for each in table.tableColumns] == [cell.value for cell in sheet[1][:5]] == headings
    assert sheet["E4"].number_format == "0.00"
    assert (table.ref, table.autoFilter.ref, table.tableStyleInfo.name) == ("A1:E4", "A1:E3", "TableStyleLight9")
    assert [edited.cells()[cell] for cell in ("A4", "E4", "A5", "G1")] == ["合计", 30, "制表：小林", 3]


def test_formulas_follow_a_name_that_is_defined_changed_and_removed(book):
    edited = book(MARKS)
    doubled = step("set_cells", cells={"G1": {"formula": "=SUM(分数)*2"}})
    sheet = sheet_after(edited, step("name", name="分数", refers_to="C3:C4"), doubled)
    assert (sheet.parent.defined_names["分数"].value, edited.cells()["G1"]) == ("'Data'!$C$3:$C$4", 290)
    sheet_after(edited, step("name", name="分数", refers_to="=0.5"))
    assert edited.cells()["G1"] == 1
    assert is_asked_about(edited, step("name", name="分数", remove=True))
    assert not sheet_after(
        edited, step("clear", range="G1"), step("name", name="分数", remove=True)
    ).parent.defined_names


def test_comments_join_old_ones_and_controls_and_each_shape_has_its_own_number(book):
    def furnish(book, sheet):
        sheet.write_comment("A3", "old")
        sheet.write_comment("A4", "kept")
        sheet.insert_button("G2", {"caption": "Go"})

    edited = book(marks(furnish, Other=[["a"]]))
    steps = [step("comment", range=cell, text=f" <{cell}> &\n核对") for cell in ("A3", "C1", "Other!A1")]
    sheet = sheet_after(edited, *steps)
    found = {cell.coordinate: cell.comment.text for row in sheet for cell in row if cell.comment}
    assert found == {"A1": " <C1> &\n核对", "A3": " <A3> &\n核对", "A4": "kept"}
    drawings = b"".join(content for name, content in parts_of(edited.path).items() if name.endswith(".vml"))
    numbers = re.findall(rb'id="_x0000_s(\d+)"', drawings)
    assert (len(numbers), len(set(numbers)), re.findall(rb'data="(.*?)"', drawings)) == (5, 5, [b"1", b"2"])
    sheet_after(edited, step("comment", range="A:XFD", remove=True), step("comment", range="Other!A1", remove=True))
    [left] = [content for name, content in parts_of(edited.path).items() if "comments" in name or name.endswith(".vml")]
    assert re.findall(rb'ObjectType="(\w+)"', left) == [b"Button"]


def test_a_sheets_first_link_gets_a_content_type_where_the_workbook_has_no_usual_one(book):
    def as_libreoffice_writes(types):
        usual = re.search(r'<Default Extension="rels"( [^>]+>)', types)
        parts = ("/_rels/.rels", "/xl/_rels/workbook.xml.rels")
        return types.replace(usual[0], "".join(f'<Override PartName="{part}"{usual[1]}' for part in parts))

    edited = book(with_part(MARKS, "[Content_Types].xml", as_libreoffice_writes))
    assert sheet_after(edited, step("comment", range="A3", text="x"))["A3"].comment.text == "x"


def test_a_link_within_the_workbook_needs_no_approval_and_one_to_the_web_does(book):
    edited, web = book(marks(**{"一 月": [["a"]]})), step("link", range="B3", to="https://example.com/张 三")
    assert sheet_after(edited, step("link", range="F1", to="一 月", text="去"))["F1"].hyperlink.location == "'一 月'!A1"
    assert is_asked_about(edited, web)
    assert (
        sheet_after(edited, web, approve="allow")["B3"].hyperlink.target == "https://example.com/%E5%BC%A0%20%E4%B8%89"
    )
    assert sheet_after(edited, step("link", range="A:XFD", remove=True))["B3"].hyperlink is None


def test_page_setup_changes_only_what_it_names_and_an_ampersand_stays_text(book):
    first = {
        "paper": "A4",
        "orientation": "landscape",
        "fit_width": 1,
        "margins": 2.54,
        "center": True,
        "title_rows": "1:2",
    }
    second = {
        "title_columns": "A",
        "print_area": "A1:D7",
        "breaks": "班级",
        "header": ["R&D", "", "{date}"],
        "footer": "{page}/{pages}",
    }
    sheet = sheet_after(edited := book(MARKS), step("page_setup", **first), step("page_setup", **second))
    setup = sheet.page_setup
    assert (setup.paperSize, setup.orientation, setup.fitToHeight, sheet.sheet_properties.pageSetUpPr.fitToPage) == (
        9,
        "landscape",
        0,
        True,
    )
    assert (sheet.print_title_rows, sheet.print_title_cols, sheet.print_area) == ("$1:$2", "$A:$A", "'Data'!$A$1:$D$7")
    assert (
        sheet.page_margins.left,
        sheet.print_options.horizontalCentered,
        [each.id for each in sheet.row_breaks.brk],
    ) == (1, True, [4])
    assert (
        "<oddHeader>&amp;LR&amp;&amp;D&amp;R&amp;D</oddHeader><oddFooter>&amp;C&amp;P/&amp;N<"
        in parts_of(edited.path)["xl/worksheets/sheet1.xml"].decode()
    )
    sheet = sheet_after(edited, step("page_setup", print_area="", breaks=[], title_rows=""))
    assert (sheet.print_area, sheet.row_breaks.brk, sheet.print_title_rows, sheet.print_title_cols) == (
        "",
        [],
        None,
        "$A:$A",
    )


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([step("merge", range="C1:E1")], "the merged cells A1:D1"),
        ([step("make_table"), step("merge", range="A3:A4")], "the table Table1"),
        ([step("make_table"), step("make_table")], "the table Table1"),
        ([step("name", name="Q1", refers_to="A1")], "can't be a name"),
        ([step("name", name="none", remove=True)], "no name none"),
        ([step("group", range="A1:B2")], "neither whole rows"),
        ([step("link", range="A1", to="file:///C:/a.exe")], "starts with https://"),
        ([step("page_setup", footer="x" * 300)], "at most 255"),
    ],
)
def test_what_excel_would_refuse_is_refused(book, steps, reason):
    assert reason in book(MARKS).refuses(steps=steps)


def test_a_protected_sheet_is_refused(book):
    edited = book(marks(lambda _, sheet: sheet.protect()))
    steps = step("freeze"), step("filter"), step("unmerge"), step("highlight", top=1), step("page_setup", scale=50)
    for each in (*steps, step("comment", range="A1", text="x"), step("format", range="1:1", height=9)):
        assert "the sheet is protected" in edited.refuses(steps=[each])


@pytest.mark.parametrize(
    ("given", "code"),
    [
        ("第&P页，共 &N 页", "&C第&P页，共 &N 页"),
        ("&[Page] / &[总页数]", "&C&P / &N"),
        ("S&P & AT&T", "&CS&&P && AT&&T"),
        ("&LR&D&RPage &P", "&LR&&D&RPage &P"),
    ],
)
def test_a_footer_takes_page_numbers_as_excel_spells_them(book, given, code):
    sheet_after(edited := book(MARKS), step("page_setup", footer=given))
    assert f"<oddFooter>{code.replace('&', '&amp;')}<" in parts_of(edited.path)["xl/worksheets/sheet1.xml"].decode()


def test_the_view_is_set_and_frozen_panes_stay(book):
    sheet = sheet_after(book(MARKS), step("freeze", range="B3"), step("view", gridlines=False, zoom=120))
    assert (sheet.sheet_view.showGridLines, sheet.sheet_view.zoomScale, sheet.freeze_panes) == (False, 120, "B3")


def test_a_sheet_is_protected_but_for_the_cells_that_were_unlocked(book):
    edited = book(MARKS)
    assert sheet_after(edited, step("format", range="D3:D4", locked=False), step("protect")).protection.sheet
    edited.edit(cells={"D3": 1})
    assert "that cell is locked" in edited.refuses(cells={"D5": 1})


def test_lifting_a_protection_asks_first_and_what_it_allowed_is_kept(book):
    edited = book(marks(lambda _, sheet: sheet.protect(options={"sort": True})))
    steps = step("protect", remove=True), step("format", range="D3", bold=True)
    assert is_asked_about(edited, *steps)
    sheet = sheet_after(edited, *steps, approve="allow")
    assert (sheet.protection.sheet, sheet["D3"].font.b) == (False, True)
    protection = sheet_after(edited, step("protect")).protection
    assert (protection.sheet, protection.sort, protection.insertRows) == (True, False, True)


def test_a_password_is_never_lifted_nor_replaced(book):
    edited = book(marks(lambda _, sheet: sheet.protect("secret")))
    for steps in ([], [step("protect")]):
        assert "by a password" in edited.refuses(steps=[*steps, step("protect", remove=True)], approve="allow")
