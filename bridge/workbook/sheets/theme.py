"""Colours and fonts that a workbook gives by their place in its theme or palette, spelled out for another workbook."""

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.workbook.palette import Palette
from bridge.workbook.workbook import Workbook

_IN_DRAWINGS = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_COLOURS = (
    *("color", "fgColor", "bgColor", "tabColor", "fillColor", "borderColor", "axisColor"),
    *("negativeFillColor", "negativeBorderColor", "colorSeries", "colorNegative", "colorAxis", "colorMarkers"),
    *("colorFirst", "colorLast", "colorHigh", "colorLow"),
)


class ThemeChange:
    """What would look different in `target` than it does in `source`."""

    def __init__(self, source: Workbook, target: Workbook) -> None:
        theirs, ours = Palette(source), Palette(target)
        self._named = {name: colour for name, colour in theirs.theme.items() if colour != ours.theme[name]}
        self._numbered = {
            ("theme", str(at)): rgb for at, (name, rgb) in enumerate(theirs.theme.items()) if name in self._named
        }
        if theirs.indexed != ours.indexed:
            self._numbered |= {("indexed", str(at)): rgb for at, rgb in enumerate(theirs.indexed)}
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


def _theme_fonts(workbook: Workbook) -> list[bytes]:
    themes = map(workbook.package.xml, workbook.package.linked(workbook.part, "theme"))
    return [xml.canonical(each) for theme in themes for each in theme.iter("{*}fontScheme")]
