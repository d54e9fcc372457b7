"""Whether a file's words and figures all reached its PDF. The converter drops some things without a warning."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from bridge.notes import Note, Quote, listed, phrase, warning

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[a-z]+")
_NOT_COMPARED = re.compile(r"[^\w.,]|_")
_MOST_SOUGHT = 2000
_LONGEST_QUOTE = 40


def notes_on_lost_text(texts: Sequence[str], printed: str) -> list[Note]:
    if not (lost := list(_lost(texts, printed))):
        return []
    quotes = (phrase("“{text}”", "“{text}”", text=Quote(_shortened(text), "derived")) for text in lost)
    en = "Some text is missing from the PDF, or differs there: {texts}. Check it, or save the PDF from Office or WPS."
    zh = "以下文字在 PDF 中缺失或不一致：{texts}。请核对，或改用 Office 或 WPS 另存为 PDF。"
    return [warning("text_not_drawn", en, zh, texts=listed(quotes))]


def _lost(texts: Sequence[str], printed: str) -> Iterator[str]:
    """A page break or a footnote's mark may fall inside a text. So one that is not found whole counts as lost only if
    one of its words is nowhere, or the PDF has too few of one of its characters."""
    printed, folded = _folded(printed), {text: _folded(text) for text in texts}
    words, unspaced = set(_WORD.findall(printed)), _unspaced(printed)
    too_few = set(_characters(folded[text] for text in texts) - _characters([printed]))
    doubtful = (text for text, own in folded.items() if too_few & set(own) or not words.issuperset(_WORD.findall(own)))
    for text in islice(doubtful, _MOST_SOUGHT):
        own = folded[text]
        if _unspaced(own) in unspaced:
            continue
        if too_few & set(own) or any(word not in unspaced for word in _WORD.findall(own)):
            yield text


def _folded(text: str) -> str:
    """Styles change letter case, and fonts join letters."""
    return unicodedata.normalize("NFKC", text).casefold()


def _unspaced(text: str) -> str:
    return _NOT_COMPARED.sub("", text)


def _characters(texts: Iterable[str]) -> Counter[str]:
    return Counter(filter(str.isalnum, "".join(texts)))


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
