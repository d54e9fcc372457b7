"""A year's marks: totals, ranks and pass rates, and a file for each class."""

import random
from decimal import ROUND_HALF_UP, Decimal

from tests.support.jobs import OfficeJob, results_in
from tests.support.model_server import calls, says
from tests.support.paperwork import a_name, columns_in, merged_workbook, records_in

SUBJECTS = ["语文", "数学", "英语"]
ABSENT = "缺考"
RANKS = """
SELECT 学号, "成绩 语文" + "成绩 数学" + "成绩 英语" AS 总分,
    CASE WHEN 总分 IS NOT NULL THEN rank() OVER (ORDER BY 总分 DESC NULLS LAST) END AS 年级名次,
    CASE WHEN 总分 IS NOT NULL THEN rank() OVER (PARTITION BY source_sheet ORDER BY 总分 DESC NULLS LAST)
    END AS 班级名次
FROM '成绩.xlsx#*' ORDER BY 学号
"""
PASS_RATES = """
SELECT source_sheet AS 班级, count("成绩 数学") AS 实考, round(avg("成绩 数学"), 2) AS 平均分,
    round(count(*) FILTER ("成绩 数学" >= 60) / count("成绩 数学"), 4) AS 及格率
FROM '成绩.xlsx#*' GROUP BY ALL
"""


def the_year():
    chance = random.Random(10)

    def a_mark():
        return chance.choices([ABSENT, Decimal(0), Decimal(chance.randrange(60, 201)) / 2], [3, 1, 96])[0]

    return [
        {"班级": f"{room}班", "学号": f"0{room:02}{seat:02}", "姓名": a_name(chance)}
        | {name: a_mark() for name in SUBJECTS}
        for room in range(1, 13)
        for seat in range(1, chance.randrange(40, 50))
    ]


def as_entered(pupil):
    """Every seventh pupil's marks were pasted in as text."""
    spell = str if int(pupil["学号"]) % 7 == 0 else float
    return [
        pupil["学号"],
        pupil["姓名"],
        *(ABSENT if pupil[name] == ABSENT else spell(pupil[name]) for name in SUBJECTS),
    ]


def by_class(pupils):
    return {
        room: [each for each in pupils if each["班级"] == room]
        for room in dict.fromkeys(each["班级"] for each in pupils)
    }


class Marks(OfficeJob):
    request = (
        "成绩.xlsx 每班一张表。请做 排名.xlsx，列为：学号、总分、年级名次、班级名次；同分同名次，后面的名次跳过，"
        "有缺考的学生也列出，但这三项留空。再在 成绩.xlsx 里加一张“分析”表，按班统计数学，列为：班级（同表名）、实考、"
        "平均分（两位小数）、及格率（60 分及格，写成四位小数，如 0.8125）。缺考不算 0 分。"
    )

    def prepare(self, desk):
        def sheet(room, members):
            top = [[f"七年级{room}期末成绩"], ["学号", "姓名", "成绩"], [None, None, *SUBJECTS]]
            return [*top, *map(as_entered, members), [], ["注：缺考不计入平均分。"]]

        self.pupils = the_year()
        sat_all = [each for each in self.pupils if ABSENT not in each.values()]
        self.totals = {each["学号"]: sum(each[name] for name in SUBJECTS) for each in sat_all}
        sheets = {room: sheet(room, members) for room, members in by_class(self.pupils).items()}
        desk.write({"成绩.xlsx": merged_workbook(sheets, ["A1:E1", "A2:A3", "B2:B3", "C2:E2"])})

    def script(self):
        return [
            calls("query_tables", sql=RANKS, save_as="排名.xlsx"),
            calls("query_tables", sql=PASS_RATES, save_as="成绩.xlsx#分析"),
            says("排名和分析都做好了。"),
        ]

    def check(self, desk, answer):
        ranks = columns_in(desk.root / "排名.xlsx", "学号", "总分", "年级名次", "班级名次")
        assert sorted(ranks) == [self.standing(each["学号"]) for each in self.pupils]
        found = columns_in(desk.root / "成绩.xlsx", "班级", "实考", "平均分", "及格率", sheet="分析")
        assert sorted(found) == sorted((room, *figures(members)) for room, members in by_class(self.pupils).items())

    def standing(self, id):
        if id not in self.totals:
            return id, None, None, None
        ahead = [other for other, total in self.totals.items() if total > self.totals[id]]
        return id, self.totals[id], 1 + len(ahead), 1 + sum(other[:3] == id[:3] for other in ahead)


def figures(members):
    marks = [each["数学"] for each in members if each["数学"] != ABSENT]
    mean, rate = sum(marks) / len(marks), Decimal(sum(mark >= 60 for mark in marks)) / len(marks)
    return len(marks), mean.quantize(Decimal("0.01"), ROUND_HALF_UP), rate.quantize(Decimal("0.0001"), ROUND_HALF_UP)


class FileForEachClass(OfficeJob):
    request = (
        "把 年级.xlsx 按班级拆开，每班一个 Excel，放进“各班”文件夹，文件名就是班级（如 1班.xlsx）。列不变，不要小计行。"
    )

    def prepare(self, desk):
        self.pupils = the_year()
        rows, merges = [["七年级期末成绩"], ["班级", "学号", "姓名", *SUBJECTS]], ["A1:F1"]
        for room, members in by_class(self.pupils).items():
            merges.append(f"A{len(rows) + 1}:A{len(rows) + len(members)}")
            rows += [[None if at else room, *as_entered(each)] for at, each in enumerate(members)]
            rows.append([f"{room}小计", None, None, 3000, 3000, 3000])
        desk.write({"年级.xlsx": merged_workbook({"成绩": rows}, merges)})

    def script(self):
        return [
            calls(
                "query_tables",
                sql=f"SELECT 班级, 学号, 姓名, {', '.join(SUBJECTS)} FROM '年级.xlsx'",
                save_as="各班/",
                split_by="班级",
            ),
            says("已拆分。"),
        ]

    def check(self, desk, answer):
        assert {path.stem: records_in(path) for path in (desk.root / "各班").iterdir()} == by_class(self.pupils)


def test_ties_share_a_rank_and_absent_is_not_zero(desk, model):
    job = Marks().attempt(desk, model)
    assert columns_in(desk.root / "排名.xlsx", "学号") == [(each["学号"],) for each in job.pupils]
    assert len(set(job.totals.values())) < len(job.totals) < len(job.pupils)
    assert any(ABSENT in note for note in results_in(desk)[0]["notes"])


def test_the_years_sheet_splits_into_a_file_for_each_class(desk, model):
    job = FileForEachClass().attempt(desk, model)
    assert sum(file["rows"] for file in model.last_tool_result()["saved"]) == len(job.pupils)
