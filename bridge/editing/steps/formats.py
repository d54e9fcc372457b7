"""The step that formats cells. Its values are checked, since Excel calls a workbook with a bad one corrupt."""

import re
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from bridge.cells.address import OPEN
from bridge.editing import errors
from bridge.editing.steps.base import BaseStep
from bridge.notes import note
from bridge.traits import Holds
from bridge.workbook.errors import PastTheEdge
from bridge.workbook.styles import Format

if TYPE_CHECKING:
    from bridge.editing.context import EditContext

_SECTION = r"""(?:"[^"]*"|\[[^\[\]]+\]|[\\_*].|general|am/pm|a/p|e[-+]|[ymdhsae]|[^a-z"\[\]\\;_*])*+"""
_NUMBER_FORMAT = re.compile(rf"(?is){_SECTION}(?:;{_SECTION}){{0,3}}")


class FormatCells(BaseStep):
    """Change how cells look."""

    may_add_sheet = True

    action: Literal["format"]
    range: Annotated[str, Holds.RANGE]
    number_format: str | None = Field(default=None, min_length=1, max_length=255)
    bold: bool | None = None
    fill: str | None = None
    width: float | None = Field(default=None, gt=0, le=255)

    def apply(self, edit: "EditContext") -> None:
        sheet, area = edit.place(self.range)
        changes = edit.changes(sheet)
        if (code := self.number_format) and not (code.isprintable() and _NUMBER_FORMAT.fullmatch(code)):
            raise errors.BadNumberFormat(code=code)
        if (change := Format(code, self.bold, self.fill and _colour(self.fill))) != Format():
            if not area.is_open:
                changes.check_room(area.height * area.width)
            changes.formats.append((area, change))
        if self.width:
            if area.right == OPEN:
                raise PastTheEdge(cells=self.range)
            changes.widths |= dict.fromkeys(range(area.left, area.right + 1), self.width)
        edit.notes.append(note("formatted", "Formatted {cells}.", "已设置 {cells} 的格式。", cells=self.range))


def _colour(given: str) -> str:
    """As AARRGGBB, or empty for none."""
    from PIL import ImageColor

    if given.lower() == "none":
        return ""
    try:
        red, green, blue, *_ = ImageColor.getrgb(re.sub(r"(?i)^(?:FF)?([0-9A-F]{6})$", r"#\1", given.strip()))
    except ValueError:
        raise errors.BadColour(colour=given) from None
    return f"FF{red:02X}{green:02X}{blue:02X}"
