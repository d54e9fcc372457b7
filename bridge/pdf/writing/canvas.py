"""Drawing over a page as it is shown: upright, in points, from its lower left corner."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from pypdf import Transformation
from pypdf.generic import DictionaryObject, NameObject, PdfObject, StreamObject

from bridge.pdf.writing.content import balanced, instructions
from bridge.pdf.writing.fonts import ASCENT, DESCENT, Font
from bridge.pdf.writing.objects import Reference, dictionary, entry, items, operands, put, resolved, section, stream

MM = 72 / 25.4
LINE_SPACING = 1.3
Colour = tuple[float, float, float]


class Size(NamedTuple):
    width: float
    height: float


class Area(NamedTuple):
    left: float
    bottom: float
    width: float
    height: float

    @classmethod
    def between(cls, x1: float, y1: float, x2: float, y2: float) -> "Area":
        return cls(min(x1, x2), min(y1, y2), abs(x2 - x1), abs(y2 - y1))

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def top(self) -> float:
        return self.bottom + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.bottom + self.height / 2

    def transformed(self, matrix: Transformation) -> "Area":
        """The upright area that holds it afterwards."""
        corners = [matrix.apply_on((x, y)) for x in (self.left, self.right) for y in (self.bottom, self.top)]
        xs, ys = zip(*corners, strict=True)
        return Area.between(min(xs), min(ys), max(xs), max(ys))

    def aligned(self, size: Size, across: float = 0.5, up: float = 0.5) -> "Area":
        """An area of that size within this one. 0 is at the left or the bottom, and 1 at the right or the top."""
        return Area(
            self.left + (self.width - size.width) * across, self.bottom + (self.height - size.height) * up, *size
        )

    def inset(self, margin: float) -> "Area":
        return Area(self.left + margin, self.bottom + margin, self.width - 2 * margin, self.height - 2 * margin)


A4 = Size(210 * MM, 297 * MM)
_LARGE_SHEETS = (420 * MM, 594 * MM, 841 * MM, 17 * 72, 18 * 72, 22 * 72, 24 * 72, 34 * 72, 36 * 72)  # Shorter sides.
_LETTER = Area(0, 0, 612, 792)  # What viewers take for a page without a size.


def area_of(owner: DictionaryObject, key: str) -> Area | None:
    corners = [float(number) for number in items(owner, key) if isinstance(number, int | float)]
    area = Area.between(*corners[:4]) if len(corners) >= 4 else None
    return area if area and area.width and area.height else None


def rotation_of(page: DictionaryObject) -> int:
    """Clockwise."""
    return int(entry(page, "/Rotate") or 0) // 90 % 4 * 90


def blank_page(size: Size) -> DictionaryObject:
    return dictionary(Type="/Page", MediaBox=[0, 0, *size], Resources={})


class Canvas:
    """Nothing reaches the page until `finish`."""

    def __init__(self, page: DictionaryObject) -> None:
        self._page, self._instructions = page, list[str]()
        unit, visible = float(entry(page, "/UserUnit") or 1), _visible(page)
        turned = Transformation().rotate(-rotation_of(page)).scale(unit)
        shown = visible.transformed(turned)
        self.area = Area(0, 0, shown.width, shown.height)
        self.from_page = turned.translate(-shown.left, -shown.bottom)
        """From the page's own coordinates."""
        self.to_page = Transformation().translate(shown.left, shown.bottom).scale(1 / unit).rotate(rotation_of(page))
        self.scale = _scale_of(self.area)
        """By which all that is drawn must grow, in order to print at its true size."""

    @contextmanager
    def transformed(self, matrix: Transformation) -> Iterator[None]:
        self._instructions.append(f"q {_matrix(matrix)} cm")
        yield
        self._instructions.append("Q")

    def blend(self, opacity: float = 1.0) -> None:
        """From here on, draw as with ink, through which what is beneath shows."""
        state = dictionary(Type="/ExtGState", BM="/Multiply", ca=opacity, CA=opacity)
        self._instructions.append(f"{self._named('/ExtGState', state)} gs")

    def text(self, text: str, x: float, baseline: float, font: Font, size: float, colour: Colour = (0, 0, 0)) -> None:
        chosen = f"{self._named('/Font', font.reference)} {operands(size)} Tf {operands(*colour)} rg"
        self._instructions.append(f"BT {chosen} {operands(x, baseline)} Td {font.show(text)} ET")

    def invisible_text(self, text: str, baseline: float, font: Font, size: float) -> None:
        chosen = f"{self._named('/Font', font.reference)} {operands(size)} Tf 3 Tr"
        self._instructions.append(f"BT {chosen} {operands(0, baseline)} Td {font.show(text)} ET")

    def centred_lines(
        self, lines: Sequence[str], centre: tuple[float, float], font: Font, size: float, colour: Colour
    ) -> None:
        first = centre[1] + ((len(lines) - 1) * LINE_SPACING - ASCENT + DESCENT) * size / 2
        for at, line in enumerate(lines):
            self.text(
                line, centre[0] - font.width(line, size) / 2, first - at * LINE_SPACING * size, font, size, colour
            )

    def frame(self, area: Area, thickness: float, colour: Colour) -> None:
        self._instructions.append(f"{operands(*colour)} RG {operands(thickness)} w {operands(*area)} re S")

    def path(
        self,
        segments: str,
        *,
        stroke: Colour | None,
        fill: Colour | None,
        thickness: float,
        dashes: Sequence[float],
        is_even_odd: bool,
    ) -> None:
        """`segments` are the instructions that construct it."""
        pen = f"{operands(*stroke)} RG {operands(thickness)} w [{operands(*dashes)}] 0 d" if stroke else ""
        brush = f"{operands(*fill)} rg" if fill else ""
        paint = ("B" if stroke else "f") + ("*" if is_even_odd else "") if fill else "S" if stroke else "n"
        self._instructions.append(f"{pen} {brush} {segments} {paint}")

    def clip(self, area: Area) -> None:
        """From here on, draw only within it."""
        self._instructions.append(f"{operands(*area)} re W n")

    def picture(self, picture: StreamObject, area: Area, clip: Area | None = None) -> None:
        clipped = f"{operands(*clip)} re W n " if clip else ""
        placed = operands(area.width, 0, 0, area.height, area.left, area.bottom)
        self._instructions.append(f"q {clipped}{placed} cm {self._named('/XObject', Reference(picture))} Do Q")

    def appearance(self, form: StreamObject, rectangle: Area) -> None:
        """Draw an annotation's appearance where a viewer does: in its rectangle, in the page's own coordinates."""
        if not (box := area_of(form, "/BBox")):
            return
        a, b, c, d, e, f = map(float, items(form, "/Matrix") or (1, 0, 0, 1, 0, 0))
        box = box.transformed(Transformation((a, b, c, d, e, f)))
        fitted = Transformation().translate(-box.left, -box.bottom)
        fitted = fitted.scale(rectangle.width / (box.width or 1), rectangle.height / (box.height or 1))
        put(form, Type="/XObject", Subtype="/Form")
        with self.transformed(fitted.translate(rectangle.left, rectangle.bottom).transform(self.from_page)):
            self._instructions.append(f"{self._named('/XObject', Reference(form))} Do")

    def finish(self, is_pagination: bool = False) -> None:
        """Pagination, which is a page number or a watermark, is marked so that a screen reader passes over it."""
        drawn = "\n".join([f"q {_matrix(self.to_page)} cm", *self._instructions, "Q"])
        if is_pagination:
            drawn = f"/Artifact << /Type /Pagination >> BDC\n{drawn}\nEMC"
        if not (old := instructions(self._page)):
            put(self._page, Contents=stream(drawn.encode()))
            return
        mended = balanced(old)
        is_kept = mended.startswith(old)
        kept, rest = (items(self._page, "/Contents"), mended[len(old) :]) if is_kept else ([], mended)
        put(self._page, Contents=[stream(b"q\n"), *kept, stream(b"\n%s\nQ\n%s\n" % (rest, drawn.encode()))])

    def _named(self, kind: str, resource: PdfObject) -> str:
        """Its name among the page's resources, which other pages may share."""
        offered = section(section(self._page, "/Resources"), kind)
        names = (NameObject(f"/Added{number}") for number in count(1))
        name = next(name for name in names if name not in offered or _is_same(entry(offered, name), resolved(resource)))
        offered[name] = resource
        return name


def _is_same(one: DictionaryObject | None, other: DictionaryObject) -> bool:
    return one is other or (entry(other, "/Type") == "/ExtGState" and one == other)


def _visible(page: DictionaryObject) -> Area:
    paper = area_of(page, "/MediaBox") or _LETTER
    crop = area_of(page, "/CropBox") or paper
    left, bottom = max(paper.left, crop.left), max(paper.bottom, crop.bottom)
    right, top = min(paper.right, crop.right), min(paper.top, crop.top)
    return Area.between(left, bottom, right, top) if left < right and bottom < top else paper


def _scale_of(page: Area) -> float:
    """Some scanners and phones make a point of each pixel, so that a sheet of A4 claims to be a metre high."""
    shorter = min(page.width, page.height)
    is_paper = shorter < 900 or any(abs(shorter - side) < 3 for side in _LARGE_SHEETS)
    return 1 if is_paper else shorter / A4.width


def _matrix(matrix: Transformation) -> str:
    return operands(*matrix.ctm)
