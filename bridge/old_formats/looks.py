"""How text looks, in terms that every format has. Lengths are in twentieths of a point, as Word counts them."""

from typing import Literal, NamedTuple

from bridge.ooxml.escapes import storable
from bridge.ooxml.xml import Element
from bridge.word.markup import w

_PALE = 0xE0  # Paler text stood on a background that may not be kept. Word itself whitens text on a dark cell.
_LONGEST_FONT_NAME = 31


class Change(NamedTuple):
    """A tracked one."""

    kind: Literal["ins", "del"]
    author: str = ""


class Look(NamedTuple):
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strike: bool = False
    hidden: bool = False
    position: str = ""  # superscript or subscript
    size: int = 0
    color: str = ""
    font: str = ""
    east_asian_font: str = ""
    link: str = ""
    change: Change | None = None
    # The rest are a paragraph's.
    heading: int = 0
    align: str = ""
    left: int = 0
    first_line: int = 0
    before: int = 0
    after: int = 0
    new_page: bool = False

    def run_properties(self) -> Element:
        scripts = {"ascii": self.font, "hAnsi": self.font, "eastAsia": self.east_asian_font}
        fonts = {script: storable(name)[:_LONGEST_FONT_NAME] for script, name in scripts.items() if name}
        switches = {"b": self.bold, "i": self.italic, "strike": self.strike, "vanish": self.hidden}
        return w(
            "rPr",
            w("rFonts", **fonts) if fonts else None,
            *(w(name) for name, is_on in switches.items() if is_on),
            w("color", val=self.color) if self.color and min(bytes.fromhex(self.color)) < _PALE else None,
            w("sz", val=round(self.size / 10)) if self.size >= 20 else None,
            w("u", val="single") if self.underline else None,
            w("vertAlign", val=self.position) if self.position else None,
        )

    def paragraph_properties(self, list_mark: Element | None) -> Element:
        first = {"hanging" if self.first_line < 0 else "firstLine": abs(self.first_line)}
        return w(
            "pPr",
            w("pStyle", val=f"Heading{self.heading}") if self.heading else None,
            w("pageBreakBefore") if self.new_page else None,
            list_mark,
            w("spacing", before=max(self.before, 0), after=max(self.after, 0)),
            w("ind", left=self.left, **first) if self.left or self.first_line else None,
            w("jc", val=self.align) if self.align else None,
        )
