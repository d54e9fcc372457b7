"""Breaking a paragraph into lines, as PowerPoint would or a little sooner. Lengths are in points."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from bridge.language import has_chinese
from bridge.slides.measuring.fonts import is_full_width, width_in_ems

LINE_HEIGHT = 1.22  # PowerPoint's single spacing, whatever the font.

_SAFETY = 1.02  # Programs round each glyph in their own way.
_BETWEEN_SCRIPTS = 0.35  # LibreOffice and WPS set Latin text off from Chinese.
_TAB = 72
_WIDE_IN_CHINESE = "“”‘’—…·×÷°±"
_CHINESE = r"\u2e80-\ud7ff\uf900-\uffef\U0001f000-\U0003ffff"
_OPENING, _CLOSING = "（《〈「『【〔“‘￥(", "，。、；：！？）》〉」』】〕”’％…,.;:!?)%"
_LATIN = rf"-?[^ \n\-{_CHINESE}“]+(?:-(?!\d))?"
# A line may end after a space or a hyphen, or beside a Chinese character; never after an opening mark or before a
# closing one. LibreOffice also keeps Latin text with a Chinese closing mark before it.
_WORD = re.compile(
    rf"\n|[{_OPENING}]*(?:[{_CHINESE}]|{_LATIN}|[^\n])(?:[{_CLOSING}]|(?<=[，。、；：！？）》”]){_LATIN})* *"
)


@dataclass(frozen=True)
class Run:
    text: str
    size: float
    font: str
    is_bold: bool = False
    letter_spacing: float = 0


@dataclass(frozen=True)
class Spacing:
    """A number of lines or of points. The other is 0."""

    lines: float = 0
    points: float = 0

    def at(self, size: float) -> float:
        return self.points + self.lines * size * LINE_HEIGHT


@dataclass(frozen=True)
class Paragraph:
    """A `scale` multiplies the size of its letters, and leaves its indents."""

    runs: Sequence[Run]
    """An empty paragraph has an empty one, for its size."""
    margin: float
    first_indent: float
    line_spacing: Spacing
    before: Spacing
    after: Spacing

    @cached_property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)

    @cached_property
    def size(self) -> float:
        return max(run.size for run in self.runs)

    def height(self, width: float, scale: float = 1) -> float:
        """With the space before and after it."""
        return self.height_of(len(self.line_ends(width, scale)), scale)

    def height_of(self, lines: int, scale: float = 1) -> float:
        size = self.size * scale
        return self.before.at(size) + lines * self.line_spacing.at(size) + self.after.at(size)

    def width(self, scale: float = 1) -> float:
        """Of its longest line, if nothing wraps."""
        return self._longest(re.finditer(".+", self.text), scale)

    def widest_word(self, scale: float = 1) -> float:
        return self._longest(_WORD.finditer(self.text), scale)

    def line_ends(self, width: float, scale: float = 1) -> list[int]:
        """Places in `text`."""
        ends: list[int] = []
        start = 0

        def overflows(end: int) -> bool:
            room = width - self.margin - (0 if ends else self.first_indent)
            return (self._offsets[end] - self._offsets[start]) * scale > room

        for word in _WORD.finditer(self.text):
            if word[0] == "\n":
                ends.append(start := word.end())
                continue
            end = word.start() + len(word[0].rstrip(" "))
            if overflows(end) and word.start() > start:
                ends.append(start := word.start())
            if overflows(end):  # A word that is longer than a line is cut anywhere.
                for at in range(start + 1, end):
                    if overflows(at + 1):
                        ends.append(start := at)
        return [*ends, len(self.text)]

    def _longest(self, pieces: Iterator[re.Match[str]], scale: float) -> float:
        widths = (self._offsets[each.start() + len(each[0].rstrip())] - self._offsets[each.start()] for each in pieces)
        return self.margin + max(self.first_indent, 0) + max(widths, default=0) * scale

    @cached_property
    def _offsets(self) -> list[float]:
        """How far along one endless line each character starts."""
        return list(accumulate(self._widths(), initial=0))

    def _widths(self) -> Iterator[float]:
        is_chinese, was_wide = has_chinese(self.text), None
        for run in self.runs:
            for char in run.text:
                is_wide = is_chinese and (char in _WIDE_IN_CHINESE or is_full_width(char))
                ems = 1 if is_wide and char in _WIDE_IN_CHINESE else width_in_ems(char, run.font, run.is_bold)
                if was_wide is not None and is_wide != was_wide:
                    ems += _BETWEEN_SCRIPTS
                was_wide = is_wide
                yield _TAB if char == "\t" else ems * run.size * _SAFETY + run.letter_spacing
