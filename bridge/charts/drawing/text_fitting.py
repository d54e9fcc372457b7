"""Fitting text into a width. The reader's fonts are unknown, so widths are generous estimates."""

import re
import unicodedata
from bisect import bisect_right
from itertools import accumulate

from bridge.charts.wording import one_line

SIZE = 12
LINE = 16
_EMS = {**dict.fromkeys(" .,:;'!|iljI", 0.3), **dict.fromkeys("()[]-/frt", 0.4), **dict.fromkeys("mwMW%@…", 0.95)}
# A line may end after a space or a hyphen, or at a Chinese character that no closing mark follows.
_WORD = re.compile(r"[\u2e80-\uffef][，。、；：！？）”》]* ?|[^ \-\u2e80-\uffef]*[ \-]|[^ \-\u2e80-\uffef]+")


def width_of(text: str, size: float = SIZE) -> float:
    return sum(map(_ems, text)) * size


def clipped(text: str, room: float, size: float = SIZE) -> str:
    """Shortened in the middle, since long names tend to differ at their ends."""
    text = one_line(text)
    if width_of(text, size) <= room:
        return text
    half = (room - width_of("…", size)) / 2
    return f"{text[: _fitting(text, half, size)]}…{text[len(text) - _fitting(text[::-1], half, size) :]}"


def wrapped(text: str, room: float, most_lines: int = 2, size: float = SIZE) -> list[str]:
    text = one_line(text)
    if most_lines == 1 or width_of(text, size) <= room:
        return [clipped(text, room, size)]
    fitting = _fitting(text, room, size)
    end = max((word.end() for word in _WORD.finditer(text[: fitting + 2]) if word.end() <= fitting), default=fitting)
    return [text[:end].rstrip(), *wrapped(text[end:], room, most_lines - 1, size)]


def fits(text: str, room: float) -> bool:
    """Whole, on two lines, and with no word broken."""
    words = _WORD.findall(one_line(text))
    is_whole = "".join(wrapped(text, room)).replace(" ", "") == "".join(words).replace(" ", "")
    return is_whole and all(width_of(word.strip()) <= room for word in words)


def _fitting(text: str, room: float, size: float) -> int:
    return bisect_right(list(accumulate(map(_ems, text[:500]))), room / size)


def _ems(char: str) -> float:
    if unicodedata.east_asian_width(char) in "WF":
        return 1
    return _EMS.get(char, 0.72 if char.isupper() else 0.58)
