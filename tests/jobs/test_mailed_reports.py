"""Save the spreadsheets attached to a folder of mail, and merge them."""

import random
from collections import Counter
from decimal import Decimal

from bridge.protocol.events import Done
from tests.support.jobs import OfficeJob, results_in
from tests.support.mail import eml, msg
from tests.support.model_server import calls, says
from tests.support.organizing import zipped
from tests.support.paperwork import a_name, an_amount, columns_in, merged_workbook, shuffled_columns
from tests.support.recipes import run, save_from_turn

HEADER = ["部门", "姓名", "金额"]
DEPARTMENTS = 12


def mail_from(number, report):
    """Most attach it as it is. Some use Outlook, some zip it, and some forward a colleague's mail."""
    sender, files = f"第{number}部 <dept{number}@example.cn>", {"报表.xlsx": report, "说明.txt": "请查收"}
    if number % 4 == 0:
        return f"邮件/{number}.msg", msg({0x0C1A: f"第{number}部"}, attachments=[{0x3707: "报表.xlsx", 0x3701: report}])
    if number % 5 == 0:
        files = {"材料.zip": zipped(files)}
    if number % 7 == 0:
        files = {"原邮件.eml": eml(files, sender)}
    return f"邮件/{number}.eml", eml(files, sender)


class MailedReports(OfficeJob):
    request = "把“邮件”文件夹里各封邮件附带的报表存到“报表”文件夹，再合并成 汇总.xlsx，列为：部门、姓名、金额。"

    def prepare(self, desk):
        chance, self.rows = random.Random(43), Counter()
        for number in range(1, DEPARTMENTS + 1):
            rows = [(f"第{number}部", a_name(chance), an_amount(chance, 9000)) for _ in range(chance.randrange(2, 9))]
            self.rows.update(rows)
            sheet = shuffled_columns(chance, [HEADER, *([*row[:2], float(row[2])] for row in rows)])
            report = merged_workbook({"报表": sheet}, [])
            desk.write(dict([mail_from(number, report)]))
            if number == 3:
                desk.write({"邮件/再发一次.eml": eml({"报表(1).xlsx": report}, "第3部 <dept3@example.cn>", day=6)})

    def script(self):
        return [
            calls("list_directory", path="邮件"),
            calls("organize_files", steps=[{"action": "copy", "source": "邮件/*/**/*.xlsx", "destination": "报表/"}]),
            calls("query_tables", sql=f"SELECT {', '.join(HEADER)} FROM '报表/*.xlsx'", save_as="汇总.xlsx"),
            says("已保存并合并。"),
        ]

    def check(self, desk, answer):
        assert len(list((desk.root / "报表").rglob("*.xlsx"))) >= DEPARTMENTS
        assert Counter(columns_in(desk.root / "汇总.xlsx", *HEADER)) == self.rows


def test_each_report_is_saved_under_its_sender_and_counted_once(desk, model):
    MailedReports().attempt(desk, model)
    names = {path.name for path in (desk.root / "报表").iterdir()}
    assert names == {f"报表 (第{number}部).xlsx" for number in range(1, DEPARTMENTS + 1)}
    assert "Sent twice" in results_in(desk)[1]["notes"][0]


def test_saved_as_a_recipe_it_takes_in_a_late_report(desk, model):
    job = MailedReports()
    job.prepare(desk)
    save_from_turn(desk, model, *job.script()[:-1])
    late = ("第13部", "小林", Decimal(7))
    desk.write(dict([mail_from(13, merged_workbook({"报表": [HEADER, [*late[:2], 7]]}, []))]))
    job.rows[late] += 1
    last = run(desk, approve="allow")
    assert isinstance(last, Done), last
    job.check(desk, last.message)
