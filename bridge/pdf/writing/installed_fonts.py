"""The shapes of characters, from the fonts on this PC."""

import threading
from dataclasses import dataclass
from fnmatch import filter as matching
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen, RecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTCollection, TTFont, TTLibError

from bridge.font_files import font_files

Face = Literal["sans", "serif", "bold"]
UNITS_PER_EM = 2000

# Files as Windows, Linux and macOS name them. A character comes from the first that has it.
_FILES: dict[Face, tuple[str, ...]] = {
    "sans": (
        *("arial.ttf", "liberationsans-regular.ttf", "helvetica.ttc"),
        *("msyh.tt?", "simhei.ttf", "notosans*cjk*-regular.*", "notosanssc*", "sourcehansans*-regular.*"),
        *("hiragino sans gb.ttc", "stheiti*", "wqy-*", "droidsansfallback*"),
    ),
    "serif": (
        *("times.ttf", "liberationserif-regular.ttf", "times new roman.ttf"),
        *("simsun.tt?", "notoserif*cjk*-regular.*", "notoserifsc*", "sourcehanserif*-regular.*", "songti.ttc"),
    ),
    "bold": (
        *("arialbd.ttf", "liberationsans-bold.ttf", "arial bold.ttf"),
        *("msyhbd.tt?", "notosans*cjk*-bold.*", "sourcehansans*-bold.*"),
    ),
}
# For rare characters in names, other scripts, and signs such as ticks.
_LAST_RESORTS = (
    "simsun?*.ttf",
    "msjh.tt?",
    "yugothr.ttc",
    "malgun.ttf",
    "seguisym.ttf",
    "dejavusans.ttf",
    "arial uni*",
)
_NO_EMBEDDING, _ONLY_WHOLE_OR_AS_BITMAPS = 0x0002, 0x0300  # The font's licence, in its fsType.
_ONE_AT_A_TIME = threading.Lock()  # A font reads its file as it is asked.


@dataclass(frozen=True)
class Shape:
    outline: RecordingPen
    """In the quadratic curves of TrueType, whichever the font has."""
    width: int
    font_name: str


@lru_cache(maxsize=8192)
def shape_of(character: str, face: Face) -> Shape | None:
    patterns = dict.fromkeys([*_FILES[face], *_FILES["sans"], *_FILES["serif"], *_LAST_RESORTS])
    with _ONE_AT_A_TIME:
        for name in (name for pattern in patterns for name in matching(_files_by_name(), pattern)):
            if (font := _opened(_files_by_name()[name])) and (glyph := font.getBestCmap().get(ord(character))):
                return _shape(font, glyph)
    return None


def _shape(font: Any, glyph: str) -> Shape:
    glyphs, scale = font.getGlyphSet(), UNITS_PER_EM / font["head"].unitsPerEm
    glyphs[glyph].draw(drawn := DecomposingRecordingPen(glyphs))
    quadratic = Cu2QuPen(outline := RecordingPen(), max_err=1, reverse_direction="glyf" not in font)
    drawn.replay(TransformPen(quadratic, (scale, 0, 0, scale, 0, 0)))
    return Shape(outline, round(glyphs[glyph].width * scale), font["name"].getDebugName(6) or "")


@cache
def _opened(file: Path) -> Any:
    """None if it can't be read, or may not be embedded."""
    try:
        fonts = TTCollection(file, lazy=True).fonts if file.suffix.lower() == ".ttc" else [TTFont(file, lazy=True)]
        font = max(fonts, key=_suitability)
        licence = font["OS/2"].fsType if "OS/2" in font else 0
        is_allowed = licence & 0xF != _NO_EMBEDDING and not licence & _ONLY_WHOLE_OR_AS_BITMAPS
        return font if is_allowed and font.getBestCmap() and font.getGlyphSet() else None
    except (OSError, TTLibError, KeyError):
        return None


def _suitability(font: Any) -> tuple[bool, bool]:
    """A collection may have a font for each region, and for each weight."""
    return "SC" in (font["name"].getDebugName(1) or "").split(), font["name"].getDebugName(2) == "Regular"


@cache
def _files_by_name() -> dict[str, Path]:
    return {file.name.lower(): file for file in font_files()}
