"""Replacing quoted words in a Word file. Only the words that differ change, so all else keeps its look."""

import re
from bisect import bisect
from collections import defaultdict
from functools import cache, partial

from bridge.document_editing.tables.amounts import has_unmatched_capitals
from bridge.document_editing.word.commenting import can_be_commented, comment_on
from bridge.document_editing.word.edit import WordEdit
from bridge.document_editing.word.finding import GIVE_NEAR, FlowText, Match, Search, places_of
from bridge.document_editing.word.splicing import Splicer
from bridge.notes import note, phrase, warning
from bridge.ooxml.drawing_text import EMBEDDED, embedded_lines
from bridge.passages.quotation_errors import place_phrase
from bridge.passages.quotations import Found, Quotation, Splice, like_the_old_figure
from bridge.passages.text import one_line
from bridge.word.address_links import AddressLinks
from bridge.word.places import Placed

_CAPITALS = re.compile("[壹贰叁肆伍陆柒捌玖拾]")
_HOW_TO_CHOOSE = phrase("{near}, or all: true", "{near}，或给出 all: true", near=GIVE_NEAR)


def replace_words(edit: WordEdit, old: str, new: str, *, every: bool, near: str | None, comment: str | None) -> None:
    search, near = edit.search(old), near and edit.filled(near)
    matches = search.every(near) if every else _with_its_contents_entry(search, search.one(near, _HOW_TO_CHOOSE))
    splicer, has_values = Splicer(edit), edit.filled(new) != new
    if comment:
        _comment_on_first(edit, splicer, matches, comment)
    by_flow = defaultdict[FlowText, list[Splice]](list)
    for match in _not_yet_replaced(edit, search, matches, edit.filled(new)):
        words = edit.filled(search.as_meant(new, match))
        splicer.keep_inside(match)
        splices = search.quotation.splices(match.flow.text, match.found, words)
        by_flow[match.flow] += [like_the_old_figure(match.flow.text, each) if has_values else each for each in splices]
    stories = {match.placed.story.part: match.placed.story for match in matches}
    links = [AddressLinks(edit.package, story) for story in stories.values()]
    for flow, splices in by_flow.items():
        splicer.make(flow, splices)
    _update_links(edit, links)
    _watch_capitals(edit, matches)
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


def _watch_capitals(edit: WordEdit, matches: list[Match]) -> None:
    """A contract gives its price in figures and in capitals, and a later step may yet change the other."""

    def check(placed: Placed) -> None:
        if has_unmatched_capitals(placed.paragraph.text_and_anchors()[0]):
            en = "In {place}, the amount in figures and the one in capitals (大写) now differ. Change the other too."
            zh = "{place} 的大小写金额现在不一致，请一并修改。"
            edit.note(warning("capitals", en, zh, place=place_phrase(placed.location)))

    for placed in (match.placed for match in matches):
        if _CAPITALS.search(placed.text) and not has_unmatched_capitals(placed.text):
            edit.after_steps.setdefault(("capitals", placed.element), partial(check, placed))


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


def _comment_on_first(edit: WordEdit, splicer: Splicer, matches: list[Match], comment: str) -> None:
    if match := next((each for each in matches if can_be_commented(each.placed)), None):
        comment_on(edit, match, comment, splicer.text_of)
    else:
        en = "The comment was left out, since Word has none in headers and footers."
        edit.note(warning("no_comment", en, "页眉和页脚中不能有批注，因此未添加批注。"))
