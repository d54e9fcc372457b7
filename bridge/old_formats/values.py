"""Reading the values that several formats spell alike. Lengths are in twentieths of a point."""

import re

from PIL import ImageColor

from bridge.ooxml.xml import Element

ALIGNMENTS = {"center": "center", "right": "right", "end": "right", "justify": "both", "left": "left", "start": "left"}
"""Word's word for each of CSS's and OpenDocument's."""

NUMBER_STYLES = {
    **dict(enumerate(("decimal", "upperRoman", "lowerRoman", "upperLetter", "lowerLetter", "ordinal"))),
    10: "ideographDigital",
    11: "japaneseCounting",
    18: "decimalEnclosedCircle",
    22: "decimalZero",
    23: "bullet",
    27: "decimalEnclosedParen",
    28: "decimalEnclosedCircleChinese",
    30: "ideographTraditional",
    255: "none",
    33: "taiwaneseCounting",
    34: "ideographLegalTraditional",
    35: "taiwaneseCountingThousand",
    37: "chineseCounting",
    38: "chineseLegalSimplified",
    39: "chineseCountingThousand",
}
"""Word's name for each of the numbers that RTF and its XML of 2003 have for a list's style."""

_LENGTH = re.compile(r"(-?\d*\.?\d+) *([a-z]*)")
_UNITS = {"pt": 20, "px": 15, "": 15, "in": 1440, "cm": 567, "mm": 56.7, "pc": 240, "em": 220}
_LONGEST = 31680  # 22 inches, beyond which Word refuses a length.


def attributes(element: Element) -> dict[str, str]:
    """By their names without prefixes."""
    return {str(name).rpartition("}")[2]: str(value) for name, value in element.items()}


def length_of(text: str | None) -> int:
    """Of 2.5cm, 12pt and the like. 0 if it is none."""
    found = _LENGTH.fullmatch((text or "").strip().lower())
    return max(-_LONGEST, min(round(float(found[1]) * _UNITS.get(found[2], 0)), _LONGEST)) if found else 0


def color_of(text: str | None) -> str:
    """Of #f00, red and the like, as FF0000. Empty if it is none."""
    try:
        return bytes(ImageColor.getrgb((text or "").strip())[:3]).hex().upper()
    except ValueError:
        return ""


def heading_level(style_name: str) -> int:
    """0 if it is no heading's."""
    return int(named[1] or 1) if (named := re.fullmatch(r"(?i)(?:heading|标题) ?([1-9])|title", style_name)) else 0


def count_of(text: str | None, default: int = 1) -> int:
    return int(found[0]) if (found := re.match(r"\d{1,9}", (text or "").strip())) else default
