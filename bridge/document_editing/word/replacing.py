"""Replacing quoted words in a Word file. Only the words that differ change, so all else keeps its look."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from bridge.document_editing.word.commenting import can_be_commented, comment_on
from bridge.document_editing.word.edit import WordEdit
from bridge.document_editing.word.finding import GIVE_NEAR, FlowText, Match, Search, Span, places_of
from bridge.errors import Invalid, Refused
from bridge.notes import note, phrase, warning
from bridge.ooxml import xml
from bridge.ooxml.drawing_text import EMBEDDED, embedded_lines
from bridge.ooxml.xml import Element
from bridge.passages.quotation_errors import place_phrase
from bridge.passages.quotations import CELL, PARAGRAPH, Found, Quotation, Splice, like_the_old_figure, spliced
from bridge.passages.text import one_line
from bridge.word.address_links import AddressLinks
from bridge.word.fields import fields_in
from bridge.word.markup import W, find, find_every, value_of
from bridge.word.places import Placed
from bridge.word.properties import properties_of
from bridge.word.revisions.tracker import formats_of
from bridge.word.spans import ParagraphText
from bridge.word.structure import content_of, next_paragraph, parent_of

_HOW_TO_CHOOSE = phrase("{near}, or all: true", "{near}，或给出 all: true", near=GIVE_NEAR)
_NOT_WORDS = ("drawing", "pict", "object", "br", "fldChar", "footnoteReference", "endnoteReference", "sectPr")
_FIELDS_THAT_KEEP_EDITS = ("HYPERLINK", "FORMTEXT", "TOC")


class CellsDiffer(Invalid):
    en = "The words run over several cells, so new must have as many, between bars. Other steps add and delete rows."
    zh = "这些文字跨越多个单元格，因此 new 必须用竖线给出同样的单元格。增删行请用相应的步骤。"


class CannotJoin(Invalid):
    en = (
        "The words run over the edge of a table, a section or a content control ({place}). Replace each part by itself."
    )
    zh = "这些文字跨越了表格、节或内容控件的边界（{place}）。请分别替换各部分。"


class LockedControl(Refused):
    en = "The words are in a content control that is locked against editing ({place}). Unlock it in Word or WPS."
    zh = "这些文字位于禁止编辑的内容控件中（{place}）。请先在 Word 或 WPS 中解除锁定。"


def replace_words(edit: WordEdit, old: str, new: str, *, every: bool, near: str | None, comment: str | None) -> None:
    search, near = edit.search(old), near and edit.filled(near)
    matches = search.every(near) if every else _with_its_contents_entry(search, search.one(near, _HOW_TO_CHOOSE))
    replacement, has_values = _Replacement(edit), edit.filled(new) != new
    if comment:
        replacement.comment_on_first(matches, comment)
    by_flow = defaultdict[FlowText, list[Splice]](list)
    for match in _not_yet_replaced(edit, search, matches, edit.filled(new)):
        words = edit.filled(search.as_meant(new, match))
        replacement.keep_inside(match)
        splices = search.quotation.splices(match.flow.text, match.found, words)
        by_flow[match.flow] += [like_the_old_figure(match.flow.text, each) if has_values else each for each in splices]
    stories = {match.placed.story.part: match.placed.story for match in matches}
    links = [AddressLinks(edit.package, story) for story in stories.values()]
    for flow, splices in by_flow.items():
        replacement.make(flow, splices)
    _update_links(edit, links)
    if not any(by_flow.values()):
        en = "Nothing was replaced: the words are the same. List numbers and the marks of notes are Word's to count."
        edit.note(warning("unchanged", en, "新旧文字相同，未作替换。列表编号和脚注序号由 Word 自动生成。"))
    if every:
        _warn_of_what_is_left(edit, search, is_near=bool(near))


def _not_yet_replaced(edit: WordEdit, search: Search, matches: list[Match], new: str) -> list[Match]:
    """Or turning Acme into Acme Ltd would make Acme Ltd Ltd wherever the whole name stands already."""
    if "\n" in new or not search.quotation.find(new):
        return matches

    @cache
    def places_of_new(flow: FlowText) -> list[Found]:
        return [found for found in Quotation(new).find(flow.text) if found.fit == "whole"]

    def is_within_new(match: Match) -> bool:
        places, (start, end, _) = places_of_new(match.flow), match.found
        at = bisect(places, start, key=lambda found: found.start) - 1
        return at >= 0 and end <= places[at].end and (start, end) != places[at][:2]

    if left := list(filter(is_within_new, matches)):
        en = "Left as they are, since they are the new words already, in {count:place}: {places}"
        zh = "有 {count:,} 处已经是新文字，未作替换：{places}"
        edit.note(note("already", en, zh, count=len(left), places=places_of(left)))
    return [match for match in matches if not is_within_new(match)]


def _warn_of_what_is_left(edit: WordEdit, search: Search, *, is_near: bool) -> None:
    if not is_near and (left := search.in_other_capitals()):
        en = "Left because their capitals differ, in {count:place}: {places}"
        zh = "有 {count:,} 处的大小写不同，未作替换：{places}"
        edit.note(warning("other_capitals", en, zh, count=len(left), places=places_of(left)))
    if not is_near and (left := search.passed_over):
        en = "Left as part of a longer word or figure, in {count:place}: {places}"
        zh = "有 {count:,} 处是更长的词或数字的一部分，未作替换：{places}"
        edit.note(warning("passed_over", en, zh, count=len(left), places=places_of(left)))
    if _is_in_a_chart(edit, search):
        en = "The words are also in a chart or SmartArt, where they were not changed. Change them there in Word or WPS."
        edit.note(warning("in_a_chart", en, "图表或 SmartArt 中也有这些文字，未作替换。请在 Word 或 WPS 中修改。"))


def _update_links(edit: WordEdit, links: list[AddressLinks]) -> None:
    """Word can't track a link's target, and rejecting the change must give the original."""
    if not edit.is_tracked:
        for each in links:
            each.follow_their_words()
    elif any(each.have_changed() for each in links):
        en = "A link shows a new address but still leads to the old one, since its target can't be tracked."
        edit.note(warning("link", en, "有链接显示为新地址，但仍指向旧地址，因为链接目标无法记为修订。"))


def _is_in_a_chart(edit: WordEdit, search: Search) -> bool:
    anchors = edit.file.body.root.iter(*(f"{{*}}{name}" for name in EMBEDDED))
    lines = (line for anchor in anchors for line in embedded_lines(anchor, edit.package, edit.file.main))
    return any(map(search.quotation.find, lines))


def _with_its_contents_entry(search: Search, match: Match) -> list[Match]:
    """So that a heading and the table of contents still agree."""
    heading = one_line(match.placed.text)
    entries = (each for each in search.matches if each != match and each.placed.paragraph.is_in_contents)
    is_heading = match.placed.paragraph.heading_level
    return [match, *(each for each in entries if is_heading and heading in one_line(each.placed.text))]


def _is_whole_item(span: Span) -> bool:
    """Of a list, with nothing in it but these words, and another paragraph after it."""
    placed, start, end = span
    is_whole = bool(placed.label) and (start, end) == (0, len(placed.text))
    others = placed.element.iter(*(W + name for name in _NOT_WORDS))
    return is_whole and next(others, None) is None and next_paragraph(placed.element) is not None


class _Replacement:
    def __init__(self, edit: WordEdit) -> None:
        self._edit, self._tracker = edit, edit.tracker
        self._texts: dict[Placed, ParagraphText] = {}
        self._goes_with_next: dict[tuple[FlowText, int], bool] = {}
        self._field_results: dict[str, set[Element]] = {}

    def comment_on_first(self, matches: list[Match], comment: str) -> None:
        if match := next((each for each in matches if can_be_commented(each.placed)), None):
            comment_on(self._edit, match, comment, self._text_of)
        else:
            en = "The comment was left out, since Word has none in headers and footers."
            self._edit.note(warning("no_comment", en, "页眉和页脚中不能有批注，因此未添加批注。"))

    def keep_inside(self, match: Match) -> None:
        """Words that are added at either end of a match look like it, and not like what is beside it."""
        self._goes_with_next |= {(match.flow, match.found.start): True, (match.flow, match.found.end): False}

    def make(self, flow: FlowText, splices: list[Splice]) -> None:
        splices = [
            each for each in sorted(splices) if flow.text[each.start : each.end] != each.new.replace("\n", PARAGRAPH)
        ]
        splices = list(self._merged(flow, splices))
        for splice in splices:
            self._check(flow, splice)
        self._report(flow, splices)
        for splice in reversed(splices):
            self._edit.job.check()
            self._splice(flow, splice)

    def _text_of(self, placed: Placed) -> ParagraphText:
        if placed not in self._texts:
            self._texts[placed] = self._edit.text_of(placed.paragraph)
        return self._texts[placed]

    def _merged(self, flow: FlowText, splices: list[Splice]) -> Iterator[Splice]:
        """A space or a character that is left between two changes only makes the redline hard to read."""
        pending = None
        for splice in splices:
            if pending and splice.start - pending.end <= 1 and self._has_one_look(flow, pending.start, splice.end):
                between = flow.text[pending.end : splice.start]
                pending = Splice(pending.start, splice.end, pending.new + between + splice.new)
                continue
            if pending:
                yield pending
            pending = splice
        if pending:
            yield pending

    def _has_one_look(self, flow: FlowText, start: int, end: int) -> bool:
        """And no mark of a note, a field or a bookmark within, which would end up beside other words."""
        spans = flow.spans(start, end)
        return (
            len(spans) == 1
            and CELL not in flow.text[start:end]
            and self._text_of(spans[0].placed).is_uniform(*spans[0][1:])
        )

    def _check(self, flow: FlowText, splice: Splice) -> None:
        spans = flow.spans(splice.start, splice.end)
        if not spans or CELL in flow.text[splice.start : splice.end] + splice.new:
            raise CellsDiffer
        for (placed, *_), (following, *_) in pairwise(spans):
            ends_section = find(placed.element, "pPr/sectPr") is not None
            if ends_section or next_paragraph(placed.element) is not following.paragraph.elements[0]:
                raise CannotJoin(place=place_phrase(placed.location))
        for span in spans:
            self._look_around(span)

    def _look_around(self, span: Span) -> None:
        """At the content controls and the fields that the words are in."""
        placed, start, end = span
        elements = self._text_of(placed).elements(max(0, start - (start == end)), max(end, 1))
        for control in (control for element in elements for control in element.iterancestors(f"{W}sdt")):
            if value_of(control, "sdtPr/lock") in ("contentLocked", "sdtContentLocked"):
                raise LockedControl(place=place_phrase(placed.location))
            # Or Word would put the old words back on opening, from the data that the control is bound to.
            xml.remove(control.findall(f"{W}sdtPr/{{*}}dataBinding"))
        if (part := placed.story.part) not in self._field_results:
            fields = (each for each in fields_in(placed.story.root) if each.kind not in _FIELDS_THAT_KEEP_EDITS)
            self._field_results[part] = {text for field in fields for text in field.result}
        if not self._field_results[part].isdisjoint(elements):
            en = "Some of the words are a field's result, which Word writes afresh when it updates fields."
            self._edit.note(note("field", en, "部分文字是域的结果，Word 更新域时会重新生成。"))

    def _report(self, flow: FlowText, splices: list[Splice]) -> None:
        """Each paragraph once, however many of its words change."""
        groups: list[tuple[list[Placed], list[Splice]]] = []
        for splice in splices:
            paragraphs = [span.placed for span in flow.spans(splice.start, splice.end)]
            if not groups or groups[-1][0][-1] is not paragraphs[0]:
                groups.append(([], []))
            groups[-1][0].extend(paragraphs)
            groups[-1][1].append(splice)
        for (first, *others), own in groups:
            last = others[-1] if others else first
            start, end = flow.start_of(first), flow.start_of(last) + len(last.text)
            after = spliced(flow.text, own, start, end)
            self._edit.changed(first.location, one_line(flow.text[start:end]), one_line(after))

    def _splice(self, flow: FlowText, splice: Splice) -> None:
        spans = flow.spans(splice.start, splice.end)
        (first, start, end), last = spans[0], spans[-1]
        for span in spans[1:]:
            self._text_of(span.placed).delete(span.start, span.end)
        text = self._text_of(first)
        if start < end:
            run = text.replace(start, end, splice.new)
        else:
            like_next = self._goes_with_next.get((flow, splice.start), text.is_plainer_after(start))
            run = text.insert(start, splice.new, like_next=like_next)
        if len(spans) > 1:
            begins_anew = "\n" in splice.new and last.end < len(last.placed.text)
            self._join(
                [span.placed.element for span in spans], like_first=bool(start or splice.new) and not begins_anew
            )
        elif not splice.new and _is_whole_item(spans[0]):
            self._tracker.delete_paragraph_end(first.element)  # Or a bare number or bullet would be left.
        if run is not None:
            self._break_paragraphs(run)

    def _join(self, paragraphs: list[Element], *, like_first: bool) -> None:
        """A paragraph's format is kept in the mark at its end, so the mark that stays may need the first one's."""
        joined = next_paragraph(paragraphs[-2])  # Not the last, if a later change has cut that in two.
        if like_first and joined is not None:
            formats = formats_of(properties_of(paragraphs[0]))
            self._tracker.renew_ids(formats)
            with self._tracker.changing(properties_of(joined)) as properties:
                kept = [each for each in properties if each.tag in (f"{W}rPr", f"{W}sectPr", f"{W}pPrChange")]
                properties[:] = [*formats, *kept]
        for paragraph in paragraphs[:-1]:
            self._tracker.delete_paragraph_end(paragraph)

    def _break_paragraphs(self, run: Element) -> None:
        """Each line break in a new run starts a paragraph. Inside a link or a control it stays a line break."""
        holder = parent_of(run) if self._tracker.is_on else run
        if parent_of(holder).tag != f"{W}p":
            return
        for line_break in find_every(run, "br"):
            before = parent_of(line_break)
            after = self._tracker.cut_before(line_break)
            after.remove(line_break)
            self._tracker.end_paragraph_before(self._tracker.cut_before(after) if self._tracker.is_on else after)
            self._tracker.delete_runs(each for each in (before, after) if not content_of(each))
