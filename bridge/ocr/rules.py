"""The rules of tables and forms, found in a straightened picture."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from bridge.layout.geometry import Box, bounding_box
from bridge.ocr.ink import EM, Greys, spread
from bridge.ocr.regions import regions_of, slices_of

_STEP = 4  # Pixels along a rule are averaged in these steps, which quiets noise.
_FLANK = 5  # Pixels from a rule's middle to the paper on both sides of it.
_FAINTEST = 14
_LONGEST_BREAK = EM / 2


def take_rules(paper: Greys, text: list[Box]) -> tuple[list[Box], list[Box]]:
    """Those across and those down. They are wiped from the paper, so that none is read as a 1 or a minus."""
    turned_text = [_transposed(box._replace(top=box.top + 3, bottom=box.bottom - 3)) for box in text]
    across, down = _strokes(paper, 2 * EM, text), _strokes(paper.T, EM, turned_text)
    long = [rule for rule in across if rule.width > 4 * EM]
    across = [rule for rule in across if rule in long or _crossings(rule, down) + _continues(rule, long) > 1]
    down = [rule for rule in down if rule.width > 6 * EM or _crossings(rule, across) > 1]
    for rules, pixels in ((across, paper), (down, paper.T)):
        for rule in rules:
            _wipe(pixels, rule)
    across, down = _mended(across, down), _mended(down, across)
    return ([_reaching(rule, down) for rule in across], [_transposed(_reaching(rule, across)) for rule in down])


def _strokes(paper: Greys, shortest: int, text: list[Box]) -> list[Box]:
    """Thin level strokes that are not part of a line of text."""
    levels = np.asarray(Image.fromarray(paper).reduce((_STEP, 1)), np.int16)
    depth = np.maximum(_flanks(levels, _FLANK), _flanks(levels, 2 * _FLANK)) - levels  # The second, for double rules.
    is_stroke = depth > np.maximum(_FAINTEST, (255 - levels) // 3)
    lefts, tops, rights, bottoms = np.reshape(text, (-1, 4)).T

    def is_text(box: Box) -> bool:
        return bool(((lefts <= box.left) & (box.right <= rights) & (tops <= box.y) & (box.y <= bottoms)).any())

    strokes: list[Box] = []
    ended: list[Box] = []
    for (left, top, right, bottom), _, _ in sorted(regions_of(is_stroke, shortest_run=4)):
        if not is_text(piece := Box(left * _STEP, top, right * _STEP, bottom)):
            ended += [stroke for stroke in strokes if piece.left - stroke.right > _LONGEST_BREAK]
            strokes = [stroke for stroke in strokes if piece.left - stroke.right <= _LONGEST_BREAK]
            before = next((at for at, stroke in enumerate(strokes) if stroke.top < piece.y < stroke.bottom), None)
            strokes.append(piece if before is None else bounding_box([strokes.pop(before), piece]))
    return [stroke for stroke in ended + strokes if stroke.width >= shortest and stroke.height < 8 + stroke.width / 20]


def _mended(rules: list[Box], others: list[Box]) -> list[Box]:
    """Text or a stamp that touches a rule hides a piece of it. A merged cell's gap begins and ends at other rules."""
    whole: list[Box] = []
    for rule in sorted(rules):
        for at, before in enumerate(whole):
            gap = rule._replace(left=before.right, right=rule.left)
            if abs(before.y - rule.y) < _FLANK and gap.width < 6 * EM and _crossings(gap, others) < 2:
                whole[at] = bounding_box([before, rule])
                break
        else:
            whole.append(rule)
    return whole


def _continues(piece: Box, rules: list[Box]) -> bool:
    """Whether it is in line with one of them, as the end of a rule that a stamp has cut is."""
    return any(abs(rule.y - piece.y) < _FLANK and abs(rule.x - piece.x) - rule.width / 2 < 8 * EM for rule in rules)


def _flanks(levels: NDArray[np.int16], distance: int) -> NDArray[np.int16]:
    """The darker of the pixels this far above and below."""
    padded = np.pad(levels, ((distance, distance), (0, 0)), "edge")
    return np.minimum(padded[: -2 * distance], padded[2 * distance :])


def _crossings(rule: Box, others: list[Box]) -> int:
    return sum(_meets(rule, other, _FLANK) for other in others)


def _meets(rule: Box, turned: Box, reach: float) -> bool:
    return rule.left - reach < turned.y < rule.right + reach and turned.left - reach < rule.y < turned.right + reach


def _reaching(rule: Box, others: list[Box]) -> Box:
    """Its middle line, drawn on to the rules that it nearly meets."""
    ends = [rule.left, rule.right, *(other.y for other in others if _meets(rule, other, _LONGEST_BREAK))]
    return Box(min(ends), rule.y - 0.5, max(ends), rule.y + 0.5)


def _wipe(paper: Greys, rule: Box) -> None:
    """Each pixel takes the lighter of its flanks, so that a stroke which crosses the rule stays whole."""
    rows, columns = slices_of(Box(rule.left - _STEP, rule.top - 2, rule.right + _STEP, rule.bottom + 2))
    at, flank = np.arange(len(paper))[rows], min(round(rule.height), _FLANK) + _FLANK - 1
    above, below = paper[(at - flank).clip(0), columns], paper[(at + flank).clip(0, len(paper) - 1), columns]
    pixels, flanks = paper[rows, columns], np.maximum(above, below)
    if rule.height > 2 * _FLANK:  # A stamp's stroke has joined it, or it bends. Its box may then hold a row of text.
        is_darker = Image.fromarray((pixels + np.int16(_FAINTEST) < flanks).astype(np.uint8) * 255)
        shares = np.asarray(is_darker.filter(ImageFilter.BoxBlur((3 * EM, 0))))
        flanks *= spread(shares >= shares.max(0) * 0.9, _FLANK, np.maximum)
    paper[rows, columns] = np.maximum(pixels, flanks)


def _transposed(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)
