"""The colours that a workbook gives by their place in its theme, or in the palette of older versions."""

import re
from collections.abc import Iterable
from functools import cached_property

from bridge.cells.colours import tinted
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.workbook.workbook import Workbook

# In the order in which a cell's colour numbers them, with what Excel uses for a workbook that has no theme.
_USUAL_THEME = {
    "lt1": "FFFFFF",
    "dk1": "000000",
    "lt2": "E7E6E6",
    "dk2": "44546A",
    "accent1": "4472C4",
    "accent2": "ED7D31",
    "accent3": "A5A5A5",
    "accent4": "FFC000",
    "accent5": "5B9BD5",
    "accent6": "70AD47",
    "hlink": "0563C1",
    "folHlink": "954F72",
}
_INDEXED = 64  # The numbers after these stand for the system's colours.
_RGB = re.compile(r"[0-9A-F]{6}")


class Palette:
    def __init__(self, workbook: Workbook | None = None) -> None:
        """Without a workbook, it has Excel's usual colours."""
        self._workbook = workbook

    @cached_property
    def theme(self) -> dict[str, str]:
        """By name, in the order of their numbers."""
        slots = (slot for root in self._parts("theme") for slot in xml.find_all(root, "*", "clrScheme", "*"))
        own = {xml.local_name(slot): each.get("lastClr") or each.get("val", "") for slot in slots for each in slot}
        return {name: _checked(own.get(name, "")) or usual for name, usual in _USUAL_THEME.items()}

    @cached_property
    def indexed(self) -> list[str]:
        from openpyxl.styles.colors import COLOR_INDEX

        own = [each.get("rgb", "") for root in self._parts("styles") for each in root.iter("{*}rgbColor")]
        return list(map(_checked, [*own, *COLOR_INDEX[len(own) :]][:_INDEXED]))

    def rgb(self, colours: Iterable[Element]) -> str:
        """Of the first of these elements, as RRGGBB. It is empty if there is none, or if it is automatic."""
        for colour in colours:
            if "theme" in colour.attrib:
                rgb = _numbered(list(self.theme.values()), colour.get("theme", ""))
            elif "rgb" in colour.attrib:
                rgb = _checked(colour.get("rgb", ""))
            else:
                number = colour.get("indexed", "")
                rgb = _numbered(self.indexed, number) if number.isdecimal() and int(number) < _INDEXED else ""
            tint = float(colour.get("tint") or 0)
            return tinted(rgb, tint) if rgb and tint else rgb
        return ""

    def _parts(self, kind: str) -> list[Element]:
        if self._workbook is None:
            return []
        package = self._workbook.package
        return [package.xml(part) for part in package.linked(self._workbook.part, kind)]


def _numbered(colours: list[str], number: str) -> str:
    return colours[int(number)] if number.isdecimal() and int(number) < len(colours) else ""


def _checked(argb: str) -> str:
    """Excel ignores the first two of eight digits."""
    rgb = argb[-6:].upper()
    return rgb if _RGB.fullmatch(rgb) else ""
