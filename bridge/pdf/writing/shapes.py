"""The shapes of characters, from the fonts on this PC."""

import threading
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal

from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen, RecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont, TTLibError

from bridge.installed_fonts import CHINESE_SANS, CHINESE_SERIF, InstalledFont, installed_font

Face = Literal["sans", "serif", "bold", "blocks"]
"""In blocks, which is for invisible text, each character is a rectangle. So it needs no font on the PC."""
UNITS_PER_EM = 2000

# A character comes from the first family that has it.
_SANS, _SERIF = ("Arial", "Helvetica", *CHINESE_SANS), ("Times New Roman", *CHINESE_SERIF)
# For rare characters in names, other scripts, and signs such as ticks.
_LAST_RESORTS = (
    *("SimSun-ExtB", "SimSun-ExtG", "Microsoft JhengHei", "Yu Gothic", "Malgun Gothic", "Noto Sans SC"),
    *("Segoe UI Symbol", "DejaVu Sans", "Arial Unicode MS"),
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
    if face == "blocks":
        return _block(UNITS_PER_EM if unicodedata.east_asian_width(character) in "WF" else UNITS_PER_EM // 2)
    families = (*_SERIF, *_SANS) if face == "serif" else (*_SANS, *_SERIF)
    fonts = (installed_font(family, is_bold=face == "bold") for family in (*families, *_LAST_RESORTS))
    with _ONE_AT_A_TIME:
        for font in map(_opened, filter(None, fonts)):
            if font and (glyph := font.getBestCmap().get(ord(character))):
                return _shape(font, glyph)
    return None


def _shape(font: Any, glyph: str) -> Shape:
    glyphs, scale = font.getGlyphSet(), UNITS_PER_EM / font["head"].unitsPerEm
    glyphs[glyph].draw(drawn := DecomposingRecordingPen(glyphs))
    quadratic = Cu2QuPen(outline := RecordingPen(), max_err=1, reverse_direction="glyf" not in font)
    drawn.replay(TransformPen(quadratic, (scale, 0, 0, scale, 0, 0)))
    return Shape(outline, round(glyphs[glyph].width * scale), font["name"].getDebugName(6) or "")


@cache
def _opened(installed: InstalledFont) -> Any:
    """None if it can't be read, or may not be embedded."""
    try:
        font = TTFont(installed.file, fontNumber=installed.index, lazy=True)
        licence = font["OS/2"].fsType if "OS/2" in font else 0
        is_allowed = licence & 0xF != _NO_EMBEDDING and not licence & _ONLY_WHOLE_OR_AS_BITMAPS
        return font if is_allowed and font.getBestCmap() and font.getGlyphSet() else None
    except (OSError, TTLibError, KeyError):
        return None


def _block(width: int) -> Shape:
    """Not empty, since PDFium passes over text that has no extent."""
    outline, height = RecordingPen(), UNITS_PER_EM * 3 // 4
    outline.moveTo((0, 0))
    for corner in ((0, height), (width, height), (width, 0)):
        outline.lineTo(corner)
    outline.closePath()
    return Shape(outline, width, "Blocks")
