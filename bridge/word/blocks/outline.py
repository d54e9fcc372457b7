"""Which paragraphs are headings and what stands under each, whether styles say so or only typed numbers and bold."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bridge.cells.display import text_width
from bridge.ooxml.xml import Element
from bridge.word.house_styles import roles
from bridge.word.house_styles.roles import Role
from bridge.word.markup import W, find, is_on, value_of
from bridge.word.paragraphs import Segment
from bridge.word.places import Placed

_COUNT = "[一二三四五六七八九十百零〇]+"
_TYPED_LABEL = re.compile(
    rf"""\s*(第\s*(?:{_COUNT}|\d+)\s*(?:[编篇章节条]|部分)
    | (?:Part|Chapter|Article|Section|Clause|PART|CHAPTER|ARTICLE|SECTION)\ (?:\d+|[IVX]+)\b(?!\.\d|\ [a-z])
    | {_COUNT}、 | [（(](?:{_COUNT}|\d{{1,2}}|[a-z]|[ivx]+)[）)]
    | \d{{1,2}}(?:\.\d{{1,2}})+(?=\.?\s+[^a-z\s]|(?![万亿元米倍个吨天年])[\u4e00-\u9fff])\.?
    | \d{{1,3}}(?:[.．](?!\d)|[、)）]) | (?:[IVX]+|[A-Za-z])[.)](?=\s) | [•●■◆·])[ \t\u3000]*""",
    re.VERBOSE,
)
_COUNTERS = {"一": re.compile(_COUNT), "1": re.compile(r"\d+"), "a": re.compile(r"\b(?:[ivx]+|[a-z])\b")}
_COUNTERS |= {"A": re.compile(r"\b(?:[IVX]+|[A-Z])\b")}
_PLAIN_PUNCTUATION = str.maketrans("（）．", "().", " ")
# From the outermost. Styled headings come before them all, and other numbers rank in the order in which they are met.
_DIVISIONS = ("编|篇|部分|part", "章|chapter", "节", "条|article|section|clause", "一、", r"\(一\)")
_OF_DIVISIONS, _OF_BOLD_LINES, _OF_ITEMS = 10, 20, 21
_SENTENCE = re.compile(r"[。；！？]|[.;!?][\"”’)]?$")
_CLOSING = re.compile(
    r"(?i)特此.{0,6}$|此\s*致$|附\s*件\s*\d*\s*(?:[：:]|$)|[（(]?(?:以下|本页)无正文|.{0,12}[（(](?:盖章|签字|签章|公章)"
    r"|[甲乙丙]\s*方\s*[：:][^。；，]*$|in witness whereof|signed (?:by|for)|(?:yours \w+|sincerely|\w+ regards),?$"
)
_CLOSING_ROLES = (Role.SIGNATURE, Role.DATE, Role.ATTACHMENTS, Role.ANNEX_LABEL, Role.COPIES, Role.PRINTED)
_UNIT = re.compile(r"(?i)单位\s*[：:]\s*\S{0,4}[元人吨个]|\bunits?:")  # Over a table.
_WIDEST_HEADING = 80  # In half characters.
BULLET = "•"


class Label(NamedTuple):
    """A number or a bullet that is typed at the start of a paragraph."""

    text: str
    end: int
    """Where the words after it begin."""


class Rank(NamedTuple):
    """Headings or items of one rank are siblings."""

    order: int
    """A lower one is never under a higher."""
    form: str = ""

    @property
    def is_of_items(self) -> bool:
        return self.order == _OF_ITEMS


def typed_label(text: str) -> Label | None:
    found = _TYPED_LABEL.match(text)
    return Label(found[1], found.end()) if found else None


def form_of(label: str) -> str:
    """The same for the labels of one list: 第一条 for 第十二条, and 1.1 for 4.2."""
    for first, counter in _COUNTERS.items():
        label = counter.sub(first, label)
    return label.translate(_PLAIN_PUNCTUATION)


def is_first(label: str) -> bool:
    return bool(re.search(r"(?:(?<![\d十百零])[1一]|\b[aAiI]\b)[^\d十百a-zA-Z]*$", label))


def is_sentence(text: str) -> bool:
    return bool(_SENTENCE.search(text.strip()))


def is_phrase(text: str) -> bool:
    """Short enough for a heading, and no sentence."""
    return text_width(text.strip()) <= _WIDEST_HEADING and not is_sentence(text)


@dataclass(frozen=True, eq=False)
class OutlineLine:
    """A paragraph with words, and what they and its look say of its place in the outline."""

    placed: Placed

    @property
    def text(self) -> str:
        return self.placed.text

    @cached_property
    def typed(self) -> Label | None:
        return None if self.placed.label else typed_label(self.text)

    @cached_property
    def form(self) -> str:
        """Of its number, automatic or typed. Empty if it has none."""
        return form_of(self.typed.text if self.typed else self.placed.label)

    @cached_property
    def level(self) -> int:
        """That of its style. Contracts use the lower heading styles for whole clauses, which are no headings."""
        is_clause = self.placed.label and is_sentence(self.text)
        return 0 if is_clause else self.placed.paragraph.heading_level

    @cached_property
    def rank(self) -> Rank | None:
        """None for ordinary text."""
        if level := self.placed.paragraph.heading_level:
            return Rank(level)
        for order, words in enumerate(_DIVISIONS, _OF_DIVISIONS):
            if re.search(words, self.form.lower()):
                return Rank(order, self.form)
        if self.is_bold and is_phrase(self.text):
            return Rank(_OF_BOLD_LINES, self.form or value_of(self.usual_run, "rPr/sz") or "")
        depth = self.placed.paragraph.setting("pPr/numPr/ilvl") or "0"
        return Rank(_OF_ITEMS, f"{self.form} {depth}") if self.form else None

    @property
    def is_heading(self) -> bool:
        return bool(self.level or (self.rank and not self.rank.is_of_items and is_phrase(self.text)))

    @property
    def alignment(self) -> roles.Alignment:
        setting = self.placed.paragraph.setting("pPr/jc")
        return "right" if setting in ("right", "end") else "center" if setting == "center" else ""

    @cached_property
    def is_bold(self) -> bool:
        own = (each.run.setting("b") for each in self.words if each.run)
        return all(is_on(setting or self.placed.paragraph.setting("rPr/b")) for setting in own)

    @cached_property
    def words(self) -> list[Segment]:
        segments = self.placed.paragraph.segments()
        return [each for each in segments if each.visibility == "shown" and each.kind == "t" and each.text.strip()]

    @cached_property
    def usual_run(self) -> Element | None:
        """One with the look that most of its words have. A link's does not count, nor a heading that it begins with."""
        lengths, runs = Counter[str](), dict[str, Element]()
        for segment in self.words:
            if segment.run and segment.run.element.tag == f"{W}r":
                look = look_of(run := segment.run.element)
                is_special = next(run.iterancestors(f"{W}hyperlink"), None) is not None or is_on(value_of(run, "rPr/b"))
                lengths[look] += 0 if is_special else len(segment.text)
                runs.setdefault(look, run)
        return runs[lengths.most_common(1)[0][0]] if runs else None


def look_of(run: Element) -> str:
    """Equal for runs that look alike."""
    properties = find(run, "rPr")
    settings = () if properties is None else properties
    unseen = (f"{W}lang", f"{W}noProof", f"{W}rPrChange")
    values = ((each.tag, [item for item in each.items() if item[0] != f"{W}hint"]) for each in settings)
    return str([(tag, items) for tag, items in values if tag not in unseen and (items or tag != f"{W}rFonts")])


def lines_of(paragraphs: Sequence[Placed]) -> list[OutlineLine]:
    return [OutlineLine(each) for each in paragraphs if each.text.strip() and not each.paragraph.is_in_contents]


def depths(lines: Sequence[OutlineLine]) -> Iterator[int | None]:
    """How many headings and items each is under. None for ordinary text."""
    above: list[Rank] = []
    for line in lines:
        if (rank := line.rank) is None:
            yield None
            continue
        above = [each for each in (above[: above.index(rank)] if rank in above else above) if each.order <= rank.order]
        yield len(above)
        above.append(rank)


def first_after_section(lines: Sequence[OutlineLine], heading: int) -> OutlineLine | None:
    """The first line that is no longer under a heading or an item. None if all to the end are.

    The last heading does not take the signatures with it, nor an item the text that follows its list."""
    levels, rank = list(depths(lines)), lines[heading].rank
    own, rest = levels[heading], range(heading + 1, len(lines))
    end = next((at for at in rest if own is None or ((depth := levels[at]) is not None and depth <= own)), None)
    under, following = lines[heading + 1 : end], None if end is None else lines[end]
    if rank is None or (following and following.rank == rank):
        return following
    before = lines[heading - 1].rank if heading else None
    is_in_a_list = not is_phrase(lines[heading].text) or rank.form.startswith(BULLET) or (before and before.is_of_items)
    if rank.is_of_items and is_in_a_list:
        return next((line for line in under if line.rank is None), following)
    closing = closing_lines(lines)
    return next((line for line in under if line in closing), following)


def closing_lines(lines: Sequence[OutlineLine]) -> set[OutlineLine]:
    """Those of a signature block, a list of attachments or the like, which are under no heading."""
    told = roles.roles_of([roles.Line(line.placed.line, line.level, alignment=line.alignment) for line in lines])
    return {
        line
        for line, role in zip(lines, told, strict=True)
        if role in _CLOSING_ROLES
        or _CLOSING.match(line.text.strip())
        or (line.alignment == "right" and not _UNIT.search(line.text))
    }
