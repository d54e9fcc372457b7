"""The fonts on this PC, by the name of their family in any language."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from fontTools.ttLib import TTFont
from fontTools.ttLib.sfnt import readTTCHeader

# The usual families of Windows, macOS and Linux, the best first.
CHINESE_SANS = (
    *("Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Micro Hei", "SimHei"),
    *("Hiragino Sans GB", "Heiti SC", "Source Han Sans CN", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
)
CHINESE_SERIF = ("SimSun", "Songti SC", "Noto Serif CJK SC", "Source Han Serif SC", "AR PL UMing CN")

# Their letters are as wide as those of the font that they stand for, so no line breaks elsewhere.
_LOOK_ALIKES = {
    "arial": "liberation sans",
    "calibri": "carlito",
    "cambria": "caladea",
    "courier new": "liberation mono",
    "helvetica": "liberation sans",
    "times new roman": "liberation serif",
}
_ENDINGS = (".ttf", ".ttc", ".otf", ".otc")
_FAMILY, _STYLE = 1, 2  # The numbers of those entries in a font's table of names.


@dataclass(frozen=True)
class InstalledFont:
    family: str
    """In English."""
    is_bold: bool
    is_italic: bool
    file: Path
    index: int
    """Its place in a file that is a collection."""


def installed_font(family: str, *, is_bold: bool = False) -> InstalledFont | None:
    """The font of that family or of its look-alike, upright and of that weight if there is such a one."""
    name = family.casefold()
    fonts = _by_family().get(name) or _by_family().get(_LOOK_ALIKES.get(name, ""), [])
    return min(fonts, key=lambda font: (font.is_italic, font.is_bold != is_bold), default=None)


def english_name(family: str) -> str:
    """SimSun for 宋体. A family that is not installed keeps its name."""
    fonts = _by_family().get(family.casefold())
    return fonts[0].family if fonts else family


@cache
def _by_family() -> dict[str, list[InstalledFont]]:
    found: dict[str, list[InstalledFont]] = {}
    for file in (file for folder in _folders() for file in sorted(folder.rglob("*"))):
        if file.suffix.lower() in _ENDINGS:
            with suppress(Exception):  # A damaged font fails in many ways, and must not hide the others.
                for index, names in enumerate(_tables_of_names(file)):
                    font = _described(names, file, index)
                    families = (entry.toUnicode("replace") for entry in names.names if entry.nameID == _FAMILY)
                    for family in set(map(str.casefold, families)):
                        found.setdefault(family, []).append(font)
    return found


def _folders() -> list[Path]:
    home = Path.home()
    if sys.platform == "win32":
        # A user who is no administrator installs fonts in a folder of their own.
        own = [home / "AppData" / data / "Microsoft/Windows/Fonts" for data in ("Local", "Roaming")]
        return [Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"), *own]
    if sys.platform == "darwin":
        return [Path("/System/Library/Fonts"), Path("/Library/Fonts"), home / "Library/Fonts"]
    return [Path("/usr/share/fonts"), Path("/usr/local/share/fonts"), home / ".local/share/fonts", home / ".fonts"]


def _tables_of_names(file: Path) -> Iterator[Any]:
    with file.open("rb") as stream:
        is_a_collection = stream.read(4) == b"ttcf"  # Some are named .ttf.
        for index in range(readTTCHeader(stream).numFonts if is_a_collection else 1):
            yield TTFont(stream, fontNumber=index, lazy=True)["name"]


def _described(names: Any, file: Path, index: int) -> InstalledFont:
    style = (names.getDebugName(_STYLE) or "").lower()
    is_italic = "italic" in style or "oblique" in style
    return InstalledFont(names.getDebugName(_FAMILY) or file.stem, "bold" in style, is_italic, file, index)
