"""How wide a character is: by its real font where this PC has it, and else by a generous estimate."""

import unicodedata
from contextlib import suppress
from functools import cache, lru_cache

from PIL import ImageFont

from bridge.installed_fonts import installed_font

_EM = 1000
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
    if (char <= _LAST_LATIN or unicodedata.category(char)[0] == "P") and (font := _font(family, is_bold)):
        return font.getlength(char) / _EM
    is_symbol = char > _LAST_LATIN and not char.isalpha()
    estimate = _ESTIMATES.get(char, 1 if is_symbol else _CAPITAL if char.isupper() else _OTHER)
    return estimate * _BOLDER if is_bold else estimate


def is_full_width(char: str) -> bool:
    return unicodedata.east_asian_width(char) in "WF"


@cache
def _font(family: str, is_bold: bool) -> ImageFont.FreeTypeFont | None:
    if (font := installed_font(family, is_bold=is_bold)) and font.is_bold == is_bold:
        with suppress(OSError):  # It is damaged, or has only bitmaps.
            return ImageFont.FreeTypeFont(font.file, _EM, font.index, layout_engine=ImageFont.Layout.BASIC)
    return None
