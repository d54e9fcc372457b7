"""Which figures may be misread: those that readings disagree on or are unsure of, and those that are malformed."""

import re
from collections.abc import Callable, Iterable, Iterator
from statistics import fmean

from bridge.ocr.models import Character, text_of
from bridge.passages.text import UNSURE

SURE = 0.9  # The confidence of a figure's weakest character, on average over its readings.

_PLAIN = str.maketrans("０１２３４５６７８９，．：（）－−–—％＋", "0123456789,.:()----%+")
_FIGURE = re.compile(
    r"""(?x) [-+(]{0,2} (?:(?<![\w.])[.·~] | (?<!\S),)? [A-Za-z]* \d
        (?: [A-Za-z\d] | [-,./:~·']+ (?=[A-Za-z]?\d) )*
        [)%]? (?:-(?!\S))?
    | [零壹贰叁肆伍陆柒捌玖拾佰仟万亿圆元角分]{3,}"""
)
_SPACED_AMOUNT = re.compile(r"(?<![\d.,])(?:[-(−－] ?)?\d{1,3}(?:(?: ?[,，] ?\d{3})*|\d*) ?[.．] ?\d\d(?!\d)")
_DASHED_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d[-~][01]\d[-~][0-3]\d(?!\d)")
_GROUPED_AMOUNT = re.compile(r"[-(¥$€£]*[1-9]\d{0,2}(?:[.,]\d{3})+[.,]\d\d\)?")
_MEANT_AS_NUMBER = re.compile(r"[\dOoIlSBZ,.·]*[,.·][\dOoIlSBZ,.·]*|\d+[OoIl]\d*|[Ol]\d\d+|\d{4}\W\d\d\W+\d\d")
_WELL_FORMED = re.compile(
    r"""(?x) (?:0|[1-9]\d*)? \.\d+
    | [1-9]\d{0,2} (?:,\d{3})+ (?:\.\d+)?
    | [1-9]\d? (?:,\d\d)+ ,\d{3} (?:\.\d+)?  # As in India.
    | \d{4} (\W) \d\d? \1 \d\d? | \d\d? \.\d\d? \.\d{4}  # Dates.
    | \d\d? (?:\.\d\d?)+  # The number of a clause or a version.
    """
)
_WITH_DECIMAL_COMMA = re.compile(r"\d+,\d+|\d{1,3}(?:\.\d{3})+(?:,\d+)?")


def figures_in(reading: list[Character]) -> Iterator[tuple[str, slice]]:
    """Amounts, dates, and account and id numbers, each with its place."""
    return ((found[0], slice(*found.span())) for found in _FIGURE.finditer(text_of(reading).translate(_PLAIN)))


def tidied(reading: list[Character]) -> list[Character]:
    """An amount has no spaces or full-width marks in it, though a wide font makes it look so. A date has no tildes."""
    for amount in reversed(list(_SPACED_AMOUNT.finditer(text_of(reading)))):
        within = [character for character in reading[slice(*amount.span())] if character.text != " "]
        reading[slice(*amount.span())] = [each._replace(text=each.text.translate(_PLAIN)) for each in within]
    for date in _DASHED_DATE.finditer(text_of(reading)):
        for at in date.start() + 4, date.start() + 7:
            reading[at] = reading[at]._replace(text="-", confidence=1)
    text = text_of(reading)
    return reading[len(text) - len(text.lstrip()) : len(text.rstrip())]


def regrouped(reading: list[Character], with_decimal_commas: bool) -> list[Character]:
    """Of a cell among amounts. In 1.234.56 and 1,234,56 the digits' places tell a comma from a point."""
    if not _GROUPED_AMOUNT.fullmatch(text_of(reading)):
        return reading
    *groups, point = (at for at, character in enumerate(reading) if character.text in ".,")
    marks = dict.fromkeys(groups, "." if with_decimal_commas else ",") | {point: "," if with_decimal_commas else "."}
    return [each._replace(text=marks[at], confidence=1) if at in marks else each for at, each in enumerate(reading)]


def marked(
    readings: list[list[Character]],
    with_decimal_commas: bool,
    confidence_needed: Callable[[list[Character]], float] = lambda _: SURE,
) -> str:
    """The first reading's text, with UNSURE after each doubtful figure."""
    text = text_of(readings[0])
    for figure, place in reversed(list(figures_in(readings[0]))):
        confidences = [_confidence_in(figure, reading) for reading in readings]
        is_doubted = min(confidences) == 0 or fmean(confidences) < confidence_needed(readings[0][place])
        if is_doubted or _is_malformed(figure, with_decimal_commas):
            text = text[: place.stop] + UNSURE + text[place.stop :]
    return text


def unchecked(reading: list[Character]) -> str:
    """Of what is read only once, such as a seal's words, every figure is unsure."""
    return marked([reading, []], with_decimal_commas=False)


def has_decimal_commas(texts: Iterable[str]) -> bool:
    separators = re.findall(r"\d([.,])\d\d(?![\d.,])", " ".join(texts))
    return separators.count(",") > separators.count(".")


def is_amount(text: str, with_decimal_commas: bool) -> bool:
    group, point = ".," if with_decimal_commas else ",."
    return bool(re.fullmatch(rf"\W*\d{{1,3}}(?:[{group}]\d{{3}})*[{point}]\d\d\)?", text))


def least_confidence(reading: list[Character]) -> float:
    return min((character.confidence for character in reading if character.text != " "), default=0)


def _confidence_in(figure: str, reading: list[Character]) -> float:
    return min((least_confidence(reading[place]) for other, place in figures_in(reading) if other == figure), default=0)


def _is_malformed(figure: str, with_decimal_commas: bool) -> bool:
    number = figure.strip("-+()%")
    if with_decimal_commas and _WITH_DECIMAL_COMMA.fullmatch(number):
        return False
    return bool(_MEANT_AS_NUMBER.fullmatch(number)) and not _WELL_FORMED.fullmatch(number)
