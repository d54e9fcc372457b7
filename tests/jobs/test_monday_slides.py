"""Monday's slides from the sales workbook, on the company's template: native charts, and no text that overflows."""

import json
import random
from collections import Counter
from datetime import date

import pytest

from bridge.protocol.entries import ToolRun
from bridge.protocol.events import Done
from tests.support.deck_templates import FOOTER, SAMPLE, as_potx, company
from tests.support.jobs import OfficeJob
from tests.support.libreoffice import needs_libreoffice
from tests.support.made_decks import assert_tidy, charts_of, overflows, slides_in, tables_of, texts_of, titles_of
from tests.support.model_server import calls, says
from tests.support.recipes import run, save_from_turn
from tests.support.schemas import assert_valid
from tests.support.workbooks import workbook_of

APRIL, MAY = "销售 2025-04.xlsx", "销售 2025-05.xlsx"
MARKDOWN = """# 4月销售例会
销售部
## 4月销售额 {{合计.销售额}} 元
```figures 合计
```
备注：先讲总数。
## 各地区销售额
- {{冠军}}排名第一
- 各地区请在周五前提交下月计划
```chart column 地区
```
## 客户排名
```table 客户
```
"""
QUERIES = {
    "合计": f"SELECT sum(金额) AS 销售额, count(*) AS 订单数 FROM '{APRIL}'",
    "地区": f"SELECT 地区, sum(金额) AS 销售额 FROM '{APRIL}' GROUP BY 1 ORDER BY 2 DESC",
    "第一": f"SELECT 地区 AS 冠军 FROM '{APRIL}' GROUP BY 1 ORDER BY sum(金额) DESC LIMIT 1",
    "客户": f"SELECT 客户, sum(金额) AS 销售额 FROM '{APRIL}' GROUP BY 1 ORDER BY 2 DESC",
}


def orders(month):
    chance, regions = random.Random(month), ["华东", "华南", "华北", "西南"]
    return [
        [
            date(2025, month, n % 28 + 1),
            chance.choice(regions),
            f"鹏翔{n % 24 + 1}号商行",
            chance.randrange(1000, 90_000),
        ]
        for n in range(96)
    ]


def workbook(rows, amount="金额"):
    return workbook_of([["销售明细"], ["日期", "地区", "客户", amount], *rows])


def sums(rows, by):
    totals = Counter()
    for row in rows:
        totals[row[by]] += row[3]
    return dict(totals)


def the_call(path):
    queries = [{"name": name, "sql": sql} for name, sql in QUERIES.items()]
    return calls("write_document", path=path, markdown=MARKDOWN, template="公司模板.potx", queries=queries)


def assert_shows(file, rows):
    slides = slides_in(file)
    assert sums(rows, 1) in [series for chart in charts_of(*slides) for series in chart.values()]
    listed = {row[0]: row[1:] for table in tables_of(*slides) for row in table}
    for customer, amount in sums(rows, 2).items():
        assert amount in [float(cell.strip("¥").replace(",", "")) for cell in listed[customer] if cell[-1].isdigit()]
    words = " ".join(text for slide in slides for text in slide.element.xpath(".//a:t/text()"))
    assert str(sum(row[3] for row in rows)) in words.replace(",", "")
    assert (SAMPLE in words, FOOTER in words) == (False, True)
    assert_tidy(file)


class MondaySlides(OfficeJob):
    request = (
        f"用 公司模板.potx 和 {APRIL} 做周一例会的 例会.pptx：销售总额、各地区销售额的柱状图、全部客户的销售额表。"
    )

    def prepare(self, desk):
        desk.write({APRIL: workbook(orders(4)), "公司模板.potx": as_potx(company())})

    def script(self):
        return [the_call("例会.pptx"), says("做好了。")]

    def check(self, desk, answer):
        assert_shows(desk.root / "例会.pptx", orders(4))


def test_the_slides_show_the_workbooks_figures_on_the_template(desk, model):
    MondaySlides().attempt(desk, model)
    slides, regions = slides_in(desk.root / "例会.pptx"), sums(orders(4), 1)
    assert (desk.asked, titles_of(slides)[2:]) == ([], ["各地区销售额", "客户排名", "客户排名（续）", "客户排名（续）"])
    assert texts_of(slides[2])[0].startswith(f"{max(regions, key=regions.get)}排名第一")
    assert_valid(desk.root / "例会.pptx", desk.root / "公司模板.potx")


@pytest.mark.slow
@needs_libreoffice
def test_no_text_overflows(desk, model, tmp_path):
    MondaySlides().attempt(desk, model)
    assert overflows([desk.root / "例会.pptx"], tmp_path / "drawn") == []


def test_as_a_recipe_it_makes_next_months_deck_with_the_usual_checks(desk, model):
    MondaySlides().prepare(desk)
    save_from_turn(desk, model, the_call("4月例会.pptx"))
    desk.write({MAY: workbook(orders(5), amount="数量")})
    assert "金额" in run(desk, 销售=MAY).message
    desk.write({MAY: workbook(orders(4))})
    assert "2025-04" in run(desk, 销售=MAY).message
    assert not (desk.root / "5月例会.pptx").exists()

    desk.write({MAY: workbook(orders(5))})
    last = run(desk, 销售=MAY)
    assert isinstance(last, Done), last.message
    assert_shows(desk.root / "5月例会.pptx", orders(5))
    assert titles_of(slides_in(desk.root / "5月例会.pptx"))[0] == "5月销售例会"


def test_in_private_mode_the_deck_has_the_real_values_and_the_model_has_none(desk, model, monkeypatch):
    monkeypatch.setenv("PRIVATE_MODE", "1")
    people = [["欧阳恪婉", 18234], ["O'Qirvan", 23411], ["逯淼钧", 9177], ["逯淼钧", 9178]]
    desk.write({"工资.xlsx": workbook_of([["姓名", "实发工资"], *people])})
    everyone = {"name": "all", "sql": "FROM '工资.xlsx'"}
    odd = {"name": "odd", "sql": "SELECT 姓名::INT AS n FROM '工资.xlsx'"}
    wide = {"name": "wide", "sql": "PIVOT '工资.xlsx' ON 姓名 USING sum(实发工资)"}
    one = {"name": "one", "sql": "SELECT 实发工资 AS pay FROM '工资.xlsx' WHERE 姓名 = '[NAME#2]'"}
    attempts = [
        ("## [NAME#2]: {{one.pay}}\n```table all\n```", [everyone, one]),
        ("## T\n```chart pie all\n```", [everyone, one]),
        ("## T\n```chart column wide\n```\n```figures wide\n```", [everyone, wide]),
        ("## {{姓名}}", [everyone]),
        ("## {{missing}}", [everyone, wide]),
        ("## T\n```table odd\n```", [odd, everyone]),
    ]
    model.will(calls("read_excel", path="工资.xlsx"))
    for number, (markdown, queries) in enumerate(attempts):
        model.will(calls("write_document", path=f"{number}.pptx", markdown=markdown, queries=queries))
    model.will(says("好了。"))
    assert isinstance(desk.turn("做成幻灯片", approve="allow"), Done)

    assert {run.state for run in desk.entries(ToolRun)} == {"done", "failed"}
    assert titles_of(slides_in(desk.root / "0.pptx")) == ["O'Qirvan: 23,411"]
    sent = json.dumps(model.requests, ensure_ascii=False).replace(",", "")
    assert [value for value in ("恪婉", "Qirvan", "淼钧", "18234", "23411", "9177", "18355") if value in sent] == []
