"""A pivot table by department and month. It is right when Excel can refresh it, and the months run in order."""

import random
from collections import defaultdict
from datetime import date, timedelta

import pytest

from tests.support.jobs import OfficeJob
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.model_server import calls, says
from tests.support.pivots import assert_consistent, pivot_rows
from tests.support.schemas import assert_valid
from tests.support.stored import calculated_workbook

DEPARTMENTS = ["财务部", "人事部", "市场部", "销售部", "研发部"]
MONTHS = [(2024, 10), (2024, 11), (2024, 12), (2025, 1), (2025, 2), (2025, 3)]


def claims():
    """In cents, and in no order."""
    chance = random.Random(30)
    for _ in range(400):
        yield (
            date(2024, 10, 1) + timedelta(chance.randrange(182)),
            chance.choice(DEPARTMENTS),
            chance.randrange(500_000),
        )


def ledger(records):
    """With a title above the header, and a total under the records."""

    def formatted(book):
        sheet = book.worksheets()[0]
        sheet.merge_range("A1:D1", "费用报销明细表", book.add_format({"bold": True, "align": "center"}))
        sheet.set_column("D:D", 14, book.add_format({"num_format": '"¥"#,##0.00'}))
        sheet.set_column("A:C", 12)

    rows = [[f"BX{number:04}", day, department, cents / 100] for number, (day, department, cents) in enumerate(records)]
    total = (f"=SUM(D3:D{len(rows) + 2})", sum(cents for *_, cents in records) / 100)
    return calculated_workbook(
        formatted, 明细=[[], ["单号", "日期", "部门", "金额"], *rows, ["合计", None, None, total]]
    )


class PivotByDepartmentAndMonth(OfficeJob):
    request = (
        "在 报销.xlsx 里新建工作表“透视”，做一个数据透视表：每个部门一行，每个月一列，汇总金额。以后我要能自己刷新。"
    )

    def prepare(self, desk):
        records, self.cents_by = list(claims()), defaultdict(int)
        for day, department, cents in records:
            self.cents_by[department, day.year, day.month] += cents
        self.original = ledger(records)
        desk.write({"报销.xlsx": self.original})

    def script(self):
        step = {"action": "pivot", "rows": ["部门"], "columns": ["日期"], "values": ["sum(金额)"], "at": "透视!A1"}
        return [calls("edit_excel", path="报销.xlsx", steps=[step]), says("做好了。")]

    def check(self, desk, answer):
        assert_valid(path := desk.root / "报销.xlsx", self.original)
        assert_consistent(path)
        self.check_figures(pivot_rows(path, "透视"))

    def check_figures(self, rows):
        """Subtotals may stand among the months."""
        for department in DEPARTMENTS:
            months = [self.cents_by[department, *month] for month in MONTHS]
            [cents] = ([round(cell * 100) for cell in row[1:]] for row in rows if row[0] == department)
            assert ([each for each in cents if each in months], cents[-1]) == (months, sum(months))
        assert round(rows[-1][-1] * 100) == sum(self.cents_by.values())


def test_the_pivot_table_has_each_department_by_month(desk, model):
    PivotByDepartmentAndMonth().attempt(desk, model)
    rows = pivot_rows(desk.root / "报销.xlsx", "透视")
    assert list(filter(None, rows[1])) == ["2024年", "2024年 汇总", "2025年", "2025年 汇总", "总计"]
    assert list(filter(None, rows[2])) == ["部门", "10月", "11月", "12月", "1月", "2月", "3月"]
    assert ([row[0] for row in rows[3:]], desk.asked) == ([*DEPARTMENTS, "总计"], [])


@pytest.mark.slow
@needs_libreoffice
def test_libreoffice_refreshes_it_to_the_same_figures(desk, model, tmp_path):
    job = PivotByDepartmentAndMonth().attempt(desk, model)
    [refreshed] = converted([desk.root / "报销.xlsx"], "xlsx", tmp_path)
    job.check_figures(pivot_rows(refreshed, "透视"))
