"""People's names that no table has given away, told by their form and by what stands beside them."""

import re
from collections.abc import Iterator

from bridge.privacy.text.normalizing import Span, folded
from bridge.privacy.text.vocabulary import CHINESE, is_ordinary, unknown_in
from bridge.words import SURNAMES, words_of

_SURNAME = f"(?:欧阳|司马|上官|诸葛|司徒|皇甫|慕容|[{SURNAMES}])"
_CHINESE_NAME = f"(?:{_SURNAME}[{CHINESE}]{{1,2}}|[{CHINESE}]{{2,6}}(?:·[{CHINESE}]{{1,6}}){{1,2}})"
# To line up with names of three characters.
_PADDED_NAME = f"[{SURNAMES}][ \u3000]{{1,2}}[{CHINESE}](?![{CHINESE}])"
_CAPITALISED = r"[A-ZÀ-ÖØ-Þ][a-zA-ZÀ-ÖØ-öø-ž]{0,24}(?:['’-][a-zA-ZÀ-ÖØ-öø-ž]{2,24})?"
_PERSON_LABEL = (
    f"(?:[{CHINESE}]人|姓名|户名|[甲乙丙]方|经办|制[表单]|[审复]核|审批|批准|签[字名]|会计|出纳|主管|经理)"
    r"(?:[（(][^)）]{1,12}[)）])? ?[:：] ?"
)
_TITLE = r"(?:Mrs?|Ms|Mx|Miss|Dr|Prof)\.? "
_SEPARATOR = r"""\s|·、:：()（）"'“”/_\-"""

_ANYWHERE = re.compile(_CHINESE_NAME)
_ALONE = re.compile(rf"{_CHINESE_NAME}|{_PADDED_NAME}|[小老][{SURNAMES}]|[A-Z]\.? {_CAPITALISED}")
_CREDIT = re.compile(
    rf"\b(?:by|to|for|from|[Rr]e:|[A-Z]\.?) (?=({_CAPITALISED}))|[-—_(（]({_CHINESE_NAME})(?![{CHINESE}])"
)
_IN_CONTEXT = [
    re.compile(rf"(?<![^{_SEPARATOR},])({_CHINESE_NAME})(?![^{_SEPARATOR},，.。])(?![:：])"),
    re.compile(rf"{_PERSON_LABEL}([{CHINESE}]{{2,4}})(?![{CHINESE}:：])"),
    re.compile(rf"{_PERSON_LABEL}({_CHINESE_NAME})(?![{CHINESE}]{{0,2}}(?:公司|有限|集团|银行|市|省))"),
    re.compile(rf"{_PERSON_LABEL}({_PADDED_NAME})"),
    re.compile(rf"({_SURNAME}[{CHINESE}]{{0,2}}?)(?:先生|女士|小姐|同志|同学|老师|经理)"),
    re.compile(rf"\b(?:Dear (?!{_TITLE})|(?:[Bb]y|Attn): ?)((?:{_CAPITALISED})(?: {_CAPITALISED}){{0,2}})"),
]
_AFTER_A_TITLE = re.compile(
    rf"\b{_TITLE}((?:(?:van|von|de[nr]?|d[aiu]|la|le|al) ){{0,2}}{_CAPITALISED}(?: {_CAPITALISED}){{0,2}})"
)
_WORD_AND_MORE = re.compile(rf"(?<![A-Za-z])(?=({_CAPITALISED})(?: ({_CAPITALISED}))?)")
_FULL_NAME = re.compile(rf"{_CAPITALISED}(?:,? {_CAPITALISED}\.?){{1,2}}")
_SENTENCE_START = re.compile(r"(?:^|[.!?] |\n)\Z")
_OBJECT = re.compile(r" (?:the|an?|all|every\w*|each|my|our|th[ie]se?|that|up|out)\b")  # As in "Tidy the folder".
_ALSO_SURNAMES = frozenset({"price", "page", "day", "long", "west", "north", "may", "bank", "banks", "field", "marks"})


def looks_like_a_name(text: str) -> bool:
    """Whether a cell, or a stretch of unknown words, has the form of a person's name."""
    if _ALONE.fullmatch(text):
        return not is_ordinary(text)
    words = text.replace(",", " ").split()
    if 0 < len(words) <= 3 and folded(words[-1 if "," in text else 0]) in words_of("given_names"):
        return True
    return bool(_FULL_NAME.fullmatch(text)) and not any(len(word) > 2 and is_ordinary(word) for word in words)


def holds_a_name(text: str) -> bool:
    pieces = (text[start:end] for start, end in unknown_in(text))
    return looks_like_a_name(text) or any(map(looks_like_a_name, pieces))


def may_hold_a_name(text: str) -> bool:
    """Whether a name may be part of the text, as in 待刘芳审批 and 7B Okafor. 高压锅 passes too."""
    for start, end in unknown_in(text):
        follows_a_word = start > 0 and text[start].isupper()
        if follows_a_word or _ANYWHERE.search(text, start, end):
            return True
    return holds_a_name(text)


def credits_someone(text: str) -> bool:
    """Whether the text ties something to a person, as "Loan to K Mensah" and 其他应收款-张三 do."""
    return any(not is_ordinary(found[1] or found[2]) for found in _CREDIT.finditer(text))


def names_in(text: str) -> Iterator[Span]:
    """In running text, where a surname alone would match too much."""
    for pattern in _IN_CONTEXT:
        yield from (Span(*found.span(1), "NAME") for found in pattern.finditer(text) if not is_ordinary(found[1]))
    yield from (Span(*found.span(1), "NAME") for found in _AFTER_A_TITLE.finditer(text))
    for found in _WORD_AND_MORE.finditer(text):
        if folded(found[1].replace("’", "'")).removesuffix("'s") in words_of("given_names"):
            has_surname = found[2] and (folded(found[2]) in _ALSO_SURNAMES or not is_ordinary(found[2]))
            yield Span(found.start(1), found.end(2 if has_surname else 1), "NAME")


def possible_names_in(text: str) -> Iterator[Span]:
    """Every unknown word that could be one. It takes many a word that is not."""
    for start, end in unknown_in(text):
        if text[start].isupper():
            is_a_verb = _SENTENCE_START.search(text, max(start - 2, 0), start) and _OBJECT.match(text, end)
            if not (is_a_verb or text[start : end - 1].isupper()):
                yield Span(start, end, "WORD")
        else:
            yield from (Span(*found.span(), "WORD") for found in _ANYWHERE.finditer(text, start, end))
