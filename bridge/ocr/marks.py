"""Marks that the network often passes over or mistakes, and that their shapes give away."""

import math
import re
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bridge.ocr.ink import EM
from bridge.ocr.models import Character, text_of
from bridge.ocr.regions import Mask, stretches_of

_LIKE_A_BOX = re.compile(r"[\W_XxVv]*")
_BESIDE_AN_AMOUNT = re.compile(r"\.\d\d\)?\t[-(]?\d|\d\t[-(]?[\d,]+\.\d\d")
# In widths of a letter, by what stands on either side.
_WIDEST_SPACES = (r"\w\t[^\W\x00-\x7f]", 1.25), (r"\w\t\w", 1.48), (r"[A-Za-z]\.\t\w", 1.7)
_LIKE_A_MINUS = re.compile(r"[.·•~_=一ー](?=\d)")


def with_minus(reading: list[Character], ink: Mask) -> list[Character]:
    """If a number begins with a short bar at half its height. `ink` is the line's, with no margin."""
    text, marks = text_of(reading), stretches_of(ink.max(0))
    if not marks or not (text[:1].isdigit() or _LIKE_A_MINUS.match(text)):
        return reading
    start, end = marks[0]
    rows = np.flatnonzero(ink[:, start:end].any(1))
    if rows[0] < len(ink) * 0.3 or rows[-1] > len(ink) * 0.75 or end - start < max(len(rows) * 1.2, len(ink) * 0.2):
        return reading
    return [Character("-", 0, 0), *reading] if text[0].isdigit() else [reading[0]._replace(text="-"), *reading[1:]]


def ends_in_a_bar(pixels: NDArray[np.int16], darkness: float) -> bool:
    """Of the paper just before a number, where a minus may be too faint to have counted as ink."""
    rows, height = np.convolve(pixels.mean(1), np.ones(3) / 3, "valid"), len(pixels) - 2
    above, middle, below = rows[: height // 4], rows[height * 2 // 5 : height * 3 // 4], rows[height * 5 // 6 :]
    return bool(min(above.mean(), below.mean()) - middle.min() > max(darkness * 0.15, 16))


def with_tick_boxes(reading: list[Character], ink: Mask) -> list[Character]:
    """A square is a box, ticked if there is ink in it, unless it was read as a character such as 口 or 田."""
    for start, end in stretches_of(ink.max(0)):
        rows = np.flatnonzero(ink[:, start:end].any(1))
        if _is_square(mark := ink[rows[0] : rows[-1] + 1, start:end]):
            before = [character for character in reading if character.x * ink.shape[1] < start - 2]
            after = [character for character in reading if character.x * ink.shape[1] > end + 2]
            if _LIKE_A_BOX.fullmatch(text_of(reading[len(before) : len(reading) - len(after)])):
                side = round(len(mark) * 0.28)
                box = "☑" if mark[side:-side, side:-side].mean() > 0.1 else "☐"
                reading = [*before, Character(box, 1, (start + end) / 2 / ink.shape[1]), *after]
    return reading


def gaps_between_cells(reading: list[Character], ink: Mask) -> list[tuple[int, int]]:
    """Those too wide for a space, even a typewriter's. Between amounts, a narrower one will do."""
    gaps, pitch = [], ink.shape[1] / (len(text_of(reading).encode("gbk", "replace")) or 1)  # Chinese takes two.
    for (_, start), (end, _) in pairwise(stretches_of(ink.max(0))):
        if end - start > max(len(ink), EM * 0.8) * 0.55:
            at = sum(character.x * ink.shape[1] < (start + end) / 2 for character in reading)
            joint = f"{text_of(reading[:at]).strip()}\t{text_of(reading[at:]).strip()}"
            widest = next((width for pattern, width in _WIDEST_SPACES if re.search(pattern, joint)), math.inf)
            if _BESIDE_AN_AMOUNT.search(joint) or end - start > widest * pitch:
                gaps.append((start, end))
    return gaps


def is_struck_out(characters: list[Character], ink: Mask) -> bool:
    """Whether one unbroken stroke runs through the middle of them all."""
    start, end = (round(max(character.x, 0) * ink.shape[1]) for character in (characters[0], characters[-1]))
    shares = ink[round(len(ink) * 0.3) : round(len(ink) * 0.7), start:end]
    return bool(shares.shape[1] > EM and shares.all(1).any() and shares.mean(1).min() < 0.7)


def _is_square(mark: Mask) -> bool:
    height, width = mark.shape
    if min(height, width) < EM / 2 or abs(height - width) > height * 0.15:
        return False
    sides = mark[:3].any(0), mark[-3:].any(0), mark[:, :3].any(1), mark[:, -3:].any(1)
    return all(side.mean() > 0.9 for side in sides)
