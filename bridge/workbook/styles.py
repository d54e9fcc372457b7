"""Adding cell styles to a workbook's own, which keep their numbers."""

from dataclasses import dataclass
from functools import cache
from xml.dom.minidom import Element

from bridge.cells.number_formats import BUILT_IN
from bridge.ooxml.xml_part import XmlPart, children, remove

TEXT = "@"
GENERAL = "General"

_ORDER = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs")
_BUILT_IN = {GENERAL: 0, "0": 1, "#,##0.00": 4, TEXT: 49}
_FIRST_CUSTOM_FORMAT = 164
_HEADER_FILL = "FFE8EDF3"
_HIGHLIGHT = "FFFFEB84"


@dataclass(frozen=True)
class Format:
    """A change of style. What is None stays as it is."""

    number_format: str | None = None
    bold: bool | None = None
    fill: str | None = None
    """AARRGGBB, or empty for none."""


class Styles:
    def __init__(self, part: XmlPart) -> None:
        self._part = part
        self._known: dict[tuple[str, bool], int] = {}
        self._listed: dict[str, dict[str, int]] = {}
        self.changed, self.number_format, self.is_locked = (
            cache(self._changed),
            cache(self._code),
            cache(self._is_locked),
        )

    def cell(self, format_code: str, *, wrap: bool = False) -> int:
        if (format_code, wrap) not in self._known:
            alignment = [self._part.new("alignment", wrapText=1)] if wrap else []
            self._known[format_code, wrap] = self._style(alignment, number_format=self._format(format_code))
        return self._known[format_code, wrap]

    def highlighted(self, style: int) -> int:
        return self.changed(style, Format(fill=_HIGHLIGHT))

    def header(self) -> int:
        new = self._part.new
        usual = [each for font in self._part.find("fonts", "font")[:1] for each in children(font)]
        kept = [
            new(name, val=each.getAttribute("val"))
            for name in ("sz", "name")
            for each in usual
            if each.localName == name
        ]
        return self._style(
            [new("alignment", vertical="center", wrapText=1)],
            font=self._index("fonts", new("font", new("b"), *kept)),
            fill=self._fill(_HEADER_FILL),
        )

    def _changed(self, style: int, change: Format) -> int:
        own = self._part.copy(self._own(style))
        if change.number_format is not None:
            own = self._part.copy(own, numFmtId=self._format(change.number_format), applyNumberFormat=1)
        if change.bold is not None:
            fonts = self._part.find("fonts", "font") or [self._part.new("font")]
            font = self._part.copy(fonts[int(own.getAttribute("fontId") or 0)])
            remove([each for each in children(font) if each.localName == "b"])
            if change.bold:
                font.insertBefore(self._part.new("b"), font.firstChild)
            own = self._part.copy(own, fontId=self._index("fonts", font), applyFont=1)
        if change.fill is not None:
            own = self._part.copy(own, fillId=self._fill(change.fill) if change.fill else 0, applyFill=1)
        return self._index("cellXfs", own)

    def _code(self, style: int) -> str:
        """A built-in format is given by one of the same meaning, or as 0 if it is just some number's."""
        return self._codes.get(int(self._own(style).getAttribute("numFmtId") or 0), "0")

    def _is_locked(self, style: int) -> bool:
        return all(each.getAttribute("locked") not in ("0", "false") for each in children(self._own(style)))

    def _own(self, style: int) -> Element:
        styles = self._part.find("cellXfs", "xf")
        return styles[style] if style < len(styles) else self._part.new("xf")

    @property
    def _codes(self) -> dict[int, str]:
        custom = self._part.find("numFmts", "numFmt")
        own = {int(each.getAttribute("numFmtId")): each.getAttribute("formatCode") for each in custom}
        return BUILT_IN | {number: code for code, number in _BUILT_IN.items()} | own

    def _fill(self, colour: str) -> int:
        new = self._part.new
        while len(self._part.find("fills", "fill")) < 2:  # Excel overrides the first two.
            self._part.section("fills", _ORDER).appendChild(new("fill", new("patternFill", patternType="none")))
        return self._index("fills", new("fill", new("patternFill", new("fgColor", rgb=colour), patternType="solid")))

    def _style(self, alignment: list[Element], *, number_format: int = 0, font: int = 0, fill: int = 0) -> int:
        style = self._part.new("xf", *alignment, numFmtId=number_format, fontId=font, fillId=fill, borderId=0, xfId=0)
        applied = {"NumberFormat": number_format, "Font": font, "Fill": fill, "Alignment": alignment}
        for aspect in filter(applied.get, applied):
            style.setAttribute(f"apply{aspect}", "1")
        return self._index("cellXfs", style)

    def _format(self, code: str) -> int:
        if code in _BUILT_IN:
            return _BUILT_IN[code]
        for known in self._part.find("numFmts", "numFmt"):
            if known.getAttribute("formatCode") == code:
                return int(known.getAttribute("numFmtId"))
        # Conditional formats define number formats of their own, from the same series.
        taken = [int(each.getAttribute("numFmtId")) for each in self._part.root.getElementsByTagNameNS("*", "numFmt")]
        number = max([_FIRST_CUSTOM_FORMAT - 1, *taken]) + 1
        self._index("numFmts", self._part.new("numFmt", numFmtId=number, formatCode=code))
        return number

    def _index(self, section_name: str, element: Element) -> int:
        """The element's place in its list. An equal one is reused, so that writing again adds nothing."""
        section = self._part.section(section_name, _ORDER)
        if section_name not in self._listed:
            self._listed[section_name] = {
                child.toxml(): at for at, child in reversed(list(enumerate(children(section))))
            }
        listed, xml = self._listed[section_name], element.toxml()
        if xml not in listed:
            listed[xml] = len(children(section))
            section.appendChild(element)
            section.setAttribute("count", str(listed[xml] + 1))
        return listed[xml]
