"""What a widget shows. A viewer would draw it in the form's own font, which seldom has Chinese."""

import re
from collections.abc import Iterator

from pypdf.generic import StreamObject

from bridge.document_editing.pdf.forms.fields import OFF, Field, Flag, Widget
from bridge.passages.text import CJK
from bridge.pdf.writing.canvas import Area
from bridge.pdf.writing.document import Document
from bridge.pdf.writing.fonts import ASCENT, DESCENT
from bridge.pdf.writing.objects import entry, items, operands, put, stream
from bridge.pdf.writing.shapes import Face

_FONT = re.compile(r"(/\S+)\s+(\d*\.?\d+)\s+Tf")
_COLOUR = re.compile(r"(?:\d*\.?\d+\s+){1,4}(?:g|rg|k)\b")
_SERIF = re.compile("(?i)times|tiro|song|simsun|ming|georgia|(?<!sans)serif")
_WORD = re.compile(rf"[{CJK}][，。、；：！？）”》]*\s*|[^\s{CJK}]+\s*|\s+")
_FILLS = {1: "g", 3: "rg", 4: "k"}
_TURNS = {90: (0, 1, -1, 0), 180: (-1, 0, 0, -1), 270: (0, -1, 1, 0)}
_USUAL_SIZE, _SMALLEST_SIZE, _SIZE_STEP = 11.0, 5.0, 0.5
_LINE_HEIGHT, _PADDING = 1.2, 2.0


class Appearance:
    def __init__(self, field: Field, widget: Widget, document: Document) -> None:
        self._field, self._widget, self._document = field, widget, document
        self._turn = int(entry(widget.annotation, "/MK", "/R") or 0) % 360
        width, height = widget.area.width, widget.area.height
        self._area = Area(0, 0, height, width) if self._turn in (90, 270) else Area(0, 0, width, height)
        look = str(widget.inherited("/DA") or "")
        font, colour = _FONT.search(look), _COLOUR.search(look)
        self._size = float(font[2] if font else 0) or _USUAL_SIZE
        self._colour = colour[0] if colour else "0 g"
        named = f"{font[1]} {entry(widget.form, '/DR', '/Font', font[1], '/BaseFont')}" if font else ""
        self._face: Face = "bold" if "Bold" in named else "serif" if _SERIF.search(named) else "sans"

    def show_text(self, text: str) -> bool:
        """Whether it fits. It is made smaller if that helps."""
        if self._field.has(Flag.PASSWORD):
            text = "*" * len(text)
        size = min(self._size, self._area.height)
        while (placed := self._placed(text, size)) is None:
            if (size := size - _SIZE_STEP) < _SMALLEST_SIZE:
                return False
        font = self._document.font(self._face)
        lines = [f"1 0 0 1 {operands(x, y)} Tm {font.show(line)}" for line, x, y in placed]
        # A viewer replaces what is between these marks when the field is typed in.
        marked = f"/Tx BMC q BT /Value {operands(size)} Tf {self._colour} {' '.join(lines)} ET Q EMC"
        put(self._widget.annotation, AP={"N": self._drawn(marked, Font={"Value": font.reference})})
        return True

    def add_tick(self) -> None:
        """For a box that leaves its look to the viewer."""
        side = min(self._area.width, self._area.height)
        left, bottom = (self._area.width - side) / 2, (self._area.height - side) / 2
        start, corner, end = (
            operands(left + x * side, bottom + y * side) for x, y in ((0.2, 0.5), (0.42, 0.25), (0.8, 0.78))
        )
        tick = f"{self._colour.upper()} {operands(side / 10)} w {start} m {corner} l {end} l S"
        states = {self._widget.on_state[1:]: self._drawn(tick), OFF[1:]: self._drawn("")}
        put(self._widget.annotation, AP={"N": states})

    def _placed(self, text: str, size: float) -> list[tuple[str, float, float]] | None:
        """Each piece with where it starts, or None if they don't fit."""
        font, area = self._document.font(self._face), self._area
        middle, room = (area.height - size) / 2 + size * DESCENT, area.width - 2 * _PADDING
        across = int(self._widget.inherited("/Q") or 0) / 2
        if cells := self._comb_cells:
            cell, first = area.width / cells, int((cells - len(text)) * across)
            if any(font.width(each, size) > cell for each in text):
                return None
            return [
                (each, (at + 0.5) * cell - font.width(each, size) / 2, middle) for at, each in enumerate(text, first)
            ]
        is_list = self._field.setting("/FT") == "/Ch" and not self._field.has(Flag.DROP_DOWN)
        if self._field.has(Flag.MULTILINE) or is_list:
            lines = [line for paragraph in text.splitlines() for line in self._wrapped(paragraph, size, room)]
            top = max(middle, area.height - _PADDING - size * ASCENT)
        else:
            lines, top = [text], middle
        placed = [
            (line, _PADDING + (room - font.width(line, size)) * across, top - at * size * _LINE_HEIGHT)
            for at, line in enumerate(lines)
        ]
        return placed if all(font.width(line, size) <= room and y >= size * DESCENT for line, _, y in placed) else None

    def _wrapped(self, paragraph: str, size: float, room: float) -> Iterator[str]:
        font, line = self._document.font(self._face), ""
        for word in _WORD.findall(paragraph):
            for piece in [word] if font.width(word.rstrip(), size) <= room else word:
                if line and font.width((line + piece).rstrip(), size) > room:
                    yield line.rstrip()
                    line = ""
                line += piece
        yield line.rstrip()

    @property
    def _comb_cells(self) -> int:
        return int(self._field.setting("/MaxLen") or 0) if self._field.has(Flag.COMB) else 0

    def _drawn(self, content: str, **resources: object) -> StreamObject:
        drawn = f"q {' '.join(self._frame())} Q {content}".encode()
        matrix = [*_TURNS.get(self._turn, (1, 0, 0, 1)), 0, 0]
        box = [0, 0, self._area.width, self._area.height]
        return stream(drawn, Type="/XObject", Subtype="/Form", BBox=box, Matrix=matrix, Resources=resources)

    def _frame(self) -> Iterator[str]:
        """The background and the border are part of an appearance too."""
        annotation, area = self._widget.annotation, self._area
        if len(background := items(annotation, "/MK", "/BG")) in _FILLS:
            yield f"{operands(*background)} {_FILLS[len(background)]} {operands(*area)} re f"
        thickness = entry(annotation, "/BS", "/W")
        thickness = 1.0 if thickness is None else float(thickness)
        if len(border := items(annotation, "/MK", "/BC")) not in _FILLS or not thickness:
            return
        yield f"{operands(*border)} {_FILLS[len(border)].upper()} {operands(thickness)} w"
        style = entry(annotation, "/BS", "/S")
        if style == "/D":
            yield f"[{operands(*items(annotation, '/BS', '/D') or [3])}] 0 d"
        if style == "/U":
            yield f"{operands(0, thickness / 2)} m {operands(area.width, thickness / 2)} l S"
        else:
            yield f"{operands(*area.inset(thickness / 2))} re S"
        for cell in range(1, min(self._comb_cells, int(area.width))):
            x = area.width * cell / self._comb_cells
            yield f"{operands(x, 0)} m {operands(x, area.height)} l S"
