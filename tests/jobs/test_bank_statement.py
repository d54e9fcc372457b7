"""Total a bank statement that came as a PDF, or as a scan."""

from decimal import Decimal

import pytest

from tests.support import scans
from tests.support.jobs import OfficeJob, results_in
from tests.support.model_server import calls, says
from tests.support.paperwork import records_in
from tests.support.statements import statement

SQL = """
SELECT strftime(交易日期, '%Y-%m') AS 月份, sum(贷方发生额) AS 收入, sum(借方发生额) AS 支出
FROM '对账单.pdf' GROUP BY ALL ORDER BY 月份
"""


class BankStatement(OfficeJob):
    request = "把 对账单.pdf 按月汇总，存为 汇总.xlsx，列为：月份、收入、支出（都写正数），不要合计行。"

    def prepare(self, desk):
        self.printed = statement(40, rows=790, form="建设银行", rules="rows", size=9, padding=0.5, spacing=0.6)
        desk.write({"对账单.pdf": self.printed.pdf})

    def script(self):
        return [calls("query_tables", sql=SQL, save_as="汇总.xlsx"), says("已存为 汇总.xlsx。")]

    def check(self, desk, answer):
        months = records_in(desk.root / "汇总.xlsx")
        received, paid = (sum(Decimal(str(month[name] or 0)) for month in months) for name in ("收入", "支出"))
        assert received == sum(amount for amount in self.printed.amounts if amount > 0)
        assert self.printed.opening + received - paid == self.printed.closing


def test_thirty_pages_agree_with_the_closing_balance(desk, model):
    printed = BankStatement().attempt(desk, model).printed
    [result] = results_in(desk)
    assert printed.pages >= 30
    assert (result["sources"][0]["rows_read"], result["warnings"]) == (len(printed.rows), [])
    assert any(f"Closing balance: {printed.closing:,}" in note for note in result["notes"])


@pytest.mark.slow
def test_a_scanned_statement_is_totalled_and_says_that_it_is_one(desk):
    paper = scans.statement(1, entries=12)
    scans.save_as_pdf(desk.root / "scan.pdf", scans.scanned(paper, scans.Scanner(noise=4, tilt=1)))
    (_, _, paid, received, _), *rows = paper.rows
    result = desk.perform("query_tables", sql=f'SELECT sum("{paid}"), sum("{received}") FROM \'scan.pdf\'')
    assert result["rows"] == [[float(sum(Decimal(row[at].replace(",", "") or 0) for row in rows)) for at in (2, 3)]]
    assert any("OCR" in warning for warning in result["warnings"])
    assert any("Closing balance" in note for note in result["notes"])
