import pytest
from pptx.dml.color import RGBColor
from pptx.util import Inches

from tests.support.monthly_deck import SEPTEMBER, add_table, deck_of, edit, refusal, rows_in, table_on

RED, GREEN, GREY = RGBColor(200, 0, 0), RGBColor(0, 128, 0), RGBColor(230, 230, 230)


def with_table(rows):
    deck = deck_of("Sales")
    return deck, add_table(deck.slides[0], rows)


def filled(desk, deck, rows=None, **more):
    result, after = edit(desk, deck, {"action": "set_data", "slide": 1, "rows": rows, **more})
    return result, table_on(after.slides[0])


@pytest.mark.parametrize(
    ("old", "new", "written"),
    [
        (["$1,200.50", "($30.00)"], [-4321.005, 7000], ["($4,321.01)", "$7,000.00"]),
        (["+5.0%", "-1.2%"], [0.1234, -0.03], ["+12.3%", "-3.0%"]),
        (["85%", "92%"], [88, 101], ["88%", "101%"]),
        (["▲3.1%", "▲2.0%"], [-0.04, 0.01], ["▼4.0%", "▲1.0%"]),
        (["12.5万", "8.0万"], [131000, 79500], ["13.1万", "8.0万"]),
        (["12.5万元", "8.0万元"], [13.1, 7], ["13.1万元", "7.0万元"]),
        (["$1.2M", "$0.9M"], [1_450_000, 800_000], ["$1.5M", "$0.8M"]),
        (["1.200,50 €", "980,00 €"], [12345.6, 700], ["12.345,60 €", "700,00 €"]),
        (["2024", "2025"], [2026, 2027], ["2026", "2027"]),
        (["980", "-"], [1200, None], ["1,200", "-"]),
        (["12人", "30人"], [14, "待定"], ["14人", "待定"]),
    ],
)
def test_figures_are_written_as_the_old_ones_were(desk, old, new, written):
    deck, _ = with_table([["Name", "Value"], ["A", old[0]], ["B", old[1]]])
    _, table = filled(desk, deck, [["A", new[0]], ["B", new[1]]])
    assert [row[1] for row in rows_in(table)] == ["Value", *written]


def test_columns_go_by_their_headings_and_the_total_row_is_worked_out_as_it_was(desk):
    desk.write({"s.csv": "地区,目标,销售额\n华东,100000,150000.25\n西南,50000,25000\n"})
    sql = "SELECT 地区, 目标, 销售额 / 目标 AS 完成率, 销售额 FROM 's.csv'"
    assert rows_in(filled(desk, with_table(SEPTEMBER)[0], sql=sql)[1]) == [
        SEPTEMBER[0],
        ["华东", "¥150,000.25", "100,000", "150.0%"],
        ["西南", "¥25,000.00", "50,000", "50.0%"],
        ["合计", "¥175,000.25", "150,000", "116.7%"],
    ]


def test_a_total_that_cannot_be_explained_must_come_with_the_data(desk):
    deck, _ = with_table([["Shop", "Customers"], ["A", "60"], ["B", "70"], ["Total", "100"]])
    step = {"action": "set_data", "slide": 1, "rows": [["A", 80], ["B", 90]]}
    assert "UNION ALL" in refusal(desk, deck, step)
    assert rows_in(filled(desk, deck, [*step["rows"], ["合计", 120]])[1])[2:] == [["B", "90"], ["Total", "120"]]


def test_each_row_of_indicators_keeps_its_own_unit(desk):
    deck, _ = with_table([["KPI", "Now"], ["Revenue", "$1,200"], ["Margin", "31.5%"], ["Orders", "85"]])
    _, table = filled(desk, deck, [["Margin", 0.3], ["Revenue", 1500], ["Orders", 90]])
    assert rows_in(table)[1:] == [["Margin", "30.0%"], ["Revenue", "$1,500"], ["Orders", "90"]]


def test_serial_numbers_and_remarks_follow_their_rows(desk):
    deck, _ = with_table([["序号", "地区", "金额", "备注"], ["1", "华东", "10", "新店"], ["2", "华南", "20", ""]])
    result, table = filled(desk, deck, [["地区", "金额"], ["华南", 30], ["西南", 25], ["华东", 12]])
    assert rows_in(table)[1:] == [["1", "华南", "30", ""], ["2", "西南", "25", ""], ["3", "华东", "12", "新店"]]
    assert "备注" in result["warnings"][0]


def test_new_rows_keep_hand_made_bands_and_the_colours_of_rises_and_falls(desk):
    deck, table = with_table([["Name", "Change"], ["A", "5%"], ["B", "-2%"]])
    table.cell(2, 1).fill.solid()
    table.cell(2, 1).fill.fore_color.rgb = GREY
    for row, colour in ((1, GREEN), (2, RED)):
        table.cell(row, 1).text_frame.paragraphs[0].runs[0].font.color.rgb = colour
    _, table = filled(desk, deck, [["A", -0.01], ["B", 0.02], ["C", 0.03], ["D", -0.04]])
    cells = [table.cell(row, 1) for row in range(1, 5)]
    assert [cell.text_frame.paragraphs[0].runs[0].font.color.rgb for cell in cells] == [RED, GREEN, GREEN, RED]
    assert [cell.fill.type is not None for cell in cells] == [False, True, False, True]


def test_merged_labels_are_merged_anew_and_dates_keep_their_form(desk):
    deck, table = with_table([["区域", "日期", "数量"], ["华东", "9月1日", "1"], ["", "9月2日", "2"]])
    table.cell(1, 0).merge(table.cell(2, 0))
    desk.write({"s.csv": "区域,日期,数量\n华东,2026-10-01,3\n华南,2026-10-02,4\n华南,2026-10-13,5\n"})
    _, table = filled(desk, deck, sql="FROM 's.csv'")
    assert rows_in(table)[1:] == [["华东", "10月1日", "3"], ["华南", "10月2日", "4"], ["", "10月13日", "5"]]
    assert [table.cell(row, 0).is_merge_origin for row in (1, 2)] == [False, True]


def test_a_longer_table_stays_above_what_is_under_it_or_is_refused(desk):
    deck, _ = with_table([["Name", "Value"], ["A", "1"]])
    deck.slides[0].shapes.add_textbox(Inches(1), Inches(6), Inches(5), Inches(0.4)).text = "Source: ledger"
    _, table = filled(desk, deck, [[f"N{at}", at] for at in range(12)])
    assert Inches(1.7) + sum(row.height for row in table.rows) <= Inches(6)
    step = {"action": "set_data", "slide": 1, "rows": [[f"N{at}", at] for at in range(30)]}
    assert "30 rows won't fit on slide 1" in refusal(desk, deck, step)


def test_figures_in_another_unit_are_a_warning_and_wrong_columns_an_error(desk):
    deck, _ = with_table([["地区", "销售额（万元）"], ["华东", "12.8"]])
    assert "Check their unit" in filled(desk, deck, [["华东", 131000]])[0]["warnings"][0]
    assert "“地区”, “销售额（万元）”" in refusal(desk, deck, {"action": "set_data", "slide": 1, "rows": [["a", 1, 2]]})


def test_only_a_row_that_says_so_is_an_average(desk):
    old, step = [["Shop", "Margin"], ["A", "30%"], ["B", "32%"]], {"action": "set_data", "slide": 1}
    rows = [["A", 0.2], ["B", 0.5]]
    assert rows_in(filled(desk, with_table([*old, ["Average", "31%"]])[0], rows)[1])[-1] == ["Average", "35%"]
    assert "can't be worked out" in refusal(desk, with_table([*old, ["Total", "31%"]])[0], step | {"rows": rows})


@pytest.mark.parametrize(
    ("old", "given", "new"),
    [
        (["地区", "8月（万元）", "9月（万元）"], ["地区", "9月", "10月"], ["地区", "9月（万元）", "10月（万元）"]),
        (["Region", "Q1 2026", "Q2 2026"], ["", "Q2 2026", "Q3 2026"], ["Region", "Q2 2026", "Q3 2026"]),
    ],
)
def test_headings_of_periods_move_on_with_their_figures(desk, old, given, new):
    add_table((deck := deck_of("Sales")).slides[0], [old, ["A", "1", "2"]])
    _, after = edit(desk, deck, {"action": "set_data", "slide": 1, "rows": [given, ["A", 2, 3]]})
    assert rows_in(table_on(after.slides[0])) == [new, ["A", "2", "3"]]
