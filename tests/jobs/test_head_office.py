"""Put this month's figures into head office's template. It is right when only the named cells change."""

import random
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

import openpyxl

from tests.support.jobs import OfficeJob
from tests.support.model_server import calls, says
from tests.support.paperwork import an_amount, as_dated, as_typed, merged_workbook
from tests.support.stored import calculated_workbook, cells_in
from tests.support.zip_parts import parts_changed, parts_of

ITEMS = ["差旅费", "办公费", "招待费", "培训费", "水电费"]
SQL = """SELECT coalesce(sum(金额), 0) FROM (SELECT 项目, row_number() OVER () AS place FROM '月报.xlsx?range=A3:C8')
LEFT JOIN (FROM '费用明细.xlsx' WHERE month(日期) = 4) ON 科目 = 项目 GROUP BY place ORDER BY place"""


def as_head_office_sends_it(book):
    sheet, entry = book.worksheets()[0], book.add_format({"locked": False, "num_format": "#,##0.00", "border": 1})
    sheet.merge_range("A1:D1", "分公司月度费用报表")
    for row in range(3, 8):
        sheet.write_blank(row, 2, None, entry)
    sheet.data_validation("C4:C8", {"validate": "decimal", "criteria": ">=", "value": 0})
    sheet.write_comment("C3", "只填本列")
    chart = book.add_chart({"type": "column"})
    chart.add_series({"categories": "=月报!$A$4:$A$8", "values": "=月报!$C$4:$C$8"})
    sheet.insert_chart("F3", chart)
    sheet.protect()


class HeadOfficeTemplate(OfficeJob):
    request = (
        "根据 费用明细.xlsx，把 4 月份各科目的合计填进总部模板 月报.xlsx 的“本月实际”一列，"
        "没有发生的填 0。模板别的地方不要动。"
    )

    def prepare(self, desk):
        chance, self.april, rows = random.Random(6), Counter(), []
        for _ in range(900):
            day, item, amount = (
                date(2025, 3, 1) + timedelta(chance.randrange(90)),
                chance.choice(ITEMS[:3] + ITEMS[4:]),
                an_amount(chance, 900),
            )
            self.april[item] += amount * (day.month == 4)
            rows.append([as_dated(chance, day), item, as_typed(chance, amount)])
        lines = [[item, 30_000, None, (f"=B{row}-C{row}", 30_000)] for row, item in enumerate(ITEMS, 4)]
        totals = ["合计", ("=SUM(B4:B8)", 150_000), ("=SUM(C4:C8)", 0), ("=B9-C9", 150_000)]
        form = [[], ["单位：元"], ["项目", "预算", "本月实际", "结余"], *lines, totals]
        self.template = calculated_workbook(as_head_office_sends_it, 月报=form, 说明=[["请勿修改格式"]])
        ledger = merged_workbook({"明细": [["费用明细"], ["日期", "科目", "金额"], *rows]}, ["A1:C1"])
        desk.write({"月报.xlsx": self.template, "费用明细.xlsx": ledger})
        self.before = cells_in(desk.root / "月报.xlsx", formulas=True)

    def script(self):
        return [
            calls("read_excel", path="月报.xlsx", range="A1:D9"),
            calls("edit_excel", path="月报.xlsx", sql=SQL, at="C4:C8"),
            says("已填好。"),
        ]

    def check(self, desk, answer):
        path = desk.root / "月报.xlsx"
        filled = {f"C{row}": float(self.april[item]) for row, item in enumerate(ITEMS, 4)}
        assert cells_in(path, formulas=True) == self.before | filled
        assert Decimal(str(cells_in(path)["D9"])) == 150_000 - self.april.total()
        assert parts_changed(self.template, path) == {"xl/worksheets/sheet1.xml", "xl/workbook.xml"}


def test_only_the_named_cells_change_and_the_totals_follow(desk, model):
    HeadOfficeTemplate().attempt(desk, model)
    sheet = openpyxl.load_workbook(desk.root / "月报.xlsx").active
    assert (sheet["C7"].value, sheet["C7"].number_format, sheet.protection.sheet) == (0, "#,##0.00", True)
    assert b"<dataValidation " in parts_of(desk.root / "月报.xlsx")["xl/worksheets/sheet1.xml"]
