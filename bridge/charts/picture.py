"""A chart as a picture file."""

from functools import cache

from bridge.charts.drawing.canvas import font_family
from bridge.charts.drawing.layout import draw
from bridge.charts.wording import is_chinese
from bridge.notes import Note, warning
from bridge.protocol.charts import Chart, PictureFormat, Theme

_WIDTH = 800
_SHARPNESS = 2  # 1,600 pixels are 250 to the inch across a page.


def picture(chart: Chart, form: PictureFormat, theme: Theme = "light") -> bytes:
    svg = draw(chart, _WIDTH, theme).svg
    return svg.encode() if form == "svg" else _png(svg)


def font_notes(chart: Chart) -> list[Note]:
    if is_chinese(chart) and not _has_chinese_font():
        en = "This PC has no Chinese font, so the PNG can't show Chinese text. Save it as .svg or .xlsx instead."
        return [warning("no_font", en, "这台电脑没有中文字体，PNG 无法显示中文。请改存为 .svg 或 .xlsx。")]
    return []


@cache
def _has_chinese_font() -> bool:
    """Without one, any two characters come out as the same empty box."""
    sample = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><text y="16" font-family="{}">{}</text></svg>'
    )
    return len({_png(sample.format(font_family(chinese=True), char)) for char in "图表"}) > 1


def _png(svg: str) -> bytes:
    import resvg_py

    return resvg_py.svg_to_bytes(svg_string=svg, zoom=_SHARPNESS, text_rendering="geometric_precision")
