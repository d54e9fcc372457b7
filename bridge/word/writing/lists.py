"""Word's own list numbering, so that a list renumbers itself when it is edited."""

from bridge.render.structure import Marker
from bridge.word.markup import Element, w

INDENT = 420
_LEVELS = range(9)
_FORMATS: dict[Marker, str] = {"bullet": "bullet", "number": "decimal", "letter": "upperLetter"}
_BULLETS = "•◦▪"


class Numbering:
    def __init__(self) -> None:
        self.root = w("numbering", *(_definition(at, marker) for at, marker in enumerate(_FORMATS)))

    def begin(self, marker: Marker, depth: int, start: int) -> Element:
        """What marks a paragraph as an item of a new list."""
        number, level = len(self.root), min(depth, _LEVELS[-1])
        definition = w("abstractNumId", val=list(_FORMATS).index(marker))
        self.root.append(w("num", definition, restart(level, start), numId=number))
        return w("numPr", w("ilvl", val=level), w("numId", val=number))


def restart(level: object, start: object) -> Element:
    """Without it, lists that share a definition count on from one another."""
    return w("lvlOverride", w("startOverride", val=start), ilvl=level)


def _definition(number: int, marker: Marker) -> Element:
    levels = (
        w(
            "lvl",
            w("start", val=1),
            w("numFmt", val=_FORMATS[marker]),
            w("lvlText", val=_BULLETS[level % len(_BULLETS)] if marker == "bullet" else f"%{level + 1}."),
            w("lvlJc", val="left"),
            w("pPr", w("ind", left=INDENT * (level + 1), hanging=INDENT)),
            w("rPr", w("rFonts", ascii="Arial", hAnsi="Arial", hint="default")) if marker == "bullet" else None,
            ilvl=level,
        )
        for level in _LEVELS
    )
    return w("abstractNum", w("multiLevelType", val="multilevel"), *levels, abstractNumId=number)
