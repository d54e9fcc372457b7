"""Turn a bare list into a sheet that colleagues fill in, with drop-down lists and a frozen header."""

import openpyxl
import pypdfium2
import pytest

from tests.support.jobs import OfficeJob
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.looks import step
from tests.support.model_server import calls, says
from tests.support.schemas import assert_valid
from tests.support.workbooks import workbook_of

HEADINGS = ["日期", "申请人", "部门", "费用类别", "金额", "事由"]
DEPARTMENTS = ["行政部", "财务部", "人力资源部", "研发中心", "销售部"]
KINDS = ["差旅费", "办公费", "招待费", "其他"]
STEPS = [
    step("merge", range="A1:F1"),
    step("format", range="A1", font="黑体", font_size=16, height=34),
    step("format", range="A2:F62", border="thin", border_color="A6AEB8", valign="center", height=21),
    step("format", range="A2:F2", bold=True, fill="DDEBF7"),
    step("format", range="A2:D62,E2:F2", align="center"),
    step("format", range="A3:A62", number_format="yyyy-mm-dd"),
    step("format", range="E3:E62", number_format="#,##0.00"),
    step("format", range="A:E", width=13),
    step("format", range="F:F", width=34),
    step("validate", range="日期", type="date", min="2025-01-01", error="请输入 2025 年起的日期"),
    step("validate", range="部门", list="部门!A2:A6"),
    step("validate", range="费用类别", list=KINDS),
    step("validate", range="金额", type="decimal", min=0.01, max=50_000, error="金额应在 0.01 到 50,000 之间"),
    step("freeze"),
    step("page_setup", paper="a4", fit_width=1, center=True, title_rows="1:2", footer="第 {page} 页，共 {pages} 页"),
]


class EntrySheet(OfficeJob):
    request = (
        "把 报销登记.xlsx 的“登记”表做成给同事填写的表，留 60 行，加框线：部门从“部门”表里下拉选择；费用类别下拉选择"
        "差旅费、办公费、招待费、其他；金额不能超过 50000；冻结表头；打印成一页宽，每页都有表头。"
    )

    def prepare(self, desk):
        entries = [["费用报销登记表"], HEADINGS, [None, "陈晓", "行政部", "办公费", 1286.5, "打印纸和墨盒"]]
        self.original = workbook_of(登记=entries, 部门=[["部门"], *([each] for each in DEPARTMENTS)])
        desk.write({"报销登记.xlsx": self.original})

    def script(self):
        return [calls("edit_excel", path="报销登记.xlsx", sheet="登记", steps=STEPS), says("登记表已做好。")]

    def check(self, desk, answer):
        assert_valid(desk.root / "报销登记.xlsx", self.original)
        book = openpyxl.load_workbook(desk.root / "报销登记.xlsx")
        sheet = book["登记"]

        def rule_at(cell):
            [rule] = [each for each in sheet.data_validations.dataValidation if cell in each.sqref]
            return rule

        def choices_at(cell):
            source, _, cells = rule_at(cell).formula1.replace("$", "").partition("!")
            return [each.value for [each] in book[source.strip("'")][cells]] if cells else source.strip('"').split(",")

        for row in (3, 62):
            assert (choices_at(f"C{row}"), choices_at(f"D{row}")) == (DEPARTMENTS, KINDS)
            assert float(rule_at(f"E{row}").formula2 or rule_at(f"E{row}").formula1) == 50_000
            assert all(cell.border.bottom.style for cell in sheet[row][:6])
        assert (sheet.freeze_panes[1:], sheet.print_title_rows[-1], sheet["E3"].value) == ("3", "2", 1286.5)
        assert sheet.sheet_properties.pageSetUpPr.fitToPage


def test_the_sheet_gets_its_lists_limits_and_frozen_header(desk, model):
    EntrySheet().attempt(desk, model)


@pytest.mark.slow
@needs_libreoffice
def test_each_printed_page_has_the_whole_header_and_its_number(desk, model, tmp_path):
    EntrySheet().attempt(desk, model)
    [printed] = converted([desk.root / "报销登记.xlsx"], "pdf", tmp_path)
    with pypdfium2.PdfDocument(printed) as pages:
        texts = ["".join(page.get_textpage().get_text_bounded().split()) for page in pages]
    for number, text in enumerate(texts[:2], 1):
        assert "".join(HEADINGS) in text
        assert f"第{number}页" in text
