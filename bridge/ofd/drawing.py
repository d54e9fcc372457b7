"""What is drawn on a page, with its templates, layers, blocks and composite graphics taken apart.

Each thing has a matrix from its own space, in millimetres with y running down, to a PDF's: points, with y running up.
"""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from pypdfium2 import PdfMatrix

from bridge.language import Text, well_formed
from bridge.ofd.file import Body, Part, resources_in
from bridge.ooxml.xml import Element
from bridge.passages.errors import TooLarge

MAX_OBJECTS = 200_000  # On one page.
MAX_DEPTH = 32
_POINTS_PER_MM = 72 / 25.4
_A4 = [0.0, 0.0, 210.0, 297.0]
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?"
_DELTA = re.compile(rf"(?:g\s*(\d{{1,9}})\s+)?({_NUMBER})")  # g 3 1.5 is 1.5, three times.
_ESCAPE = re.compile(r"\\(00[01][0-9A-Fa-f]|0020)")
_AS_IN_SVG = str.maketrans("SBC", "MCZ")

Point = tuple[float, float]
Colour = tuple[float, float, float]


class Glyph(NamedTuple):
    text: str
    x: float
    baseline: float
    width: float


@dataclass(frozen=True)
class Style:
    """An object, and then the drawing parameters that it inherits from, nearest first."""

    elements: tuple[Element, ...]

    def get(self, name: str, default: str = "") -> str:
        return next((value for each in self.elements if (value := each.get(name))), default)

    def number(self, name: str, default: float) -> float:
        return number(self.get(name), default)

    def colour(self, name: str, default: Colour | None = (0, 0, 0)) -> Colour | None:
        """None for a pattern or a gradient, and for what is wholly transparent."""
        stated = next((found for each in self.elements if (found := each.find(f"{{*}}{name}")) is not None), None)
        if stated is None:
            return default
        channels = re.findall(r"#([0-9A-Fa-f]{2})|([\d]+)(?:\.\d*)?", stated.get("Value", ""))
        match [(int(hexadecimal, 16) if hexadecimal else int(decimal)) / 255 for hexadecimal, decimal in channels]:
            case _ if stated.get("Alpha") == "0":
                return None
            case [grey]:
                return grey, grey, grey
            case [red, green, blue]:
                return red, green, blue
            case [cyan, magenta, yellow, black]:
                return (1 - cyan) * (1 - black), (1 - magenta) * (1 - black), (1 - yellow) * (1 - black)
        return None


@dataclass(frozen=True)
class Drawn:
    matrix: PdfMatrix
    style: Style
    is_watermark: bool


@dataclass(frozen=True)
class Writing(Drawn):
    glyphs: list[Glyph]
    size: float
    font: str

    @property
    def text(self) -> str:
        return "".join(glyph.text for glyph in self.glyphs).strip()


@dataclass(frozen=True)
class Outline(Drawn):
    segments: list[tuple[str, tuple[Point, ...]]]
    """As a pen of fontTools is told them."""


@dataclass(frozen=True)
class Picture(Drawn):
    """It fills the square from 0 to 1."""

    part: Part


@dataclass
class Drawing:
    id: str
    width: float
    height: float
    matrix: PdfMatrix
    objects: list[Drawn] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def drawing_of(body: Body, page: Element) -> Drawing:
    return _PageReader(body, page).read()


def numbers(text: str | None) -> list[float]:
    return [float(each) for each in re.findall(_NUMBER, text or "")]


def number(text: str | None, default: float) -> float:
    return next(iter(numbers(text)), default)


def is_true(value: str) -> bool:
    return value.strip().lower() in ("true", "1")


class _PageReader:
    def __init__(self, body: Body, page: Element) -> None:
        self._body, self._part = body, body.part.at(page.get("BaseLoc"))
        self._resources = resources_in(self._part.named_by("{*}PageRes"))
        self._met, self._is_watermark = 0, False
        areas = (
            self._part.root.findtext("{*}Area/{*}PhysicalBox"),
            body.part.root.findtext("{*}CommonData/{*}PageArea/{*}PhysicalBox"),
        )
        left, top, width, height = next((box for box in map(numbers, areas) if len(box) == 4 and all(box[2:])), _A4)
        matrix = PdfMatrix().translate(-left, -top - height).scale(_POINTS_PER_MM, -_POINTS_PER_MM)
        self._drawing = Drawing(page.get("ID", ""), width * _POINTS_PER_MM, height * _POINTS_PER_MM, matrix)

    def read(self) -> Drawing:
        for root in (*self._templates(in_front=False), self._part.root, *self._templates(in_front=True)):
            for content in root.iterfind("{*}Content"):
                self._add(content, self._drawing.matrix, (), 0)
        for part in self._body.annotations.get(self._drawing.id, []):
            for annotation in part.root.iterfind("{*}Annot"):
                self._annotate(annotation)
        return self._drawing

    def _templates(self, in_front: bool) -> Iterator[Element]:
        for use in self._part.root.iterfind("{*}Template"):
            if (use.get("ZOrder") == "Foreground") == in_front and (found := self._resource(use.get("TemplateID"))):
                template, listing = found
                part = listing.at(template.get("BaseLoc"))
                self._resources |= resources_in(part.named_by("{*}PageRes"))
                yield part.root

    def _annotate(self, annotation: Element) -> None:
        if not is_true(annotation.get("Visible", "true")):
            return
        self._is_watermark = annotation.get("Type") == "Watermark"
        if remark := " ".join(annotation.findtext("{*}Remark", "").split()):
            self._drawing.remarks.append(remark)
        for appearance in annotation.iterfind("{*}Appearance"):
            self._add(appearance, self._drawing.matrix, (), 0)

    def _add(self, element: Element, outer: PdfMatrix, inherited: tuple[Element, ...], depth: int) -> None:
        self._check_limits(depth)
        if not is_true(element.get("Visible", "true")):
            return
        matrix, parameters = _matrix_of(element).multiply(outer), (*self._parameters(element), *inherited)
        common, objects = (matrix, Style((element, *parameters)), self._is_watermark), self._drawing.objects
        resource = self._resource(element.get("ResourceID") or element.get("Font"))
        match element.tag.rpartition("}")[2]:
            case "TextObject":
                size = number(element.get("Size"), 3.0)
                font = resource[0].get("FontName", "") if resource else ""
                # Text with no place would all be drawn in one corner, so each gets a line.
                is_placed = element.get("Boundary") or element.get("CTM")
                baseline = 0 if is_placed else (len(objects) + 1) * size * 2
                objects.append(Writing(*common, list(_glyphs(element, size, baseline)), size, font))
            case "PathObject":
                objects.append(Outline(*common, _segments(element.findtext("{*}AbbreviatedData", ""))))
            case "ImageObject" if resource:
                media, listing = resource
                file = listing.at(media.findtext("{*}MediaFile"), listing.root.get("BaseLoc", ""))
                objects.append(Picture(*common, file))
            case "CompositeObject" if resource:
                for content in resource[0].iterfind("{*}Content"):
                    self._add(content, matrix, parameters, depth + 1)
            case "Content" | "Layer" | "PageBlock" | "Appearance":
                for child in element:
                    self._add(child, matrix, parameters, depth + 1)

    def _parameters(self, element: Element) -> Iterator[Element]:
        name = element.get("DrawParam")
        for _ in range(MAX_DEPTH):
            if not (found := self._resource(name)):
                return
            yield found[0]
            name = found[0].get("Relative")

    def _resource(self, name: str | None) -> tuple[Element, Part] | None:
        return self._resources.get(name) or self._body.resources.get(name) if name else None

    def _check_limits(self, depth: int) -> None:
        self._met += 1
        if self._met > MAX_OBJECTS:
            amount = Text("too many objects on a page", "一页上的对象过多")
            raise TooLarge(name=self._part.file_name, amount=amount, limit=f"{MAX_OBJECTS:,}")
        if depth > MAX_DEPTH:
            amount = Text("too many groups within groups", "过多层嵌套的图形")
            raise TooLarge(name=self._part.file_name, amount=amount, limit=MAX_DEPTH)


def _matrix_of(element: Element) -> PdfMatrix:
    left, top, width, height = [*numbers(element.get("Boundary")), 0, 0, 0, 0][:4]
    if len(stated := numbers(element.get("CTM"))) == 6:
        return PdfMatrix(*stated).translate(left, top)
    if element.tag.endswith("ImageObject"):
        return PdfMatrix(width, 0, 0, height, left, top)
    return PdfMatrix(e=left, f=top)


def _glyphs(element: Element, size: float, baseline: float) -> Iterator[Glyph]:
    """No font is opened: a character is as wide as the step to the next, or else as such characters usually are."""
    x, y = 0.0, baseline
    em = size * number(element.get("HScale"), 1.0)
    is_vertical = element.get("ReadDirection") == "90"
    for code in element.iterfind("{*}TextCode"):
        x, y = number(code.get("X"), x), number(code.get("Y"), y)
        across, down = _deltas(code.get("DeltaX")), _deltas(code.get("DeltaY"))
        text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), re.sub(r"^\s*\n\s*|\s*\n\s*$", "", code.text or ""))
        for character, dx, dy in zip(well_formed(text), across, down, strict=False):
            usual = em if unicodedata.east_asian_width(character) in "WFA" else em / 2
            if math.isnan(dx):
                dx = 0 if is_vertical or code.get("DeltaY", "0").strip(" 0.") else usual
            if math.isnan(dy):
                dy = size if is_vertical else 0
            yield Glyph(character, x, y, dx if 0 < dx <= em else usual)
            x, y = x + dx, y + dy


def _deltas(text: str | None) -> Iterator[float]:
    """The steps from each character to the next, and then NaN for as long as is needed."""
    runs = (repeat(float(step), int(times or 1)) for times, step in _DELTA.findall(text or ""))
    return chain(chain.from_iterable(runs), repeat(math.nan))


@lru_cache(maxsize=1000)
def _segments(data: str) -> list[tuple[str, tuple[Point, ...]]]:
    pen = RecordingPen()
    with suppress(ValueError, IndexError, TypeError, ArithmeticError):  # A viewer too draws as much as makes sense.
        parse_path(data.translate(_AS_IN_SVG), pen)
    return list(pen.value)
