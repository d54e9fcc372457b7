"""A paragraph's text, as segments that each know the element and the run that they come from."""

import re
from bisect import bisect
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import Literal, NamedTuple, cast

from lxml import etree

from bridge.ooxml.document_package import children
from bridge.ooxml.drawing_text import EMBEDDED
from bridge.ooxml.symbols import SYMBOL_FONTS, as_drawn, symbol
from bridge.ooxml.xml import Element, local_name
from bridge.word.fields import drawn_at
from bridge.word.markup import VALUE, W, is_on, replace, text_element, value_of
from bridge.word.styles import Styles

Visibility = Literal["shown", "hidden", "deleted", "prompt", "instruction"]

DELETED = ("del", "moveFrom")
NOTE_REFERENCES = ("footnoteReference", "endnoteReference")
ANCHORS = ("txbxContent", "commentReference", *NOTE_REFERENCES, *EMBEDDED)
"""What hangs on a paragraph without being part of its text."""

_NOT_TEXT = frozenset(("pPr", "rPr", "sdtPr", "rt"))
_FIXED_TEXTS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_FIXED_TEXTS |= dict.fromkeys((*ANCHORS, "lastRenderedPageBreak"), "")
MATH_OPENINGS = {"num": "(", "den": "/(", "sup": "^(", "rad": "√("}
_NOT_PLAIN = (
    *(W + name for name in (*DELETED, "sym", "fldChar", "sdt", "ruby", "vanish", "vertAlign", "rStyle")),
    *(W + name for name in _FIXED_TEXTS if name != "lastRenderedPageBreak"),
    *(W + name for name in ("drawing", "pict", "object")),
    *("{*}AlternateContent", "{*}oMath"),
)
_SYMBOL_FONT_SETTINGS = etree.XPath(
    f".//w:rFonts[{' or '.join(f'@w:ascii={font!r}' for font in SYMBOL_FONTS)}]", namespaces={"w": W[1:-1]}
)
_RUN_PROPERTIES = f"{W}rPr"
_RAISED, _LOWERED = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"), str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_TYPED_HEADING = re.compile(
    r"第[一二三四五六七八九十百零〇\d]+[章节節编篇][^。；]{0,30}|[一二三四五六七八九十]+、[^。；，]{1,20}"
)
_LONGEST_HEADING = 80
_CONTENTS_STYLE = re.compile(r"(?i)toc \d|table of figures|WPSOffice手动目录 \d")


class Run:
    def __init__(self, element: Element) -> None:
        self.element = element
        self._settings = {
            setting.tag: setting for child in element if child.tag == _RUN_PROPERTIES for setting in child
        }

    def setting(self, name: str) -> str | None:
        """Its own, such as strike or rStyle, and not what it inherits."""
        found = self._settings.get(W + name)
        return None if found is None else found.get(VALUE, "1")

    @property
    def font(self) -> str:
        """Its own, for Latin letters."""
        fonts = self._settings.get(f"{W}rFonts")
        return "" if fonts is None else fonts.get(f"{W}ascii", "")


class Segment(NamedTuple):
    text: str
    kind: str
    """Its element's name: t for typed text, or tab, br, sym, one of ANCHORS, and so on."""
    element: Element
    run: Run | None
    visibility: Visibility


class Paragraph:
    def __init__(
        self, element: Element, styles: Styles, unshown: Container[Element] = (), earlier: Sequence[Element] = ()
    ) -> None:
        """`unshown` are the texts within fields' instructions. `earlier` are paragraphs that run on into this one."""
        self.element, self.style = element, value_of(element, "pPr/pStyle")
        self._styles, self._unshown, self._earlier = styles, unshown, earlier

    @property
    def heading_level(self) -> int:
        return self._styles.heading_level(self.style, self.setting("pPr/outlineLvl"))

    @property
    def elements(self) -> list[Element]:
        """More than one where a tracked change has deleted the marks between them."""
        return [*self._earlier, self.element]

    @property
    def is_in_contents(self) -> bool:
        """Whether it is an entry of a table of contents."""
        return bool(_CONTENTS_STYLE.fullmatch(self._styles.setting(self.style, "name") or ""))

    def text_and_anchors(self) -> tuple[str, list[Element]]:
        """What is shown of it, and what hangs on it."""
        shown = [segment for segment in self.segments() if segment.visibility == "shown"]
        return "".join(map(shown_text, shown)), [segment.element for segment in shown if segment.kind in ANCHORS]

    def setting(self, path: str) -> str | None:
        """Its own, or its style's."""
        return value_of(self.element, path) or self.inherited(path)

    def inherited(self, path: str) -> str | None:
        return self._styles.setting(self.style, path)

    def segments(self) -> Iterator[Segment]:
        """In order, whether they are shown or not. A text box is one anchor, and has paragraphs of its own."""
        for element in self.elements:
            yield from self._segments(element, None, "shown")

    def _segments(self, parent: Element, run: Run | None, visibility: Visibility) -> Iterator[Segment]:
        for element in children(parent):
            kind = local_name(element)
            if kind in _NOT_TEXT:
                continue
            if kind == "r":
                inner = Run(element)
                is_hidden = visibility == "shown" and self._hides(inner)
                yield from self._segments(element, inner, "hidden" if is_hidden else visibility)
            elif (text := _text_of(element, kind)) is not None:
                is_instruction = visibility == "shown" and element in self._unshown
                yield Segment(text, kind, element, run, "instruction" if is_instruction else visibility)
            elif kind in MATH_OPENINGS:
                yield Segment(MATH_OPENINGS[kind], kind, element, run, visibility)
                yield from self._segments(element, run, visibility)
                yield Segment(")", kind, element, run, visibility)
            elif kind in DELETED:
                yield from self._segments(element, run, "deleted")
            elif len(element):
                yield from self._segments(element, run, "prompt" if shows_prompt(element) else visibility)

    def _hides(self, run: Run) -> bool:
        return is_on(
            run.setting("vanish")
            or self._styles.setting(run.setting("rStyle"), "rPr/vanish")
            or self._styles.setting(self.style, "rPr/vanish")
        )


class EditableText:
    """Segments of typed text as one string, however Word has cut it up into runs."""

    def __init__(self, segments: Iterable[Segment]) -> None:
        segments = [segment for segment in segments if segment.text]
        self.text = "".join(segment.text for segment in segments)
        self._elements = [segment.element for segment in segments]
        self._starts = [0, *accumulate(len(segment.text) for segment in segments)]

    def isolate(self, start: int, end: int) -> list[Element]:
        """The elements that hold `text[start:end]` and no more. One that holds more is split, within its run."""
        first, stop = self._split_at(start), self._split_at(end)
        return self._elements[first:stop]

    def _split_at(self, offset: int) -> int:
        """Gives the index of the element that begins there."""
        at = bisect(self._starts, offset) - 1
        if self._starts[at] == offset:
            return at
        start, end = self._starts[at : at + 2]
        halves = text_element(self.text[start:offset]), text_element(self.text[offset:end])
        replace(self._elements[at], *halves)
        self._elements[at : at + 1] = halves
        self._starts.insert(at + 1, offset)
        return at + 1


def intricate_paragraphs(root: Element, styles: Styles) -> set[Element]:
    """Any other paragraph shows just its t elements, unless its style hides it, and so can be read far more quickly."""
    found = set[Element]()
    for element in chain(root.iter(*_NOT_PLAIN), cast(list[Element], _SYMBOL_FONT_SETTINGS(root))):
        if element.tag != f"{W}rStyle" or styles.setting(element.get(VALUE), "rPr/vanish"):
            found.update(element.iterancestors(f"{W}p"))
    return found


def shown_text(segment: Segment) -> str:
    """With symbols as they are drawn, and raised digits as such, or 10⁶ would be 106."""
    if segment.run is None or segment.kind != "t":
        return segment.text
    text = as_drawn(segment.text, segment.run.font)
    return text.translate(_RAISED) if segment.run.setting("vertAlign") == "superscript" else text


def lowered(text: str) -> str:
    return text.translate(_LOWERED)


def level_of(paragraph: Paragraph, line: str) -> int:
    """As a heading, whether by its style or by its typed number. 0 for body text."""
    return paragraph.heading_level or (1 if _TYPED_HEADING.fullmatch(line) else 0)


def heading_of(paragraph: Paragraph, line: str) -> str:
    """The line, if it is a heading that is short enough to name a place."""
    return line if len(line) <= _LONGEST_HEADING and level_of(paragraph, line) else ""


def shows_prompt(element: Element) -> bool:
    """Whether it is a content control that nobody has filled in."""
    return element.tag == f"{W}sdt" and is_on(value_of(element, "sdtPr/showingPlcHdr"))


def _text_of(element: Element, kind: str) -> str | None:
    """None for an element that only holds others."""
    if kind == "t":
        return element.text or ""
    if kind == "sym":
        return symbol(int(element.get(f"{W}char", "0"), 16), element.get(f"{W}font", ""))
    if kind == "fldChar":
        return drawn_at(element)
    return _FIXED_TEXTS.get(kind)
