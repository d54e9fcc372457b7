import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.workbook.protection import WorkbookProtection
from openpyxl.worksheet.table import Table

from bridge.export.errors import NothingToWrite, UnwritableFormat
from bridge.job import Job
from bridge.tables.read import read_range, read_table
from bridge.workbook.errors import BadSheetName, TextTooLong, TooMuchForASheet, UnsafeSheet, UnsafeWorkbook

RECORD = {
    "姓名": "欧阳张三丰大侠",
    "card": "110101199003071234",
    "staff": "00123",
    "formula": "=1+1",
    "sign": "-see above",
    "awkward": 'a<b>&"c",\r\nd _x000D_',
    "amount": 1234.5,
    "paid": True,
    "day": "2025-04-14",
    "moment": "2025-04-14T08:30:00",
    "clock": "08:30:00",
    "hours": "255:10:10",
}
SHEET = "xl/worksheets/sheet1.xml"


def with_sheets(*names):
    return lambda sheet: [sheet.parent.create_sheet(name).append([name, "=Data!A2"]) for name in names]


@pytest.mark.parametrize("name", ["out.xlsx", "OUT.CSV"])
def test_what_is_written_reads_back_the_same(write, name):
    table = read_table(write([RECORD], name)[0], Job())
    assert [dict(zip(table.columns, row, strict=True)) for row in table.rows] == [RECORD]


def test_a_new_workbook_is_fit_to_send_on(write):
    sheet = openpyxl.load_workbook(write([RECORD], sheet="四月")[0])["四月"]
    cells = dict(zip(RECORD, sheet[2], strict=True))
    assert (sheet.freeze_panes, sheet.auto_filter.ref, sheet["A1"].font.b) == ("A2", "A1:L2", True)
    assert sheet.column_dimensions["A"].width >= 2 * len(RECORD["姓名"])
    assert (cells["amount"].value, cells["amount"].number_format) == (1234.5, "#,##0.00")
    assert [cells[name].value for name in ("day", "clock", "hours")] == [
        datetime(2025, 4, 14),
        time(8, 30),
        timedelta(seconds=918610),
    ]
    assert {(cells[name].data_type, cells[name].number_format) for name in ("card", "staff", "formula")} == {("s", "@")}


def test_columns_come_from_every_row_in_the_order_first_seen(write):
    path, _ = write([{"b": 1}, {"a": 2, "b": None}])
    assert read_range(path, Job(), "A1:B3").cells == [["b", "a"], [1, None], [None, 2]]


def test_what_a_cell_would_alter_is_written_as_text_and_reported(write):
    row = {"id": 110101199003071234, "sum": Decimal("12345678901234567.89"), "old": date(1890, 1, 2), "tags": ["甲"]}
    path, notes = write([row | {"bell": "\a"}])
    assert read_range(path, Job(), "A2:E2").cells == [
        ["110101199003071234", "12345678901234567.89", "1890-01-02", '["甲"]', "\a"]
    ]
    assert all(f"“{column}”" in notes for column in row)


def test_a_csv_file_opens_in_excel_without_running_anything(write):
    path, _ = write([{"=a": "=1+1", "名": "@SUM(1)", "n": -5, "dash": "-"}], "out.csv")
    assert path.read_bytes() == "\ufeff'=a,名,n,dash\r\n'=1+1,'@SUM(1),-5,-\r\n".encode()


@pytest.mark.parametrize(
    ("rows", "options", "error"),
    [
        *[([RECORD], {"name": name}, UnwritableFormat) for name in ("a.xls", "a.xlsm", "a.txt", "a")],
        *[([RECORD], {"sheet": name}, BadSheetName) for name in ("", "a/b", "'a", "x" * 32)],
        ([], {}, NothingToWrite),
        ([{"a": "x" * 32_768}], {}, TextTooLong),
        ([dict.fromkeys(map(str, range(16_385)))], {}, TooMuchForASheet),
    ],
)
def test_what_cannot_be_written_is_refused(write, rows, options, error):
    with pytest.raises(error):
        write(rows, **options)


def test_adding_a_sheet_changes_only_the_parts_that_list_sheets_and_styles(write, workbook, parts):
    existing = workbook([["a"], [1]], with_sheets("Other"))
    before = parts(existing)
    path, _ = write([RECORD], sheet="Ann's", existing=existing)
    changed = {name for name, content in before.items() if parts(path)[name] != content}
    assert changed == {"[Content_Types].xml", "xl/_rels/workbook.xml.rels", "xl/workbook.xml", "xl/styles.xml"}
    assert openpyxl.load_workbook(path).sheetnames == ["Data", "Other", "Ann's"]
    assert parts(existing) == before


def test_replacing_a_sheet_keeps_its_chart_and_drops_what_belonged_to_its_cells(write, workbook, parts):
    def decorate(sheet):
        chart = BarChart()
        chart.add_data(Reference(sheet, 1, 1, 1, 3))
        sheet.add_chart(chart)
        sheet.merge_cells("A5:B6")
        sheet.print_area = "A1:A2"
        with_sheets("Other")(sheet)

    existing = workbook([["old"], [1], [2]], decorate)
    path, notes = write([{"new": 7}], sheet="DATA", existing=existing)
    sheet = openpyxl.load_workbook(path)["Data"]
    assert (list(sheet.values), len(sheet._charts), sheet.print_area) == ([("new",), (7,)], 1, "")
    assert "merged cells" in notes
    assert parts(path)["[Content_Types].xml"] == parts(existing)["[Content_Types].xml"]
    drawn = sheet._charts[0].series[0].val.numRef
    assert (drawn.f, [float(point.v) for point in drawn.numCache.pt]) == ("'Data'!$A$1:$A$3", [7])
    assert read_range(path, Job(), "Other!A1:B1").cells == [["Other", 7]]
    assert openpyxl.load_workbook(path, data_only=True)["Other"]["B1"].value == 7


def test_with_no_sheet_named_the_only_sheet_is_replaced(write, workbook):
    table = read_table(write([{"new": 7}], existing=workbook([["old"]]))[0], Job())
    assert (table.sheets, table.rows) == (["Data"], [[7]])


def test_with_no_sheet_named_among_several_sheet1_is_used(write, workbook):
    path, notes = write([{"new": 7}], existing=workbook([["old"]], with_sheets("Other")))
    assert read_table(path, Job()).sheets == ["Data", "Other", "Sheet1"]
    assert "Sheet1 was used" in notes


def test_writing_again_adds_no_styles(write, parts):
    first, _ = write([RECORD], "first.xlsx")
    second, _ = write([RECORD], "second.xlsx", existing=first)
    assert parts(second)["xl/styles.xml"] == parts(first)["xl/styles.xml"]


def test_dates_follow_a_workbook_that_counts_from_1904(write, workbook):
    existing = workbook([["a"]], lambda sheet: setattr(sheet.parent, "epoch", CALENDAR_MAC_1904))
    path, _ = write([{"day": "2025-04-14"}], existing=existing)
    assert openpyxl.load_workbook(path).active["A2"].value == datetime(2025, 4, 14)


def test_a_workbook_whose_xml_has_prefixes_can_be_written_to(write, workbook, rewrite):
    existing = workbook([["old"]])
    for part in (SHEET, "xl/workbook.xml", "xl/styles.xml"):
        rewrite(existing, part, lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="))
    path, _ = write([{"day": "2025-04-14"}], existing=existing)
    assert list(openpyxl.load_workbook(path).active.values) == [("day",), (datetime(2025, 4, 14),)]


@pytest.mark.parametrize(
    ("prepare", "sheet", "reason"),
    [
        (lambda sheet: sheet.add_table(Table(displayName="T", ref="A1:A2")), "Data", "Excel table"),
        (lambda sheet: sheet.protection.enable(), "Data", "it is protected"),
        (lambda sheet: setattr(sheet.parent, "security", WorkbookProtection(lockStructure=True)), "New", "structure"),
    ],
)
def test_an_unsafe_change_is_refused_with_its_reason(write, workbook, prepare, sheet, reason):
    with pytest.raises((UnsafeSheet, UnsafeWorkbook), match=reason):
        write([RECORD], sheet=sheet, existing=workbook([["a"], [1]], prepare))


def test_text_named_xlsx_is_not_overwritten(write, text_file):
    with pytest.raises(UnsafeWorkbook):
        write([RECORD], existing=text_file("a,b\n", "old.xlsx"))


def test_macros_stay_byte_for_byte(write, workbook, rewrite, parts):
    macros = bytes(range(256))
    existing = rewrite(workbook([["old"]], name="old.xlsm"), "xl/vbaProject.bin", lambda _: macros)
    path, _ = write([{"new": 7}], "new.xlsm", existing=existing)
    assert parts(path)["xl/vbaProject.bin"] == macros
    assert read_table(path, Job()).rows == [[7]]
