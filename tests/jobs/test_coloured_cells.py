"""Count the cells that someone coloured green."""

import random
import re

from tests.support.jobs import OfficeJob, results_in
from tests.support.model_server import calls, says
from tests.support.stored import calculated_workbook

GREENS = ("#00B050", "#92D050", "#C6EFCE", "#E2EFDA", "#548235")
OTHERS = ("#FFFF00", "#FFC000", "#BDD7EE", "#FFFFFF", "#D9D9D9", None, None, None)
COUNTING = "SELECT count(*) AS 格数 FROM '值班表.xlsx?cells=B3:AF42' WHERE fill_color(cell) = '绿色'"


class GreenCells(OfficeJob):
    request = "值班表.xlsx 里涂成绿色的格子（深浅都算）表示已确认的班。不算最下面的图例，一共有多少格？"

    def prepare(self, desk):
        chance = random.Random(32)
        colours = {(row, day): chance.choice(GREENS + OTHERS) for row in range(2, 42) for day in range(1, 32)}
        self.green = sum(colour in GREENS for colour in colours.values())

        def colour_in(book):
            sheet = book.worksheets()[0]
            looks = {colour: book.add_format({"bg_color": colour}) for colour in GREENS + OTHERS if colour}
            sheet.merge_range("A1:AF1", "三月值班表")
            for place, colour in colours.items():
                sheet.write(*place, chance.choice(["早", "中", "夜", None]), looks.get(colour))
            sheet.write("B44", None, looks[GREENS[0]])
            sheet.write("C44", "已确认")

        rows = [[], ["岗位", *range(1, 32)], *([f"{number} 号岗"] for number in range(1, 41))]
        desk.write({"值班表.xlsx": calculated_workbook(colour_in, 三月=rows)})

    def script(self):
        return [
            calls("read_excel", path="值班表.xlsx"),
            calls("query_tables", sql=COUNTING),
            says(f"一共有 {self.green} 格。"),
        ]

    def check(self, desk, answer):
        assert str(self.green) in re.findall(r"\d+", answer)


def test_every_shade_of_green_is_counted_in_empty_cells_too(desk, model):
    job = GreenCells().attempt(desk, model)
    assert results_in(desk)[-1]["rows"] == [[job.green]]
