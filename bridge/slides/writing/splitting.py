"""Cutting the Markdown of a deck into its slides and their notes, however its writer marked them."""

import re
from dataclasses import dataclass, field

from bridge.language import has_chinese

_FRONT_MATTER = re.compile(r"\A\s*---\n(?:[\w-]+:.*\n(?:[ \t].*\n)*)+---\n")
_ALL_FENCED = re.compile(r"(?is)\s*(`{3,})(?:markdown|md)\n(.*)\n\1\s*")
_FENCE = re.compile(r" {0,3}(?:```|~~~)[^`]*$")
_SLIDE_HEADING = re.compile(r" {0,3}(#{1,2})(?:[ \t\u3000]+|(?=[\u3400-\u9fff])|$)(.*)")
_UNDERLINED = re.compile(r"(?m)(?:\A|(?<=\n\n))(\w.*)\n(?:(={3,})|-{4,})[ \t]*$")
_LESSER_HEADING = re.compile(r"\s*(?:#{3,} *(.+)|\*\*([^*]+)\*\*)\s*")
_RULE = re.compile(r"(?i) {0,3}(?:-{3,}|\*{3,}|_{3,}|\\newpage|\\pagebreak)\s*")
_LIST_OR_BLOCK = re.compile(r"\s*(?:[-*+] |\d+[.)] |\||```|!\[)")
_NOTES_WORD = r"(?:(?:speaker|presenter)(?:['’]?s)? notes?|notes|(?:演讲者?|讲者)?备注|讲稿|演讲词)"
_NOTES = re.compile(
    rf"(?i) {{0,3}}(?:(?:> *|<!--\s*)?[*_]*{_NOTES_WORD}[*_]* *[:：][*_]*"
    rf"|(?:#{{3,}}|:::) *{_NOTES_WORD}[:：]? *$|\?\?\?$)"
)
_COMMENT = re.compile(r"(?s)<!--(.*?)-->")
_DIRECTIVE = re.compile(r"(?i)\s*<!--\s*(?:_?(?:class|paginate|background\w*)\s*:.*|slide *\d+\s*)-->\s*")
_CLOSING = re.compile(r"(?i)(?:thanks?(?: you)?|(?:any )?questions|q ?& ?a|(?:谢谢|感谢)(?:大家|各位|聆听|观看)?)\W*")
_CONTENTS_MARK = re.compile(r"(?i)\s*\[(?:toc|目录)\]\s*")
_ALIGNING_TAG = re.compile(r"(?i)</?(?:center|right|div)(?: [^<>]*)?>")
_TYPED_BULLET = re.compile(r"^( *)[•●▪] *")
_TYPED_NUMBER = re.compile(r"^( *\d{1,2})(?:[、）]|．(?!\d)) *")
_TYPED_POINT = re.compile(
    r"^(?=[一二三四五六七八九十]+、|[（(][\d一二三四五六七八九十]+[）)]|[①-⑳]|\*\*[^*|]+\*\*[^|]*$)"
)
_UNSPACED_HEADING = re.compile(r"^(#{3,})(?=[\u3400-\u9fff])")


@dataclass
class SlideMarkdown:
    """The lines of one slide."""

    level: int
    """1 for a title slide or a section's, and 2 for any other."""
    title: str
    body: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    ends_with_a_rule: bool = False

    @property
    def is_empty(self) -> bool:
        return not "".join(self.body).strip()

    @property
    def has_list_or_block(self) -> bool:
        return any(map(_LIST_OR_BLOCK.match, self.body))


def split_into_slides(markdown: str, *, has_cover: bool) -> list[SlideMarkdown]:
    """`has_cover` says that the deck has one already."""
    markdown = markdown.replace("\r\n", "\n").removeprefix("\ufeff")
    markdown = _FRONT_MATTER.sub("", fenced[2] if (fenced := _ALL_FENCED.fullmatch(markdown)) else markdown)
    if not any(map(_SLIDE_HEADING.fullmatch, markdown.split("\n"))):
        markdown = _UNDERLINED.sub(lambda found: f"{'#' if found[2] else '##'} {found[1]}", markdown)
    slides = _split(markdown)
    if slides[1:] and not slides[0].title and slides[0].level > slides[1].level and not slides[0].has_list_or_block:
        above = slides.pop(0)  # Such as the company's name, above the title.
        slides[0].body[:0], slides[0].notes[:0] = [*above.body, ""], above.notes
    # Many start every slide with #, and a list is no subtitle.
    ordinary = [each for each in slides[0 if has_cover else 1 :] if each.level == 1 and each.has_list_or_block]
    if not has_cover and _starts_with_a_subtitle(slides, uses_first_level=bool(ordinary)):
        subtitle = slides.pop(1)
        slides[0].body, slides[0].notes = [subtitle.title, "", *subtitle.body], slides[0].notes + subtitle.notes
    for each in ordinary:
        each.level = 2
    if slides[1:] and _is_a_closing(slides[-1]):
        slides[-1].level = 1
    _list_contents(slides)
    return slides


def _split(markdown: str) -> list[SlideMarkdown]:
    """By lines, since Markdown would take “Notes:” for more of the bullet or the table above it."""
    found = [SlideMarkdown(2, "")]
    lines, is_fenced, is_comment = found[0].body, False, False
    for line in markdown.split("\n"):
        if is_fenced:
            lines.append(line)
        elif is_comment:
            found[-1].notes.append(line.replace("-->", ""))
            is_comment = "-->" not in line
        elif heading := _SLIDE_HEADING.fullmatch(line):
            found.append(SlideMarkdown(len(heading[1]), _ALIGNING_TAG.sub("", heading[2])))
            lines = found[-1].body
        elif _RULE.fullmatch(line):
            found[-1].ends_with_a_rule = True
        elif line.lstrip().startswith("<!--"):
            if not _DIRECTIVE.fullmatch(line):
                found[-1].notes.append(re.sub("<!--|-->", "", _NOTES.sub("", line, count=1)).strip())
            is_comment = "-->" not in line
        elif notes := _NOTES.match(line):
            lines = found[-1].notes
            lines.append(line[notes.end() :].strip())
        elif found[-1].ends_with_a_rule and line.strip() and not line.startswith(":::"):
            found.append(_after_a_rule(line, found[-1].title))
            lines = found[-1].body
        elif not line.startswith(":::"):
            if lines and lines[-1].startswith("|") and "|" not in line:
                lines.append("")  # Or a remark under a table would become its last row.
            lines.append(_as_markdown(line))
        is_fenced ^= bool(_FENCE.match(line))
    return found[1:] if found[0].is_empty else found


def _after_a_rule(line: str, last_title: str) -> SlideMarkdown:
    """A slide that starts without # or ##. A lesser heading or a bold line is its title."""
    if heading := _LESSER_HEADING.fullmatch(line):
        return SlideMarkdown(2, heading[1] or heading[2])
    return SlideMarkdown(2, last_title, [_as_markdown(line)])


def _starts_with_a_subtitle(slides: list[SlideMarkdown], *, uses_first_level: bool) -> bool:
    """Whether a # and a ## share the first slide of a deck whose slides are parted by rules."""
    if [each.level for each in slides[:2]] != [1, 2]:
        return False
    first, second = slides[:2]
    are_together = first.is_empty and not first.ends_with_a_rule and second.ends_with_a_rule
    return are_together and (second.is_empty or (uses_first_level and not second.has_list_or_block))


def _is_a_closing(slide: SlideMarkdown) -> bool:
    """Such as a lone “Thank you”, which would look lost at the top of an empty slide."""
    return bool(_CLOSING.fullmatch(slide.title)) and not slide.has_list_or_block and len("".join(slide.body)) < 100


def _list_contents(slides: list[SlideMarkdown]) -> None:
    """[TOC] lists the later sections, or else the later slides. Under a # it gets a slide of its own."""
    at = next((at for at, each in enumerate(slides) if any(map(_CONTENTS_MARK.fullmatch, each.body))), None)
    if at is None:
        return
    holder, later = slides[at], [each for each in slides[at + 1 :] if not _is_a_closing(each)]
    sections = [each for each in later if each.level == 1]
    titles = dict.fromkeys(each.title for each in (sections if len(sections) > 1 else later) if each.title)
    holder.body = [line for line in holder.body if not _CONTENTS_MARK.fullmatch(line)]
    if holder.level == 1:
        slides.insert(at + 1, holder := SlideMarkdown(2, ""))
    holder.title = holder.title or ("目录" if has_chinese("".join(titles)) else "Contents")
    holder.body += ["", *("- " + re.sub(r"^(\d+)([.)])", r"\1\\\2", title) for title in titles)]


def _as_markdown(line: str) -> str:
    """People type • and 1、 for lists, no space after ### in Chinese, and no empty line before 一、 or a bold label."""
    line = _COMMENT.sub("", line if "`" in line else _ALIGNING_TAG.sub("", line))
    line = _TYPED_NUMBER.sub(r"\1. ", _TYPED_BULLET.sub(r"\1- ", line))
    return _TYPED_POINT.sub("\n", _UNSPACED_HEADING.sub(r"\1 ", line))
