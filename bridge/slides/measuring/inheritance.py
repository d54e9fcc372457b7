"""What a shape's text takes from its layout, its master and the theme."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.shapes.base import BaseShape
from pptx.slide import Slide, SlideLayout, SlideMaster

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.slides.measuring.lines import Paragraph, Run, Spacing
from bridge.slides.shapes import placeholder_behind, role_of, role_on_master
from bridge.slides.text import piece_text, pieces_of

POINT = 12_700  # In EMU, the unit of every length in a deck.

_INSETS = {"lIns": 91_440, "rIns": 91_440, "tIns": 45_720, "bIns": 45_720}
_BULLETS = {"buNone": 0, "buChar": 0.7, "buBlip": 1, "buAutoNum": 1.4}  # How wide each is, in ems.
_USUAL_SIZE = 1800
_HUNDRED_PERCENT = 100_000


@dataclass(frozen=True)
class TextStyle:
    """In each list, the first that has a setting decides it."""

    frames: Sequence[Element]
    """The bodyPr of the shape and of the placeholders behind it."""
    lists: Sequence[Element]
    """Each holds lvl1pPr to lvl9pPr."""
    theme: Element | None

    @classmethod
    def of(cls, shape: BaseShape) -> Self:
        """Of a shape on a slide, a layout or a master. For a table, that of its cells."""
        part: Any = shape.part
        page = getattr(part, "slide", None) or getattr(part, "slide_layout", None) or part.slide_master
        return cls.on(page, shape.element)

    @classmethod
    def on(cls, page: Slide | SlideLayout | SlideMaster, shape: Element | None = None) -> Self:
        """Without a shape, that of a new text box."""
        layout = page.slide_layout if isinstance(page, Slide) else page
        master = layout.slide_master if isinstance(layout, SlideLayout) else layout
        shapes = [] if shape is None else [shape]
        lists = xml.find_all(master.part.package.presentation_part.presentation.element, "defaultTextStyle")
        if shape is not None and role_of(shape) and xml.local_name(shape) == "sp":
            behind = (
                None
                if page is layout
                else placeholder_behind(shape, (each.element for each in placeholders_of(layout)))
            )
            shapes += [] if behind is None else [behind]
            kind = role_on_master(shapes[-1])
            shapes += [each.element for each in placeholders_of(master) if role_on_master(each.element) == kind][:1]
            style = f"{kind}Style" if kind in ("title", "body") else "otherStyle"
            lists = [*xml.find_all(master.element, "txStyles", style), *lists]
        frames = [frame for each in shapes for frame in xml.find_all(each, "txBody", "bodyPr")]
        own_lists = [found for each in shapes for found in xml.find_all(each, "txBody", "lstStyle")]
        return cls(frames, [*own_lists, *lists], theme_of(master))

    @property
    def insets(self) -> tuple[int, int]:
        """Left and right together, and top and bottom together."""
        left, right, top, bottom = (int(_number(self.frames, name, usual)) for name, usual in _INSETS.items())
        return left + right, top + bottom

    def frame_setting(self, name: str) -> str | None:
        return setting(self.frames, name)

    def levels(self, level: int) -> list[Element]:
        """The paragraph settings for a level, from 0."""
        return [found for each in self.lists for found in xml.find_all(each, f"lvl{level + 1}pPr")]

    def paragraph(self, element: Element, *, is_bold: bool = False) -> Paragraph:
        """`is_bold` is what a table's style makes of text that does not say."""
        own = xml.find_all(element, "pPr")
        settings = [*own, *self.levels(int(_number(own, "lvl", 0)))]
        defaults = _children(settings[len(own) :], "defRPr")
        pieces = pieces_of(element)
        runs = [self._run(piece_text(piece), [*xml.find_all(piece, "rPr"), *defaults], is_bold) for piece in pieces]
        indent = _number(settings, "indent", 0) / POINT
        bullet = next((name for each in settings for name in map(xml.local_name, each) if name in _BULLETS), "buNone")
        return Paragraph(
            runs or [self._run("", [*xml.find_all(element, "endParaRPr"), *defaults], is_bold)],
            margin=(_number(settings, "marL", 0) + _number(settings, "marR", 0)) / POINT,
            # A bullet hangs in the indent, and pushes the text on where that is too narrow for it.
            first_indent=indent if bullet == "buNone" or not runs else max(indent + runs[0].size * _BULLETS[bullet], 0),
            line_spacing=_spacing(settings, "lnSpc") or Spacing(lines=1),
            before=_spacing(settings, "spcBef") or Spacing(),
            after=_spacing(settings, "spcAft") or Spacing(),
        )

    def _run(self, text: str, settings: Sequence[Element], is_bold: bool) -> Run:
        font = setting(_children(settings, "latin"), "typeface") or "+mn-lt"
        if font.startswith("+") and self.theme is not None:
            role = "majorFont" if font.startswith("+mj") else "minorFont"
            script = "ea" if font.endswith("-ea") else "latin"
            font = setting(xml.find_all(self.theme, "themeElements", "fontScheme", role, script), "typeface") or ""
        fits = (fit for frame in self.frames[:1] for fit in xml.find_all(frame, "normAutofit"))
        bold, scale = setting(settings, "b"), _number(fits, "fontScale", _HUNDRED_PERCENT) / _HUNDRED_PERCENT
        return Run(
            text.upper() if setting(settings, "cap") in ("all", "small") else text,
            _number(settings, "sz", _USUAL_SIZE) / 100 * scale,
            font,
            is_bold if bold is None else bold in ("1", "true"),
            _number(settings, "spc", 0) / 100,
        )


def placeholders_of(page: Slide | SlideLayout | SlideMaster) -> list[BaseShape]:
    return [shape for shape in page.shapes if shape.is_placeholder]


def theme_of(master: SlideMaster) -> Element | None:
    links = (link for link in master.part.rels.values() if link.reltype == RELATIONSHIP_TYPE.THEME)
    return next((_parsed(link.target_part.blob) for link in links), None)


_parsed = lru_cache(maxsize=4)(xml.parse)


def _children(parents: Iterable[Element], name: str) -> list[Element]:
    return [child for parent in parents for child in xml.find_all(parent, name)]


def setting(elements: Iterable[Element], name: str) -> str | None:
    return next((value for each in elements if (value := each.get(name)) is not None), None)


def _number(elements: Iterable[Element], name: str, usual: float) -> float:
    """A share may be written as 90000 or as 90%."""
    value = setting(elements, name) or ""
    try:
        return float(value[:-1]) * 1000 if value.endswith("%") else float(value)
    except ValueError:
        return usual


def _spacing(settings: Sequence[Element], name: str) -> Spacing | None:
    amounts: Iterator[Element] = (amount for each in _children(settings, name) for amount in each)
    if (amount := next(amounts, None)) is None:
        return None
    value = _number([amount], "val", 0)
    return Spacing(points=value / 100) if xml.local_name(amount) == "spcPts" else Spacing(value / _HUNDRED_PERCENT)
