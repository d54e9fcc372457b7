"""An OFD file as a PDF. Each character stands where the file puts it, in a font of this PC."""

import re
import struct
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path

from pypdf import Transformation
from pypdf.generic import DictionaryObject, StreamObject

from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.notes import Note, note, warning
from bridge.ofd.drawing import Drawing, Glyph, Outline, Picture, Writing, drawing_of, is_true, numbers
from bridge.ofd.file import Body, open_ofd
from bridge.ofd.seals import Seal, seals_of
from bridge.pdf.writing.canvas import Area, Canvas, Size, blank_page
from bridge.pdf.writing.document import Document
from bridge.pdf.writing.fonts import Font, NoFont, ScriptNotDrawn
from bridge.pdf.writing.objects import operands, stream
from bridge.pdf.writing.pictures import embedded, frames_in
from bridge.signatures import ZIP

_USUAL_LINE_WIDTH = 0.353
_MOST_STRETCH = 1.5
_SANS = re.compile("(?i)黑|hei|arial|helvetica|sans|等线")
_OPERATORS = {"moveTo": "m", "lineTo": "l", "curveTo": "c", "qCurveTo": "c", "closePath": "h"}
_FLIPPED = Transformation((1, 0, 0, -1, 0, 1))
# The header of a JBIG2 file whose segments are in order, and the first of them, which has the size.
_JBIG2 = re.compile(rb"\x97JB2\r\n\x1a\n(?:\x03|\x01.{4})(?=.{4}\x30.{6}(.{8}))", re.DOTALL)


def pdf_of_ofd(path: Path, job: Job) -> tuple[bytes, int, list[Note]]:
    """With its number of pages."""
    printer = _Printer(job)
    with open_ofd(path, path.name) as bodies:
        pages = [page for body in bodies for page in printer.pages_of(body)]
    printer.document.arrange(pages)
    return printer.document.saved(job), len(pages), list(printer.notes())


class _Printer:
    def __init__(self, job: Job) -> None:
        self.document, self._job = Document(), job
        self._images: dict[bytes, StreamObject] = {}
        self._left_out, self._is_signed = Counter[str](), False

    def pages_of(self, body: Body) -> Iterator[DictionaryObject]:
        seals: dict[str, list[Seal]] = {}
        for seal in seals_of(body):
            seals.setdefault(seal.page, []).append(seal)
        self._is_signed |= bool(body.signatures)
        for element in body.pages:
            self._job.check()
            drawing = drawing_of(body, element)
            canvas = Canvas(page := blank_page(Size(drawing.width, drawing.height)))
            self._draw(drawing, canvas)
            for seal in seals.get(drawing.id, []):
                with canvas.transformed(Transformation(drawing.matrix.get())):
                    self._stamp(seal, canvas)
            canvas.finish()
            yield page

    def notes(self) -> Iterator[Note]:
        if self._is_signed:
            en = "The OFD file's digital signature is not in the copy, so keep the original."
            yield note("signature", en, "副本不含 OFD 文件的数字签名，请保留原件。")
        if pictures := self._left_out["picture"]:
            en = "Left out: {pictures:picture} or seal in a format that can't be read here."
            yield warning("left_out", en, "有 {pictures:,} 个图片或印章的格式无法读取，未能画出。", pictures=pictures)
        if characters := self._left_out["character"]:
            en = "Left out: {characters:character} that can't be drawn with this PC's fonts."
            yield warning("left_out", en, "有 {characters:,} 个字符无法用本机字体画出。", characters=characters)

    def _draw(self, drawing: Drawing, canvas: Canvas) -> None:
        for drawn in drawing.objects:
            with canvas.transformed(Transformation(drawn.matrix.get())):
                if (opacity := drawn.style.number("Alpha", 255) / 255) < 1:
                    canvas.blend(opacity)
                match drawn:
                    case Writing():
                        self._write(drawn, canvas)
                    case Outline():
                        _trace(drawn, canvas)
                    case Picture():
                        self._paste(drawn.part.read() if drawn.part.exists else b"", canvas)

    def _write(self, writing: Writing, canvas: Canvas) -> None:
        is_bold = writing.style.number("Weight", 400) > 500
        font = self.document.font("bold" if is_bold else "sans" if _SANS.search(writing.font) else "serif")
        colour = writing.style.colour("FillColor")
        if colour is None:
            canvas.blend(0)  # As the text over a scan is, which can be searched but not seen.
        for text, x, baseline, room in _runs(glyph for glyph in writing.glyphs if self._has_shape(glyph.text, font)):
            width = font.width(text, writing.size)  # The text was set in a font of other widths.
            scale = min(room / width, _MOST_STRETCH if text.isascii() else 1) if width else 1
            with canvas.transformed(Transformation((scale, 0, 0, -1, x, baseline))):
                canvas.text(text, 0, 0, font, writing.size, colour or (0, 0, 0))

    def _has_shape(self, character: str, font: Font) -> bool:
        try:
            font.width(character, 1)
        except (NoFont, ScriptNotDrawn):
            self._left_out["character"] += 1
            return False
        return True

    def _stamp(self, seal: Seal, canvas: Canvas) -> None:
        left, top, width, height = seal.boundary
        x, y, clip_width, clip_height = seal.clip or (0, 0, width, height)
        canvas.clip(Area(left + x, top + y, clip_width, clip_height))
        canvas.blend()
        if not seal.content.startswith(ZIP):
            with canvas.transformed(Transformation((width, 0, 0, height, left, top))):
                self._paste(seal.content, canvas)
            return
        try:
            with open_ofd(BytesIO(seal.content), "") as (body, *_):
                drawing = drawing_of(body, body.pages[0])
                fitted = Transformation().scale(width / drawing.width, -height / drawing.height)
                with canvas.transformed(fitted.translate(left, top + height)):
                    self._draw(drawing, canvas)
        except DeskhandError:
            self._left_out["picture"] += 1

    def _paste(self, content: bytes, canvas: Canvas) -> None:
        """Into the square from 0 to 1, with y running down."""
        try:
            if content not in self._images:
                self._images[content] = _image_of(content)
        except DeskhandError:
            self._left_out["picture"] += 1
            return
        with canvas.transformed(_FLIPPED):
            canvas.picture(self._images[content], Area(0, 0, 1, 1))


def _runs(glyphs: Iterable[Glyph]) -> list[Glyph]:
    """Letters and digits that touch are drawn together, or a reader of the PDF would put spaces between them."""
    runs: list[Glyph] = []
    for glyph in glyphs:
        last = runs[-1] if runs else None
        is_next = last and last.baseline == glyph.baseline and abs(last.x + last.width - glyph.x) < glyph.width / 100
        if last and is_next and (last.text + glyph.text).isascii():
            runs[-1] = last._replace(text=last.text + glyph.text, width=last.width + glyph.width)
        else:
            runs.append(glyph)
    return runs


def _image_of(content: bytes) -> StreamObject:
    """QR codes and black-and-white scans are often JBIG2, which Pillow can't read but a PDF can hold."""
    if not (header := _JBIG2.match(content)):
        return embedded(next(frames_in(BytesIO(content), "")))
    width, height = struct.unpack(">II", header[1])
    entries = {"Width": width, "Height": height, "ColorSpace": "/DeviceGray", "BitsPerComponent": 1}
    return stream(content[header.end() :], Type="/XObject", Subtype="/Image", Filter="/JBIG2Decode", **entries)


def _trace(outline: Outline, canvas: Canvas) -> None:
    style, path, last = outline.style, [], (0.0, 0.0)
    for operator, points in outline.segments:
        if operator == "qCurveTo":
            (x, y), end = points
            points = (*(((ax + 2 * x) / 3, (ay + 2 * y) / 3) for ax, ay in (last, end)), end)
        if operator in _OPERATORS:
            path.append(f"{operands(*(each for point in points for each in point))} {_OPERATORS[operator]}")
            last = points[-1] if points else last
    canvas.path(
        " ".join(path),
        stroke=style.colour("StrokeColor") if is_true(style.get("Stroke", "true")) else None,
        fill=style.colour("FillColor", None) if is_true(style.get("Fill")) else None,
        thickness=style.number("LineWidth", _USUAL_LINE_WIDTH),
        dashes=numbers(style.get("DashPattern")),
        is_even_odd=style.get("Rule") == "Even-Odd",
    )
