"""A stand-in for the OCR engine, which knows each picture by the colour of its paper."""

from PIL import Image, ImageDraw
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader

from bridge.layout.geometry import Box, Fragment
from bridge.layout.page import Page
from bridge.ocr.result import PlacedText, Recognition
from tests.support.documents import drawn

_STEP, _FIRST = 6, 100  # Of blue. JPEG keeps a flat colour more closely than this.


class StandInOcr:
    def __init__(self):
        self._pages, self.calls = {}, 0
        self.meanwhile = lambda: None

    def picture(self, *lines):
        """One on which these lines are recognized."""
        self._pages[number := len(self._pages)] = lines
        picture = Image.new("RGB", (210, 297), (250, 250, _FIRST + _STEP * number))
        ImageDraw.Draw(picture).rectangle((20, 20, 100, 40), "black")
        return picture

    def page(self, *lines, height=A4[1]):
        """For `drawn`."""
        picture = ImageReader(self.picture(*lines))
        return lambda canvas: canvas.drawImage(picture, 0, 0, A4[0], height)

    def pdf(self, *texts):
        return drawn(*(self.page(*text.split("\n")) for text in texts))

    def recognize(self, picture, job):
        """The lines begin half way down."""
        self.meanwhile()
        job.check()
        self.calls += 1
        red, _, blue = picture.getpixel((picture.width // 2, picture.height * 3 // 4))
        texts = self._pages.get(round((blue - _FIRST) / _STEP), ()) if red > 240 else ()
        boxes = [Box(60, 430 + 30 * at, 60 + 8 * len(text), 440 + 30 * at) for at, text in enumerate(texts)]
        fragments = [Fragment(text, box, at) for at, (text, box) in enumerate(zip(texts, boxes, strict=True))]
        across, down = picture.width / A4[0], picture.height / A4[1]
        corners = [((a, b), (c, b), (c, d), (a, d)) for a, b, c, d in boxes]
        lines = [
            PlacedText(text, tuple((x * across, y * down) for x, y in own))
            for text, own in zip(texts, corners, strict=True)
        ]
        return Recognition(Page(Box(0, 0, *A4), fragments, is_recognized=True), lines)
