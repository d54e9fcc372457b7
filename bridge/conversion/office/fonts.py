"""Which installed font draws each one that a file names."""

import re
from functools import cache

from bridge.installed_fonts import CHINESE_SANS, CHINESE_SERIF, english_name, installed_font
from bridge.language import has_chinese
from bridge.notes import Note, listed, phrase, warning

_SANS_FIRST, _SERIF_FIRST = (*CHINESE_SANS, *CHINESE_SERIF), (*CHINESE_SERIF, *CHINESE_SANS)
# By what a font's name says of its style, those that may stand in for it, the likest first.
_STYLES = {
    "仿宋|fangsong": ("FangSong", "FangSong_GB2312", "STFangsong", *_SERIF_FIRST),
    "楷|kaiti|stkai|-kai": ("KaiTi", "KaiTi_GB2312", "STKaiti", "Kaiti SC", "AR PL UKai CN", *_SERIF_FIRST),
    "标宋|biaosong|中宋": ("STZhongsong", *_SERIF_FIRST),
    "宋|明|simsun|song|mingliu|mincho|serif (?:cjk|sc)": _SERIF_FIRST,
    "^黑体|simhei": ("SimHei", "Heiti SC", *_SANS_FIRST),
    "[\u4e00-\u9fff]|yahei|jhenghei|dengxian|pingfang|heiti|sans (?:cjk|sc)": _SANS_FIRST,
    "dings|symbol|math|emoji|barcode": (),
    "mono|courier|consol": ("Courier New",),
    "times|roman|(?<!sans )serif|cambria|georgia|garamond|book|palatino": ("Times New Roman",),
    "calibri|aptos|narrow": ("Calibri", "Arial"),
    "": ("Arial",),
}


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
        return english_name(name)
    return _stand_in(name) or name


def is_installed(name: str) -> bool:
    return installed_font(name) is not None


@cache
def any_chinese_font() -> str | None:
    return _stand_in("微软雅黑")


def is_a_chinese_font(name: str) -> bool:
    """As far as its name tells."""
    return has_chinese(name) or any_chinese_font() in _alike(name) or name.casefold().startswith(("fz", "st", "hy"))


def _alike(name: str) -> tuple[str, ...]:
    return next(fonts for style, fonts in _STYLES.items() if re.search(style, name.casefold()))


def _stand_in(name: str) -> str | None:
    return next((font.family for font in map(installed_font, _alike(name)) if font), None)
