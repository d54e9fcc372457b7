"""The print copy's cell styles, in installed fonts."""

from functools import cache
from typing import NamedTuple

from bridge.conversion.office.fonts import Fonts
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.slides.measuring.fonts import width_in_ems
from bridge.workbook.styles import Format, Styles
from bridge.workbook.worksheet import MAIN

POINTS_PER_WIDTH = 6
"""Of a column in the copy. The converter takes it from the first font, which is therefore always the same."""

_USUAL_FONT, _WIDEST_DIGIT = "Calibri", 0.56


class TextStyle(NamedTuple):
    font: str
    size: float
    is_bold: bool
    wraps: bool
    shrinks: bool
    indent: int
    align: str
    rotation: int


class PrintStyles(Styles):
    def __init__(self, root: Element, fonts: Fonts) -> None:
        super().__init__(root)
        self.root, self._fonts = root, fonts
        self.text_style, self.in_installed_font = cache(self._text_style), cache(self._in_installed_font)
        usual = self._text_style(0)
        self.points_per_width = usual.size * min(width_in_ems("0", usual.font, is_bold=False), _WIDEST_DIGIT)
        """Of a column in the user's file: as wide as a digit of its usual font."""
        self._replace_first_font()

    def _replace_first_font(self) -> None:
        for fonts in xml.find_all(self._root, "fonts"):
            fonts.append(xml.copy(self._entry("fonts", 0, "font")))
            fonts[0] = MAIN("font", MAIN("sz", val=10), MAIN("name", val="Arial"), MAIN("charset", val=255))
            fonts.set("count", str(len(fonts)))
            for style in self._all("cellXfs"):
                xml.set_attributes(style, fontId=int(style.get("fontId") or 0) or len(fonts) - 1, applyFont=1)

    def _in_installed_font(self, style: int) -> int:
        return self.changed(style, Format(font=self._fonts.installed_for(self.text_style(style).font), locked=True))

    def _text_style(self, style: int) -> TextStyle:
        own, layout = self._element(style), self.text_layout(style)
        names, alignment = xml.find_all(self._part_of(own, "font"), "name"), xml.find_all(own, "alignment")
        return TextStyle(
            font=next((each.get("val", "") for each in names), "") or _USUAL_FONT,
            size=layout.size,
            is_bold=layout.is_bold,
            wraps=layout.wraps,
            shrinks=xml.is_on(alignment, "shrinkToFit"),
            indent=layout.indent,
            align=layout.align,
            rotation=next((int(each.get("textRotation") or 0) for each in alignment), 0),
        )
