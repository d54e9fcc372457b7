"""Payslips as strips, many to a page, and no salary reaches the provider."""

import json
import random
from decimal import Decimal

import pypdfium2
import pytest

from tests.support.jobs import OfficeJob
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.model_server import calls, says
from tests.support.schemas import assert_valid
from tests.support.styled_sheets import MONEY, RULED, built, look_of, names, prints_one_page_wide, rows_of, sheet_of

HEADER = [
    ["工号", "姓名", "部门", "应发工资", None, None, "扣款", None, "实发工资"],
    [None, None, None, "基本工资", "绩效工资", "补贴", "社保", "个税", None],
]
MERGES = ["A2:A3", "B2:B3", "C2:C3", "D2:F2", "G2:H2", "I2:I3"]


def staff():
    chance = random.Random(33)
    for number, name in enumerate(names(40), 1):
        amounts = [Decimal(chance.randrange(most * 40, most * 100)) / 100 for most in (15000, 6000, 900, 2000, 700)]
        yield [f"{number:04}", name, chance.choice(["财务部", "销售部"]), *amounts, sum(amounts[:3]) - sum(amounts[3:])]


def payroll(people):
    def fill(book):
        sheet, cell = book.add_worksheet("3月"), book.add_format(RULED)
        heading, money = (
            book.add_format(RULED | {"bold": True, "bg_color": "#E2EFDA"}),
            book.add_format({"border": 1, "num_format": MONEY}),
        )
        sheet.merge_range("A1:I1", "2025年3月工资表", book.add_format({"bold": True, "align": "center"}))
        for cells in MERGES:
            sheet.merge_range(cells, "", heading)
        for row, headings in enumerate(HEADER, 1):
            sheet.write_row(row, 0, headings, heading)
        for row, one in enumerate(people, 4):
            sheet.write_row(row - 1, 0, one[:3], cell)
            sheet.write_row(row - 1, 3, one[3:8], money)
            sheet.write_formula(f"I{row}", f"=SUM(D{row}:F{row})-G{row}-H{row}", money, float(one[8]))
        sheet.write("A44", "合计", cell)
        sheet.write_formula("I44", "=SUM(I4:I43)", money, float(sum(one[8] for one in people)))
        sheet.set_column("D:I", 12)

    return built(fill)


class PayStrips(OfficeJob):
    request = "把 工资表.xlsx 做成工资条，存为 工资条.xlsx：每人一条，带表头，一页打多条，好裁开。"

    def prepare(self, desk):
        desk.app.settings.save({"private_mode": True, "private_columns": "工资，扣款"})
        self.people = list(staff())
        desk.write({"工资表.xlsx": payroll(self.people)})

    def script(self):
        return [calls("query_tables", sql="FROM '工资表.xlsx'", save_as="工资条.xlsx", strips=True), says("已做好。")]

    def check(self, desk, answer):
        rows, original = rows_of(path := desk.root / "工资条.xlsx"), sheet_of(desk.root / "工资表.xlsx")
        sheet, tops = sheet_of(path), [at for at, row in enumerate(rows, 1) if row[0] == "工号"]
        assert len(tops) == len(self.people)
        for top, one in zip(tops, self.people, strict=True):
            assert rows[top - 1 : top + 2] == [*HEADER, [*one[:3], *map(float, one[3:])]]
            assert rows[top - 2][0] == original["A1"].value
            assert not any(cell for row in rows[top + 2 : top + 3] for cell in row)
            assert f"D{top}:F{top}" in sheet.merged_cells
            for new, old in ((top, 2), (top + 2, 4)):
                assert list(map(look_of, sheet[new])) == list(map(look_of, original[old]))
        breaks = [each.id for each in sheet.row_breaks.brk]
        assert 2 <= len(breaks) <= 7
        assert not any(top <= row < top + 2 for row in breaks for top in tops)
        assert prints_one_page_wide(sheet)
        assert_valid(path)


def test_each_strip_has_the_header_and_the_provider_learns_no_salary(desk, model):
    job = PayStrips().attempt(desk, model)
    sent = json.dumps([request["messages"][1:] for request in model.requests], ensure_ascii=False)
    assert "40 strips" in sent
    assert [each for one in job.people for each in (one[1], *map(float, one[3:])) if str(each) in sent] == []


@pytest.mark.slow
@needs_libreoffice
def test_every_printed_page_holds_whole_strips(desk, tmp_path):
    desk.write({"工资表.xlsx": payroll(list(staff()))})
    result = desk.tool("query_tables", sql="FROM '工资表.xlsx'", save_as="工资条.xlsx", strips=True)
    [printed] = converted([desk.root / "工资条.xlsx"], "pdf", tmp_path)
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(printed)]
    assert f"on {len(pages)} pages" in result["notes"][0]
    assert all(page.count("工号") * 6 == page.count("¥") > 0 for page in pages)


@pytest.mark.parametrize("save_as", ["out/{姓名}{实发工资}.xlsx", "a.xlsx#{姓名}{实发工资}"])
def test_names_made_from_rows_that_the_model_was_not_shown_are_masked_too(desk, model, save_as):
    desk.app.settings.save({"private_mode": True, "private_columns": "工资", "excel_row_limit": 1})
    desk.write({"工资表.xlsx": payroll(people := list(staff()))})
    sql = "SELECT 姓名, 实发工资 * 2 AS 实发工资 FROM '工资表.xlsx'"
    model.will(*(calls("query_tables", sql=sql, save_as=save_as, strips=True) for _ in range(2)), says("已做好。"))
    desk.turn("做工资条", approve="allow")
    sent = json.dumps(model.last_tool_result(), ensure_ascii=False)
    assert "40 strips" in sent
    assert [
        each for one in people for each in (one[1], f"{int(one[8] * 2)}.", f"{int(one[8] * 2):,}.") if each in sent
    ] == []
