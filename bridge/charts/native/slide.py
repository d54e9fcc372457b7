"""A chart on a slide, in the deck's own colours and fonts, with its figures in a workbook inside it."""

import re
from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal
from io import BytesIO
from math import ceil
from typing import cast

from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.packuri import PackURI
from pptx.parts.chart import ChartPart
from pptx.shapes.graphfrm import GraphicFrame
from pptx.slide import Slide
from pptx.util import Emu

from bridge.cells.display import text_width
from bridge.charts.native.cells import References, grid_of
from bridge.charts.native.plot import Form, chart_part
from bridge.charts.native.style import PALETTE
from bridge.charts.wording import is_chinese, one_line, printed_places
from bridge.job import Job
from bridge.language import Text
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, Namespace, find_all
from bridge.protocol.charts import Chart
from bridge.workbook.grid import Grid
from bridge.workbook.grid_sheet import fill_sheet
from bridge.workbook.writer import open_writer

SHEET = "Sheet1"

_A = Namespace("http://schemas.openxmlformats.org/drawingml/2006/main", "a")
_ACCENTS = 6
# Each as one of the theme's colours, and how much of it is let through. That suits dark slides as well as light.
_THEME_COLOURS = {
    PALETTE.page: ("bg1", 100),
    PALETTE.ink: ("tx1", 100),
    PALETTE.muted: ("tx1", 100),
    PALETTE.axis: ("tx1", 45),
    PALETTE.grid: ("tx1", 12),
}
_UNIT = re.compile(r" ?[(（]([^()（）]+)[)）]$")
_SHORT_DATES = {  # Within one year, and across several.
    "day": (Text("d mmm", 'm"月"d"日"'), Text("d mmm yy", "yyyy/m/d")),
    "month": (Text("mmm", 'm"月"'), Text("mmm yy", 'yy"年"m"月"')),
}
_DAYS_IN = {"days": 1, "months": 31, "years": 366}
_ROOMY_WIDTH = 500  # In points.
_LINE_WIDTH = 31750
_LEAST_LABELLED_BAR = 12  # In points of the chart's height.
_LEAST_TYPE, _DATE_WIDTH = 8, 75  # In points.
_MOST_TURNED = 36  # Columns. More would make bars too thin to be named.


def add_chart(
    slide: Slide, chart: Chart, form: Form, box: tuple[int, int, int, int], percent_columns: Collection[str]
) -> GraphicFrame:
    """`box` is its left, top, width and height in EMU. `percent_columns` are those of the query's answer."""
    width = Emu(box[2]).pt
    points = 14 if width >= _ROOMY_WIDTH and len(chart.xs) * len(chart.series) <= 12 else 12
    formats = [_percent_format(chart, at, percent_columns) for at in range(len(chart.series))]
    references = replace(References.of_grid(chart, SHEET, is_1904=False), value_formats=formats)
    if not form.ends_with_a_line and _needs_horizontal_bars(chart, width, points):
        form = replace(form, is_horizontal=True)
    if form.is_stacked and _has_room_for_labels(chart):
        form = replace(form, has_labels=True)
    if form.is_horizontal and len(chart.xs) * len(chart.series) * _LEAST_LABELLED_BAR > Emu(box[3]).pt:
        form = replace(form, has_labels=False)
    root = xml.parse(chart_part(references, form))
    _drop_needless_titles(root, chart)
    _shorten_dates(root, chart)
    _space_out_dates(root, int(width // _DATE_WIDTH))
    _follow_theme(root)
    _enlarge(root, points)
    if form.is_horizontal:
        _fit_type_to_bars(root, Emu(box[3]).pt / len(chart.xs))
    _leave_room_around_a_pie(root)
    name, package = PackURI("/ppt/charts/chart1.xml"), slide.part.package  # The deck gives it a free name.
    part = cast(ChartPart, ChartPart.load(name, CONTENT_TYPE.DML_CHART, package, xml.serialize(root)))
    part.chart_workbook.update_from_xlsx_blob(workbook_of(grid_of(chart)))
    link = slide.part.relate_to(part, RELATIONSHIP_TYPE.CHART)
    frame = slide.shapes._add_chart_graphicFrame(link, *map(Emu, box))
    described = chart.title or ", ".join(one.name for one in chart.series)
    find_all(frame, "*", "cNvPr")[0].set("descr", one_line(described))
    return GraphicFrame(frame, slide.shapes)


def workbook_of(grid: Grid) -> bytes:
    with open_writer(None, "chart.xlsx", SHEET, Job()) as writer:
        fill_sheet(writer, SHEET, grid)
        writer.save(saved := BytesIO())
    return saved.getvalue()


def accent(number: int) -> Element:
    """The theme's colour for a series or a slice, counted from 0. After the sixth they come again, darker."""
    darker = [_A("lumMod", val=60000)] if number >= _ACCENTS else []
    return _A("schemeClr", *darker, val=f"accent{number % _ACCENTS + 1}")


def _percent_format(chart: Chart, series: int, percent_columns: Collection[str]) -> str:
    name, values = chart.series[series].name, chart.series[series].values
    if (chart.y_name or name.rpartition(" · ")[2]) not in percent_columns:
        return ""
    return "0.0%" if printed_places(values) > 2 else "0%"


def _needs_horizontal_bars(chart: Chart, width: float, points: int) -> bool:
    """Whether the labels would have to slant, even on two lines."""
    if chart.kind != "bar" or chart.x_kind != "label" or len(chart.xs) > _MOST_TURNED:
        return False
    room = 0.85 * width / len(chart.xs) / (0.55 * points)
    longest_word = max((text_width(word) for label in chart.xs for word in label.split()), default=0)
    return longest_word > room or max(map(text_width, chart.xs)) > 2 * room


def _has_room_for_labels(chart: Chart) -> bool:
    """Whether each piece of its stacked bars is thick enough to hold its value."""
    bars = [
        [abs(Decimal(value)) for value in bar if value]
        for bar in zip(*(one.values for one in chart.series), strict=True)
    ]
    return len(bars) <= 8 and all(piece * 14 >= max(map(sum, bars)) for bar in bars for piece in bar)


def _drop_needless_titles(root: Element, chart: Chart) -> None:
    """What the values are stands over the chart, where it is easier to read than up the side of an axis."""
    titles = root.findall(".//{*}valAx[{*}majorGridlines]/{*}title")
    if chart.kind == "scatter" or len(find_all(root, "chart", "plotArea", "valAx")) != 1 or not titles:
        return
    if not chart.title:
        xml.remove(find_all(root, "chart", "autoTitleDeleted"))
        find_all(root, "chart")[0].insert(0, titles[0])
        return
    xml.remove(titles)
    if (unit := _UNIT.search(chart.y_name)) and unit[1] not in chart.title:
        root.findall("{*}chart/{*}title//{*}t")[0].text = one_line(chart.title + unit[0])


def _shorten_dates(root: Element, chart: Chart) -> None:
    """Days and months of one year do without it. The chart's workbook keeps the whole dates."""
    if chart.x_kind not in _SHORT_DATES or chart.kind == "scatter":
        return
    of_one_year, of_several = _SHORT_DATES[chart.x_kind]
    code = (of_one_year if len({x[:4] for x in chart.xs}) == 1 else of_several)["zh" if is_chinese(chart) else "en"]
    for axis in root.iter("{*}dateAx", "{*}catAx"):
        for number_format in find_all(axis, "numFmt"):
            number_format.set("formatCode", code)


def _space_out_dates(root: Element, most: int) -> None:
    """Left to itself, a date axis slants its labels to show more of them."""
    tag = Namespace(xml.namespace_of(root), root.prefix)
    days = [float(each.text or 0) for each in root.iterfind(".//{*}cat/{*}numRef//{*}v")]
    for base in root.findall(".//{*}dateAx/{*}baseTimeUnit") if days else ():
        unit = base.get("val", "days")
        if (step := ceil((max(days) - min(days)) / _DAYS_IN[unit] / max(most, 1))) > 1:
            base.addnext(tag("majorTimeUnit", val=unit))
            base.addnext(tag("majorUnit", val=step))


def _fit_type_to_bars(root: Element, room: float) -> None:
    """`room` is each bar's share of the height. Names that are taller would be left out by turns."""
    largest = 100 * max(int(room * 0.65), _LEAST_TYPE)
    for owner in root.iter("{*}catAx", "{*}dLbls"):
        for font in owner.iter("{*}defRPr"):
            font.set("sz", str(min(int(font.get("sz", largest)), largest)))


def _follow_theme(root: Element) -> None:
    """The slide's background shows through. A font that is not named is the theme's."""
    for frame in find_all(root, "spPr"):
        frame[:] = [_A("noFill"), _A("ln", _A("noFill"))]
    for colour in list(root.iter("{*}srgbClr")):
        code = f"#{colour.get('val', '').lower()}"
        if code in PALETTE.series:
            themed = accent(PALETTE.series.index(code))
        else:
            name, percent = _THEME_COLOURS.get(code, ("tx1", 100))
            themed = _A("schemeClr", *([_A("alpha", val=percent * 1000)] if percent < 100 else []), val=name)
        cast(Element, colour.getparent()).replace(colour, themed)


def _leave_room_around_a_pie(root: Element) -> None:
    """Left to itself, LibreOffice draws it so large that a label such as 18.7% breaks in two."""
    if find_all(root, "chart", "legend"):
        return
    tag = Namespace(xml.namespace_of(root), root.prefix)
    place = {"layoutTarget": "inner", "xMode": "edge", "yMode": "edge", "x": 0.2, "y": 0.18, "w": 0.6, "h": 0.68}
    for area in root.iterfind("{*}chart/{*}plotArea[{*}pieChart]"):
        xml.remove(find_all(area, "layout"))
        area.insert(0, tag("layout", tag("manualLayout", *(tag(name, val=value) for name, value in place.items()))))


def _enlarge(root: Element, points: int) -> None:
    """A slide is read from across a room."""
    headings = set(root.iterfind("{*}chart/{*}title//*"))
    for font in root.iter("{*}defRPr", "{*}rPr"):
        font.set("sz", str(100 * (points + 2 if font in headings else points)))
    for plot in root.iter("{*}lineChart", "{*}scatterChart"):
        for line in plot.iterfind("{*}ser/{*}spPr/{*}ln[@w]"):
            line.set("w", str(_LINE_WIDTH))
