import subprocess
import sys
import tracemalloc

import psutil
import pytest

from bridge.cells.address import BadRange
from bridge.encoding import SAMPLE_BYTES
from bridge.job import Job, Stopped
from bridge.tables import errors
from bridge.tables.read import read_range, read_table

CHINESE = "姓名,部门,工资\n张三,销售部,8500.5\n李四,财务部,12000\n"
ROWS = [["张三", "销售部", 8500.5], ["李四", "财务部", 12000]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_the_encoding_is_found_and_reported(text_file, encoding):
    table = read_table(text_file(CHINESE, encoding=encoding), Job())
    assert (table.columns[0], table.rows, table.encoding) == ("姓名", ROWS, encoding)


@pytest.mark.parametrize(
    "text",
    [
        *[CHINESE.replace(",", separator) for separator in ";\t|，"],
        *[CHINESE.replace("\n", ending) for ending in ("\r\n", "\r", ",\n")],
        CHINESE.replace(",", ";").replace(".", ","),
        "sep=^\n" + CHINESE.replace(",", "^"),
        "工资表, 四月\n" + CHINESE.replace(",", ";"),
        CHINESE.replace("销售部", ' "销售部"').strip(),
    ],
)
def test_separators_and_line_ends_make_no_difference(read_csv, text):
    assert read_csv(text).rows == ROWS


def test_a_single_column_may_contain_a_comma(read_csv):
    assert read_csv("name\nAnn\nSmith, Bob\nCy\n").rows == [["Ann"], ["Smith, Bob"], ["Cy"]]


def test_chinese_that_comes_after_megabytes_of_ascii_is_read(text_file):
    lines = SAMPLE_BYTES // 1000 + 1
    path = text_file(("x" * 999 + "\n") * lines + CHINESE, encoding="gb18030")
    assert read_range(path, Job(), f"A{lines + 1}").cells == [["姓名,部门,工资"]]


def test_a_given_encoding_is_used_strictly(text_file):
    assert read_table(text_file(CHINESE, encoding="utf-8-sig"), Job(), encoding="utf-8").columns[0] == "姓名"
    path = text_file(CHINESE, encoding="gbk")
    with pytest.raises(errors.WrongEncoding):
        read_table(path, Job(), encoding="utf-8")
    with pytest.raises(errors.UnknownEncoding):
        read_table(path, Job(), encoding="klingon")


def test_an_unclosed_quote_is_an_error_rather_than_lost_rows(read_csv):
    with pytest.raises(errors.UnclosedQuote, match="row 2"):
        read_csv('a,b\n1,"two\n3,4\n')


def test_a_range_gives_fields_as_they_stand(text_file):
    path = text_file('a,b\n 1 ,="007"\n')
    assert read_range(path, Job(), "a2:$C$3").cells == [[" 1 ", '="007"', None], [None, None, None]]
    assert read_range(path, Job(), "A:A").cells == [["a"], [" 1 "]]
    assert read_range(path, Job(), "1:1").cells == [["a", "b"]]


@pytest.mark.parametrize("cell_range", ["", "A0", "A1:", "A1:B2:C3", "total sales"])
def test_a_malformed_range_is_explained(text_file, cell_range):
    with pytest.raises(BadRange):
        read_range(text_file("a"), Job(), cell_range)


def test_a_vast_range_is_turned_down(text_file):
    with pytest.raises(errors.RangeTooLarge):
        read_range(text_file("a"), Job(), "A1:XFD1048576")


def test_a_web_page_named_xls_is_read(text_file):
    page = """<html><style>td {color: red}</style><table><tr><td colspan=3>工资表
        <tr><th>部门<th>姓名<th>工资
        <tr><td rowspan="2">销售&amp;市场</td><td><b>张</b>三</td><td>8,500.50&nbsp;</td></tr>
        <tr><td>李四<td>12000</table>"""
    table = read_table(text_file(page, "bank.xls", "gb18030"), Job())
    assert table.rows == [["销售&市场", "张三", 8500.5], ["销售&市场", "李四", 12000]]


def test_an_xml_spreadsheet_named_xls_is_read(text_file):
    book = """<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
        xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="四月"><Table><Row ss:Index="2">
        <Cell><Data ss:Type="DateTime">2025-04-14T00:00:00.000</Data></Cell>
        <Cell ss:Index="3"><Data ss:Type="Number">1.5</Data></Cell></Row></Table></Worksheet></Workbook>"""
    found = read_range(text_file(book, "erp.xls"), Job(), "A2:C2")
    assert (found.sheet, found.cells) == ("四月", [["2025-04-14", None, 1.5]])


@pytest.mark.parametrize("content", ["\0\1\2\3" * 50, "%PDF-1.7\n1 0 obj", "<html><p>Please sign in"])
def test_other_files_are_not_mistaken_for_tables(text_file, content):
    with pytest.raises(errors.NotATable):
        read_table(text_file(content, "report.xls"), Job())


def test_memory_does_not_grow_with_the_file_and_progress_reaches_its_end(text_file):
    def peak(rows):
        path = text_file("id,note\n" + "".join(f"{row},{'x' * 1000}\n" for row in range(rows)))
        reports = []
        tracemalloc.start()
        table = read_table(path, Job(lambda _, done, total: reports.append((done, total))), encoding="utf-8")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert table.total_rows == rows
        assert reports == sorted(reports)
        assert reports[-1] == (path.stat().st_size,) * 2
        return most

    assert peak(30_000) < peak(6_000) * 1.5


def test_stopping_leaves_no_file_open(text_file):
    path = text_file("a,b\n" + "1,2\n" * 200_000)
    job = Job(lambda *_: job.stop.set())
    with pytest.raises(Stopped) as still_holds_the_frames:
        read_table(path, job)
    assert str(path) not in [file.path for file in psutil.Process().open_files()], still_holds_the_frames


def test_reading_text_loads_no_workbook_library(text_file, request):
    script = (
        "import sys, pathlib, bridge.job, bridge.tables.read, bridge.export.write;"
        "bridge.tables.read.read_table(pathlib.Path(sys.argv[1]), bridge.job.Job());"
        "assert not {'openpyxl', 'python_calamine', 'xlrd'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, text_file(CHINESE)], check=True, cwd=request.config.rootpath)
