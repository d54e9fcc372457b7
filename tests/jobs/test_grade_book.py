"""A class's grade book: a total and a rank for each pupil, the best first, and the failures coloured."""

import io
import random
from statistics import mean

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

from tests.support.jobs import OfficeJob, results_in
from tests.support.model_server import calls, says
from tests.support.paperwork import a_name
from tests.support.schemas import assert_valid

SUBJECTS = ["语文", "数学", "英语"]
ABSENT = "缺考"
PUPILS, FIRST = 36, 3
LAST = FIRST + PUPILS - 1
STEPS = [
    {
        "action": "update_rows",
        "set": {"总分": {"formula": "=SUM(C3:E3)"}, "名次": {"formula": f"=RANK(F3,$F$3:$F${LAST})"}},
    },
    {"action": "sort", "by": ["总分 desc", "学号"]},
    {"action": "highlight", "range": f"C3:E{LAST}", "formula": "=AND(ISNUMBER(C3),C3<60)", "fill": "FFC7CE"},
]


def the_class():
    chance = random.Random(27)

    def a_mark():
        return chance.choices([ABSENT, chance.randrange(45, 101)], [1, 39])[0]

    return [[f"07{seat:02}", a_name(chance), *(a_mark() for _ in SUBJECTS)] for seat in range(1, PUPILS + 1)]


def grade_book(pupils):
    """With a title, a ruled table in bands, a row of averages, and a remark on the first pupil."""
    book, file, line = openpyxl.Workbook(), io.BytesIO(), Side("thin")
    sheet = book.active
    averages = ["平均分", None, *(f"=AVERAGE({column}{FIRST}:{column}{LAST})" for column in "CDE")]
    for row in (["七年级（1）班期末成绩"], ["学号", "姓名", *SUBJECTS], *pupils, averages):
        sheet.append(row)
    sheet.merge_cells("A1:E1")
    sheet["A1"].font, sheet["A1"].alignment = Font("黑体", 16), Alignment("center")
    for row in sheet.iter_rows(min_row=2):
        for cell in row:
            cell.font, cell.border = Font("宋体", 11, b=cell.row in (2, LAST + 1)), Border(line, line, line, line)
            cell.alignment, cell.number_format = Alignment("center"), "0.0" if cell.row > LAST else "General"
            if cell.row % 2 == 0 and cell.row <= LAST:
                cell.fill = PatternFill("solid", fgColor="BDD7EE" if cell.row == 2 else "F2F2F2")
    sheet["B3"].comment = Comment("转学生", "班主任")
    book.save(file)
    return file.getvalue()


def total_of(pupil):
    return sum(mark for mark in pupil[2:5] if mark != ABSENT)


def look_of(cell):
    return cell.font.name, cell.font.b, cell.fill.fgColor.rgb, cell.border.bottom.style, cell.alignment.horizontal


class GradeBook(OfficeJob):
    request = (
        "在 成绩册.xlsx 的右边加“总分”和“名次”两列，要用公式，同分同名次；按总分从高到低排序，同分按学号；"
        "各科不及格（低于 60 分）的格子自动标色，缺考不算不及格。"
    )

    def prepare(self, desk):
        self.pupils = the_class()
        self.original = grade_book(self.pupils)
        desk.write({"成绩册.xlsx": self.original})

    def script(self):
        return [
            calls("read_excel", path="成绩册.xlsx"),
            calls("edit_excel", path="成绩册.xlsx", steps=STEPS),
            says("已加上总分和名次并排好序，不及格的成绩已标色。"),
        ]

    def check(self, desk, answer):
        path, totals = desk.root / "成绩册.xlsx", list(map(total_of, self.pupils))
        values, sheet = (openpyxl.load_workbook(path, data_only=each).active for each in (True, False))
        ranked = [
            [*each, total, 1 + sum(other > total for other in totals)]
            for each, total in zip(self.pupils, totals, strict=True)
        ]
        rows = [list(row) for row in values.iter_rows(min_row=2, max_col=7, values_only=True)]
        assert rows[0] == ["学号", "姓名", *SUBJECTS, "总分", "名次"]
        assert rows[1:-1] == sorted(ranked, key=lambda pupil: -pupil[5])
        assert rows[-1][2] == pytest.approx(mean(each[2] for each in self.pupils if each[2] != ABSENT))
        for row in sheet.iter_rows(min_row=2, max_row=LAST):
            assert look_of(row[5]) == look_of(row[6]) == look_of(row[4])
            assert row[0].row == 2 or row[5].data_type == row[6].data_type == "f"
            assert bool(row[1].comment) == (row[0].value == "0701")
        coloured = [each.sqref for each in sheet.conditional_formatting if any(rule.dxf.fill for rule in each.rules)]
        assert all(any(cell in cells for cells in coloured) for cell in ("C3", f"E{LAST}"))


def test_the_grade_book_is_sorted_and_its_new_columns_look_like_the_old(desk, model):
    job = GradeBook().attempt(desk, model)
    assert_valid(path := desk.root / "成绩册.xlsx", job.original)
    assert results_in(desk)[-1]["warnings"] == []
    bands = [row[0].fill.fgColor.rgb[2:] for row in openpyxl.load_workbook(path).active[f"A{FIRST}:A{LAST}"]]
    assert bands == ["000000", "F2F2F2"] * (PUPILS // 2)
    assert len(set(map(total_of, job.pupils))) < PUPILS


def test_totals_and_ranks_follow_a_corrected_mark(desk, model):
    GradeBook().attempt(desk, model)
    desk.perform("edit_excel", path="成绩册.xlsx", cells={f"C{LAST}:E{LAST}": 100})
    sheet = openpyxl.load_workbook(desk.root / "成绩册.xlsx", data_only=True).active
    assert [sheet[cell].value for cell in (f"F{LAST}", f"G{LAST}", "G3")] == [300, 1, 2]
