"""Reading a span, and marking each figure in it that may be misread."""

import re
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from bridge.ocr.ink import EM
from bridge.ocr.models import Character, confidence_of, read_line, text_of
from bridge.ocr.spans import Span
from bridge.passages.text import UNSURE

_SURE = 0.9
_FIGURE = re.compile(
    r"[-+(]{0,2}[A-Za-z]*\d(?:[A-Za-z\d]|[-,./:]+(?=[A-Za-z]?\d))*[)%]?(?:-(?!\S))?|[零壹贰叁肆伍陆柒捌玖拾佰仟万亿圆元角分]{3,}"
)
_PLAIN = str.maketrans("０１２３４５６７８９，．：（）－−–—％＋", "0123456789,.:()----%+")
_SPACED_AMOUNT = re.compile(r"(?<![\d.,])(?:[-(] ?)?\d{1,3}(?:(?: ?[,，] ?\d{3})*|\d*) ?[.．] ?\d\d(?: ?\))?(?![\d])")
_WELL_FORMED = re.compile(
    r"""(?x) (?:0|[1-9]\d*)[.]\d+ | \d+
    | [1-9]\d{0,2} (?:,\d{3})+ (?:[.]\d+)? | [1-9]\d? (?:,\d\d)+ ,\d{3} (?:[.]\d+)?  # The second is Indian.
    | \d{1,4} (?:[.]\d\d?)+ (?:[.]\d{4})?  # A date, or the number of a clause.
    """
)
_WITH_DECIMAL_COMMA = re.compile(r"(?:\d+|\d{1,3}(?:\.\d{3})+),\d\d|\d{1,3}(?:\.\d{3})+")
_LOOKS_LIKE_DIGITS = re.compile(r"[\dOoIlSBZ,.]*[,.][\dOoIlSBZ,.]*|\d+[OoIl]\d*|[Ol]\d\d+")


def readings_of(span: Span, paper: Image.Image, black_ink: Image.Image) -> list[list[Character]]:
    """The best first. What holds a figure, or is in doubt, is read again in other ways."""
    height = max(span.box.height, EM * 0.6)

    def read(picture: Image.Image, margin: float, stretch: float, blur: float = 0) -> list[Character]:
        line = span.cut_from(picture, height * 0.3, height * margin + (height - span.box.height) / 2)
        return _tidied(read_line(ImageOps.autocontrast(line.filter(ImageFilter.GaussianBlur(blur))), stretch))

    readings = [read(paper, 0.25, 1)]
    if any(_figures(readings[0])) or confidence_of(readings[0]) < _SURE:
        readings.append(read(paper, 0.4, 1.45, 0.6))
        if _is_stamped(span, paper, black_ink):
            readings.append(read(black_ink, 0.2, 1.15))
        elif text_of(readings[0]) != text_of(readings[1]):
            readings.append(read(paper, 0.15, 1.15))
    texts = list(map(text_of, readings))
    return sorted(readings, key=lambda reading: (-texts.count(text_of(reading)), -_least_confidence(reading)))


def marked(readings: list[list[Character]], has_decimal_commas: bool) -> str:
    best, text = readings[0], text_of(readings[0])
    for figure in reversed(list(_figures(best))):
        confidences = [
            max(
                (
                    _least_confidence(reading[other.start() : other.end()])
                    for other in _figures(reading)
                    if other[0] == figure[0]
                ),
                default=0,
            )
            for reading in readings
        ]
        if (
            min(confidences) == 0
            or sum(confidences) / len(confidences) < _SURE
            or _is_malformed(figure[0], has_decimal_commas)
        ):
            text = text[: figure.end()] + UNSURE + text[figure.end() :]
    return text


def has_decimal_commas(texts: list[str]) -> bool:
    separators = re.findall(r"\d([.,])\d\d(?![\d.,])", " ".join(texts))
    return separators.count(",") > separators.count(".")


def _is_stamped(span: Span, paper: Image.Image, black_ink: Image.Image) -> bool:
    """Whether it is in black, and colour has been lifted off it or still lies on it."""
    cleaned, black = (np.asarray(span.cut_from(picture), np.int16) for picture in (paper, black_ink))
    return bool(np.percentile(black - cleaned, 99) > 50 and np.percentile(black, 3) < np.percentile(cleaned, 3) + 50)


def _figures(reading: list[Character]) -> Iterator[re.Match[str]]:
    return _FIGURE.finditer(text_of(reading).translate(_PLAIN))


def _least_confidence(reading: list[Character]) -> float:
    return min((character.confidence for character in reading if character.text != " "), default=0)


def _is_malformed(figure: str, has_decimal_commas: bool) -> bool:
    digits = figure.strip("-+()%")
    if has_decimal_commas and _WITH_DECIMAL_COMMA.fullmatch(digits):
        return False
    return bool(_LOOKS_LIKE_DIGITS.fullmatch(digits)) and not _WELL_FORMED.fullmatch(digits)


def _tidied(reading: list[Character]) -> list[Character]:
    """An amount has no spaces or full-width marks in it, though a wide font makes it look so."""
    for amount in reversed(list(_SPACED_AMOUNT.finditer(text_of(reading)))):
        within = reading[amount.start() : amount.end()]
        reading[amount.start() : amount.end()] = [
            character._replace(text=character.text.translate(_PLAIN)) for character in within if character.text != " "
        ]
    text = text_of(reading)
    return reading[len(text) - len(text.lstrip()) : len(text.rstrip())]
