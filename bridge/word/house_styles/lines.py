"""A Word document's body as lines with their roles, however it was typed."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bridge.cells.display import text_width
from bridge.job import Job
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, local_name
from bridge.word.house_styles.looks import Look, StyleSheet
from bridge.word.house_styles.parts import Page, Parts, has_picture
from bridge.word.house_styles.roles import Alignment, Line, Role, roles_of
from bridge.word.markup import W, find, find_every, value_of
from bridge.word.numbering import ListCounter, ListItem
from bridge.word.paragraphs import Paragraph

# A heading's level counts for more than its style's name. People use Date and Body Text for all sorts.
_DECLARED = {
    role.value.lower(): role for role in Role if not role.name.startswith(("HEADING", "BODY", "UNINDENTED", "DATE"))
} | {"closing": Role.SIGNATURE}
_SET_APART = re.compile(r"toc .*|.*quote|code block|html preformatted|index .*|table of .*|bibliography|rule|gap")
_RED = re.compile(r"(?i)[c-f][0-9a-f][0-3][0-9a-f][0-3][0-9a-f]")
_LEAST_PUSH = 6  # Characters of spaces or indent, beyond which a short line was meant to be elsewhere.
_RIGHT_OF_CENTRE = 0.6


@dataclass(frozen=True)
class BodyBlock:
    """A paragraph or a table of the body."""

    element: Element
    line: Line
    role: Role | None
    """None for one that has no words, or that is set apart as contents, quotations and framed text are."""
    look: Look
    """Of the paragraph and of most of its words, whether from a style or by hand."""
    style: str = "normal"
    label: str = ""
    item: ListItem | None = None
    spaces: int = 0
    """The width, in half characters, of those typed before it."""
    empty_before: int = 0
    empty_after: int = 0


def body_blocks(parts: Parts, job: Job) -> list[BodyBlock]:
    """Without the empty paragraphs."""
    found = list(_read(parts, job))
    sizes = Counter[int]()
    for each in found:
        sizes[each.look.size] += len(each.line.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    is_all_bold = all(each.look.is_bold for each in found if each.line.text)
    lines = [
        replace(each.line, size=each.look.size - usual, is_bold=each.look.is_bold and not is_all_bold) for each in found
    ]
    gaps_after = [*(each.empty_before for each in found[1:]), 0]
    return [
        replace(each, line=line, role=role if line.text else None, empty_after=after)
        for each, line, role, after in zip(found, lines, roles_of(lines), gaps_after, strict=False)
    ]


def blocks_in(container: Element) -> Iterator[Element]:
    """Paragraphs and tables, through the content controls around them."""
    for element in container:
        if local_name(element) in ("p", "tbl"):
            yield element
        elif local_name(element) in ("sdt", "sdtContent", "customXml", "ins", "moveTo"):
            yield from blocks_in(element)


def look_of(paragraph: Paragraph, sheet: StyleSheet) -> Look:
    weights, runs = Counter[bytes](), dict[bytes, list[Element]]()
    for segment in paragraph.segments():
        if segment.run and segment.kind == "t" and segment.visibility == "shown":
            own = find_every(segment.run.element, "rPr/*")
            runs[key := b"".join(map(xml.canonical, own))] = own
            # Chinese words count most, since figures among them are often in another font.
            weights[key] += 2 * text_width(words := segment.text.strip()) - len(words)
    own = runs[weights.most_common(1)[0][0]] if weights else []
    character_style = next((each.get(f"{W}val") for each in own if each.tag == f"{W}rStyle"), None)
    bases = reversed(sheet.with_bases(sheet.name(character_style))) if character_style else ()
    inherited = [each for style in bases for each in find_every(style, "rPr/*")]
    return sheet.look(sheet.name(paragraph.style)).changed(find_every(paragraph.element, "pPr/*"), [*inherited, *own])


def shown_text(paragraph: Paragraph) -> str:
    return "".join(segment.text for segment in paragraph.segments() if segment.visibility == "shown")


def _read(parts: Parts, job: Job) -> Iterator[BodyBlock]:
    file, sheet = parts.file(), parts.style_sheet()
    paragraphs = {each.element: each for each in file.body.every_paragraph()}
    counter, page, empty = ListCounter(file.numbering), Page.of(parts.sections()[-1]), 0
    for element in blocks_in(parts.body):
        job.check()
        if element.tag == f"{W}tbl":
            yield BodyBlock(element, Line(), None, sheet.look("normal"), empty_before=empty)
        else:
            paragraph = paragraphs[element]
            text, label = shown_text(paragraph), counter.next_label(paragraph)
            if not text.strip() and not _has_picture_in_line(element):
                empty += 1
                continue
            look, style = look_of(paragraph, sheet), sheet.name(paragraph.style)
            spaces = text_width(text.removesuffix(text.lstrip()).replace("\t", "    ").replace("\n", ""))
            if _SET_APART.fullmatch(style) or (find(element, "pPr/framePr") is not None and style not in _DECLARED):
                text = ""
            line = Line(
                f"{label}{' ' * label.isascii()}{text.strip()}".strip() if text.strip() else "",
                paragraph.heading_level,
                _DECLARED.get(style),
                _alignment(look, text.strip(), spaces, page),
                is_red=bool(_RED.fullmatch(value_of(look.run, "color") or "")),
                font=look.font,
            )
            yield BodyBlock(element, line, None, look, style, label, file.numbering.item_of(paragraph), spaces, empty)
        empty = 0


def _has_picture_in_line(paragraph: Element) -> bool:
    """One that floats, such as a seal or the red rule, does not come between the lines around it."""
    return has_picture(paragraph) and next(paragraph.iter("{*}anchor"), None) is None


def _alignment(look: Look, text: str, spaces: int, page: Page) -> Alignment:
    """People also push a line across with spaces or an indent."""
    if look.alignment == "center":
        return "center"
    if look.alignment == "right":
        return "right"
    pushed = spaces * look.character // 2 + look.indent("left") + look.indent("firstLine") - look.indent("hanging")
    width = text_width(text) * look.character // 2
    if pushed < _LEAST_PUSH * look.character or width > page.text_width * 0.8 or text.endswith(("。", "；", ".", ";")):
        return ""
    if find(look.paragraph, "numPr") is not None:
        return ""
    return "right" if pushed + width / 2 > page.text_width * _RIGHT_OF_CENTRE else "center"
