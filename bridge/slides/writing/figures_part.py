"""Big figures, each on a card with its label."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from bridge.ooxml.xml import Element
from bridge.render.structure import Span
from bridge.slides.measuring.fitting import height_of
from bridge.slides.measuring.inheritance import POINT, TextStyle
from bridge.slides.writing.colours import Colours
from bridge.slides.writing.geometry import Strip
from bridge.slides.writing.markup import A, P, paragraph
from bridge.slides.writing.outline import Figure
from bridge.slides.writing.parts import Canvas, Part, add_card

_LEAST_SIZE = 16  # In points. A longer value wraps.
_LEAST_WIDTH = 150 * POINT
_MOST_IN_A_ROW = 4
_INSET = 12 * POINT


@dataclass(frozen=True)
class FigureRow(Part):
    figures: Sequence[Figure]
    strips: Sequence[Strip]
    size: int
    """The largest at which every value stays on one line."""
    style: TextStyle
    is_alone: bool
    """Whether the slide has only figures."""
    lift: float = 0.4
    """The share of the spare room that is left above it."""

    @property
    def grows(self) -> bool:
        return self.is_alone

    def height(self, squeeze: float) -> int:
        texts = ([*map(self.style.paragraph, self._paragraphs(each, squeeze))] for each in self.figures)
        return max(height_of(text, self.strips[0].width - 2 * _INSET) for text in texts) + 2 * self._inset(squeeze)

    def draw(self, canvas: Canvas, top: int, height: int) -> None:
        needed = self.height(canvas.squeeze)
        own = min(height, needed * 4 // 3) if self.is_alone else needed
        top += int((height - own) * self.lift) if self.is_alone else 0
        inset = self._inset(canvas.squeeze) + (own - needed) // 2  # From the top, so that the values line up.
        for figure, strip in zip(self.figures, self.strips, strict=False):
            frame = A("bodyPr", wrap="square", lIns=_INSET, tIns=inset, rIns=_INSET, bIns=0, anchor="t")
            font = A("lstStyle", A("lvl1pPr", A("defRPr", A("latin", typeface="+mn-lt"))))
            text = P("txBody", frame, font, *self._paragraphs(figure, canvas.squeeze, canvas.colours))
            add_card(canvas, strip.box(top, own), "Figure", text)

    def _inset(self, squeeze: float) -> int:
        return int(max(26 - 30 * squeeze, 8) * POINT)

    def _paragraphs(self, figure: Figure, squeeze: float, colours: Colours | None = None) -> list[Element]:
        size = min(self.size, int((48 if self.is_alone else 40) - 12 * squeeze))
        label = 18 if self.is_alone and size > 28 else 16 if size > 24 and squeeze < 0.5 else 14
        strong, plain = (colours.strong_text, colours.text) if colours else (None, None)
        lines = [
            (figure.value or "–", strong, size, 1),
            (figure.label, plain, label, 0),
            (figure.remark, plain, label - 3, 0),
        ]
        return [
            paragraph([Span(text)], A("pPr", algn="ctr"), None, colour, sz=points * 100, b=bold)
            for text, colour, points, bold in lines
            if text
        ]


def figure_rows(figures: Sequence[Figure], style: TextStyle, strip: Strip, gap: int, *, is_alone: bool) -> list[Part]:
    """Rows of about equal length, all in one size."""
    rows = ceil(len(figures) / min(max(strip.width // _LEAST_WIDTH, 1), _MOST_IN_A_ROW + (len(figures) == 5)))
    across = ceil(len(figures) / rows)
    strips = strip.divided([1] * across, gap)
    widest = max(style.paragraph(paragraph([Span(each.value)], sz=100, b=1)).width() for each in figures)
    size = max(int((strips[0].width - 2 * _INSET) / POINT / max(widest, 1)), _LEAST_SIZE)
    lifts = [0.4] if rows == 1 else [1 - row / (rows - 1) for row in range(rows)]
    return [
        FigureRow(figures[row * across : (row + 1) * across], strips, size, style, is_alone, lift)
        for row, lift in enumerate(lifts)
    ]
