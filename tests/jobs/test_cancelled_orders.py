"""Delete the cancelled orders, and insert a tax column. Every total, chart and name must still mean the same."""

import random

import openpyxl
import pytest

from tests.support.jobs import OfficeJob
from tests.support.model_server import calls, says
from tests.support.schemas import assert_valid
from tests.support.stored import calculated_workbook, cells_in

HEADER = ["订单号", "地区", "数量", "单价", "金额", "状态"]
CANCELLED = "已取消"


def order_book(orders):
    """A title, the header in row 2, the orders, their total, and a summary on another sheet."""
    last, amounts = len(orders) + 2, [count * price for _, _, count, price, _ in orders]
    east = sum(amount for amount, order in zip(amounts, orders, strict=True) if order[1] == "华东")

    def furnish(book):
        sheet, money = book.worksheets()[0], book.add_format({"border": 1, "num_format": "#,##0.00"})
        sheet.set_column("A:F", 12)
        sheet.merge_range("A1:F1", "四月订单", book.add_format({"bold": True, "align": "center"}))
        sheet.write_row("A2", HEADER, book.add_format({"bold": True, "border": 1, "bg_color": "#DDEBF7"}))
        for row, (order, amount) in enumerate(zip(orders, amounts, strict=True), 3):
            sheet.write_row(f"A{row}", [*order[:4], None, order[4]], book.add_format({"border": 1}))
            sheet.write_formula(f"E{row}", f"=C{row}*D{row}", money, amount)
        sheet.write(f"A{last + 1}", "合计")
        sheet.write_formula(f"E{last + 1}", f"=SUM(E3:E{last})", money, sum(amounts))
        sheet.data_validation(f"F3:F{last}", {"validate": "list", "source": ["已发货", "待发货", CANCELLED]})
        book.define_name("订单状态", f"=订单!$F$3:$F${last}")
        chart = book.add_chart({"type": "column"})
        chart.add_series({"categories": f"=订单!$A$3:$A${last}", "values": f"=订单!$E$3:$E${last}"})
        sheet.insert_chart("H2", chart)

    summary = [
        ["总额", (f"=订单!E{last + 1}", sum(amounts))],
        ["华东", (f'=SUMIF(订单!B3:B{last},"华东",订单!E3:E{last})', east)],
        ["已发货单数", ('=COUNTIF(订单状态,"已发货")', sum(order[4] == "已发货" for order in orders))],
    ]
    return calculated_workbook(furnish, 订单=[], 汇总=summary)


class CancelledOrders(OfficeJob):
    request = "把 订单.xlsx 里状态为“已取消”的订单删掉，再在“金额”后面插入一列“税额”，用公式按金额的 13% 计算。"

    def prepare(self, desk):
        chance = random.Random(29)
        states = [CANCELLED, *chance.choices(["已发货", "待发货", CANCELLED], k=28), CANCELLED]
        orders = [
            (
                f"SO-{number:04}",
                chance.choice(["华东", "华南"]),
                chance.randrange(1, 90),
                chance.randrange(5, 400),
                state,
            )
            for number, state in enumerate(states, 1)
        ]
        self.original, self.kept = order_book(orders), [order for order in orders if order[4] != CANCELLED]
        desk.write({"订单.xlsx": self.original})

    def script(self):
        steps = [
            {"action": "delete_rows", "where": f"状态 = '{CANCELLED}'"},
            {"action": "insert_columns", "after": "金额", "headings": ["税额"]},
            {"action": "set_cells", "cells": {f"F3:F{len(self.kept) + 2}": {"formula": "=E3*0.13"}}},
        ]
        return [calls("edit_excel", path="订单.xlsx", sheet="订单", steps=steps), says("已完成。")]

    def check(self, desk, answer):
        path, last = desk.root / "订单.xlsx", len(self.kept) + 2
        book, cells = openpyxl.load_workbook(path), cells_in(path)
        sheet, amounts = book["订单"], [count * price for _, _, count, price, _ in self.kept]
        assert [cell.value for cell in sheet[2]] == [*HEADER[:5], "税额", "状态"]
        assert [cells[f"A{row}"] for row in range(3, last + 2)] == [*(order[0] for order in self.kept), "合计"]
        assert [cells[f"F{row}"] for row in range(3, last + 1)] == pytest.approx(
            [each * 0.13 for each in amounts], abs=0.01
        )
        assert (sheet["F3"].data_type, sheet["F3"].border.top.style, sheet["F2"].font.b) == ("f", "thin", True)
        assert list(map(str, sheet.merged_cells.ranges)) == ["A1:G1"]

        east = sum(amount for amount, order in zip(amounts, self.kept, strict=True) if order[1] == "华东")
        shipped = sum(order[4] == "已发货" for order in self.kept)
        assert [cells_in(path, "汇总")[f"B{row}"] for row in (1, 2, 3)] == [sum(amounts), east, shipped]
        assert book.defined_names["订单状态"].value == f"订单!$G$3:$G${last}"
        assert sheet._charts[0].series[0].val.numRef.f == f"订单!$E$3:$E${last}"
        assert str(sheet.data_validations.dataValidation[0].sqref) == f"G3:G{last}"
        assert_valid(path, self.original)


def test_totals_the_chart_and_the_name_mean_the_same_afterwards(desk, model):
    CancelledOrders().attempt(desk, model)
