"""A page's letters, gathered into pieces."""

import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from bridge.language import well_formed
from bridge.passages.text import CJK
from bridge.pdf.geometry import Box, Piece, around, upright

_HYPHEN_AT_LINE_END = {"\x02": "-", "\ufffe": "-"}
# Ligatures, and the radicals that some fonts give for the characters that look like them.
_STAND_INS = re.compile("[\u2f00-\u2fdf\ufb00-\ufb06]")
_RADICALS = str.maketrans(
    "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻥⻦⻨⻩⻬⻮⻰", "民西见角贝车长门青韦页风飞食马鱼鸟麦黄齐齿龙"
)
_BULLET = re.compile("^[\uf000-\uf0ff]")  # Word takes them from symbol fonts.
_CHINESE = re.compile(f"[{CJK}]")
# By how many of its neighbours are Chinese, which is stretched to fill a line, and set a little apart from digits.
_NARROWEST_SPACES = (-math.inf, 0.4, 0.15)
_INFERRED = "\t"
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_WIDEST_GAP, _WIDEST_SPACE = 0.6, 1.3  # In heights of the text.
_SAMPLED = 7


class Letter(NamedTuple):
    text: str
    box: Box
    space: str
    """What comes before it: a space that is in the file, one that PDFium inferred, or nothing."""


def letters_by_angle(text: pdfium.PdfTextPage) -> dict[int, list[Letter]]:
    letters: dict[int, list[Letter]] = {}
    handle, rectangle, matrix, space = text.raw, raw.FS_RECTF(), raw.FS_MATRIX(), ""
    for index in range(text.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        if character.isspace() or character == "\0":
            space = space or (_INFERRED if raw.FPDFText_IsGenerated(handle, index) else " ")
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, rectangle)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        # To the nearest 15°, as the lines of a recognised scan are never quite level.
        angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360
        box = upright((rectangle.left, rectangle.bottom, rectangle.right, rectangle.top), angle)
        letters.setdefault(angle, []).append(Letter(_HYPHEN_AT_LINE_END.get(character, character), box, space))
        space = ""
    return letters


def is_garbled(text: pdfium.PdfTextPage) -> bool:
    """A font need not say which characters its shapes are."""
    sample = range(0, text.count_chars(), _SAMPLED)
    return sum(raw.FPDFText_HasUnicodeMapError(text.raw, index) == 1 for index in sample) > len(sample) / 3


def pieces_of(letters: list[Letter], walls: list[Box]) -> Iterator[Piece]:
    """`walls` are a table's upright rules, which part even letters that are close."""
    start = 0
    for end in range(1, len(letters) + 1):
        if end == len(letters) or _is_parted(letters[end - 1].box, letters[end], walls):
            yield Piece(_text(letters[start:end]), around(letter.box for letter in letters[start:end]), start)
            start = end


def _is_parted(last: Box, letter: Letter, walls: list[Box]) -> bool:
    box, height = letter.box, max(last.height, letter.box.height)
    widest = height * (_WIDEST_SPACE if letter.space == " " else _WIDEST_GAP)
    if letter.text.isascii():  # A typewriter's space is as wide as its letters.
        widest = max(widest, min(last.width, box.width) * 1.1)
    if not (-height <= box.left - last.right <= widest and last.is_level_with(box)):
        return True
    start, end, y = last.x, box.x, box.y
    return any(start < left < end and top <= y <= bottom for left, top, _, bottom in walls)


def _text(letters: list[Letter]) -> str:
    usual, texts = letters[0].box, [letters[0].text]
    gaps = [(letter.box.left - last.box.right) / (letter.box.height or 1) for last, letter in pairwise(letters)]
    stretch = max(0, median_low(gaps or [0]))
    for (text, box, space), gap in zip(letters[1:], gaps, strict=True):
        if space == _INFERRED:
            space = " " if gap - stretch >= _NARROWEST_SPACES[len(_CHINESE.findall(texts[-1] + text))] else ""
        # Or a footnote's mark would become one more digit of the amount before it.
        if text.isdigit() and box.height < usual.height * 0.8 and box.bottom < usual.bottom - usual.height * 0.25:
            text = text.translate(_RAISED)
        else:
            usual = box
        texts += space, text
    joined = _BULLET.sub("•", well_formed("".join(texts))).translate(_RADICALS)
    return _STAND_INS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), joined)
