"""Whether a line contains a phrase as whole words: Ann is not in Annual, nor 张伟 in 张伟明."""

import re
import unicodedata
from typing import Literal

from bridge.documents.matching import folded
from bridge.passages.text import CJK
from bridge.words import SURNAMES, chinese_word_length, words_of

Match = Literal["whole", "part", "none"]

_LETTER = re.compile(rf"[^\W_{CJK}]")
_CHINESE = re.compile(f"[{CJK}]")


def match_of(words: str, line: str) -> Match:
    """Word boundaries in Chinese are a guess, so a match that may cut a word is reported as "part", not dropped."""
    wanted = folded(words)
    if wanted not in folded(line):
        return "none"
    text = unicodedata.normalize("NFKC", line).casefold()
    # Folding drops spaces, hyphens and commas, any of which may stand between two of its characters in the line.
    pattern = r"[\s,\xad\u200b-\u200d\ufeff‐–-]*".join(_pattern_for(char) for char in wanted if char != " ")
    spans = [found.span(1) for found in re.finditer(f"(?=({pattern}))", text)]
    spans = [(start, end) for start, end in spans if not (_cuts_a_word(text, start) or _cuts_a_word(text, end))]
    if not (spans and _CHINESE.search(wanted)):
        return "whole" if spans else "none"
    return "whole" if any(_is_whole_in_chinese(text, start, end) for start, end in spans) else "part"


def _pattern_for(char: str) -> str:
    return {"'": "['’‘]", '"': '["“”]', "-": "[-‐–]"}.get(char, re.escape(char))


def _cuts_a_word(text: str, at: int) -> bool:
    return at > 0 and bool(_LETTER.match(text, at - 1) and _LETTER.match(text, at))


def _is_whole_in_chinese(text: str, start: int, end: int) -> bool:
    """发票 is whole in 开发票, but 会计 is not in 机会计划. A short name that runs on may be a longer one."""
    is_listed = text[start:end] in words_of("chinese")
    cuts = sum(at > 0 and chinese_word_length(text, at - 1) > 1 for at in (start, end))
    is_a_short_name = end - start == 2 and text[start] in SURNAMES and not is_listed
    runs_on = _CHINESE.match(text, end) and not chinese_word_length(text, end)
    return cuts < (2 if is_listed else 1) and not (is_a_short_name and runs_on)
