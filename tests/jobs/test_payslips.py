"""One payslip a person from the payroll, and no salary reaches the provider."""

import json
import random
import re
from decimal import Decimal

from tests.support.jobs import OfficeJob
from tests.support.model_server import calls, says
from tests.support.paperwork import columns_in
from tests.support.workbooks import workbook_of

HEADER = ["序号", "姓 名", "部门", "身份证号", "联系电话", "银行账号", "基本工资", "绩效奖金（元）", "出勤天数"]
SQL = """
    SELECT "姓 名" AS 员工, 部门, 身份证号, 联系电话, 银行账号, 出勤天数, 基本工资,
           基本工资 + coalesce("绩效奖金（元）", 0) AS 应发
    FROM '三月工资.xlsx'
"""


def people():
    chance = random.Random(18)
    names = [family + given for family in "赵钱孙李周吴" for given in ("伟", "秀英", "建国", "敏", "晓东")]
    for name in [*names, "Mary O'Brien", "阿依古丽·买买提"]:
        yield {
            "name": name,
            "id": f"11010519{chance.randrange(60, 99)}0{chance.randrange(101, 129)}{chance.randrange(100, 999)}X",
            "phone": str(chance.randrange(13_000_000_000, 18_999_999_999)),
            "account": str(chance.randrange(10**11, 10**12)),  # No shape gives these away.
            "base": Decimal(chance.randrange(500_000, 2_000_000)) / 100,
            "bonus": Decimal(chance.choice([0, chance.randrange(2100, 4999)])),
        }


def payroll(staff):
    """With a title, a repeated header, amounts as text, padded names, a total and a signature."""
    rows = [["2025年3月工资表"], ["单位：元"], HEADER]
    for number, one in enumerate(staff, 1):
        base = f"¥{one['base']:,.2f}" if number % 3 == 0 else float(one["base"])
        name = f" {one['name']} " if number % 4 == 0 else one["name"]
        numbers = one["id"], one["phone"], "'" + one["account"]
        rows.append(
            [number, name, "财务部" if number % 2 else "销售部", *numbers, base, int(one["bonus"]) or None, 21.5]
        )
        rows += [[], HEADER] * (number == 15)
    totals = [float(sum(one[part] for one in staff)) for part in ("base", "bonus")]
    return workbook_of([*rows, ["合计", *[None] * 5, *totals], [], [f"制表人：{staff[0]['name']}"]])


class Payslips(OfficeJob):
    request = (
        "按三月工资.xlsx给每人做一张 Excel 工资条，存为 工资条/姓名.xlsx，别漏了Mary O'Brien。"
        "列为：员工、部门、身份证号、联系电话、银行账号、出勤天数、基本工资、应发（基本工资加绩效奖金）。"
    )

    def prepare(self, desk):
        desk.app.settings.save({"private_mode": True, "private_columns": "工资，奖金"})
        self.staff = list(people())
        desk.write({"三月工资.xlsx": payroll(self.staff)})

    def script(self):
        return [
            calls("read_excel", path="三月工资.xlsx"),
            calls("query_tables", sql=SQL, save_as="工资条/{value}.xlsx", split_by="员工"),
            calls("list_directory", path="工资条"),
            calls("read_excel", path="工资条/[NAME#1].xlsx"),
            says("已生成，[NAME#1] 的也在其中。"),
        ]

    def check(self, desk, answer):
        assert len(list((desk.root / "工资条").iterdir())) == len(self.staff)
        for one in self.staff:
            slip = desk.root / "工资条" / f"{one['name']}.xlsx"
            [texts] = columns_in(slip, "员工", "身份证号", "联系电话", "银行账号")
            assert list(map(str, texts)) == [one["name"], one["id"], one["phone"], one["account"]]
            assert columns_in(slip, "基本工资", "应发") == [(one["base"], one["base"] + one["bonus"])]
        ledger = desk.app.chats.store.privacy_store(desk.chat_id)
        self.check_nothing_private_is_in([ledger.body(request.id) for request in ledger.requests()])

    def check_nothing_private_is_in(self, requests):
        messages, staff = [message for request in requests for message in request["messages"][1:]], self.staff
        sent = " ".join(message["content"] for message in messages) + json.dumps(messages, ensure_ascii=False)
        assert "工资条" in sent
        texts = [one[part] for one in staff for part in ("name", "id", "phone", "account")]
        assert [text for text in [*texts, "Brien"] if text in sent] == []
        amounts = {amount for one in staff for amount in (one["base"], one["bonus"], one["base"] + one["bonus"])}
        amounts |= {sum(one[part] for one in staff) for part in ("base", "bonus")}
        numbers = re.findall(r"\d+(?:\.\d+)?", sent) + re.findall(r"\d+(?:,\d{3})+(?:\.\d+)?", sent)
        listed_sizes = {int(size) for size in re.findall(r'"size":(\d+)', sent)}
        assert {Decimal(number.replace(",", "")) for number in numbers} & amounts - {0} - listed_sizes == set()


def test_each_person_gets_a_payslip_and_the_provider_learns_nothing_about_them(desk, model):
    Payslips().attempt(desk, model).check_nothing_private_is_in(model.requests)
    assert desk.events[-1].message == "已生成，Mary O'Brien 的也在其中。"
    [slip] = model.last_tool_result()["rows"]
    assert (slip[0], slip[1], slip[5]) == ("[NAME#1]", "财务部", 21.5)
