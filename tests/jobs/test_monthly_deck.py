"""Last month's deck with this month's figures. It is right when nothing else has changed."""

import pptx

from tests.support.jobs import OfficeJob
from tests.support.model_server import calls, says
from tests.support.monthly_deck import SEPTEMBER, chart_on, figures_in, rows_in, september, table_on, titles_in
from tests.support.schemas import assert_valid
from tests.support.zip_parts import parts_of

SALES = """地区,销售额,目标
华东,100000.25,70000
华东,52000,60000
华南,91000,100000
华北,84000.5,80000
西南,30000,40000
"""
BY_REGION = "SELECT 地区, sum(销售额) AS 销售额{} FROM '10月.csv' GROUP BY 1 ORDER BY 2 DESC"


class MonthlyDeck(OfficeJob):
    request = "用 10月.csv 的数据更新 9月月报.pptx（月份、总额、表格和各地区的图），存为 10月月报.pptx。其他都不要动。"

    def prepare(self, desk):
        self.before = september()
        desk.write({"9月月报.pptx": self.before, "10月.csv": SALES})

    def script(self):
        with_targets = BY_REGION.format(", sum(目标) AS 目标, sum(销售额) / sum(目标) AS 完成率")
        steps = [
            {"action": "replace", "old": "9月", "new": "10月", "all": True},
            {"action": "replace", "old": "销售额 {any number}", "new": "销售额 {{销售额}}", "slide": 2},
            {"action": "set_data", "slide": 3, "sql": with_targets},
            {"action": "set_data", "slide": 4, "sql": BY_REGION.format("")},
        ]
        total = "SELECT sum(销售额) AS 销售额 FROM '10月.csv'"
        return [
            calls("edit_document", path="9月月报.pptx", steps=steps, sql=total, save_as="10月月报.pptx"),
            says("好了。"),
        ]

    def check(self, desk, answer):
        deck = pptx.Presentation(desk.root / "10月月报.pptx")
        assert titles_in(deck) == ["10月销售月报", "本月概览", "各地区完成情况", "各地区销售额", "去年回顾"]
        assert deck.slides[1].placeholders[1].text == "10月销售额 357,000.75 元"
        header, *rows, total = rows_in(table_on(deck.slides[2]))
        assert (header, total) == (SEPTEMBER[0], ["合计", "¥357,000.75", "350,000", "102.0%"])
        assert sorted(rows) == [
            ["华东", "¥152,000.25", "130,000", "116.9%"],
            ["华北", "¥84,000.50", "80,000", "105.0%"],
            ["华南", "¥91,000.00", "100,000", "91.0%"],
            ["西南", "¥30,000.00", "40,000", "75.0%"],
        ]
        chart = chart_on(deck.slides[3])
        assert figures_in(chart) == {"销售额": {"华东": 152000.25, "华南": 91000, "华北": 84000.5, "西南": 30000}}
        assert (str(chart.series[0].format.fill.fore_color.rgb), chart.value_axis.maximum_scale) == ("B01E23", None)
        assert (desk.root / "9月月报.pptx").read_bytes() == self.before


def test_last_months_deck_takes_this_months_figures_and_nothing_else_changes(desk, model):
    job = MonthlyDeck().attempt(desk, model)
    old, new = parts_of(job.before), parts_of(desk.root / "10月月报.pptx")
    assert {name.removeprefix("ppt/") for name in old | new if old.get(name) != new.get(name)} == {
        *("slides/slide1.xml", "slides/slide2.xml", "slides/slide3.xml", "notesSlides/notesSlide1.xml"),
        *("charts/chart1.xml", "embeddings/Microsoft_Excel_Sheet1.xlsx"),
    }
    assert_valid(desk.root / "10月月报.pptx", job.before)
