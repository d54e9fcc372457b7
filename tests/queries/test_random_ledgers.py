"""Whatever totals, units and coincidences a ledger has, its sum is right or refused."""

import csv
import io
import random
from datetime import date, timedelta
from decimal import Decimal

import pytest

from tests.support.sheets import Cell, sheet_of

LEDGERS = 300
SUBTOTALS = ["", "", "小计", "Subtotal", "{} Total", "{}小计", "本月合计", "Zwischensumme", "{} 汇总", "本组"]
GRAND_TOTALS = ["", "合计", "总计", "Total", "Grand Total", "Total expenses", "本年累计", "全年", "Insgesamt"]
CARRIED = [
    ("过次页", "承前页"),
    ("Carried forward", "Brought forward"),
    ("", ""),
    ("转下页", "接上页"),
    ("Übertrag",) * 2,
]


class Ledger:
    def __init__(self, chance):
        self.chance, self.right, self.rows = chance, Decimal(0), []
        self.fields = chance.choice([["item"], ["date", "item"], ["group", "item"], ["date", "group", "item"]])
        self.is_workbook, self.has_units = chance.random() < 0.5, chance.random() < 0.3
        self.has_formulas = self.is_workbook and chance.random() < 0.5
        self.has_quantities, self.has_remarks = chance.random() < 0.3, chance.random() < 0.3
        self.step = chance.choice([Decimal("0.01"), 1, 100])
        self.title = chance.choice([[], [["费用明细"], ["单位：元"]]])
        self.records = []  # Each with its row, its amount and its quantity.
        subtotal, carried = chance.choice([None, *SUBTOTALS]), chance.choice([None] * 8 + CARRIED)
        for group in chance.sample(["East", "West", "华北", "销售部", "Ops"], chance.randint(1, 5)):
            first = len(self.records)
            for _ in range(chance.randint(1, 7)):
                self.add_record(group, self.records[first:])
            if subtotal is not None:
                self.add_total(subtotal.format(group), self.records[first:])
            if carried and chance.random() < 0.5 and len(self.records) > 1:
                self.add_total(carried[0], self.records)
                self.add_total(carried[1], self.records)
            if chance.random() < 0.1:
                self.rows.append([])
        if chance.random() < 0.7 and len(self.records) > 1:
            label = chance.choice(GRAND_TOTALS)
            is_stale = label in ("合计", "总计", "Grand Total") and chance.random() < 0.2
            self.add_total(label, self.records, off_by=7 * is_stale)

    def add_record(self, group, run):
        chance = self.chance
        amount = self.step * chance.randint(10, 200 if self.step == 100 else 90_000) * chance.choice([1] * 19 + [-1])
        if run[1:] and chance.random() < 0.1:
            amount = sum(each for _, each, _ in chance.choice([run, self.records]))
        self.records.append((len(self.title) + len(self.rows) + 2, amount, quantity := chance.randint(1, 9)))
        self.right += amount
        day = date(2025, 1, 1) + timedelta(len(self.rows))
        fields = {"date": day, "group": group, "item": f"item {chr(97 + len(self.rows) % 26)}"}
        written = amount
        if self.has_units and chance.random() < 0.3:
            written = chance.choice([f"{Decimal(amount).scaleb(-4):f}万元", f"{amount}元", f"¥{amount:,.2f}"])
        remark = chance.choice(["", "paid", "见附件"])
        self.add_row([fields[name] for name in self.fields], quantity, written, remark)

    def add_total(self, label, records, off_by=0):
        fields = [""] * len(self.fields)
        fields[self.chance.choice([0, -1])] = label
        amount = sum(each for _, each, _ in records) + off_by
        # Under a label that says nothing, only a formula or a missing field tells a total from a coincidence.
        needs_evidence = len(fields) == 1 and label in ("Zwischensumme", "本组", "Insgesamt", "Übertrag")
        if self.has_formulas and not off_by:
            letter = "ABCDE"[len(fields) + self.has_quantities]
            amount = Cell(float(amount), f"=SUM({','.join(f'{letter}{row}' for row, _, _ in records)})")
        elif needs_evidence:
            fields = [""]
        self.add_row(fields, sum(quantity for *_, quantity in records), amount, "")

    def add_row(self, fields, quantity, amount, remark):
        self.rows.append([*fields, *[quantity] * self.has_quantities, amount, *[remark] * self.has_remarks])

    def saved(self):
        header = [*self.fields, *["qty"] * self.has_quantities, "amount", *["remark"] * self.has_remarks]
        rows = [*self.title, header, *self.rows]
        if self.is_workbook:
            return {"ledger.xlsx": sheet_of(*rows)}
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return {"ledger.csv": text.getvalue()}


@pytest.mark.costly
def test_a_sum_is_right_or_refused_and_nine_in_ten_are_answered(desk):
    refused, wrong = [], []
    for seed in range(LEDGERS):
        ledger = Ledger(random.Random(seed))
        desk.write(files := ledger.saved())
        result = desk.tool("query_tables", sql=f"SELECT sum(amount) FROM '{min(files)}'")
        if not result["ok"]:
            assert result["error"]["code"] == "invalid", seed
            refused.append(seed)
        elif Decimal(str(result["rows"][0][0])) != ledger.right:
            wrong.append(seed)
    print(f"{len(refused)} of {LEDGERS} sums were refused")
    assert wrong == []
    assert len(refused) <= LEDGERS / 10
