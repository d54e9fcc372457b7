"""A ledger from a folder of e-invoices, with duplicates flagged. It is right when no model reads any of them."""

import random
from datetime import date
from decimal import Decimal

import openpyxl

from tests.support.invoices import Bill, as_ofd, as_pdf, as_xml, digital, older
from tests.support.jobs import OfficeJob
from tests.support.model_server import calls, says

INVOICES = 24


def a_bill(chance, at):
    def line():
        amount, rate = Decimal(chance.randrange(100, 900_000)) / 100, chance.choice([1, 6, 13])
        return "*现代服务*服务费", "", "", "", "", f"{amount:.2f}", f"{rate}%", f"{amount * rate / 100:.2f}"

    lines, day = tuple(line() for _ in range(chance.randint(1, 4))), date(2025, 3, at + 1)
    return Bill(f"2533200000009876{at:04}", lines, day) if at % 4 else Bill(f"{at:08}", lines, day, code="033002100211")


class InvoiceLedger(OfficeJob):
    request = "把“电子发票”文件夹里的发票登记到 发票台账.xlsx，标出重复报销的，并告诉我价税合计一共多少。"

    def prepare(self, desk):
        chance, files = random.Random(41), {}
        self.bills = [a_bill(chance, at) for at in range(INVOICES)]
        for at, bill in enumerate(self.bills):
            sheets = older(bill) if bill.code else digital(bill)
            formats = {"pdf": as_pdf(sheets), "ofd": as_ofd(sheets)} | ({} if bill.code else {"xml": as_xml(bill)})
            for ending in chance.sample(sorted(formats), chance.randint(1, len(formats))):
                files[f"电子发票/市场部/dzfp_{at}.{ending}"] = formats[ending]
            if at in (4, 9):
                files[f"电子发票/销售部/报销{at}.pdf"] = formats["pdf"]
        desk.write(files | {"电子发票/未下载完.pdf": b"%PDF-1.7"})

    def script(self):
        yield calls("list_invoices", files=["电子发票"], save_as="发票台账.xlsx")
        yield says("已登记，重复报销的见“待核对”列。未下载完.pdf 无法读取。")

    def check(self, desk, answer):
        _, *rows, total = openpyxl.load_workbook(desk.root / "发票台账.xlsx", data_only=True).worksheets[0].values
        assert [(row[0], Decimal(str(row[10]))) for row in rows] == [(bill.number, bill.total) for bill in self.bills]
        assert [at for at, row in enumerate(rows) if row[11]] == [4, 9]
        assert Decimal(str(total[10])) == sum(bill.total for bill in self.bills)
        assert "未下载完" in answer


def test_a_ledger_is_made_of_e_invoices_with_no_model_reading_them(desk, model):
    InvoiceLedger().attempt(desk, model)
    assert len(model.requests) == 2
