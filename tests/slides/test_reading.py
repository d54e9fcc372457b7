from datetime import date

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.support.documents import saved
from tests.support.monthly_deck import add_chart

BOX = (0, 0, 10**6, 10**6)


def deck(*titles):
    presentation = pptx.Presentation()
    for title in titles:
        presentation.slides.add_slide(presentation.slide_layouts[5]).shapes.title.text = title
    return presentation


def test_slides_are_numbered_in_the_order_of_the_show_and_hidden_ones_are_named(desk, read):
    presentation = deck("Last", "First")
    order = presentation.element.sldIdLst
    order.append(order[0])
    presentation.slides[1].element.set("show", "0")
    assert read("a.pptx", saved(presentation)) == ["[Slide 1]", "# First", "[Slide 2]", "# Last"]
    assert desk.tool("read_file", path="a.pptx")["notes"] == ["Hidden in the show: slide 2."]


def test_groups_tables_charts_and_the_speakers_notes_are_read(read):
    presentation, figures = deck("季度汇报"), CategoryChartData()
    [slide] = presentation.slides
    slide.shapes.add_group_shape().shapes.add_group_shape().shapes.add_textbox(*BOX).text = "deep\vinside"
    table = slide.shapes.add_table(2, 2, *BOX).table
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 0).text, table.cell(0, 1).text, table.cell(1, 1).text = "华东", "12", "30"
    figures.categories = ["Q1", "Q2"]
    figures.add_series("销售", [1.5, 2])
    slide.shapes.add_chart(XL_CHART_TYPE.LINE, *BOX, figures)
    slide.notes_slide.notes_text_frame.text = "先致谢"
    assert read("a.pptx", saved(presentation))[1:] == [
        *("# 季度汇报", "deep inside", "| 华东 | 12 |", "| 华东 | 30 |"),
        *("[Chart]", "|  | 销售 |", "| Q1 | 1.5 |", "| Q2 | 2 |", "[Notes] 先致谢"),
    ]


def test_a_numbered_list_has_its_numbers_and_a_hidden_shape_is_left_out(read):
    presentation = deck("Steps")
    shapes = presentation.slides[0].shapes
    (listed := shapes.add_textbox(*BOX)).text = "Mix\nStir\nBake"
    for paragraph, depth in zip(listed.text_frame.paragraphs, (0, 1, 0), strict=True):
        paragraph.level = depth
        properties, scheme = paragraph._p.pPr, "alphaLcParenR" if depth else "arabicPeriod"
        properties.append(properties.makeelement(properties.tag.replace("pPr", "buAutoNum"), type=scheme))
    (hidden := shapes.add_textbox(*BOX)).text = "Draft"
    hidden.element.nvSpPr.cNvPr.set("hidden", "1")
    assert read("a.pptx", saved(presentation))[2:] == ["1. Mix", "a) Stir", "2. Bake"]


def test_the_titles_of_a_charts_axes_are_read(read):
    presentation = deck("Sales")
    add_chart(presentation.slides[0], ["Q1"], {"Sales": [5]}).value_axis.axis_title.text_frame.text = "万元"
    assert read("a.pptx", saved(presentation))[2:4] == ["[Chart]", "[Axis] 万元"]


def test_each_heading_comes_before_its_own_column_but_rows_stay_rows(read):
    presentation = deck("Agenda")
    for at, text in enumerate(("1", "Sales", "2", "Costs")):
        presentation.slides[0].shapes.add_textbox(at % 2 * 10**6, at // 2 * 10**6, *BOX[2:]).text = text
    slide = presentation.slides.add_slide(presentation.slide_layouts[4])
    for shape, text in zip(slide.shapes, ("Plan", "Risks", "Late", "Remedies", "Hire"), strict=True):
        shape.text = text
    slide.shapes[1].element.addnext(slide.shapes[3].element)
    assert read("a.pptx", saved(presentation))[2:] == [
        *("1", "Sales", "2", "Costs"),
        *("[Slide 2]", "# Plan", "Risks", "Late", "Remedies", "Hire"),
    ]


@pytest.mark.parametrize("is_1904", [False, True])
def test_a_charts_dates_are_dates_in_either_date_system(read, is_1904):
    presentation = deck("Margin")
    chart = add_chart(presentation.slides[0], [date(2025, 1, 31)], {"Margin": [5]})._chartSpace
    if is_1904:
        chart.find("{*}date1904").set("val", "1")
        chart.find(".//{*}cat//{*}v").text = str(45688 - 1462)
    assert read("a.pptx", saved(presentation))[-1] == "| 2025-01-31 | 5 |"
