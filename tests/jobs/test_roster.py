"""Clean a staff roster, and check one against the insurance list."""

import csv
import random
from datetime import date, datetime, timedelta

import pytest

from tests.support.jobs import OfficeJob
from tests.support.model_server import calls, says
from tests.support.paperwork import (
    a_name,
    an_amount,
    an_id_number,
    as_typed,
    gbk_text,
    merged_workbook,
    records_in,
    saved,
    shuffled_columns,
)

CLEANING = """
SELECT DISTINCT 工号, regexp_replace(姓名, '[ 　]', '', 'g') AS 姓名, upper(身份证号) AS 身份证号,
    strptime(身份证号[7:14], '%Y%m%d')::DATE AS 出生日期, right(regexp_replace(手机, '[^0-9]', '', 'g'), 11) AS 手机
FROM '花名册.xlsx' ORDER BY 工号
"""
CHECKING = """
SELECT 身份证号, s.缴费基数 AS 社保, r.缴费基数 AS 名册,
    CASE WHEN s.姓名 IS NULL THEN '增员' WHEN r.姓名 IS NULL THEN '减员' ELSE '不符' END AS 情况
FROM '花名册.xlsx' r FULL JOIN '社保.xls' s USING (身份证号) WHERE r.缴费基数 IS DISTINCT FROM s.缴费基数
"""


def the_staff():
    chance = random.Random(19)
    births = [date(1965, 1, 1) + timedelta(chance.randrange(14_000)) for _ in range(400)]
    return [
        {"工号": f"{number:05}", "姓名": a_name(chance), "身份证号": an_id_number(chance, born)}
        | {"出生日期": born, "手机": f"13{chance.randrange(10**9):09}"}
        for number, born in enumerate(births, 1)
    ]


def as_entered(chance, person):
    id, name, card, born, phone = person.values()
    return [
        chance.choice([id, f"'{id}"]),
        chance.choice([name, f" {name}", "　".join(name)]),
        chance.choice([card, card.lower(), f"{card}\t"]),
        chance.choice([born, f"{born:%Y.%m.%d}", int(f"{born:%Y%m%d}"), None]),
        chance.choice([phone, int(phone), f"{phone[:3]}-{phone[3:7]}-{phone[7:]}", f"+86 {phone}"]),
    ]


class CleaningTheRoster(OfficeJob):
    request = (
        "整理 花名册.xlsx，存为 整理.xlsx，列不变，按工号排序：重复的人只留一行；姓名去掉空格；"
        "身份证号里的 x 改成大写；出生日期以身份证号为准，写成日期；手机只留 11 位数字。"
    )

    def prepare(self, desk):
        chance, self.staff = random.Random(19), the_staff()
        rows = [as_entered(chance, person) for person in self.staff + chance.sample(self.staff, 25)]
        sheet = [["员工花名册"], list(self.staff[0]), *chance.sample(rows, len(rows)), [], ["制表人：小林"]]
        desk.write({"花名册.xlsx": merged_workbook({"在职": sheet}, ["A1:E1"])})

    def script(self):
        return [calls("query_tables", sql=CLEANING, save_as="整理.xlsx"), says("已存为 整理.xlsx。")]

    def check(self, desk, answer):
        with_times = [person | {"出生日期": datetime.fromisoformat(str(person["出生日期"]))} for person in self.staff]
        assert records_in(desk.root / "整理.xlsx") == with_times


def test_cleaning_keeps_every_digit_and_leading_zero_and_each_person_once(desk, model):
    staff = CleaningTheRoster().attempt(desk, model).staff
    saved(desk, CLEANING, "整理.csv", approve="allow")
    lines = (desk.root / "整理.csv").read_text("utf-8-sig").splitlines()
    assert list(csv.DictReader(lines)) == [{name: str(value) for name, value in each.items()} for each in staff]


class InsuranceList(OfficeJob):
    request = (
        "核对 花名册.xlsx 和 社保.xls，结果放进“核对”文件夹：增员.xlsx（在名册但未参保）、减员.xlsx（参保但不在名册）、"
        "不符.xlsx（缴费基数不同）。三个文件都要有这几列：身份证号、社保、名册，后两列是两边的缴费基数。"
    )

    def prepare(self, desk):
        """The findings are the ids of joiners and leavers, and the pay that the two lists disagree on."""
        staff = the_staff()
        chance = random.Random(20)
        names, pay = (
            {each["身份证号"]: pick(each) for each in staff}
            for pick in (lambda each: each["姓名"], lambda _: an_amount(chance, 20_000))
        )
        # The people who differ all have namesakes, whom a match by name would take for them.
        namesakes = [card for card, name in names.items() if list(names.values()).count(name) > 1]
        joiners, leavers, wrong = (
            set(namesakes[:12]),
            set(namesakes[12:21]),
            {card: pay[card] + 1 for card in namesakes[21:28]},
        )
        roster = [[names[card], card, as_typed(chance, pay[card])] for card in names if card not in leavers]
        listed = [[names[card], f"{card}\t", f"{(pay | wrong)[card]:,.2f}"] for card in sorted(names.keys() - joiners)]
        header = ["姓名", "身份证号", "缴费基数"]
        sheet = [["在职人员"], header, *roster, ["合计", None, 1_000_000]]
        desk.write({"花名册.xlsx": merged_workbook({"在职": sheet}, ["A1:C1"])})
        desk.write({"社保.xls": gbk_text([["参保人员明细"], [], *shuffled_columns(chance, [header, *listed])], "\t")})
        assert len(wrong) == 7
        self.findings = joiners, leavers, {card: (listed_as, pay[card]) for card, listed_as in wrong.items()}

    def script(self):
        return [calls("query_tables", sql=CHECKING, save_as="核对/", split_by="情况"), says("已核对。")]

    def check(self, desk, answer):
        found = {
            path.stem: {row["身份证号"]: (row["社保"], row["名册"]) for row in records_in(path)}
            for path in (desk.root / "核对").iterdir()
        }
        assert (found["增员"].keys(), found["减员"].keys(), found["不符"]) == self.findings


def test_a_query_saves_joiners_leavers_and_mismatches(desk, model):
    InsuranceList().attempt(desk, model)


@pytest.fixture
def insured(desk):
    (job := InsuranceList()).prepare(desk)
    return job.findings


def test_comparing_by_id_finds_joiners_leavers_and_mismatches(desk, insured):
    joiners, leavers, mismatches = insured
    result = desk.tool("compare_files", a="社保.xls", b="花名册.xlsx", key="身份证号")
    found = {(each["change"], each["key"]["身份证号"]): each for each in result["differences"]}
    changes = {"added": joiners, "removed": leavers, "changed": mismatches}
    assert found.keys() == {(change, card) for change, cards in changes.items() for card in cards}
    for card, pays in mismatches.items():
        assert [found["changed", card][side] for side in ("before", "after")] == [
            {"缴费基数": float(pay)} for pay in pays
        ]


@pytest.mark.usefixtures("insured")
def test_comparing_by_name_takes_no_one_for_a_namesake(desk):
    result = desk.tool("compare_files", a="社保.xls", b="花名册.xlsx", key="姓名")
    assert result["repeated_keys"] > 0
    assert "add a column to the key" in result["notes"][0]
    # Where each list has just one of two namesakes, the key looks unique, and the id shows as changed.
    assert all("身份证号" in each["after"] for each in result["differences"] if each["change"] == "changed")
