"""What each paragraph of a document is for, told from its style, its look and its words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Literal

from bridge.cells.display import text_width


class Role(Enum):
    """Each has the name of its style. Where Word has a style for the purpose, it is that one."""

    MARKING = "Marking"  # 份号, 密级 and 紧急程度.
    ISSUER = "Issuer"  # The red 发文机关标志.
    NUMBER = "Document Number"
    TITLE = "Title"
    SUBTITLE = "Subtitle"
    ADDRESSEE = "Salutation"
    HEADING_1 = "heading 1"
    HEADING_2 = "heading 2"
    HEADING_3 = "heading 3"
    HEADING_4 = "heading 4"
    HEADING_5 = "heading 5"
    HEADING_6 = "heading 6"
    BODY = "Body Text"
    UNINDENTED = "Unindented"
    CAPTION = "caption"
    ATTACHMENTS = "Attachments"  # The line that begins 附件：
    ATTACHMENTS_CONTINUED = "Attachments Continued"
    SIGNATURE = "Signature"
    DATE = "Date"
    ANNEX_LABEL = "Annex Label"  # 附件1, over the attachment itself.
    ANNEX_TITLE = "Annex Title"
    COPIES = "Copies"  # 抄送
    PRINTED = "Printed"  # 印发


HEADINGS = tuple(Role(f"heading {level}") for level in range(1, 7))
Alignment = Literal["", "center", "right"]

_COUNT = "[一二三四五六七八九十百零〇]+"
# From the outermost, each with the level that GB/T 9704 gives it.
_NUMBERINGS = {
    re.compile(rf"第\s*(?:{_COUNT}|\d+)\s*(?:[章编篇]|部分)"): 1,
    re.compile(rf"第\s*(?:{_COUNT}|\d+)\s*节"): 2,
    re.compile(rf"{_COUNT}\s*[、．.]"): 1,
    re.compile(rf"[（(]\s*{_COUNT}\s*[）)]"): 2,
    re.compile(r"[IVX]{1,4}\.\s"): 1,
    re.compile(r"\d{1,2}\s*[.．、](?!\d{1,2}(?!\d))"): 3,
    re.compile(r"\d{1,2}\.\d{1,2}\.?\s"): 4,
    re.compile(r"\d{1,2}\.\d{1,2}\.\d{1,2}"): 5,
    re.compile(r"[（(]\s*\d{1,2}\s*[）)]"): 4,
}
_CHINESE_NUMBERINGS = list(_NUMBERINGS)[:4]
_ARTICLE = re.compile(rf"第(?:{_COUNT}|\d+)条")
_RUN_IN = re.compile(r"[^。：:；;！？]{3,40}?(?:[。：]|:(?!\d))(?=\s*\S)")

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_FIGURES = r"[\d〇○零OＯ一二三四五六七八九十Xx×_\s]"
_A_DATE = (
    rf"(?:{_FIGURES}{{0,8}}年{_FIGURES}{{1,6}}月(?:{_FIGURES}{{1,6}}日)?|\d{{4}}[-./]\d\d?[-./]\d\d?"
    rf"|(?:\d\d?(?:st|nd|rd|th)? )?{_MONTH},? (?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}})"
)
_DATE = re.compile(rf"(?:(?:日\s*期|Date)\s*[：:]\s*)?{_A_DATE}")
_NAME_AND_DATE = re.compile(rf"[^\s，。：:]{{2,24}}\s+{_A_DATE}")
_MARKING = re.compile(r"\d{6}|[绝机秘]\s*密(?:\s*★.{0,8})?|[特加平]\s*急|特\s*提|内部(?:资料|文件)?(?:\s.{0,8})?")
_ISSUER = re.compile(r"[^，。：关]{2,30}文\s*件|[^，。：]{2,24}机关[^，。：于]{0,12}文\s*件")
_NUMBER = re.compile(
    r"[^\s，。：《]{0,16}\s*[〔\[［【(（﹝]\s*\d{4}\s*[〕\]］】)）﹞]\s*第?\s*[\dXx×]*\s*号(?:\s*签发人.*)?"
)
_KIND_OF_DOCUMENT = re.compile(
    "(?:通知|通报|通告|公告|公示|报告|请示|批复|意见|函|决定|决议|纪要|方案|办法|规定|制度|总结|计划|说明|细则|书)[）)》]?$"
)
_GREETING = re.compile(r"(?i)(?:dear|hi|hello|to whom)\b.{0,60}|(?:尊敬|敬爱|亲爱)的[^。！]{1,40}[：:]")
_INTRODUCES = re.compile("如下|以下|下列|包括|[是为有][：:]|[。；]")
_CLOSING = re.compile(
    r"(?i)(?:yours(?: \w+)?|(?:sincerely|faithfully|respectfully)(?: yours)?|(?:(?:with )?\w+ )?regards|best wishes),?"
)
_COURTESY = re.compile(r"特此.{0,6}|此\s*致|敬\s*礼|谢谢.{0,4}|以上.*")
_SIGNED = re.compile(r"(?!联系|收件)[^：:]{0,8}(?:人|单位|部门|签名|签字|[盖公签]章)[）)]?[：:].*")
_ORGANISATION = re.compile(r".*(?:[局厅部室会司院处科所队组委府厂校行心团]|[（(][盖公印]?章[）)])")
_ATTACHMENTS = re.compile(r"附\s*件?\s*[：:]|(?i:attachments?|enclosures?|encl?\.?):")
_ANNEX = re.compile(rf"附\s*件\s*(?:\d{{1,2}}|{_COUNT})?\s*[：:]?")
_ITEM = re.compile(r"(?:附件)?\s*\d{1,2}\s*[.．、：:]|[（(]\d{1,2}[）)]")
_COPIES = re.compile(r"(?:抄\s*[送报]|主\s*送|分\s*送)\s*[：:]")
_PRINTED = re.compile(rf"[^，。]{{0,60}}?{_A_DATE}\s*[印翻]\s*[发印制]")
_AFTER_THE_DATE = re.compile(r"[（(].*[）)]|(?:联系|电话|地址|注[：:]|(?i:cc:|p\.?s\b)).*")
_CAPTION = re.compile(r"(?:[图表]|Figure|Table)\s*\d+(?:[-.]\d+)?[\s：:.、][^。]{0,60}")
_FIELD_OR_QUESTION = re.compile(r"^[^，。]{1,6}[：:]|[_＿]{2}|[（(]\s*[）)]|？$")
_PUNCTUATED = re.compile(r"[。；！？]|[，,：:;.!?]$")

# Widths are in half characters.
_WIDEST_TITLE, _WIDEST_HEADING, _WIDEST_NAME = 160, 72, 56
_WIDEST_HEADING_WITH_STOP = 44
_MOST_TITLE_LINES, _MOST_SIGNERS, _MOST_ABOVE_GREETING = 3, 6, 12


@dataclass(frozen=True)
class Line:
    """A paragraph with words. A table, a picture or the like is a line without."""

    text: str = ""
    """With its automatic number, and without spaces around it."""
    heading: int = 0
    """The level that its style or its Markdown gives it."""
    declared: Role | None = None
    alignment: Alignment = ""
    size: int = 0
    """How many half points larger than the body's it is."""
    is_bold: bool = False
    is_red: bool = False
    font: str = ""

    @cached_property
    def numbering(self) -> re.Pattern[str] | None:
        return next((each for each in _NUMBERINGS if each.match(self.text)), None)

    @property
    def stands_out(self) -> bool:
        return self.is_bold or self.size > 0

    def is_phrase(self, widest: int) -> bool:
        """Short, and no sentence."""
        return 0 < text_width(self.text) <= widest and not _PUNCTUATED.search(self.text)


def roles_of(lines: Sequence[Line]) -> list[Role]:
    return _RoleFinder(lines).roles()


def run_in_heading(text: str) -> tuple[int, int] | None:
    """The level and the length of a heading that its paragraph goes on from, as in （一）加强领导。各单位要……"""
    if found := _ARTICLE.match(text):
        return 1, found.end()
    level = next((_NUMBERINGS[each] for each in _CHINESE_NUMBERINGS[2:] if each.match(text)), 0)
    found = _RUN_IN.match(text)
    return (level, found.end()) if level and found else None


def is_prose(text: str) -> bool:
    """Sentences, rather than a form's field, a question or a line of an address."""
    return bool(re.search("[。！]", text)) and not _FIELD_OR_QUESTION.search(text)


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def is_closing(text: str) -> bool:
    """Such as Yours sincerely."""
    return bool(_CLOSING.fullmatch(text))


def is_courtesy(text: str) -> bool:
    """Such as 特此通知。"""
    return bool(_COURTESY.fullmatch(text.rstrip("。！!")))


def begins_attachments(text: str) -> bool:
    return bool(_ATTACHMENTS.match(text))


class _RoleFinder:
    """Each pass gives roles only to the lines that have none yet."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._roles = {at: line.declared for at, line in enumerate(lines) if line.declared}
        self._title_level = 0

    def roles(self) -> list[Role]:
        start = self._addressee(self._title(self._letterhead()))
        self._imprint(start)
        self._attachments(start)
        self._signatures(start)
        self._headings()
        return [self._roles.get(at) or _ordinary(line) for at, line in enumerate(self._lines)]

    def _line(self, at: int) -> Line:
        return self._lines[at] if 0 <= at < len(self._lines) else Line()

    def _undecided(self, start: int = 0) -> Iterator[tuple[int, Line]]:
        for at in range(start, len(self._lines)):
            if at not in self._roles and self._lines[at].text:
                yield at, self._lines[at]

    def _letterhead(self) -> int:
        """This pass and the next two give the place where they stopped."""
        for at, line in enumerate(self._lines):
            is_over_number = _NUMBER.fullmatch(self._line(at + 1).text) and not _KIND_OF_DOCUMENT.search(line.text)
            is_named_so = _ISSUER.fullmatch(line.text) and self._is_title_by_its_words(at + 1)  # Unlike 招标文件.
            is_issuer = is_named_so or is_over_number or (line.is_red and line.size > 0)
            if not line.text or line.declared in (Role.MARKING, Role.ISSUER, Role.NUMBER):
                continue
            if line.text.isdecimal() and not any(_NUMBER.fullmatch(each.text) for each in self._lines[at : at + 6]):
                return at  # A postcode, rather than the number of a copy.
            if _MARKING.fullmatch(line.text) or _ANNEX.fullmatch(line.text):
                self._roles[at] = Role.MARKING
            elif _NUMBER.fullmatch(line.text):
                self._roles[at] = Role.NUMBER
            elif is_issuer and line.is_phrase(_WIDEST_HEADING) and self._has_title_after(at):
                self._roles[at] = Role.ISSUER
            else:
                return at
        return len(self._lines)

    def _is_title_by_its_words(self, at: int) -> bool:
        first, second = self._line(at), self._line(at + 1)
        return first.heading == 1 or any(_KIND_OF_DOCUMENT.search(each.text) for each in (first, second))

    def _has_title_after(self, at: int) -> bool:
        following = self._line(at + 1)
        return following.is_phrase(_WIDEST_TITLE) and not following.numbering and following.heading <= 1

    def _title(self, start: int) -> int:
        if not self._is_title(start):
            return start
        self._roles[start], self._title_level, at = Role.TITLE, self._line(start).heading, start + 1
        while at < start + _MOST_TITLE_LINES and self._continues_title(at):
            self._roles[at] = Role.TITLE
            at += 1
        while self._is_subtitle(self._line(at)):
            self._roles[at] = Role.SUBTITLE
            at += 1
        return at

    def _is_title(self, at: int) -> bool:
        line = self._line(at)
        if line.declared or line.numbering:
            return line.declared is Role.TITLE
        if line.heading:
            peers = [
                other
                for place, other in self._undecided(at + 1)
                if 0 < other.heading <= line.heading
                and not (_ANNEX.fullmatch(other.text) or _ANNEX.fullmatch(self._line(place - 1).text))
            ]
            return all(peer.numbering for peer in peers) or bool(_KIND_OF_DOCUMENT.search(line.text))
        greetings = (each for each in self._lines[at : at + _MOST_ABOVE_GREETING] if _GREETING.fullmatch(each.text))
        is_named = _KIND_OF_DOCUMENT.search(line.text) or self._line(at + 1).text.endswith("：")
        is_letter = any(greetings) and not is_named
        is_marked = line.alignment == "center" or line.size > 0
        is_first_of_many = len(self._lines) > at + 1 and not is_letter and not re.search("[：:]", line.text)
        return line.is_phrase(_WIDEST_TITLE) and line.alignment != "right" and (is_marked or is_first_of_many)

    def _continues_title(self, at: int) -> bool:
        last, line = self._line(at - 1), self._line(at)
        if line.declared or line.numbering or not line.is_phrase(_WIDEST_TITLE) or _KIND_OF_DOCUMENT.search(last.text):
            return line.declared is Role.TITLE
        if (line.heading, line.size, line.font) != (last.heading, last.size, last.font) or is_date(line.text):
            return False
        ends_later = any(_KIND_OF_DOCUMENT.search(each.text) for each in (line, self._line(at + 1)))
        return ends_later or (line.size > 0 and line.alignment == "center")

    def _is_subtitle(self, line: Line) -> bool:
        if line.declared or line.heading or line.numbering or not line.is_phrase(_WIDEST_TITLE):
            return line.declared is Role.SUBTITLE
        return line.alignment == "center" or line.text.startswith(("——", "（")) or bool(_NUMBER.fullmatch(line.text))

    def _addressee(self, start: int) -> int:
        start = next((at for at in range(start, len(self._lines)) if self._lines[at].text), start)  # Past any contents.
        line = self._line(start)
        if line.text.endswith(("：", ":")) and not (line.text.isascii() or line.heading or line.numbering):
            is_list_of_names = line.text.startswith(("各", "尊敬", "亲爱")) or "，" not in line.text
            if is_list_of_names and not _INTRODUCES.search(line.text):
                self._roles.setdefault(start, Role.ADDRESSEE)
                return start + 1
        for at, line in self._undecided(start):
            if at < start + _MOST_ABOVE_GREETING and _GREETING.fullmatch(line.text) and line.text[-1] in ",:：":
                self._roles[at] = Role.ADDRESSEE
                for above in range(start, at) if line.text.endswith("：") else ():  # The address is not indented.
                    if self._line(above).is_phrase(_WIDEST_HEADING) and not self._line(above).heading:
                        self._roles.setdefault(above, Role.UNINDENTED)
                return at + 1
        return start

    def _imprint(self, start: int) -> None:
        """The 版记, which ends the document."""
        for at, line in reversed(list(self._undecided(start))):
            if _PRINTED.fullmatch(line.text):
                self._roles[at] = Role.PRINTED
            elif _COPIES.match(line.text):
                self._roles[at] = Role.COPIES
            else:
                return

    def _attachments(self, start: int) -> None:
        is_signed = False
        for at, line in self._undecided(start):
            following = self._line(at + 1)
            is_signed = is_signed or is_date(line.text)
            has_colon = line.text.endswith(("：", ":"))
            is_list = (
                line.text[:-1].strip() in ("附件", "附")
                and has_colon
                and (not is_signed or _ITEM.match(following.text))
            )
            if _ANNEX.fullmatch(line.text) and not is_list and (is_signed or not has_colon):
                self._roles[at] = Role.ANNEX_LABEL
                if following.is_phrase(_WIDEST_TITLE) and not following.numbering:
                    self._roles.setdefault(at + 1, Role.ANNEX_TITLE)
            elif begins_attachments(line.text) and not line.heading:
                self._roles[at] = Role.ATTACHMENTS
                while _ITEM.match(self._line(at := at + 1).text) and not is_date(self._line(at).text):
                    self._roles[at] = Role.ATTACHMENTS_CONTINUED

    def _signatures(self, start: int) -> None:
        for at, line in self._undecided(start + 1):
            if is_closing(line.text):
                self._roles[at] = Role.SIGNATURE
                for below in range(at + 1, at + 1 + _MOST_SIGNERS):
                    name = self._line(below)
                    if below in self._roles or name.heading or not 0 < len(name.text) <= _WIDEST_NAME:
                        break
                    self._roles[below] = Role.DATE if is_date(name.text) else Role.SIGNATURE
            elif self._is_closing_date(at):
                self._roles[at] = Role.DATE
                for above in range(at - 1, max(start, at - 1 - _MOST_SIGNERS), -1):
                    if not (is_date(line.text) and self._is_signer(above, is_nearest=above == at - 1)):
                        break
                    self._roles[above] = Role.SIGNATURE

    def _is_closing_date(self, at: int) -> bool:
        line, above, below = self._line(at), self._line(at - 1), self._line(at + 1)
        has_name = _NAME_AND_DATE.fullmatch(line.text) and _ORGANISATION.fullmatch(line.text.split()[0])
        if line.heading or not (is_date(line.text) or has_name) or above.heading or above.text.endswith(("：", ":")):
            return is_date(line.text) and bool(_SIGNED.fullmatch(above.text)) and not below.text
        is_last = not below.text or at + 1 in self._roles or _AFTER_THE_DATE.fullmatch(below.text)
        return bool(is_last or line.alignment == "right") and not is_date(above.text)

    def _is_signer(self, at: int, *, is_nearest: bool) -> bool:
        line = self._line(at)
        if at in self._roles or line.heading or line.numbering or _COURTESY.fullmatch(line.text):
            return False
        if _SIGNED.fullmatch(line.text):
            return text_width(line.text) <= _WIDEST_NAME
        is_name = line.is_phrase(_WIDEST_NAME) and not re.search("[：:，]", line.text)
        return is_name and bool(is_nearest or line.alignment == "right" or _ORGANISATION.fullmatch(line.text))

    def _headings(self) -> None:
        styled = {at: line for at, line in self._undecided() if line.heading}
        typed = {at: line for at, line in self._undecided() if not line.heading and self._is_typed_heading(at)}
        present = {line.numbering for line in (styled | typed).values()}
        is_chinese = not present.isdisjoint(_CHINESE_NUMBERINGS)
        ranked = [each for each in _NUMBERINGS if each in present]
        levels = {each: _NUMBERINGS[each] if is_chinese else rank for rank, each in enumerate(ranked, 1)}
        for at, line in styled.items():
            is_by_number = is_chinese and line.numbering and _CHINESE_NUMBERINGS[0] not in present
            level = levels[line.numbering] if line.numbering and is_by_number else line.heading - self._title_level
            self._roles[at] = HEADINGS[max(1, min(level, len(HEADINGS))) - 1]
        for at, line in typed.items():
            if line.numbering and (is_chinese or not styled):
                self._roles[at] = HEADINGS[levels[line.numbering] - 1]
        if not styled and not typed:
            self._unnumbered_headings()

    def _is_typed_heading(self, at: int) -> bool:
        line = self._line(at)
        if line.numbering in _CHINESE_NUMBERINGS:
            bare = Line(line.text.removesuffix("。").removesuffix("："))
            is_whole = "：" not in bare.text or line.stands_out
            widest = _WIDEST_HEADING if bare.text == line.text else _WIDEST_HEADING_WITH_STOP
            return bare.is_phrase(widest) and is_whole and not self._is_among_sentences(at)
        if line.numbering is None or not line.is_phrase(_WIDEST_HEADING) or re.search("[：，]", line.text):
            return False
        # Short items of a list follow one another, where headings have text between them.
        neighbours = (self._line(at - 1).numbering, self._line(at + 1).numbering)
        return line.stands_out or (line.numbering not in neighbours and at + 1 not in self._roles)

    def _is_among_sentences(self, at: int) -> bool:
        """As a short clause is, in a list of clauses."""
        line = self._line(at)
        is_listed = line.numbering in (self._line(at - 1).numbering, self._line(at + 1).numbering)
        return is_listed and line.text.endswith("。") and not line.stands_out

    def _unnumbered_headings(self) -> None:
        """Short lines that stand out, or failing those, that stand between paragraphs. The larger rank higher."""
        short = {
            at: line
            for at, line in self._undecided(1)
            if line.is_phrase(_WIDEST_HEADING) and not re.search("[：:\t]|^•", line.text) and not line.numbering
            if _ordinary(line) is Role.BODY and not _COURTESY.fullmatch(line.text) and at + 1 < len(self._lines)
        }
        found = {at: line for at, line in short.items() if line.stands_out} or {
            at: line
            for at, line in short.items()
            if at - 1 not in short and _PUNCTUATED.search(text := self._line(at + 1).text)
            if text_width(text) > max(_WIDEST_HEADING, 2 * text_width(line.text))
        }
        sizes = sorted({line.size for line in found.values()}, reverse=True)
        for at, line in found.items():
            self._roles[at] = HEADINGS[min(sizes.index(line.size), len(HEADINGS) - 1)]


def _ordinary(line: Line) -> Role:
    if _CAPTION.fullmatch(line.text) and not line.text.endswith("."):
        return Role.CAPTION
    return Role.UNINDENTED if line.alignment or re.fullmatch(r"敬\s*礼[！!]?", line.text) else Role.BODY
