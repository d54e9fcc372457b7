import pytest
from openpyxl import Workbook
from openpyxl.worksheet.table import Table

from bridge.job import Job
from bridge.tables.errors import BadHeaderRow, BadPage
from bridge.tables.read import read_table
from tests.support.notes import said

HEADER = "region,day,amount\n"
BODY = "East,2025-04-14,10.5\nWest,2025-04-15,20\n"
ROWS = [["East", "2025-04-14", 10.5], ["West", "2025-04-15", 20]]


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        ("Sales report\n\n" + HEADER + BODY, "Sales report"),
        ("销售报表,,\n单位：元,,制表：张三\n" + HEADER + BODY, "单位：元"),
        ("Account,12345\nPeriod,April\n\n" + HEADER + BODY, "Account | 12345"),
        ("\n\n" + HEADER + BODY, "header is row 3"),
        (HEADER + ",,(USD)\n" + BODY, "(USD)"),
        (HEADER + BODY.replace("\n", "\n,,\n", 1), "1 empty row"),
        (HEADER + BODY + "Total,,30.5\n", "Total | 30.5"),
        (HEADER + BODY + "合 计,叁拾元伍角,30.5\n", "合 计"),
        (HEADER + BODY.replace("\n", "\nEast,小计,10.5\n", 1), "小计"),
        (HEADER + BODY.replace("\n", "\nEast Total,,10.5\n", 1), "East Total"),
        (HEADER + BODY.replace("\n", "\n" + HEADER, 1), "Repeats of the header"),
        (HEADER + BODY + "合\u3000\u3000计,,30.5\n", "Totals left out"),
        (HEADER + BODY + "Grand\xa0Total,,30.5\n", "Totals left out"),
        (HEADER + BODY + "总金额,,30.5\n", "Totals left out"),
        (HEADER + BODY + "Total sales,,30.5\n", "Totals left out"),
        ("账号,6222021234567890123\n起始日期,2025-01-01\n" + HEADER + BODY, "起始日期"),
        ("账号,6222021234567890123,某公司\n起始日期,2025-01-01,止\n" + HEADER + BODY, "起始日期"),
        (HEADER + BODY + "合计金额,,30.5\n", "合计金额"),
        (HEADER + BODY + "注：不含税\n", "不含税"),
        (HEADER + BODY + "制表人：张三,,审核：李四\n", "制表人"),
        (HEADER + BODY + "\nUnaudited\n", "Unaudited"),
        (HEADER + BODY.replace(",", " , "), "trimmed"),
    ],
)
def test_what_surrounds_the_records_is_left_out_and_reported(read_csv, text, noted):
    table = read_csv(text)
    assert (table.columns, table.rows, table.total_rows) == (["region", "day", "amount"], ROWS, 2)
    assert noted in said(table.notes)


def test_a_clean_table_needs_no_notes(read_csv):
    table = read_csv(HEADER + BODY)
    assert (table.types, table.notes) == (["text", "date", "number"], [])


def test_a_firm_named_total_is_a_record(read_csv):
    table = read_csv("firm,country,sales\nShell,UK,5\nTotal,France,7\nTotalEnergies,,9\n")
    assert [row[2] for row in table.rows] == [5, 7, 9]


def test_a_last_record_with_only_a_name_is_not_a_footnote(read_csv):
    assert read_csv("name,mark\nAnn,90\nBob,\nNote: resits in May\n").rows == [["Ann", 90], ["Bob", None]]


def test_a_last_row_of_bare_numbers_is_a_total_if_it_adds_up_and_else_is_kept_but_doubted(read_csv):
    assert read_csv(HEADER + BODY + ",,30.5\n").rows == ROWS
    table = read_csv(HEADER + BODY + ",,31.5\n")
    assert table.total_rows == 3
    assert "C4 may be totals" in table.notes[0].text.en


def test_a_remark_beside_the_first_record_does_not_make_it_the_header(read_csv):
    table = read_csv("name,mark\nAnn,缺考,ill\nBob,90\nCy,80\n")
    assert (table.columns, table.total_rows) == (["name", "mark", "C"], 3)


def test_years_can_be_headings(workbook):
    table = read_table(workbook([["region", 2024, 2025], ["East", 1, 2]]), Job())
    assert (table.columns, table.rows) == (["region", "2024", "2025"], [["East", 1, 2]])


def test_a_table_without_a_header_keeps_its_first_record(read_csv):
    table = read_csv(BODY)
    assert (table.columns, table.rows) == (["A", "B", "C"], ROWS)


def test_blank_and_repeated_headings_get_distinct_names(read_csv):
    assert read_csv(",x,X,x_2\na,1,2,3\n").columns == ["A", "x", "X_3", "x_2"]


def test_a_single_column_may_have_a_title(read_csv):
    table = read_csv("Takings\n\namount\n1,5\n2,25\n")
    assert (table.columns, table.rows) == (["amount"], [[1.5], [2.25]])


def test_a_merged_header_is_joined_and_merged_labels_repeat_but_merged_numbers_do_not(workbook):
    def merge(sheet):
        for cells in ("A1:A2", "B1:C1", "A3:A4", "C3:C4"):
            sheet.merge_cells(cells)

    rows = [["部门", "一季度"], [None, "收入", "成本"], ["销售", 1, 9], [None, 2]]
    table = read_table(workbook(rows, merge), Job())
    assert table.columns == ["部门", "一季度 收入", "一季度 成本"]
    assert table.rows == [["销售", 1, 9], ["销售", 2, None]]


def test_a_header_of_two_rows_survives_being_saved_as_text(read_csv):
    table = read_csv("region,Q1,,Q2,\n,in,out,in,out\nEast,1,2,3,4\n")
    assert table.columns == ["region", "Q1 in", "Q1 out", "Q2 in", "Q2 out"]


def test_an_excel_table_marks_where_the_records_start_and_end(workbook):
    rows = [["some", "words"], ["name", "age"], ["Ann", 30], ["more"]]
    table = read_table(workbook(rows, lambda sheet: sheet.add_table(Table(displayName="T", ref="A2:B3"))), Job())
    assert (table.columns, table.rows) == (["name", "age"], [["Ann", 30]])


def test_the_caller_can_choose_the_header(read_csv):
    assert read_csv("a,b\nc,d\ne,f\n", header_row=2).rows == [["e", "f"]]
    assert read_csv("a,b\nc,d\n", header_row=0).rows == [["a", "b"], ["c", "d"]]
    with pytest.raises(BadHeaderRow):
        read_csv("a,b\n", header_row=5)


def test_a_page_says_that_it_is_a_part(read_csv):
    ids = "id\n" + "".join(f"{number}\n" for number in range(1, 160))
    page = read_csv(ids, offset=157, limit=5)
    assert (page.total_rows, page.rows) == (159, [[158], [159]])
    assert "rows 158 to 159 of 159" in page.notes[-1].text.en
    assert sum(row[0] for row in read_csv(ids).rows) == 12_720
    with pytest.raises(BadPage):
        read_csv(ids, offset=-1)


def test_an_empty_file_is_an_empty_table(read_csv):
    table = read_csv("")
    assert (table.columns, table.rows, said(table.notes)) == ([], [], "The sheet is empty.")


@pytest.mark.parametrize("last", ["注射器,,", "Page,,", "审核部,5,", "Re: order,5,", "http://a.example,,"])
def test_an_incomplete_last_record_that_resembles_a_note_is_kept(read_csv, last):
    assert read_csv(f"item,units,remark\nGauze,3,ok\n{last}\n").total_rows == 2


def test_a_total_that_was_given_a_running_number_is_left_out(read_csv):
    table = read_csv("序号,姓名,金额\n1,张三,5\n2,李四,6\n3,合计,11\n")
    assert table.rows == [[1, "张三", 5], [2, "李四", 6]]
    assert "Totals left out" in table.notes[0].text.en


@pytest.mark.parametrize("label", ["Average", "平均分", "最高分"])
def test_a_row_of_statistics_is_left_out(read_csv, label):
    table = read_csv(f"name,mark\nAnn,90\nBob,90\n{label},90\n")
    assert table.total_rows == 2
    assert f"already count: row 4 “{label}" in table.notes[0].text.en


def test_a_second_table_under_the_first_is_pointed_out(read_csv):
    notes = read_csv("name,paid\nAnn,1\nBob,2\n\nteam,budget\nEast,3\n").notes
    assert "may head another" in notes[0].text.en
    assert "row 5" in notes[0].text.en


def test_a_row_split_by_an_unquoted_comma_is_pointed_out(read_csv):
    assert "unquoted separator" in read_csv("name,paid\nAnn,1,234.50\nBob,20\nCy,30\n").notes[0].text.en


def test_a_product_named_total_is_kept_and_a_groups_total_is_not(read_csv):
    table = read_csv("item,units\nColgate Total,5\nCrest,7\nCrest,3\nCrest Total,10\nListerine Total,4\n")
    assert [units for _, units in table.rows] == [5, 7, 3, 4]
    assert "Totals left out: row 5 “Crest Total | 10”." in said(table.notes)


@pytest.mark.parametrize("first", [[88, 89, 90], [2000, 2000, 2000], [1990, 2015, 2020]])
def test_a_first_record_that_looks_like_a_series_or_years_stays_under_its_header(read_csv, workbook, first):
    def merge(sheet):
        sheet.merge_cells("A1:A2")
        sheet.merge_cells("B1:D1")

    rows = [["姓名", "成绩", "", ""], ["", "语文", "数学", "英语"], ["张三", *first], ["李四", 70, 95, 60]]
    as_text = read_csv("".join(",".join(map(str, row)) + "\n" for row in rows))
    for table in (as_text, read_table(workbook([[cell or None for cell in row] for row in rows], merge), Job())):
        assert (table.columns, table.rows) == (["姓名", "成绩 语文", "成绩 数学", "成绩 英语"], rows[2:])


def test_details_in_pairs_above_a_statement_are_no_header(read_csv):
    details = "账号,6222021234567890123,户名,某公司\n起始日期,2025-01-01,结束日期,2025-01-31\n"
    table = read_csv(details + "交易日期,摘要,收入,支出,余额\n2025-01-02,货款,5,,5\n2025-01-03,货款,6,,11\n")
    assert (table.columns[0], table.total_rows) == ("交易日期", 2)


def test_a_record_with_a_figure_beside_it_is_no_header(read_csv):
    beside = {3: ",,Today:,2025-04-09", 5: ",,Sales:,30"}
    table = read_csv(
        "day,sales,,,\n" + "".join(f"2025-04-0{n},{n * 7},{beside.get(n, ',,')[1:]}\n" for n in range(1, 9))
    )
    assert (table.columns[:2], table.total_rows, table.rows[0][:2]) == (["day", "sales"], 8, ["2025-04-01", 7])


def test_merged_titles_side_by_side_are_no_header(tmp_path):
    book = Workbook()
    for row in (["Tracker", None, None, "Sum"], [None, None, None, "January"], ["id", "name", "team", "done", "open"]):
        book.active.append(row)
    for name in ("Ann", "Bob", "Cy"):
        book.active.append([name.lower(), name, "Sales"])
    for cells in ("A1:C2", "D1:E1", "D2:E2"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    table = read_table(tmp_path / "a.xlsx", Job())
    assert (table.columns, table.total_rows) == (["id", "name", "team", "done", "open"], 3)


@pytest.mark.parametrize(
    ("text", "is_doubted"),
    [
        ("张三\n李四\n王小五\n赵六\n孙七\n", True),
        ("A01,XS\nA02,XL\nB07,XS\nB08,XL\nC11,XS\n", True),
        ("Ref\nLKP103\nLKP104\nLKP105\nLKP106\n", False),
        ("name,team\nAnna,East\nBert,West\nCarl,East\nDora,West\n", False),
    ],
)
def test_a_header_that_may_be_the_first_item_of_a_list_is_noted(read_csv, text, is_doubted):
    assert ("header_row=0" in said(read_csv(text).notes)) == is_doubted
