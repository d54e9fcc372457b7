"""The words that may leave from anywhere. Whatever is not among them is unknown, and so may be personal."""

import re
from collections.abc import Iterator
from functools import lru_cache

from bridge.privacy.text.normalizing import folded
from bridge.words import SURNAMES, chinese_word_length, words_of

CHINESE = "㐀-鿿\U00020000-\U0003ffff"

_RUN = re.compile(rf"(?P<chinese>[{CHINESE}]+(?:·[{CHINESE}]+)*)|(?:(?![{CHINESE}])[^\W_])+")
_PARTS = re.compile(r"\d+|[A-Z]+(?![a-z])|[A-Z]?[^\dA-Z]+")
# A cell's address, Q1, v2 or 5k; and what stands between the date and the time in 2025-04-14T08:30.
_SHORT_CODE = re.compile(r"[A-Z]{2}\d{1,4}|[A-Za-z]\d{0,4}|\d{1,4}[A-Za-z]|\d\dT\d\d")
_FIGURE = re.compile(r"\d{1,6}|20\d\d[01]\d[0-3]\d(?:\d{4}|\d{6})?")
_ENDINGS = {"s": "", "es": "", "ies": "y", "d": "", "ed": "", "ied": "y", "ing": "", "ly": ""}
_LONGEST_CHINESE_NAME = 3
_AFTER_A_NAME = "的和与及等"

Stretch = tuple[int, int]


def is_ordinary(text: str) -> bool:
    return next(unknown_in(text), None) is None


def unknown_in(text: str) -> Iterator[Stretch]:
    """Where each unknown word starts and ends. In Chinese, several may run together."""
    for run in _RUN.finditer(text):
        if run["chinese"]:
            yield from ((run.start() + start, run.start() + end) for start, end in _unknown_in_chinese(run[0]))
        elif not _is_ordinary_word(run[0]):
            yield run.span()


@lru_cache(2**14)
def _is_ordinary_word(word: str) -> bool:
    """It may be several without spaces, as in Sheet1 or OrderDate."""
    return bool(_SHORT_CODE.fullmatch(word)) or all(map(_is_listed, map(folded, _PARTS.findall(word))))


def _is_listed(word: str) -> bool:
    if word.isdecimal():
        return bool(_FIGURE.fullmatch(word))
    if word in words_of("given_names"):  # Frances is no plural.
        return False
    stems = [word.removesuffix(ending) + stem for ending, stem in _ENDINGS.items() if word.endswith(ending)]
    if word.endswith("ing"):
        stems.append(word.removesuffix("ing") + "e")
    # Without the lengths, Ted would pass as a form of "t", and a1b2 as two words.
    known = words_of("english")
    return (len(word) > 1 and word in known) or any(len(stem) > 2 and stem in known for stem in stems)


def _unknown_in_chinese(run: str) -> list[Stretch]:
    stretches: list[Stretch] = []
    at = 0
    while at < len(run):
        length = chinese_word_length(run, at)
        start, end = stretches[-1] if stretches else (0, -1)
        if end == at and (not length or _may_end_a_name(run[start:end], run[at : at + length])):
            stretches[-1] = start, at + (length or 1)
        elif not length:
            # In 周一鸣, the name begins with what reads as a word.
            is_in_a_name = at - 2 >= max(end, 0) and run[at - 2] in SURNAMES and run[at] not in SURNAMES
            stretches.append((at - 2 if is_in_a_name else at, at + 1))
        at += length or 1
    return stretches


def _may_end_a_name(start: str, word: str) -> bool:
    """Given names are often ordinary words, as in 张建设 and 李三."""
    return start[0] in SURNAMES and len(start + word) <= _LONGEST_CHINESE_NAME and word not in _AFTER_A_NAME
