"""How wide a character is: by its real font where this PC has it, and else by a generous estimate."""

import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from PIL import ImageFont

from bridge.font_files import font_files

_EM = 1000
_MOST_FACES = 4  # Of a collection. The later ones are regional variants.
_UPRIGHT = {"regular": False, "book": False, "normal": False, "roman": False, "bold": True}
_SAME_WIDTHS = {
    "arial": "liberation sans",
    "helvetica": "liberation sans",
    "calibri": "carlito",
    "cambria": "caladea",
    "times new roman": "liberation serif",
    "courier new": "liberation mono",
    "微软雅黑": "microsoft yahei",
    "等线": "dengxian",
    "宋体": "simsun",
    "黑体": "simhei",
    "楷体": "kaiti",
    "仿宋": "fangsong",
}
# A missing font may be replaced by any other, so these are as wide as the widest usual ones, such as Verdana.
_ESTIMATES = {
    **dict.fromkeys(" .,:;'|ijlI", 0.34),
    **dict.fromkeys("()[]-/!frt", 0.42),
    **dict.fromkeys("cksvxyz", 0.58),
    **dict.fromkeys("mwMW%@&#+=<>~—…", 1.0),
}
_CAPITAL, _OTHER, _BOLDER = 0.77, 0.64, 1.14
_LAST_LATIN = "\u024f"


@lru_cache(maxsize=20_000)
def width_in_ems(char: str, family: str, is_bold: bool) -> float:
    if unicodedata.combining(char):
        return 0
    if is_full_width(char):
        return 1.3 if unicodedata.category(char) == "So" else 1  # An emoji is wider than a Chinese character.
    if (char <= _LAST_LATIN or unicodedata.category(char)[0] == "P") and (font := _font(family.lower(), is_bold)):
        return font.getlength(char) / _EM
    is_symbol = char > _LAST_LATIN and not char.isalpha()
    estimate = _ESTIMATES.get(char, 1 if is_symbol else _CAPITAL if char.isupper() else _OTHER)
    return estimate * _BOLDER if is_bold else estimate


def is_full_width(char: str) -> bool:
    return unicodedata.east_asian_width(char) in "WF"


@cache
def _font(family: str, is_bold: bool) -> ImageFont.FreeTypeFont | None:
    for name in (family, _SAME_WIDTHS.get(family, "")):
        if found := _installed().get((name, is_bold)):
            return _opened(*found)
    return None


@cache
def _installed() -> dict[tuple[str, bool], tuple[Path, int]]:
    """By family and boldness: the file, and the face in it."""
    faces: dict[tuple[str, bool], tuple[Path, int]] = {}
    for file in font_files():
        with suppress(OSError):  # The collection has no more faces, or the file is no font.
            for index in range(_MOST_FACES if file.suffix.lower() == ".ttc" else 1):
                family, style = _opened(file, index).getname()
                if family and (is_bold := _UPRIGHT.get(str(style).lower())) is not None:
                    faces.setdefault((family.lower(), is_bold), (file, index))
    return faces


def _opened(file: Path, index: int) -> ImageFont.FreeTypeFont:
    return ImageFont.FreeTypeFont(file, _EM, index, layout_engine=ImageFont.Layout.BASIC)
