"""A picture in the cell or the control that a form keeps for one."""

from dataclasses import dataclass

from bridge.document_editing.forms.form import Blank
from bridge.document_editing.forms.values import Value
from bridge.document_editing.word.blocks.pictures import drawing_in
from bridge.document_editing.word.forms.line import Line
from bridge.ooxml.pictures import Picture
from bridge.ooxml.xml import Element
from bridge.word.markup import W, ancestor, find, w
from bridge.word.properties import properties_of, property_of, set_property

# In twentieths of a point.
_PASSPORT_SIZE = 1985, 2780  # 35 by 49 mm.
_CELL_MARGINS, _USUAL_ROW, _LEEWAY = 216, 320, 80
_DRAWING_UNITS = 635


@dataclass(eq=False, kw_only=True)
class Photo(Blank):
    lines: list[Line]
    cells: list[Element]
    """One in each row that it is merged over."""

    def fill(self, value: Value) -> None:
        self.lines[0].check_is_open(value)
        if value.text:
            drawing = photo(self.lines[0], value.text, *self._room())
            for line in self.lines:
                line.write(0, len(line.text), "")
            self.lines[-1].later(-1, lambda: self._put(drawing))

    def _put(self, drawing: Element) -> None:
        """In the last paragraph, into which the others run. Its line must be free to grow."""
        tracker, paragraph = self.lines[-1].edit.tracker, self.lines[-1].paragraph.element
        paragraph.append(run := w("r", drawing))
        tracker.inserted(run)
        for line in self.lines[:-1]:
            tracker.delete_paragraph_end(line.paragraph.element)
        with tracker.changing(properties_of(paragraph)) as look:
            set_property(look, w("spacing", before=0, after=0, line=240, lineRule="auto"))
            set_property(look, w("ind", left=0, firstLine=0, firstLineChars=0))
            property_of(look, "jc").set(f"{W}val", "center")
        if (turned := find(self.cells[0], "tcPr/textDirection")) is not None:
            with tracker.changing(properties_of(self.cells[0])) as look:
                look.remove(turned)

    def _room(self) -> tuple[int, int]:
        rows = (ancestor(cell, "tr") for cell in self.cells)
        height = sum(_length(row, "trPr/trHeight", "val") or _USUAL_ROW for row in rows) - _LEEWAY
        width = _length(self.cells[0], "tcPr/tcW", "w") - _CELL_MARGINS
        return width if width > 0 else _PASSPORT_SIZE[0], height if height > 2 * _USUAL_ROW else _PASSPORT_SIZE[1]


def photo(line: Line, name: str, width: int, height: int) -> Element:
    """A drawing of a file in the workspace, as large as the room allows."""
    edit, picture = line.edit, Picture.load(line.edit.inputs.file(name))
    root = line.paragraph.element.getroottree().getroot()
    part = next(story.part for story in edit.stories if story.root is root)
    return drawing_in(edit, part, picture, min(width, height * picture.width // picture.height), "")


def room_in(control: Element) -> tuple[int, int]:
    """That of the picture which it shows."""
    for size in control.iter("{*}extent"):
        return int(size.get("cx", 0)) // _DRAWING_UNITS, int(size.get("cy", 0)) // _DRAWING_UNITS
    return _PASSPORT_SIZE


def _length(owner: Element | None, path: str, attribute: str) -> int:
    setting = None if owner is None else find(owner, path)
    is_a_length = setting is not None and setting.get(f"{W}type", "dxa") == "dxa"
    number = setting.get(W + attribute, "") if setting is not None and is_a_length else ""
    return int(number) if number.isdecimal() else 0
