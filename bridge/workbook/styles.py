"""Adding cell styles to a workbook's own, which keep their numbers."""

from dataclasses import dataclass
from functools import cache

from bridge.cells.number_formats import BUILT_IN
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.workbook.worksheet import MAIN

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
    """A style is given by its number, which is how a cell refers to it."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._indexes: dict[str, dict[bytes, int]] = {}
        # These are asked for with every cell.
        self.plain, self.changed = cache(self._plain), cache(self._changed)
        self.number_format, self.is_locked = cache(self._number_format), cache(self._is_locked)

    def highlighted(self, style: int) -> int:
        return self.changed(style, Format(fill=_HIGHLIGHT))

    def header(self) -> int:
        usual = [
            each for font in self._all("fonts")[:1] for name in ("sz", "name") for each in xml.find_all(font, name)
        ]
        font = self._index("fonts", MAIN("font", MAIN("b"), *map(xml.copy, usual)))
        alignment = MAIN("alignment", vertical="center", wrapText=1)
        return self._style([alignment], font=font, fill=self._fill(_HEADER_FILL))

    def _plain(self, number_format: str, wraps: bool = False) -> int:
        alignment = [MAIN("alignment", wrapText=1)] if wraps else []
        return self._style(alignment, number_format=self._format_id(number_format))

    def _changed(self, style: int, change: Format) -> int:
        own = xml.copy(self._element(style))
        if change.number_format is not None:
            xml.set_attributes(own, numFmtId=self._format_id(change.number_format), applyNumberFormat=1)
        if change.bold is not None:
            font = xml.copy((self._all("fonts") or [MAIN("font")])[int(own.get("fontId") or 0)])
            xml.remove(xml.find_all(font, "b"))
            if change.bold:
                font.insert(0, MAIN("b"))
            xml.set_attributes(own, fontId=self._index("fonts", font), applyFont=1)
        if change.fill is not None:
            xml.set_attributes(own, fillId=self._fill(change.fill) if change.fill else 0, applyFill=1)
        return self._index("cellXfs", own)

    def _number_format(self, style: int) -> str:
        """A built-in format is given by one of the same meaning, or as 0 if it is just some number's."""
        codes = BUILT_IN | {number: code for code, number in _BUILT_IN.items()} | self._custom_formats()
        return codes.get(int(self._element(style).get("numFmtId") or 0), "0")

    def _is_locked(self, style: int) -> bool:
        return all(each.get("locked") not in ("0", "false") for each in self._element(style))

    def _element(self, style: int) -> Element:
        styles = self._all("cellXfs")
        return styles[style] if style < len(styles) else MAIN("xf")

    def _all(self, section: str) -> list[Element]:
        return xml.find_all(self._root, section, "*")

    def _custom_formats(self) -> dict[int, str]:
        return {int(xml.required(each, "numFmtId")): each.get("formatCode", "") for each in self._all("numFmts")}

    def _fill(self, colour: str) -> int:
        fills = xml.find_or_insert(self._root, "fills", _ORDER)
        while len(fills) < 2:  # Excel overrides the first two.
            fills.append(MAIN("fill", MAIN("patternFill", patternType="none")))
        return self._index("fills", MAIN("fill", MAIN("patternFill", MAIN("fgColor", rgb=colour), patternType="solid")))

    def _style(self, alignment: list[Element], *, number_format: int = 0, font: int = 0, fill: int = 0) -> int:
        style = MAIN("xf", *alignment, numFmtId=number_format, fontId=font, fillId=fill, borderId=0, xfId=0)
        for aspect, given in {
            "NumberFormat": number_format,
            "Font": font,
            "Fill": fill,
            "Alignment": alignment,
        }.items():
            if given:
                style.set(f"apply{aspect}", "1")
        return self._index("cellXfs", style)

    def _format_id(self, code: str) -> int:
        if code in _BUILT_IN:
            return _BUILT_IN[code]
        for number, known in self._custom_formats().items():
            if known == code:
                return number
        # Conditional formats define number formats of their own, from the same series.
        taken = [int(xml.required(each, "numFmtId")) for each in self._root.iter("{*}numFmt")]
        number = max([_FIRST_CUSTOM_FORMAT - 1, *taken]) + 1
        self._index("numFmts", MAIN("numFmt", numFmtId=number, formatCode=code))
        return number

    def _index(self, section_name: str, element: Element) -> int:
        """The element's place in its list. An equal one is reused, so that writing again adds nothing."""
        section = xml.find_or_insert(self._root, section_name, _ORDER)
        if section_name not in self._indexes:
            self._indexes[section_name] = {}
            for at, child in enumerate(section):
                self._indexes[section_name].setdefault(xml.canonical(child), at)
        indexes, key = self._indexes[section_name], xml.canonical(element)
        if key not in indexes:
            indexes[key] = len(section)
            section.append(element)
            section.set("count", str(len(section)))
        return indexes[key]


def plain_styles() -> Element:
    """For a workbook that has no styles."""
    return MAIN(
        "styleSheet",
        MAIN("fonts", MAIN("font", MAIN("sz", val=11), MAIN("name", val="Calibri"))),
        MAIN("borders", MAIN("border")),
        MAIN("cellStyleXfs", MAIN("xf")),
        MAIN("cellXfs", MAIN("xf")),
    )
