"""The stretches of one line that are there to be written in, and the words that lead up to each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from bridge.document_editing.forms.labels import HAN, is_short, is_usual_label
from bridge.document_editing.word.forms.line import CONTROL, Line
from bridge.document_editing.word.forms.wording import (
    ASIDE,
    CURRENCY,
    UNIT,
    asks_for_a_name,
    asks_for_a_signature,
    is_hint,
    may_be_a_value,
    unit_that_begins,
)

Kind = Literal["control", "digits", "box", "brackets", "rule", "space", "hint", "value"]
"""A rule is a line to write on, and may have been written on. A value has no line under it."""

TICKED = "☑☒■▣●◉⊠"
WIDE_GAP = re.compile(r"\s{2,}|[\t\n\u3000]")

_WRITTEN, _JOINED = "\ue000", "\u200b"  # What is written on a rule; the spaces within a label.
_BOX = "[□☐☑☒◻▢❑⬜⊠▣]"
_NUMERALS = "一二三四五六七八九十"
_SPOT = re.compile(
    rf"(?P<control>{CONTROL})"
    r"|(?P<digits>[□☐](?: ?[□☐]){3,})"
    rf"|(?P<box>{_BOX}|(?<![{_NUMERALS}])[○◯◉](?![{_NUMERALS}年○]))"
    r"|(?P<brackets>[(（]\s*[√✓]\s*[)）]|[(（]\s+[)）]|（）|\[(?:\s+|\s*[xX√✓]\s*)\])"
    r"|(?P<hint>[xX×]{2,4}(?=[年月日])|(?:(?<=[:：])|(?<=[:：] ))[-—]{3,})"
    rf"|(?P<rule>_(?: _){{2,}}(?!_)|[_{_WRITTEN}]{{2,}}|{_WRITTEN}|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])"
    r"|(?:[.．·]{5,}|…{3,}|(?<=[:：])\s?……)[.…]*+(?!\s*\d+$))"
)
# A solid box or circle is a bullet, and 口 is a word, unless the line has others to choose from.
_BOXES_AMONG_OTHERS = (("■", "[□☐]"), ("●", "[○◯]"), (r"(?<![^\s:：])口", r"(?<![^\s:：])(?:口.*\s[口☑]|☑.*\s口)"))
_DATE = re.compile(r"(\s*)年(\s+)月(?:(\s+)日(?:(\s+)[时点](?:(\s+)分)?)?)?")
_DAY_OF_NO_YEAR = re.compile(r"(?:^|(?<=[:：至到]))(\s*)月(\s+)日(?:(\s+)[时点](?:(\s+)分)?)?")
_PLACES_OF_A_SUM = re.compile(r"\s*+[亿万仟佰拾](?:\s++[亿万仟佰拾]){1,9}\s++[元圆](?:\s+角\s+分)?")
_YEAR_WIDTH = 4
_SPACED_WORD_ENDS = re.compile(rf"[{HAN}]\s*[{HAN}](?<![自至从于到起为期间])$")
_SPACE_FOR_A_NUMBER = re.compile(
    rf"(?:(?<=[共计为件据:：¥￥])|^)(?:\s{{2,}}|\u3000)(?={UNIT}(?![{HAN}A-Za-z]|\s*[{HAN}]\s*[:：]))"
)
_SPACE_FOR_A_SUM = re.compile(
    rf"(?:(?<=[大小]写[)）])|(?<=[¥￥])|(?<=[¥￥][:：]))(?:\s{{2,}}+(?![\d{CONTROL}{_NUMERALS}壹贰叁肆伍陆柒捌玖])|$)"
)
_SPACE_AND_CHARACTER = re.compile(r"(\s*)\S")
_SLASHED_DATE = re.compile(r"(?:^|(?<=[:：]))(\s+)/(\s+)/(\s*)(?!\S)")
_SPACED_OUT = re.compile(rf"(?<![{HAN}\d{CONTROL}:：])(?<!{CONTROL} )[{HAN}](?:[ \u3000\xa0]+[{HAN}](?![{HAN}]))+")
_COLON = re.compile(r"：|(?<!\d):(?!//)|:(?![\d/])")
_BREAK = re.compile(rf"{WIDE_GAP.pattern}|[，。；;！!]|(?<=[a-z]{{4}})\.\s(?=[A-Z])|(?<=[{HAN}\d)）]) (?=[{HAN}]{{2}})")
_SALUTATION = re.compile(rf"\s*{CONTROL}{{2,}}[{HAN}/]{{1,6}}[:：]\s*")  # ＿＿同志：
_INTRODUCES = re.compile(r"(?i)(?:如下|以下|下列.*|follows|following.*|below)$")
_AROUND_A_VALUE = re.compile(
    rf"(?P<before>\s*(?:(?:{CURRENCY})\s*)?)(?P<value>.*?)"
    rf"\s*+(?:(?<![^\d\s]){UNIT})?\s*+(?:{ASIDE})?[\s，。；,;]*+",
    re.DOTALL,
)


@dataclass
class Spot:
    kind: Kind
    start: int
    end: int
    before: str = ""
    """The printed words since the last spot."""
    after: str = ""
    """Those up to the next."""


def spots_in(line: Line) -> list[Spot]:
    shape = _with_rules(line)
    for box, others in _BOXES_AMONG_OTHERS:
        if re.search(others, shape):
            shape = re.sub(box, "□", shape)
    spots = [Spot(found.lastgroup, *found.span()) for found in _SPOT.finditer(shape)]  # type: ignore[arg-type]
    spots += _spaces_before_units(_without(spots, shape))
    printed = _SPACED_OUT.sub(lambda found: re.sub(r"\s", _JOINED, found[0]), _without(spots, shape))
    spots = sorted([*spots, *_after_colons(printed, spots)], key=lambda spot: (spot.start, spot.end))
    ends, starts = [0, *(spot.end for spot in spots)], [*(spot.start for spot in spots), len(printed)]
    words = [printed[end:start].replace(_JOINED, "") for end, start in zip(ends, starts, strict=True)]
    for at, spot in enumerate(spots):
        spot.before, spot.after = words[at], words[at + 1]
    return spots


def whole_cell_spot(line: Line) -> Spot | None:
    """In a cell that has only a hint, a unit, a currency or a sum of nothing."""
    text = line.text.strip()
    if re.fullmatch(CURRENCY, text):
        return Spot("space", len(line.text.rstrip()), len(line.text), before=text)
    if zero := re.fullmatch(rf"\s*(?:{CURRENCY})\s*(0[.,]00)\s*", line.text):
        return Spot("hint", *zero.span(1))
    if re.fullmatch(r"[(（][大小]写[)）]", text):
        return None
    if re.fullmatch(rf"{UNIT}|[(（]{UNIT}[)）]", text) or (re.fullmatch(ASIDE, text) and asks_for_a_signature(text)):
        return Spot("space", 0, line.text.index(text), after=text)
    if is_hint(text) or re.fullmatch(ASIDE, text) or _is_faint(line):
        return Spot("hint", 0, len(line.text))
    return None


def phrases_in(words: str) -> list[str]:
    """Cut at wide gaps and at the ends of clauses, but not within brackets or before a colon."""
    outside = re.sub(rf"\s*{ASIDE}|\s+[:：]", lambda found: "x" * len(found[0]), words)
    cuts = [0, *(at for found in _BREAK.finditer(outside) for at in found.span()), len(words)]
    return [phrase for start, end in zip(cuts[::2], cuts[1::2], strict=True) if (phrase := words[start:end].strip())]


def _with_rules(line: Line) -> str:
    """Its text, with an underscore wherever a line is drawn."""
    shape = list(line.text.replace("＿", "_"))
    is_ruled = "".join("u" if each == "_" or line.is_underlined(at) else " " for at, each in enumerate(shape))
    for stretch in re.finditer("u+", is_ruled):
        start, text = stretch.start(), "".join(shape[stretch.start() : stretch.end()])
        words, label = text.strip("_ \t\u3000\xa0\u2002"), line.text[:start].rstrip()
        is_set_off = len(text) - len(words) >= 2 or label.endswith((":", "："))
        # Words that are underlined, and go on in underscores or stand before a unit, were written on a rule.
        is_written = "_" in text or (words.isdecimal() and unit_that_begins(line.text[stretch.end() :]))
        is_written = is_written and not re.fullmatch(rf"{UNIT}|[年月时分]|{ASIDE}|\W*", words)
        is_plain = not re.search(rf"[:：{CONTROL}]|__|{WIDE_GAP.pattern}", words)
        if is_plain and (is_written or (is_set_off and (is_hint(words) or may_be_a_value(words, label)))):
            text = text.replace(words, _WRITTEN * len(words))
        drawn = re.sub(rf"{WIDE_GAP.pattern}|\s(?=[_{_WRITTEN}年月日])|(?<=[_{_WRITTEN}])\s", _as_rule, text)
        shape[start : stretch.end()] = drawn
    return "".join(shape)


def _as_rule(spaces: re.Match[str]) -> str:
    return re.sub("[^\n]", "_", spaces[0])


def _without(spots: list[Spot], shape: str) -> str:
    characters = list(shape)
    for spot in spots:
        characters[spot.start : spot.end] = CONTROL * (spot.end - spot.start)
    return "".join(characters)


def _spaces_before_units(shape: str) -> list[Spot]:
    """As in 年　月　日, in 佰　拾　元, and in 共　　天."""
    spans = []
    for date in (*_DATE.finditer(shape), *_SLASHED_DATE.finditer(shape)):
        before = shape[: date.start()]
        is_a_label = _SPACED_WORD_ENDS.search(before) and len(date[1]) <= len(date[2]) and not before.endswith("日")
        if not is_a_label:
            has_year = re.search(rf"(?:\d{{4}}|{CONTROL})$", before)
            spans += [date.span(group) for group in range(2 if has_year else 1, (date.lastindex or 0) + 1)]
            if (
                not has_year and len(date[1]) > _YEAR_WIDTH and asks_for_a_name(before)
            ):  # Its space runs on into the year's.
                spans[spans.index(date.span(1))] = (date.end(1) - _YEAR_WIDTH, date.end(1))
    for day in _DAY_OF_NO_YEAR.finditer(shape):
        spans += map(day.span, range(1, (day.lastindex or 0) + 1))
    for places in _PLACES_OF_A_SUM.finditer(shape):
        spans += (found.span(1) for found in _SPACE_AND_CHARACTER.finditer(shape, *places.span()))
    spans += (found.span() for spaces in (_SPACE_FOR_A_NUMBER, _SPACE_FOR_A_SUM) for found in spaces.finditer(shape))
    return [Spot("space", *span) for span in dict.fromkeys(spans)]


def _after_colons(printed: str, spots: list[Spot]) -> Iterator[Spot]:
    colons = [found.end() for found in _COLON.finditer(re.sub(ASIDE, lambda found: "x" * len(found[0]), printed))]
    starts = {spot.start for spot in spots}
    stops = sorted({*colons, *starts, len(printed), *(found.start() for found in re.finditer("\n", printed))})
    for last, start in zip([0, *colons], colons, strict=False):
        label = next(reversed(phrases_in(printed[last : start - 1].rpartition(CONTROL)[2])), "")
        if start in starts or not is_short(label) or _INTRODUCES.search(label):
            continue
        if _SALUTATION.fullmatch(printed):
            return
        end = next((stop for stop in stops if stop > start), start) if printed[start : start + 1] != "\n" else start
        words = printed[start:end]
        phrases = phrases_in(words)
        if end > start and end in colons:
            words = words[: words.rindex(phrases[-1])] if phrases else words
        elif end in starts:
            if not phrases and asks_for_a_name(printed[:start]) and printed[end:].lstrip(CONTROL).startswith("年"):
                yield Spot("space", start, end)
            if not (phrases and WIDE_GAP.search(words.rstrip()) and is_usual_label(phrases[-1])):
                continue
            words = words[: words.rindex(phrases[-1])]
        if spot := _spot_for(words, start, label):
            yield spot


def _spot_for(words: str, start: int, label: str) -> Spot | None:
    """`words` are all that stands between a colon and the next label."""
    if is_hint(words):
        return Spot("hint", start + len(words) - len(words.lstrip()), start + len(words.rstrip()))
    if label.endswith("单位") and re.fullmatch(UNIT, words.strip()):  # 单位：元 is no blank for an employer.
        return None
    parts = _AROUND_A_VALUE.fullmatch(words)
    if not parts or not parts["value"] or re.fullmatch(UNIT, parts["value"]):
        lead = parts["before"] if parts else ""
        return Spot("space", start + len(lead.rstrip()), start + len(lead))
    if may_be_a_value(parts["value"], label) and len(phrases_in(parts["value"])) == 1 and "。" not in words:
        return Spot("value", start + parts.start("value"), start + parts.end("value"))
    return None


def _is_faint(line: Line) -> bool:
    """In grey, as hints are."""
    colours = {each.run.setting("color") or "" for each in line.characters if each.run and each.text.strip()}
    return bool(colours) and all(re.fullmatch(r"(?i)([7-9a-c][0-9a-f])\1\1", colour) for colour in colours)
