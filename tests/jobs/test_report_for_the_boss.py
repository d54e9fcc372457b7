"""A query becomes a report that prints without touching up."""

import random
from datetime import date
from decimal import Decimal

from tests.support.jobs import OfficeJob
from tests.support.model_server import calls, says
from tests.support.pdfs import texts_of
from tests.support.schemas import assert_valid
from tests.support.styled_sheets import MONEY, built, prints_one_page_wide, rows_of, sheet_of

DEPARTMENTS = ["财务部", "销售部", "研发部", "行政人事部"]
MONTHS = range(1, 11)
SUMS = ", ".join(f'sum(金额) FILTER (month(日期) = {month}) AS "{month}月"' for month in MONTHS)
SQL = f"SELECT 部门, {SUMS}, sum(金额) AS 全年 FROM '费用.xlsx' GROUP BY ALL ORDER BY 全年 DESC"


class ReportForTheBoss(OfficeJob):
    request = (
        "用 费用.xlsx 给领导做一张报表，存为 报表.xlsx：标题“2025年各部门费用”，每个部门一行，"
        "列为 部门、1月 到 10月、全年，最后一行合计。要能直接打印在一页宽内，再存一份 报表.pdf。"
    )

    def prepare(self, desk):
        chance = random.Random(26)
        self.expenses = [
            (date(2025, month, day), department, Decimal(chance.randrange(10**5, 3 * 10**6)) / 100)
            for month in MONTHS
            for department in DEPARTMENTS
            for day in (3, 17)
        ]

        def fill(book):
            sheet, days, money = (
                book.add_worksheet(),
                book.add_format({"num_format": "yyyy/m/d"}),
                book.add_format({"num_format": MONEY}),
            )
            sheet.write_row(0, 0, ["日期", "部门", "金额"])
            for row, (day, department, amount) in enumerate(self.expenses, 1):
                sheet.write(row, 0, day, days)
                sheet.write(row, 1, department)
                sheet.write(row, 2, amount, money)

        desk.write({"费用.xlsx": built(fill)})

    def script(self):
        return [
            calls("query_tables", sql=SQL, save_as="报表.xlsx", title="2025年各部门费用", totals=True),
            calls("convert_file", source="报表.xlsx", destination="报表.pdf"),
            says("已做好。"),
        ]

    def check(self, desk, answer):
        title, header, *departments, total = rows_of(path := desk.root / "报表.xlsx")
        assert (title[0], header[0], header[-1], total[0]) == ("2025年各部门费用", "部门", "全年", "合计")
        for row in [*departments, total]:
            own = [each for each in self.expenses if row[0] in (each[1], "合计")]
            by_month = [sum(amount for day, _, amount in own if day.month == month) for month in MONTHS]
            assert [Decimal(str(cell)) for cell in row[1:]] == [*by_month, sum(by_month)]
        sheet = sheet_of(path)
        assert all(cell.data_type == "f" for cell in sheet[7][1:])
        assert all(cell.border.left.style and cell.border.bottom.style for row in sheet["2:7"] for cell in row)
        assert {cell.number_format for row in sheet["B3:L7"] for cell in row} == {MONEY}
        assert prints_one_page_wide(sheet)
        assert sheet.page_setup.orientation == "landscape"
        assert_valid(path)
        [page] = texts_of(desk.root / "报表.pdf")
        assert page.startswith(f"2025年各部门费用 {' '.join(header)} ")
        for label, *amounts in [*departments, total]:
            assert " ".join([label, *(f"¥{amount:,.2f}" for amount in amounts)]) in page


def test_the_report_is_ruled_totalled_and_one_page_wide(desk, model):
    ReportForTheBoss().attempt(desk, model)
    again = desk.tool("query_tables", sql="SELECT count(*) FROM '报表.xlsx'")
    assert (again["rows"], again["warnings"]) == ([[4]], [])
