"""What a style can't say, since it depends on a line's words or on its neighbours. New and restyled documents both
pass through here."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from bridge.cells.display import text_width
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.word.house_styles.house_style import HouseStyle
from bridge.word.house_styles.looks import Look, StyleSheet, length, merge, set_paragraph
from bridge.word.house_styles.parts import Page, has_page_break, has_picture
from bridge.word.house_styles.roles import Role, is_closing, is_courtesy, run_in_heading
from bridge.word.house_styles.title_lines import line_width
from bridge.word.markup import W, find, find_every, value_of, w
from bridge.word.paragraphs import EditableText, Paragraph
from bridge.word.properties import properties_of, set_properties
from bridge.word.structure import cut_before
from bridge.word.styles import Styles

_BLOCKS = {
    Role.ATTACHMENTS_CONTINUED: Role.ATTACHMENTS,
    Role.DATE: Role.SIGNATURE,
    Role.PRINTED: Role.COPIES,
    Role.SUBTITLE: Role.TITLE,
}
_BEFORE_SIGNER = re.compile(r"\s*(?=签发人)")
_BEFORE_PRINTING_DATE = re.compile(r"\s*(?=\d{4}\s*年)|\s+(?=\S+$)")
_NUMBERED_ATTACHMENT = re.compile(r"附件[：:]\s*1\s*[.．、]")
_MOST_TITLE_LINES = 5
_SLACK = 0.8  # Of a character, since fonts differ a little.
_THICK, _THIN = 8, 6  # 0.35 and 0.25 mm, in eighths of a point.


class StyledLine(NamedTuple):
    """A paragraph that has the style of its role."""

    element: Element
    role: Role
    text: str
    """As it will read, once any placeholders are filled."""
    label: str = ""
    """Its automatic number."""


class Layout:
    def __init__(self, style: HouseStyle, sheet: StyleSheet, page: Page) -> None:
        self._style, self._sheet, self._page = style, sheet, page
        self._styles = Styles(sheet.root)

    def finish(self, lines: Sequence[StyledLine]) -> None:
        roles, by_element = [line.role for line in lines], {line.element: line for line in lines}
        for kind, group in groupby(lines, lambda line: _BLOCKS.get(line.role, line.role)):
            block = list(group)
            match kind:
                case Role.ISSUER:
                    self._issuer(block, roles)
                case Role.TITLE | Role.ANNEX_TITLE:
                    self._title(block)
                case Role.ADDRESSEE:
                    set_paragraph(block[-1].element, w("keepNext"))
                case Role.ATTACHMENTS:
                    for line in block[:-1]:
                        set_paragraph(line.element, w("keepNext"))
                case Role.SIGNATURE:
                    self._signature(block, by_element)
                case Role.COPIES:
                    self._imprint(block)
        for line in lines:
            self._line(line)

    def _look(self, role: Role) -> Look:
        return self._sheet.look(self._style.name_of(role))

    def _line(self, line: StyledLine) -> None:
        match line.role:
            case Role.BODY:
                self._run_in_heading(line)
            case Role.NUMBER if "签发人" in line.text:
                self._move_to_the_right(line, _BEFORE_SIGNER)
                set_paragraph(line.element, w("ind", firstLine=self._look(line.role).character), w("jc", val="left"))
            case Role.ATTACHMENTS if _NUMBERED_ATTACHMENT.match(line.text):
                look = self._look(line.role)
                left, hanging = (look.indent(side) + look.character for side in ("left", "hanging"))
                if self._style.is_shipped:
                    set_paragraph(line.element, w("ind", left=left, hanging=hanging))
            case Role.ANNEX_LABEL if not _follows_a_break(line.element):
                set_paragraph(line.element, w("pageBreakBefore"))
        if has_picture(line.element):
            leave_room_for_pictures(line.element, self._look(line.role))

    def _issuer(self, block: Sequence[StyledLine], roles: Sequence[Role]) -> None:
        """It stays on one line, and at its height whatever is marked above it."""
        look, markings = self._look(Role.ISSUER), roles[: roles.index(Role.ISSUER)].count(Role.MARKING)
        before = length(find(look.paragraph, "spacing"), "before") - markings * self._look(Role.MARKING).line
        for at, line in enumerate(block):
            if at or markings:
                set_paragraph(line.element, w("spacing", before=0 if at else max(0, before)))
            fitting = int(self._page.text_width * 0.97 / (text_width(line.text) * 5))
            for run in line.element.iter(f"{W}r") if fitting < look.size else ():
                set_properties(properties_of(run), w("sz", val=fitting))
        if Role.NUMBER not in roles:
            number = self._look(Role.NUMBER).paragraph
            after = w("spacing", after=length(find(number, "spacing"), "after"))
            set_paragraph(block[-1].element, *find_every(number, "pBdr"), after)

    def _title(self, block: Sequence[StyledLine]) -> None:
        for upper, lower in pairwise(block):
            set_paragraph(upper.element, w("spacing", after=0))
            if lower.role is upper.role:
                set_paragraph(lower.element, w("spacing", before=0))
        for line in block:
            look = self._look(line.role)
            room = 2 * self._page.text_width // look.character
            is_one_piece = not line.text.isascii() and "\n" not in line.text
            if look.alignment == "center" and is_one_piece and room < text_width(line.text) <= _MOST_TITLE_LINES * room:
                width = (line_width(line.text, room) / 2 + _SLACK) * look.character
                if (indent := int(self._page.text_width - width) // 2) > 0:
                    set_paragraph(line.element, w("ind", left=indent, right=indent))

    def _signature(self, block: Sequence[StyledLine], lines: Mapping[Element, StyledLine]) -> None:
        """It shares its page with some of the text, and has room above it for a seal or under a closing for a pen."""
        first, line_height = block[0], self._look(Role.BODY).line
        for element in (*_end_of_the_text(first.element, lines), *(line.element for line in block[:-1])):
            set_paragraph(element, w("keepNext"))
        if is_closing(first.text):
            set_paragraph(first.element, w("spacing", before=line_height, after=2 * line_height))
        elif not length(find(self._look(first.role).paragraph, "spacing"), "before"):
            set_paragraph(first.element, w("spacing", before=2 * line_height))
        if block[-1].role is Role.DATE and {self._look(line.role).alignment for line in block} == {"right"}:
            self._centre_on_date(block)

    def _centre_on_date(self, block: Sequence[StyledLine]) -> None:
        """A name too long for that moves the date to the left."""
        look = self._look(Role.DATE)
        if look.indent("right") != self._look(Role.SIGNATURE).indent("right"):
            return
        halves = [text_width(line.text) * look.character // 4 for line in block]
        centre = max(look.indent("right") + halves[-1], *halves)
        for line, half in zip(block, halves, strict=True):
            if centre - half != look.indent("right"):
                set_paragraph(line.element, w("ind", right=centre - half, rightChars=0))

    def _imprint(self, block: Sequence[StyledLine]) -> None:
        """Thick rules above and below it, and a thin one over the line that says who printed it."""
        for at, line in enumerate(block):
            edges = {"top": _THICK if at == 0 else _THIN * (line.role is not block[at - 1].role)}
            edges["bottom"] = _THICK * (at == len(block) - 1)
            rules = (w(edge, val="single", sz=size, space=1, color="auto") for edge, size in edges.items() if size)
            set_paragraph(line.element, w("pBdr", *rules))
            look = self._look(line.role)
            if line.role is Role.PRINTED:
                self._move_to_the_right(line, _BEFORE_PRINTING_DATE)
            elif look.indent("firstLine") and (text_width(line.text) + 2) * look.character > 2 * self._page.text_width:
                # Later lines begin under the first name. An indent in place of the tab would shorten the rules.
                tabs, hanging = w("tabs", w("tab", val="left", pos=look.character)), 4 * look.character
                set_paragraph(line.element, tabs, w("ind", left=hanging, hanging=hanging))
                if find(line.element, "r/tab") is None:
                    line.element.insert(1, w("r", w("tab")))
        self._place_at_the_foot(block)

    def _place_at_the_foot(self, block: Sequence[StyledLine]) -> None:
        """Its style's frame takes it to the foot of the last page. Programs that ignore that show it after a gap."""
        frames, above = find_every(self._look(Role.COPIES).paragraph, "framePr"), block[0].element.getprevious()
        if above is not None and above.tag == f"{W}p":
            set_paragraph(above, w("spacing", after=self._look(Role.BODY).line))
        if frames and ((following := block[-1].element.getnext()) is None or following.tag != f"{W}p"):
            # A frame goes on the page of the paragraph after it.
            block[-1].element.addnext(w("p", w("pPr", w("pStyle", val=self._sheet.id("Gap")))))

    def _move_to_the_right(self, line: StyledLine, gap: re.Pattern[str]) -> None:
        """What follows the gap goes to the right, a character in from the margin."""
        stop = self._page.text_width - self._look(line.role).character
        set_paragraph(line.element, w("tabs", w("tab", val="right", pos=stop)))
        xml.remove(find_every(line.element, "r/tab")[1:])
        text = self._text(line)
        if find(line.element, "r/tab") is None and (found := gap.search(text.text)):
            spaces = text.isolate(*found.span())
            text.isolate(found.end(), len(text.text))[0].addprevious(w("tab"))
            xml.remove(spaces)

    def _run_in_heading(self, line: StyledLine) -> None:
        text = self._text(line)
        if not (heading := run_in_heading(line.label + text.text)):
            return
        level, end = heading[0], heading[1] - len(line.label)
        mark = w("rStyle", val=self._sheet.id(f"Run-in Heading {level}"))
        words = text.isolate(0, max(0, end))
        if words and (rest := words[-1].getnext()) is not None:
            cut_before(rest)
        runs = [run for each in words if (run := each.getparent()) is not None]
        for owner in [*runs, properties_of(line.element)] if line.label else runs:
            if value_of(owner, "rPr/rStyle") is None:
                set_properties(properties_of(owner), xml.copy(mark))

    def _text(self, line: StyledLine) -> EditableText:
        segments = Paragraph(line.element, self._styles).segments()
        return EditableText(each for each in segments if each.element.tag == f"{W}t" and each.visibility == "shown")


def leave_room_for_pictures(paragraph: Element, look: Look) -> None:
    """A line of an exact height would show only a strip of them."""
    spacing = find(look.paragraph, "spacing")
    if spacing is not None and spacing.get(f"{W}lineRule") == "exact":
        merge(properties_of(paragraph), [w("spacing", line=look.line, lineRule="atLeast")])


def _end_of_the_text(signature: Element, lines: Mapping[Element, StyledLine]) -> Iterator[Element]:
    """Back to the last paragraph that says something, which a list of attachments or 特此通知 does not."""
    for element in signature.itersiblings(f"{W}p", f"{W}tbl", preceding=True):
        if element.tag == f"{W}tbl":
            return
        yield element
        line = lines.get(element)
        if not line or not (_BLOCKS.get(line.role, line.role) is Role.ATTACHMENTS or is_courtesy(line.text)):
            return


def _follows_a_break(paragraph: Element) -> bool:
    above = paragraph.getprevious()
    near = [paragraph] if above is None else [above, paragraph]
    return any(has_page_break(each) or find(each, "pPr/sectPr") is not None for each in near)
