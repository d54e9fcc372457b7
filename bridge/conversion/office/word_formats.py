"""The formats of Chinese documents that the converter passes over, said again in terms that it knows."""

from collections.abc import Iterator
from functools import cache

from bridge.conversion.office.fonts import Fonts, nearest_font
from bridge.language import has_chinese
from bridge.ooxml.xml import Element
from bridge.word.file import WordFile
from bridge.word.markup import W, find, find_every, is_on, value_of, w
from bridge.word.paragraphs import Paragraph, Run
from bridge.word.properties import properties_of, set_property

_IN_CHARACTERS = {
    "firstLineChars": "firstLine",
    "hangingChars": "hanging",
    "leftChars": "left",
    "startChars": "left",
    "rightChars": "right",
    "endChars": "right",
}
_USUAL_CHINESE_FONT, _USUAL_HALF_POINTS = "宋体", "20"


class Formats:
    def __init__(self, file: WordFile, fonts: Fonts) -> None:
        self._fonts = fonts
        sheet = next(map(file.package.xml, file.linked("styles").values()), w("styles"))
        self._styles = {style.get(f"{W}styleId"): style for style in find_every(sheet, "style")}
        self._defaults = find_every(sheet, "docDefaults/*")
        usual = (
            name
            for name, each in self._styles.items()
            if is_on(each.get(f"{W}default")) and each.get(f"{W}type") == "paragraph"
        )
        self._usual_style = next(usual, None)
        self._themes = [file.package.xml(part) for part in file.linked("theme").values()]
        self._theme_font = cache(self._font_in_theme)

    def spell_out(self, paragraph: Paragraph) -> None:
        inherited = [*self._with_bases(paragraph.style or self._usual_style), *self._defaults]
        texts: dict[Run, str] = {}
        for segment in paragraph.segments():
            if segment.run and segment.text:
                texts[segment.run] = texts.get(segment.run, "") + segment.text
        holders = {run: [run.element, *self._with_bases(run.setting("rStyle")), *inherited] for run in texts}
        for run, text in texts.items():
            self._name_fonts(run.element, text, holders[run])
        size = _setting(next(iter(holders.values()), inherited), "rPr/sz", "val") or _USUAL_HALF_POINTS
        if size.isdecimal():
            _indent_in_twips(paragraph.element, [paragraph.element, *inherited], twips_per_character=int(size) * 10)

    def _with_bases(self, name: str | None) -> list[Element]:
        found: list[Element] = []
        while (style := self._styles.get(name)) is not None and style not in found:
            found.append(style)
            name = value_of(style, "basedOn")
        return found

    def _name_fonts(self, run: Element, text: str, holders: list[Element]) -> None:
        """Only a font that the run has characters for is looked up, so that no other is reported missing."""
        latin, chinese = self._font_of(holders, "ascii"), self._font_of(holders, "eastAsia") or _USUAL_CHINESE_FONT
        if has_chinese(text) or not (text.isascii() or any(char.isalnum() for char in text)):
            chinese = self._fonts.installed_for(chinese) if has_chinese(text) else nearest_font(chinese)
        else:
            chinese = ""
        is_used = any(char.isalnum() and not has_chinese(char) for char in text)
        latin = self._fonts.installed_for(latin) if is_used else nearest_font(latin)
        names = {"ascii": latin, "hAnsi": latin, "eastAsia": chinese}
        set_property(properties_of(run), w("rFonts", **{script: name for script, name in names.items() if name}))

    def _font_of(self, holders: list[Element], script: str) -> str:
        for fonts in _settings(holders, "rPr/rFonts"):
            if in_theme := fonts.get(f"{W}{script}Theme"):
                return self._theme_font(in_theme)
            if name := fonts.get(W + script):
                return name
        return ""

    def _font_in_theme(self, role: str) -> str:
        """Such as minorEastAsia or majorHAnsi."""
        paths = ("{*}ea", "{*}font[@script='Hans']") if role.endswith("EastAsia") else ("{*}latin",)
        schemes = (each for theme in self._themes for each in theme.iter(f"{{*}}{role[:5]}Font"))
        names = (font.get("typeface") for scheme in schemes for path in paths for font in scheme.findall(path))
        return next(filter(None, names), "")


def _indent_in_twips(paragraph: Element, holders: list[Element], twips_per_character: int) -> None:
    """An indent in hundredths of a character takes the place of one in twips."""
    given = {name: int(float(_setting(holders, "pPr/ind", name) or 0)) for name in _IN_CHARACTERS}
    twips = {_IN_CHARACTERS[name]: count * twips_per_character // 100 for name, count in given.items() if count}
    if not twips:
        return
    if "hanging" in twips:  # In characters, the left indent is that of the first line.
        twips["left"] = twips.get("left", 0) + twips["hanging"]
    names = ("left", "right", *(() if twips.keys() & {"firstLine", "hanging"} else ("firstLine", "hanging")))
    own = {name: value for name in names if (value := _setting([paragraph], "pPr/ind", name))}
    set_property(properties_of(paragraph), w("ind", **(own | twips)))


def _settings(holders: list[Element], path: str) -> Iterator[Element]:
    return (found for holder in holders if (found := find(holder, path)) is not None)


def _setting(holders: list[Element], path: str, attribute: str) -> str | None:
    """From the first that has it."""
    return next(filter(None, (each.get(W + attribute) for each in _settings(holders, path))), None)
