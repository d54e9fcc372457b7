"""Giving a chart on a slide new figures. Its kind, its colours and its labels stay."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import zip_longest
from typing import cast

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.parts.chart import ChartPart
from pptx.parts.embeddedpackage import EmbeddedXlsxPart
from pptx.slide import Slide

from bridge.cells.display import displayed
from bridge.cells.number_formats import epoch, is_date
from bridge.cells.values import Cell, format_of, with_format
from bridge.charts.native.cells import grid_of, rounding_notes, x_cells, x_format
from bridge.charts.roles import Column
from bridge.charts.shaping import shape
from bridge.charts.wording import one_line, x_labels
from bridge.document_editing.slides import errors
from bridge.document_editing.slides.charts import axes, series
from bridge.document_editing.slides.charts.colours import Colours
from bridge.document_editing.slides.charts.series import LABELS, VALUES, C
from bridge.document_editing.slides.charts.workbook import Block, Written, write_figures
from bridge.document_editing.slides.edit import SlidesEdit
from bridge.document_editing.slides.errors import in_quotes
from bridge.document_editing.slides.magnitudes import unit_warnings
from bridge.document_editing.slides.tables.figures import date_format
from bridge.language import Text
from bridge.notes import Note, listed, note, warning
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.signatures import ZIP
from bridge.ooxml.xml import Element, find_all, local_name
from bridge.passages.text import row_of
from bridge.protocol.charts import Chart, ChartKind
from bridge.queries.sql import has_clause
from bridge.slides.measuring.inheritance import theme_of
from bridge.slides.slide_list import copy_part

_KINDS: dict[str, ChartKind] = {
    **dict.fromkeys(("pieChart", "pie3DChart", "ofPieChart"), "pie"),
    **dict.fromkeys(("barChart", "bar3DChart", "radarChart", "doughnutChart"), "bar"),
    **dict.fromkeys(("lineChart", "line3DChart", "areaChart", "area3DChart"), "line"),
    "scatterChart": "scatter",
}
_OTHER_KIND = Text("is not of bars, lines, areas, slices or points", "不是柱形、折线、面积、饼形、雷达或散点图")
_READS_MORE_CELLS = Text("takes its labels or error bars from other cells", "的数据标签或误差线取自其他单元格")
_AN_EXPRESSION = re.compile(r"[a-z_]+\(.*\)")
_TIME_UNITS = {"year": "years", "month": "months", "quarter": "months"}


def update_chart(edit: SlidesEdit, slide: Slide, frame: Element, columns: list[Column], sql: str) -> None:
    part, number = _own_part(edit, slide, frame), edit.number_of(slide)
    root: Element = part._element
    old = series.series_in(root)
    chart, notes = shape(columns, _kind(root, old), "", sql)
    old_labels, old_lines, old_block = series.texts_in(old[0], LABELS), _lines(old), Block.of(old)
    if has_clause(sql, "group", "by") and not has_clause(sql, "order", "by") and chart.x_kind == "label":
        chart = _in_old_order(chart, old_labels, series.numbers_in(old[0]))
        notes = [told for told in notes if told.kind != "sorted"]
    labels = _labels(chart, columns, old[0], has_date_axis=bool(find_all(root, "chart", "plotArea", "dateAx")))
    values = [[None if value is None else Decimal(value) for value in one.values] for one in chart.series]
    colours = Colours(theme_of(slide.slide_layout.slide_master))
    new = series.matched(old, [one.name for one in chart.series], values, colours)
    names = [
        _name(one.name, element, is_new=element not in old) for one, element in zip(chart.series, new, strict=True)
    ]
    for element, name, numbers in zip(new, names, values, strict=True):
        notes += unit_warnings(number, name, series.numbers_in(element) if element in old else [], numbers)
    figures = [row[1 : len(new) + 1] for row in grid_of(chart).rows]
    formats = [series.format_in(element, VALUES) for element in new]
    rows = [
        [chart.x_name, *names],
        *([label, *map(_formatted, row, formats)] for label, row in zip(labels, figures, strict=True)),
    ]
    written = _write_workbook(edit, part, number, old_block, rows)
    _write_caches(root, new, rows, written)
    for element in new:
        series.follow_points(element, old_labels, series.texts_in(element, LABELS), colours)
    if len(old) == 1 < len(new):
        _tell_series_apart(root)
    notes += _tidy(root, number, _TIME_UNITS.get(chart.x_kind, "days") if isinstance(labels[0], date) else None)
    if gone := [in_quotes(series.name_of(element)) for element in old if element not in new]:
        en = "Slide {slide}: the data has no {names}, so the chart no longer shows that."
        zh = "第 {slide} 张幻灯片：数据中没有 {names}，图表已不再显示。"
        notes.append(warning("series_removed", en, zh, slide=number, names=listed(gone)))
    for told in (*notes, *rounding_notes(chart)):
        edit.note(told)
    for before, after in zip_longest(old_lines, _lines(new), fillvalue=""):
        edit.changed(edit.place_of(slide), before, after)


def _own_part(edit: SlidesEdit, slide: Slide, frame: Element) -> ChartPart:
    """Some programs copy a slide so that both show the very same chart."""
    [mention] = find_all(frame, "graphic", "graphicData", "chart")
    part = slide.part.related_part(link := xml.required(mention, LINK_ID))
    if not isinstance(part, ChartPart):
        raise errors.UnsupportedChart(why=_OTHER_KIND)
    if _is_shared(edit, part):
        slide.part.rels.pop(link)
        part = cast(ChartPart, copy_part(part, {}))
        mention.set(LINK_ID, slide.part.relate_to(part, RELATIONSHIP_TYPE.CHART))
    return part


def _is_shared(edit: SlidesEdit, part: Part) -> bool:
    links = edit.presentation.part.package.iter_rels()
    return sum(not link.is_external and link.target_part is part for link in links) > 1


def _kind(root: Element, old: Sequence[Element]) -> ChartKind:
    plots = [local_name(series.parent_of(each)) for each in old]
    if not plots or not set(plots) <= _KINDS.keys():
        raise errors.UnsupportedChart(why=_OTHER_KIND)
    if root.find(".//{*}datalabelsRange") is not None or root.find(".//{*}errBars//{*}numRef") is not None:
        raise errors.UnsupportedChart(why=_READS_MORE_CELLS)
    return _KINDS[plots[0]]


def _in_old_order(chart: Chart, labels: Sequence[str], numbers: Sequence[Decimal | None]) -> Chart:
    """For a query that gives no order. A chart that was ranked is ranked again, and any other keeps its order."""
    sizes, places = [number or 0 for number in numbers], {label: at for at, label in enumerate(labels)}
    order = sorted(range(len(chart.xs)), key=lambda at: places.get(chart.xs[at], len(labels)))
    is_numbered = all(any(map(str.isdecimal, label)) for label in chart.xs)
    if is_numbered or not places.keys() & set(chart.xs):
        return chart
    if len(sizes) > 3 and len(chart.series) == 1 and sizes in (sorted(sizes), sorted(sizes, reverse=True)):
        order.sort(key=lambda at: Decimal(chart.series[0].values[at] or 0), reverse=sizes[0] > sizes[-1])
    moved = [one.model_copy(update={"values": [one.values[at] for at in order]}) for one in chart.series]
    return chart.model_copy(update={"xs": [chart.xs[at] for at in order], "series": moved})


def _labels(chart: Chart, columns: list[Column], model: Element, *, has_date_axis: bool) -> list[Cell]:
    """Dates are written as the old ones were: as dates, or as words such as 9月."""
    cells, old_format = x_cells(chart), series.format_in(model, LABELS)
    if not isinstance(cells[0], date):
        return [one_line(cell) if isinstance(cell, str) else cell for cell in cells]
    if is_date(old_format) or has_date_axis or chart.kind == "scatter":
        return [with_format(cell, old_format if is_date(old_format) else x_format(chart)) for cell in cells]
    typed = next((column.cells for column in columns if column.name == chart.x_name), [])
    for code in (
        date_format([cell for cell in typed if isinstance(cell, str)]),
        date_format(series.texts_in(model, LABELS)),
    ):
        if code and len(set(words := [displayed(with_format(cell, code)) or "" for cell in cells])) == len(cells):
            return list(words)
    return list(x_labels(chart))


def _name(name: str, element: Element, *, is_new: bool) -> str:
    """A column that was given no name, such as sum(amount), does not rename its series."""
    return (
        (_AN_EXPRESSION.fullmatch(name) and not is_new and series.name_of(element))
        or one_line(name)
        or series.name_of(element)
    )


def _formatted(cell: Cell, code: str) -> Cell:
    return cell if code in ("", "General") else with_format(cell, code)


def _write_workbook(
    edit: SlidesEdit, part: ChartPart, slide: int, old: Block | None, rows: list[list[Cell]]
) -> Written:
    mentions = find_all(part._element, "externalData")
    link = next((part.rels.get(xml.required(each, LINK_ID)) for each in mentions), None)
    held = None if link is None or link.is_external else link.target_part
    is_workbook = held is not None and held.partname.ext.lower() in ("xlsx", "xlsm") and held.blob.startswith(ZIP)
    if link and link.is_external:
        en = f"The chart on slide {slide} is linked to a workbook elsewhere. It will hold its own figures instead."
        edit.ask_first(Text(en, f"第 {slide} 张幻灯片的图表链接到外部工作簿，更新后将断开链接，改为自带数据。"))
    elif held and not is_workbook:
        en = f"The chart on slide {slide} holds a workbook in an older format, which will be replaced by a new one."
        edit.ask_first(Text(en, f"第 {slide} 张幻灯片的图表内嵌了旧格式的工作簿，它将被新的工作簿替换。"))
    written = write_figures(held.blob if held and is_workbook else None, old, rows, edit.job)
    if link and held and is_workbook:
        if _is_shared(edit, held):
            part.rels.pop(link.rId)
            mentions[0].set(LINK_ID, part.relate_to(held := copy_part(held, {}), link.reltype))
        held.blob = written.content
    else:
        if link:
            part.rels.pop(link.rId)
        xml.remove(mentions)
        part.chart_workbook.xlsx_part = EmbeddedXlsxPart.new(written.content, part.package)
    if written.is_on_a_new_sheet:
        en = "Slide {slide}: the chart's workbook holds other things, which were kept. The figures got a new sheet."
        zh = "第 {slide} 张幻灯片：图表内嵌的工作簿中还有其他内容，已全部保留，新数据写在新的工作表中。"
        edit.note(note("added_sheet", en, zh, slide=slide))
    return written


def _write_caches(root: Element, new: list[Element], rows: list[list[Cell]], written: Written) -> None:
    def stored(cell: Cell) -> str:
        if isinstance(cell, date):
            days = (datetime.fromisoformat(cell.isoformat()) - epoch(written.is_1904)) / timedelta(days=1)
            return str(days).removesuffix(".0")
        return f"{cell:f}" if isinstance(cell, Decimal) else str(cell)

    (_, *labels), *columns = zip(*rows, strict=True)
    block, orders = written.block, sorted(series.setting(element, "order") for element in new)
    label_format = None if isinstance(labels[0], str) else format_of(labels[0]) or series.format_in(new[0], LABELS)
    for at, (element, (name, *values)) in enumerate(zip(new, columns, strict=True)):
        x, y = ("xVal", "yVal") if local_name(series.parent_of(element)) == "scatterChart" else ("cat", "val")
        series.put(element, series.reference("tx", block.name_cell(at), [stored(name)]))
        series.put(element, series.reference(x, block.label_cells(), list(map(stored, labels)), label_format))
        code = series.format_in(element, VALUES)
        series.put(element, series.reference(y, block.value_cells(at), list(map(stored, values)), code))
        find_all(element, "order")[0].set("val", str(orders[at]))
    for plot in dict.fromkeys(map(series.parent_of, new)):
        start, own = plot.index(find_all(plot, "ser")[0]), [each for each in new if each.getparent() is plot]
        xml.remove(own)
        plot[start:start] = own
    for flag in find_all(root, "date1904"):
        flag.set("val", str(int(written.is_1904)))


def _tell_series_apart(root: Element) -> None:
    """A lone series needed no legend, and gave its name to a title that has no words of its own."""
    [chart] = find_all(root, "chart")
    xml.remove(title for title in find_all(chart, "title") if not find_all(title, "tx"))
    if not find_all(chart, "legend"):
        find_all(chart, "plotArea")[0].addnext(C("legend", C("legendPos", val="b"), C("overlay", val=0)))
        xml.remove(find_all(chart, "plotArea", "layout", "manualLayout"))


def _tidy(root: Element, slide: int, time_unit: str | None) -> list[Note]:
    """Whatever else in the chart was about the old figures."""
    [area], notes = find_all(root, "chart", "plotArea"), []
    filtered = (each for each in area.iterfind(".//{*}ext/*") if local_name(each).startswith("filtered"))
    xml.remove_from_lists(filtered)
    axes.drop_empty_plots(area)
    axes.suit_labels(area, time_unit)
    if axes.free_bounds(area):
        en = "Slide {slide}: the chart's axis had a fixed scale that did not suit the new figures. It now follows them."
        zh = "第 {slide} 张幻灯片：图表坐标轴的固定刻度不适合新数据，已改为自动。"
        notes.append(note("axis", en, zh, slide=slide))
    typed = [
        text
        for text in area.iterfind(".//{*}dLbl/{*}tx")
        if any(char.isdecimal() for words in text.iterfind(".//{*}r/{*}t") for char in words.text or "")
    ]
    if typed:
        xml.remove(typed)
        en = "Slide {slide}: labels on the chart had old figures typed into them. They now show the data."
        notes.append(
            warning("labels", en, "第 {slide} 张幻灯片：图表的标签中手工键入了旧数字，现已改为显示数据。", slide=slide)
        )
    return notes


def _lines(shown: Sequence[Element]) -> list[str]:
    columns = [series.texts_in(shown[0], LABELS), *(series.texts_in(each, VALUES) for each in shown)]
    return [row_of(["", *map(series.name_of, shown)]), *map(row_of, zip_longest(*columns, fillvalue=""))]
