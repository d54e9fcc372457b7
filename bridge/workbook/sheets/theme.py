"""Colours and fonts that a workbook gives by their place in its theme or palette, spelled out for another workbook."""

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.workbook.workbook import Workbook

_BY_NUMBER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
_IN_DRAWINGS = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_COLOURS = (
    *("color", "fgColor", "bgColor", "tabColor", "fillColor", "borderColor", "axisColor"),
    *("negativeFillColor", "negativeBorderColor", "colorSeries", "colorNegative", "colorAxis", "colorMarkers"),
    *("colorFirst", "colorLast", "colorHigh", "colorLow"),
)


class ThemeChange:
    """What would look different in `target` than it does in `source`."""

    def __init__(self, source: Workbook, target: Workbook) -> None:
        theirs, ours = _theme_colours(source), _theme_colours(target)
        self._named = {name: colour for name, colour in theirs.items() if colour != ours.get(name)}
        self._numbered = {
            ("theme", str(at)): self._named[name] for at, name in enumerate(_BY_NUMBER) if name in self._named
        }
        if (palette := _palette(source)) != _palette(target):
            self._numbered |= {("indexed", str(at)): colour for at, colour in enumerate(palette)}
        self._changes_fonts = _theme_fonts(source) != _theme_fonts(target)

    def __bool__(self) -> bool:
        return bool(self._numbered or self._changes_fonts)

    def spell_out(self, root: Element) -> Element:
        """In place. A tint stays, since it applies to a colour of any kind."""
        for colour in root.iter(*(f"{{*}}{name}" for name in _COLOURS)):
            for kind in ("theme", "indexed"):
                if rgb := self._numbered.get((kind, colour.get(kind, ""))):
                    del colour.attrib[kind]
                    colour.set("rgb", f"FF{rgb}")
        for colour in root.iter("{*}schemeClr"):
            name = colour.get("val", "")
            if rgb := self._named.get(_IN_DRAWINGS.get(name, name)):
                colour.tag = colour.tag.replace("schemeClr", "srgbClr")
                colour.set("val", rgb)
        if self._changes_fonts:  # A font's scheme overrides its name.
            xml.remove(root.iter("{*}scheme"))
        return root


def _theme_colours(workbook: Workbook) -> dict[str, str]:
    slots = (
        slot for root in _parts(workbook, "theme") for slot in xml.find_all(root, "themeElements", "clrScheme", "*")
    )
    return {xml.local_name(slot): each.get("lastClr") or each.get("val", "") for slot in slots for each in slot[:1]}


def _theme_fonts(workbook: Workbook) -> list[bytes]:
    return [xml.canonical(each) for root in _parts(workbook, "theme") for each in root.iter("{*}fontScheme")]


def _palette(workbook: Workbook) -> list[str]:
    """The numbers after these 64 stand for the system's colours."""
    from openpyxl.styles.colors import COLOR_INDEX

    own = [each.get("rgb", "000000") for root in _parts(workbook, "styles") for each in root.iter("{*}rgbColor")]
    return [colour[-6:].upper() for colour in (own or COLOR_INDEX)[:64]]


def _parts(workbook: Workbook, kind: str) -> list[Element]:
    return [workbook.package.xml(part) for part in workbook.package.linked(workbook.part, kind)]
