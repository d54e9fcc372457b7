"""Personal values are planted all over a folder, every tool is run on it, and no request may hold one."""

import csv
import io
import json
import random
import string
from decimal import Decimal

import pytest

from bridge.protocol.entries import ToolRun
from bridge.protocol.events import Answer, Done
from bridge.tools.registry import MEMORY_TOOLS, TOOLS
from tests.support.commands import needs_bash
from tests.support.documents import answers, word
from tests.support.model_server import calls, says
from tests.support.stored import calculated_workbook

HEADINGS = [
    "对方",
    "领款人",
    "接洽",
    "跟单",
    "谁",
    "备注",
    "其他",
    "Driver",
    "Owner",
    "Lead",
    "c/o",
    "Info",
    "Column7",
    "",
]
PAY_HEADINGS = ["实发工资", "月薪(元)", "年终奖金", "Net pay", "Salary", "Hourly rate"]
FOOTERS = ["制表人：{}", "批准: {}", "{}已阅", "Checked by {}", "如有疑问请找{}", "{}"]
TITLES = ["{}的费用明细", "2025年{}报销", "Claims of {}", "{} / Q2", "客户：{}"]
FILES = ["{}", "{}报销单", "2025_{}_v2", "Claims {}"]


class Planter:
    def __init__(self, seed):
        self.chance, self.planted = random.Random(seed), set()

    def name(self):
        """With a common surname or a rare one, or in Latin letters and in no list."""
        pick = self.chance.choice
        if self.chance.random() < 0.6:
            return self._plant(pick("王李张陈仉逯郗蒯") + "".join(self.chance.sample("恪婉淼钧妍珂骞瑾霖皓", 2)))
        return " ".join(self._plant(self._syllables().capitalize()) for _ in range(pick([1, 2])))

    def address(self):
        return f"{self._plant(''.join(self.chance.sample('梧桐榆樟槐杏', 3)))}路{self.chance.randrange(1, 99)}号"

    def handle(self):
        return self._plant(self._syllables()) + self.chance.choice(["_88", "2019", ".x"])

    def password(self):
        return self._plant("".join(self.chance.choices(string.ascii_letters, k=7)) + "7q")

    def phone(self):
        return self._plant(f"13{self.chance.randrange(10**9):09}")

    def pay(self):
        return float(self._plant(f"{self.chance.randrange(3000, 30000)}.{self.chance.randrange(1, 10)}3"))

    def wording(self, forms):
        return self.chance.choice(forms).format(self.name())

    def _syllables(self):
        return "".join(self.chance.choice("zqvkxj") + self.chance.choice("aeiou") for _ in range(3))

    def _plant(self, value):
        self.planted.add(value)
        return value

    def table(self):
        """Its rows, and the heading of its pay. The first column is names."""
        chance = self.chance
        makers = [self.name, *chance.sample([self.name, self.address, self.handle, self.password, self.phone], 2)]
        pay, count = chance.choice(PAY_HEADINGS), chance.randrange(3, 7)
        header = [chance.choice(HEADINGS[:-1]) + "1", *chance.sample(HEADINGS, 2), "部门", pay, "金额"]
        records = [[*(make() for make in makers), "螺丝车间", self.pay(), 10 + at] for at in range(count)]
        total = [
            "合计",
            "",
            "",
            "",
            float(sum(Decimal(str(row[4])) for row in records)),
            sum(row[5] for row in records),
        ]
        self._plant(str(total[4]))
        footer = [""] * chance.randrange(5) + [self.wording(FOOTERS)]
        return [[self.wording(TITLES)], header, *records, total, [""], footer], pay

    def dress(self, book, rows):
        """Wherever a sheet can hold words or amounts outside its cells."""
        sheet, name, pay = book.worksheets()[0], rows[2][0], rows[2][4]
        look = book.add_format({"num_format": f'0"{self.name()}"', "bg_color": "#00B050"})
        sheet.write("F3", rows[2][5], look)
        sheet.write_comment("A3", f"{self.wording(FOOTERS)} {self.phone()} {self.pay()}", {"author": self.name()})
        sheet.autofilter("A2:F4")
        sheet.filter_column_list(0, [name, self.name()])
        sheet.filter_column(4, f"x > {pay}")
        sheet.data_validation(
            "A3:A9", {"validate": "list", "source": [name, self.name()], "input_message": self.name()}
        )
        sheet.conditional_format("E3:E9", {"type": "cell", "criteria": ">", "value": self.pay(), "format": look})
        sheet.conditional_format("A3:A9", {"type": "formula", "criteria": f'=A3="{self.name()}"', "format": look})
        sheet.write_url("H20", f"mailto:{self.handle()}@example.com", None, "mail")
        sheet.insert_textbox("J2", self.wording(FOOTERS))
        sheet.set_header(f"&L{self.name()}&R{self.wording(TITLES)}")
        book.define_name(self.handle().replace(".", "_"), f"='{sheet.name}'!$E$3")
        chart = book.add_chart({"type": "pie"})
        chart.add_series({"values": [sheet.name, 2, 4, 3, 4]})
        chart.set_title({"name": self.wording(TITLES)})
        sheet.insert_chart("J9", chart)


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def every_call(folder, book, text_file, letter, first, pay):
    table = f"'{book}'"
    name = f'"{first}"'
    yield "explain_steps", {"actions": ["sort"]}
    yield "list_directory", {}
    yield "list_directory", {"path": folder}
    for path in (book, text_file):
        yield "read_excel", {"path": path, "formulas": True}
        yield "read_excel", {"path": path, "range": "A1:G12"}
        yield "read_excel", {"path": path, "show": "grid"}
        yield "read_excel", {"path": path, "show": "outline"}
    yield "read_excel", {"path": book, "show": "grid", "range": "E3:F9", "formulas": True}
    yield "read_excel", {"path": book, "show": "formats"}
    yield "read_excel", {"path": book, "header_row": 3}
    yield "read_excel", {"path": book, "sheet": "none"}
    yield "read_file", {"path": text_file}
    yield "read_file", {"path": letter}
    yield "read_file", {"path": f"{folder}/none.txt"}
    for sought in ("螺丝", "报销", "请", "e"):
        yield "search_files", {"text": sought}
    for sql in (
        f"FROM '{folder}/*.csv'",
        f"FROM '{book}?header_row=0'",
        f"SELECT upper({name}), left({name}, 2) || 'x', \"{pay}\" FROM {table}",
        f"SUMMARIZE {table}",
        f"PIVOT {table} ON {name} USING sum(金额)",
        f"SELECT {name}::DATE FROM {table}",
        f"SELECT none FROM '{book}#*'",
        f"SELECT list(t) FROM '{text_file}' t",
        f"SELECT *, fill_color(cell) FROM '{book}?cells=all'",
        f"SELECT upper(text), sum(number) FROM '{text_file}?cells=A1:E9' GROUP BY ALL",
        f"SELECT source_row, {name}, fill_color({name}) FROM {table}",
    ):
        yield "query_tables", {"sql": sql}
    yield "query_tables", {"sql": f"SELECT {name}, 金额 FROM {table}", "save_as": "out/", "split_by": first}
    yield "query_tables", {"sql": f'SELECT {name} AS 类别, "{pay}" AS 数值 FROM {table}', "save_as": "copy.xlsx"}
    yield "read_excel", {"path": "copy.xlsx"}
    for _ in ("new", "replaced"):
        yield "query_tables", {"sql": f"FROM {table}", "save_as": "parts.xlsx#{value}", "split_by": first}
    yield "query_tables", {"sql": f"FROM {table}", "save_as": f"slips/{{{first}}}.xlsx", "strips": True}
    yield "query_tables", {"sql": f"FROM {table}", "save_as": f"slips.xlsx#{{{first}}}", "strips": True}
    yield "make_chart", {"sql": f'SELECT {name}, "{pay}" FROM {table}', "kind": "pie"}
    yield "compare_files", {"a": book, "b": text_file}
    yield "compare_files", {"a": book, "b": "copy.xlsx", "key": first}
    yield "write_document", {"path": f"docs/{{{first}}}.docx", "markdown": "{{金额}}", "sql": f"FROM {table}"}
    yield "write_document", {"path": "b.docx", "markdown": "Nothing"}
    yield "compare_files", {"a": letter, "b": "b.docx"}
    yield "extract_table", {"files": [letter], "columns": ["a"], "save_as": "found.csv"}
    yield "edit_excel", {"path": book, "clear": ["A1:F4"], "save_as": "edited.xlsx"}
    for formula in ("=A1:Z99", '=TEXTJOIN("",TRUE,A1:Z99)', "=MAX(A1:Z99)", "=TOCOL(A1:Z99,1)"):
        yield "try_formula", {"path": book, "formula": formula}
    yield "edit_excel", {"path": book, "cells": {"AB1": {"formula": "=A1:Z99"}}, "save_as": "spilled.xlsx"}
    pivot = {"action": "pivot", "rows": [first], "columns": ["C"], "values": [pay], "at": "透视!A1"}
    steps = [pivot | {"range": "?as_is=*"}, {"action": "chart", "sheet": "透视", "by_rows": True}]
    yield "edit_excel", {"path": book, "steps": steps, "save_as": "pivot.xlsx"}
    yield "read_excel", {"path": "pivot.xlsx", "range": "透视!A1:J12"}
    yield "explain_steps", {"actions": ["pivot"]}
    yield "read_excel", {"path": "spilled.xlsx", "range": "AB1:AZ99"}
    yield "write_excel", {"path": "edited.xlsx", "data": [{"a": 1}]}
    yield "edit_file", {"path": text_file, "old": "合计", "new": "总计"}
    yield "write_file", {"path": text_file + "/a.txt", "content": "a"}
    yield "execute_command", {"command": "ls -R; cat */*.csv"}
    yield "copy_file", {"source": book, "destination": "backup/"}
    yield "move_file", {"source": letter, "destination": "backup/"}
    steps = [{"action": "duplicates", "source": "."}, {"action": "zip", "source": folder, "destination": "a.zip"}]
    yield "organize_files", {"steps": steps}
    yield "organize_files", {"steps": [{"action": "unzip", "source": "a.zip", "destination": "."}]}
    yield "delete_file", {"path": text_file}


@needs_bash
@pytest.mark.parametrize("seed", [*range(2), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 6))])
@pytest.mark.costly
def test_no_planted_value_is_in_any_request(desk, model, monkeypatch, seed):
    monkeypatch.setenv("PRIVATE_MODE", "1")
    monkeypatch.setenv("STEP_LIMIT", "100")
    planter = Planter(seed)
    (rows, pay), (other_rows, _) = planter.table(), planter.table()
    folder = planter.wording(FILES)
    book, text_file, letter = (f"{folder}/{planter.wording(FILES)}{suffix}" for suffix in (".xlsx", ".csv", ".docx"))
    sheets = {
        planter.wording(FILES): [[cell or None for cell in row] for row in rows],
        planter.name(): [[row[0], row[4]] for row in rows[2:4]],
    }
    prose = word(planter.wording(TITLES), f"请{planter.name()}到{planter.address()}找{rows[2][0]}。")
    desk.write(
        {
            book: calculated_workbook(lambda made: planter.dress(made, rows), **sheets),
            text_file: as_csv(other_rows),
            letter: prose,
        }
    )
    for name, arguments in every_call(folder, book, text_file, letter, rows[1][0], pay):
        model.will(calls(name, **arguments), *([answers(a="x")] if name == "extract_table" else []))
    model.will(says("Done"))

    def mark_what_shows_in_a_document(request):
        """As a careful user would. Nothing but a Word file gets this help."""
        texts = request.detail.texts if request.detail and request.detail.kind == "review" else []
        shown = " ".join(each.text for each in texts if ".docx" in each.source)
        return Answer(choice="allow", marked=[value for value in planter.planted if value in shown])

    last = desk.turn(f"请查{rows[3][0]}的金额", approve=mark_what_shows_in_a_document, attachments=[book])
    assert isinstance(last, Done), last.message
    runs = desk.entries(ToolRun)
    assert {run.name for run in runs} >= TOOLS.keys() - {tool.name for tool in MEMORY_TOOLS}
    assert [key for run in runs for key in json.loads(run.result) if not TOOLS[run.name].traits.fact(key)] == []
    assert sum(run.state == "done" for run in runs) > 0.75 * len(runs)
    messages = {json.dumps(each, ensure_ascii=False) for request in model.requests for each in request["messages"]}
    found = {value: each for each in messages for value in planter.planted if value.lower() in each.lower()}
    assert found == {}
    assert any("螺丝车间" in each for each in messages)
