"""The fonts, lines and fills that make a native chart look like the drawn one."""

from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText, Text
from openpyxl.chart.title import Title
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.text import (
    CharacterProperties,
    Paragraph,
    ParagraphProperties,
    RegularTextRun,
    RichTextProperties,
)

from bridge.charts.palette import PALETTES
from bridge.charts.wording import one_line

PALETTE = PALETTES["light"]
_EMU_PER_POINT = 12700


def fill(colour: str, edge: str | None = None) -> GraphicalProperties:
    return GraphicalProperties(solidFill=_rgb(colour), ln=stroke(edge).ln)


def stroke(colour: str | None, points: float = 0.75, *, dashed: bool = False) -> GraphicalProperties:
    if colour is None:
        return GraphicalProperties(ln=LineProperties(noFill=True))
    width = round(points * _EMU_PER_POINT)
    line = LineProperties(solidFill=_rgb(colour), w=width, prstDash="sysDash" if dashed else "solid")
    return GraphicalProperties(ln=line)


def small_text(colour: str = PALETTE.muted, *, wraps: bool = True) -> RichText:
    paragraph = Paragraph(pPr=ParagraphProperties(defRPr=_font(9, colour)), r=[])
    return RichText(RichTextProperties(wrap=None if wraps else "none"), p=[paragraph])


def title(text: str, *, is_main: bool = False) -> Title | None:
    font = _font(14, PALETTE.ink, bold=True) if is_main else _font(10, PALETTE.muted)
    paragraph = Paragraph(pPr=ParagraphProperties(defRPr=font), r=[RegularTextRun(font, one_line(text))])
    return Title(Text(rich=RichText(p=[paragraph])), overlay=False) if text else None


def _font(points: int, colour: str, *, bold: bool = False) -> CharacterProperties:
    return CharacterProperties(sz=points * 100, b=bold, solidFill=_rgb(colour))


def _rgb(colour: str) -> str:
    return colour.removeprefix("#").upper()
