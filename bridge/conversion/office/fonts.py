"""Which installed font draws each one that a file names."""

import re
import struct
from contextlib import suppress
from functools import cache

from fontTools.ttLib import TTCollection, TTFont, TTLibError

from bridge.font_files import font_files
from bridge.language import has_chinese
from bridge.notes import Note, listed, phrase, warning

_SANS = ("Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Micro Hei", "SimHei")
_SERIF = ("SimSun", "Songti SC", "Noto Serif CJK SC", "Source Han Serif SC", "AR PL UMing CN")
_ARIAL = ("Arial", "Liberation Sans")
# By what a font's name says of its style, those that may stand in for it, the likest first.
_STYLES = {
    "仿宋|fangsong": ("FangSong", "FangSong_GB2312", "STFangsong", *_SERIF, *_SANS),
    "楷|kaiti|stkai|-kai": ("KaiTi", "KaiTi_GB2312", "STKaiti", "Kaiti SC", "AR PL UKai CN", *_SERIF, *_SANS),
    "标宋|biaosong|中宋": ("STZhongsong", *_SERIF, *_SANS),
    "宋|明|simsun|song|mingliu|mincho|serif (?:cjk|sc)": (*_SERIF, *_SANS),
    "^黑体|simhei": ("SimHei", "Heiti SC", *_SANS, *_SERIF),
    "[\u4e00-\u9fff]|yahei|jhenghei|dengxian|pingfang|heiti|sans (?:cjk|sc)": (*_SANS, *_SERIF),
    "dings|symbol|math|emoji|barcode": (),
    "mono|courier|consol": ("Courier New", "Liberation Mono"),
    "times|roman|(?<!sans )serif|cambria|georgia|garamond|book|palatino": ("Times New Roman", "Liberation Serif"),
    "calibri|aptos|narrow": ("Calibri", "Carlito", *_ARIAL),
    "": _ARIAL,
}
# The converter takes these by itself. Their letters are as wide, so no line breaks elsewhere.
_LOOK_ALIKES = {
    "arial": "liberation sans",
    "calibri": "carlito",
    "cambria": "caladea",
    "courier new": "liberation mono",
    "helvetica": "liberation sans",
    "times new roman": "liberation serif",
}
_FAMILY = 1  # The number of that entry in a font's table of names.


class Fonts:
    """For one file. Ask only about the fonts that it prints with, since each that is missing is reported."""

    def __init__(self) -> None:
        self._missing: dict[str, str | None] = {}

    def installed_for(self, name: str) -> str:
        if name and not is_installed(name):
            self._missing[name] = _stand_in(name)
        return nearest_font(name)

    def notes(self) -> list[Note]:
        if not self._missing:
            return []
        fonts = [
            phrase("{name} (as {other})", "{name}（以 {other} 代替）", name=name, other=other) if other else name
            for name, other in self._missing.items()
        ]
        en = "This PC lacks these fonts, so others were used and lines may break elsewhere: {fonts}."
        zh = "这台电脑缺少以下字体，已用其他字体代替，换行位置可能不同：{fonts}。"
        return [warning("missing_fonts", en, zh, fonts=listed(fonts, 8))]


@cache
def nearest_font(name: str) -> str:
    """Under its English name, which is the one that the converter knows."""
    if not name or is_installed(name):
        return _installed().get(name.casefold(), name)
    return _stand_in(name) or name


def is_installed(name: str) -> bool:
    return name.casefold() in _installed() or _LOOK_ALIKES.get(name.casefold()) in _installed()


@cache
def any_chinese_font() -> str | None:
    return _stand_in("微软雅黑")


def is_a_chinese_font(name: str) -> bool:
    """As far as its name tells."""
    return has_chinese(name) or any_chinese_font() in _alike(name) or name.casefold().startswith(("fz", "st", "hy"))


def _alike(name: str) -> tuple[str, ...]:
    return next(fonts for style, fonts in _STYLES.items() if re.search(style, name.casefold()))


def _stand_in(name: str) -> str | None:
    return next((font for font in _alike(name) if font.casefold() in _installed()), None)


@cache
def _installed() -> dict[str, str]:
    """Each family's English name, by its name in any language."""
    found: dict[str, str] = {}
    for path in font_files():
        with suppress(OSError, TTLibError, KeyError, struct.error), path.open("rb") as file:
            is_a_collection = path.suffix.lower() == ".ttc"
            for font in TTCollection(file, lazy=True).fonts if is_a_collection else [TTFont(file, lazy=True)]:
                names = (each.toUnicode("replace") for each in font["name"].names if each.nameID == _FAMILY)
                found |= {name.casefold(): font["name"].getDebugName(_FAMILY) or name for name in names}
    return found
