"""Whether a line holds some words whole: Ann is not in Annual, nor 张伟 in 张伟明."""

import re
import unicodedata
from typing import Literal

from bridge.documents.document import CJK
from bridge.documents.matching import folded

Match = Literal["whole", "part", "none"]

_LETTER = re.compile(rf"[^\W_{CJK}]")
_CHINESE = re.compile(f"[{CJK}]")


def match_of(words: str, line: str) -> Match:
    """Chinese has no spaces, so where its words end is a guess, and a part of one is still worth offering."""
    wanted = folded(words)
    if wanted not in folded(line):
        return "none"
    text = unicodedata.normalize("NFKC", line).casefold()
    # Folding drops spaces, hyphens and commas, any of which may stand between two of its characters in the line.
    pattern = r"[\s,\xad\u200b-\u200d\ufeff‐–-]*".join(_either_way(char) for char in wanted if char != " ")
    spans = [found.span(1) for found in re.finditer(f"(?=({pattern}))", text)]
    spans = [(start, end) for start, end in spans if not (_cuts_a_word(text, start) or _cuts_a_word(text, end))]
    if not (spans and _CHINESE.search(wanted)):
        return "whole" if spans else "none"
    starts, ends = _edges_of_words(text)
    is_whole = (
        (start in starts or not _CHINESE.match(text, start)) and (end in ends or not _CHINESE.match(text, end - 1))
        for start, end in spans
    )
    return "whole" if any(is_whole) else "part"


def _either_way(char: str) -> str:
    return {"'": "['’‘]", '"': '["“”]', "-": "[-‐–]"}.get(char, re.escape(char))


def _cuts_a_word(text: str, at: int) -> bool:
    return at > 0 and bool(_LETTER.match(text, at - 1) and _LETTER.match(text, at))


def _edges_of_words(text: str) -> tuple[set[int], set[int]]:
    """With the words that a longer one is made of, as 发票 is in 开发票. But the start of a name is another name."""
    import rjieba

    names = {word for word, kind in rjieba.tag(text) if kind.startswith("nr")}
    words = rjieba.tokenize(text, "search")
    in_names = {(start, start + 2) for word, start, _ in words if word in names and word[2:]}
    spans = {(start, end) for _, start, end in words} - in_names
    return {start for start, _ in spans}, {end for _, end in spans}
