"""Decks as a clerk keeps them from month to month, and ways to look into one after an edit."""

from io import BytesIO

import openpyxl
import pptx
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE, XL_LEGEND_POSITION
from pptx.enum.text import PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Inches, Pt

from tests.support.documents import saved
from tests.support.schemas import assert_valid

PLACE = Inches(0.7), Inches(1.7), Inches(8.6)
REGIONS = ["华东", "华南", "华北"]
SEPTEMBER = [
    ["地区", "销售额", "目标", "完成率"],
    ["华东", "¥128,400.00", "120,000", "107.0%"],
    ["华南", "¥96,250.50", "100,000", "96.3%"],
    ["华北", "¥71,000.00", "80,000", "88.8%"],
    ["合计", "¥295,650.50", "300,000", "98.6%"],
]


def titled(deck, title, layout=5):
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    slide.shapes.title.text = title
    return slide


def deck_of(*titles):
    deck = pptx.Presentation()
    for title in titles:
        titled(deck, title)
    return deck


def add_table(slide, rows):
    table = slide.shapes.add_table(len(rows), len(rows[0]), *PLACE, Inches(0.5 * len(rows))).table
    for row, texts in zip(table.rows, rows, strict=True):
        for at, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.text = text
            cell.text_frame.paragraphs[0].alignment = PP_ALIGN.RIGHT if at else PP_ALIGN.LEFT
    return table


def add_chart(slide, labels, series, kind=XL_CHART_TYPE.COLUMN_CLUSTERED):
    figures = CategoryChartData(number_format="#,##0")
    figures.categories = labels
    for name, values in series.items():
        figures.add_series(name, values)
    return slide.shapes.add_chart(kind, *PLACE, Inches(5), figures).chart


def make_last_a_line(chart):
    """On an axis of its own, as for a rate."""
    [bars] = chart._chartSpace.xpath("//c:barChart")
    last = bars.xpath("c:ser")[-1]
    for element in last.xpath("c:invertIfNegative"):
        last.remove(element)
    last.xpath("c:val//c:formatCode")[0].text = "0%"
    line, across, up = parse_xml(
        f"""<c:all {nsdecls("c")}>
        <c:lineChart><c:grouping val="standard"/><c:varyColors val="0"/><c:axId val="7"/><c:axId val="8"/></c:lineChart>
        <c:catAx><c:axId val="7"/><c:scaling/><c:delete val="1"/><c:axPos val="b"/><c:crossAx val="8"/></c:catAx>
        <c:valAx><c:axId val="8"/><c:scaling/><c:delete val="0"/><c:axPos val="r"/><c:crossAx val="7"/>
        <c:crosses val="max"/></c:valAx></c:all>"""
    )
    line.insert(2, last)
    bars.addnext(line)
    bars.getparent().extend([across, up])


def september():
    deck = pptx.Presentation()
    titled(deck, "9月销售月报", 0).placeholders[1].text = "销售部"
    summary = titled(deck, "本月概览", 1)
    line = summary.placeholders[1].text_frame.paragraphs[0]
    for words in ("9", "月销售额 ", "295,", "650.50", " 元"):
        run = line.add_run()
        run.text, run.font.bold = words, words[-1] in ",0"
    summary.notes_slide.notes_text_frame.text = "先讲9月的总数"
    add_table(titled(deck, "各地区完成情况"), SEPTEMBER).last_row = True
    chart = add_chart(titled(deck, "各地区销售额"), REGIONS, {"销售额": [128400, 96250.5, 71000]})
    chart.has_title, chart.value_axis.maximum_scale = True, 140_000
    chart.chart_title.text_frame.text = "9月销售额（元）"
    [bars] = chart.plots[0].series
    bars.format.fill.solid()
    bars.format.fill.fore_color.rgb = RGBColor(0xB0, 0x1E, 0x23)
    bars.data_labels.show_value, bars.data_labels.font.size, chart.plots[0].vary_by_categories = True, Pt(14), False
    trend = add_chart(titled(deck, "去年回顾"), ["Q1", "Q2"], {"销售额": [5, 6], "成本": [3, 4]})
    trend.has_legend = True
    trend.legend.position = XL_LEGEND_POSITION.BOTTOM
    return saved(deck)


def edit(desk, deck, *steps, **options):
    """The result, and the deck as it is afterwards."""
    before = deck if isinstance(deck, bytes) else saved(deck)
    desk.write({"a.pptx": before})
    result = desk.tool("edit_document", approve="allow", path="a.pptx", steps=list(steps), **options)
    assert result["ok"], result
    assert_valid(desk.root / "a.pptx", before)
    return result, pptx.Presentation(desk.root / "a.pptx")


def refusal(desk, deck, *steps):
    before = deck if isinstance(deck, bytes) else saved(deck)
    desk.write({"a.pptx": before})
    result = desk.tool("edit_document", approve="allow", path="a.pptx", steps=list(steps))
    assert (desk.root / "a.pptx").read_bytes() == before
    return result["error"]["message"]


def titles_in(deck):
    return [slide.shapes.title.text for slide in deck.slides]


def table_on(slide):
    return next(shape.table for shape in slide.shapes if getattr(shape, "has_table", False))


def chart_on(slide):
    return next(shape.chart for shape in slide.shapes if getattr(shape, "has_chart", False))


def rows_in(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def workbook_in(chart):
    return openpyxl.load_workbook(BytesIO(chart.part.chart_workbook.xlsx_part.blob))


def figures_in(chart):
    """By series and label, once each copy in the chart is seen to equal the cells that it names."""
    book = workbook_in(chart)
    for reference in chart._chartSpace.xpath("//c:ser//c:f/.."):
        sheet, _, cells = reference[0].text.replace("$", "").rpartition("!")
        area = book[sheet.strip("'")][cells if ":" in cells else f"{cells}:{cells}"]
        stored = {at: cell for at, cell in enumerate(cell for row in area for cell in row) if cell.value is not None}
        held = {
            at: openpyxl.utils.datetime.to_excel(cell.value) if cell.is_date else cell.value
            for at, cell in stored.items()
        }
        read = float if reference.tag.endswith("numRef") else str
        assert held == {int(point.get("idx")): read(point[0].text) for point in reference.iter("{*}pt")}
    return {
        one.name: dict(zip(plot.categories, one.values, strict=True)) for plot in chart.plots for one in plot.series
    }
