"""One workbook a class, each looking like the year's."""

import random

import pytest

from tests.support.jobs import OfficeJob
from tests.support.model_server import calls, says
from tests.support.schemas import assert_valid
from tests.support.styled_sheets import (
    RULED,
    all_text_in,
    built,
    look_of,
    names,
    prints_one_page_wide,
    rows_of,
    sheet_of,
)

HEADER = ["学号", "姓名", "班级", "语文", "数学", "英语", "总分", "年级排名"]
CLASSES = ["1班", "2班", "3班"]


def the_year():
    chance = random.Random(28)
    pupils = [
        [f"2025{at:03}", name, CLASSES[at % 3], *(chance.randrange(40, 101) for _ in range(3))]
        for at, name in enumerate(names(30))
    ]
    totals = [sum(each[3:]) for each in pupils]
    return [[*each, own, 1 + sum(other > own for other in totals)] for each, own in zip(pupils, totals, strict=True)]


def grade_book(pupils):
    def fill(book):
        sheet, cell = book.add_worksheet("期中"), book.add_format(RULED)
        average = book.add_format(RULED | {"bold": True, "num_format": "0.0"})
        sheet.merge_range(
            "A1:H1", "七年级期中成绩", book.add_format({"bold": True, "font_size": 16, "align": "center"})
        )
        sheet.write_row("A2", HEADER, book.add_format(RULED | {"bold": True, "bg_color": "#BDD7EE"}))
        for row, pupil in enumerate(pupils, 3):
            sheet.write_row(row - 1, 0, pupil[:6], cell)
            sheet.write_formula(f"G{row}", f"=SUM(D{row}:F{row})", cell, pupil[6])
            sheet.write_formula(f"H{row}", f"=RANK(G{row},$G$3:$G$32)", cell, pupil[7])
        sheet.merge_range("A33:C33", "平均分", average)
        for at, letter in enumerate("DEFG", 3):
            sheet.write_formula(
                f"{letter}33", f"=AVERAGE({letter}3:{letter}32)", average, sum(each[at] for each in pupils) / 30
            )
        sheet.write_blank("H33", None, average)
        red = book.add_format({"font_color": "#FF0000"})
        sheet.conditional_format("D3:F32", {"type": "cell", "criteria": "<", "value": 60, "format": red})
        sheet.write_comment("B4", f"{pupils[1][1]}下学期转学")
        sheet.set_row(0, 30)
        sheet.set_column("A:B", 12)
        sheet.freeze_panes(2, 0)
        sheet.set_paper(9)
        sheet.fit_to_pages(1, 0)
        sheet.center_horizontally()
        sheet.print_area("A1:H33")
        book.add_worksheet("家长").write_column("A1", [f"{each[1]}家长" for each in pupils])

    return built(fill)


class WorkbookForEachClass(OfficeJob):
    request = "把 期中成绩.xlsx 按班级拆开，每班一个文件放进“各班”（如 1班.xlsx），样子要和原表一样，公式也留着。"

    def prepare(self, desk):
        self.pupils = the_year()
        desk.write({"期中成绩.xlsx": grade_book(self.pupils)})

    def script(self):
        return [
            calls("query_tables", sql="SELECT * FROM '期中成绩.xlsx'", save_as="各班/", split_by="班级"),
            says("已拆分。"),
        ]

    def check(self, desk, answer):
        original = sheet_of(desk.root / "期中成绩.xlsx")
        for room in CLASSES:
            path, own = desk.root / "各班" / f"{room}.xlsx", [each for each in self.pupils if each[2] == room]
            title, header, *pupils, average = rows_of(path)
            assert (title[0], header, pupils) == ("七年级期中成绩", HEADER, own)
            assert average[3:7] == pytest.approx([sum(each[at] for each in own) / 10 for at in range(3, 7)])
            sheet = sheet_of(path)
            assert [sheet[cell].value for cell in ("G12", "D13")] == ["=SUM(D12:F12)", "=AVERAGE(D3:D12)"]
            for new, old in ((1, 1), (2, 2), (12, 32), (13, 33)):
                assert list(map(look_of, sheet[new])) == list(map(look_of, original[old]))
            assert sorted(map(str, sheet.merged_cells.ranges)) == ["A13:C13", "A1:H1"]
            assert [str(each.sqref) for each in sheet.conditional_formatting] == ["D3:F12"]
            assert (sheet.freeze_panes, sheet.print_area) == ("A3", "'期中'!$A$1:$H$13")
            assert sheet.column_dimensions["A"].width == original.column_dimensions["A"].width
            assert prints_one_page_wide(sheet)
            assert sheet.print_options.horizontalCentered
            text = all_text_in(path)
            assert [each[1] for each in self.pupils if each[1] in text] == [each[1] for each in own]
            assert_valid(path)


def test_each_class_gets_its_own_rows_in_the_original_look(desk, model):
    job = WorkbookForEachClass().attempt(desk, model)
    [kept] = model.last_tool_result()["warnings"]
    assert "columns H " in kept
    assert sheet_of(desk.root / "各班/2班.xlsx")["B3"].comment.text == f"{job.pupils[1][1]}下学期转学"
