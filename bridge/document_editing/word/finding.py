"""Finding a passage of a Word file by its quoted words."""

import re
from bisect import bisect, bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bridge.notes import Phrase, phrase
from bridge.passages.document import Location
from bridge.passages.quotation_errors import (
    Excerpt,
    NotNear,
    OnlyInFigures,
    PassageNotFound,
    SeveralMatches,
    excerpts_phrase,
)
from bridge.passages.quotations import (
    CELL,
    PARAGRAPH,
    Found,
    Quotation,
    best_fitting,
    excerpt,
    nearest,
    without_markup,
)
from bridge.word.blocks.outline import depths, form_of, lines_of
from bridge.word.places import Flow, Placed

_FIRST_WORD = re.compile(rf"(?:^|(?<=[\n{CELL}]))(\S+(?: [\dIVX]+\S*)?) +")

QUOTE_MORE = phrase("quote more of the words", "多引用一些文字")
GIVE_NEAR = phrase(
    "quote more of the words, or give near (other words of the same paragraph, row or heading, or a place below)",
    "多引用一些文字，或给出 near（同一段落、行或标题中的其他文字，或此处列出的位置）",
)


class Span(NamedTuple):
    """Of one paragraph's text."""

    placed: Placed
    start: int
    end: int


class FlowText:
    """A flow as one text, so that a quotation may run over several paragraphs or cells."""

    def __init__(self, flow: Flow) -> None:
        self.paragraphs: list[Placed] = []
        self.starts: list[int] = []
        pieces, length = [], 0
        for piece in _pieces(flow):
            if isinstance(piece, Placed):
                self.paragraphs.append(piece)
                self.starts.append(length)
            pieces.append(piece.text if isinstance(piece, Placed) else piece)
            length += len(pieces[-1])
        self.text = "".join(pieces)
        self._start_by_paragraph = dict(zip(self.paragraphs, self.starts, strict=True))

    def start_of(self, placed: Placed) -> int:
        return self._start_by_paragraph[placed]

    def spans(self, start: int, end: int) -> list[Span]:
        """Of each paragraph that `text[start:end]` touches, if only at its edge."""
        first, stop = max(0, bisect(self.starts, start) - 1), bisect_left(self.starts, end + 1)
        pairs = zip(self.paragraphs[first:stop], self.starts[first:stop], strict=True)
        spans = (Span(placed, max(0, start - at), min(len(placed.text), end - at)) for placed, at in pairs)
        return [span for span in spans if span.start <= span.end]


@dataclass(frozen=True)
class Match:
    flow: FlowText
    found: Found

    @property
    def spans(self) -> list[Span]:
        """One for each paragraph that has some of the words."""
        spans = self.flow.spans(self.found.start, self.found.end)
        return [span for span in spans if span.start < span.end] or spans

    @property
    def placed(self) -> Placed:
        """The paragraph where it begins."""
        return self.spans[0].placed


class Search:
    """The words are looked for as they are. Failing that, less the markup and the list numbers that read_file adds."""

    def __init__(self, flows: Sequence[Flow], words: str) -> None:
        self._flows, self._words = [FlowText(flow) for flow in flows], words
        self._paragraphs = [placed for flow in self._flows for placed in flow.paragraphs]
        self._is_marked_up, self._quoted_labels = False, list[str]()
        self.quotation = Quotation(words)
        found = self._find()
        if not found and without_markup(words) != words:
            self._is_marked_up, self.quotation = True, Quotation(without_markup(words))
            found = self._find()
        found = found or self._find_after_labels(without_markup(words))
        if "\n" not in words:  # A space is taken for the end of a paragraph only if nothing else fits.
            found = [match for match in found if len(match.spans) == 1] or found
        fit = best_fitting([match.found.fit for match in found])
        self.matches = [match for match in found if match.found.fit == fit]
        self.passed_over = [match for match in found if match.found.fit != fit]
        """Those inside longer words and figures."""

    def as_meant(self, new: str, match: Match) -> str:
        """Words that are to replace a match, less the markup that the quotation had, and less list numbers."""
        new = without_markup(new) if self._is_marked_up else new
        if self._quoted_labels:
            forms = set(map(form_of, self._quoted_labels))
            return _without_labels(new, lambda label: form_of(label) in forms)[0]
        # A paragraph that is added to a list gets its number from Word. But a bare figure may begin a sentence.
        first, line_end, rest = new.partition("\n")
        form = form_of(match.placed.label)
        return first + line_end + _without_labels(rest, lambda label: form_of(label) == form != "1")[0]

    def every(self, near: str | None = None) -> list[Match]:
        """At least one."""
        if not self.matches and self.passed_over:
            raise OnlyInFigures(self._words, places=places_of(self.passed_over))
        if not self.matches:
            raise PassageNotFound(self._words, self._nearest())
        if not near:
            return self.matches
        if chosen := self.near(self.matches, near):
            return chosen
        raise NotNear(self._words, near, places_of(self.matches))

    def one(self, near: str | None = None, how: Phrase = QUOTE_MORE) -> Match:
        """`how` tells a model how to choose among several. An entry of the table of contents gives way to any other."""
        matches = self.every(near)
        matches = [match for match in matches if not match.placed.paragraph.is_in_contents] or matches
        if len(matches) > 1:
            raise SeveralMatches(self._words, matches=len(matches), how=how, places=places_of(matches))
        return matches[0]

    def near(self, matches: list[Match], words: str) -> list[Match]:
        """Those that the words overlap. Failing that, those in the same paragraph, row, part or section."""
        quotation = Quotation(without_markup(words).strip(CELL))

        def places_in(text: str) -> list[Found]:
            return [found for found in quotation.find(text) if found.fit != "in a figure"]

        def overlaps(span: Span) -> bool:
            return any(found.start < span.end and span.start < found.end for found in places_in(span.placed.text))

        having = {placed for placed in self._paragraphs if places_in(placed.line)}
        rows = {placed.row for placed in having if placed.row is not None}
        place = words.strip().lower()
        tests = (
            lambda span: span.placed in having and overlaps(span),
            lambda span: span.placed in having,
            lambda span: span.placed.row in rows,
            lambda span: place in _names_of(span.placed.location),
            lambda span: places_in(f"{span.placed.location.heading}{PARAGRAPH}{self._headings.get(span.placed, '')}"),
        )
        chosen = ([match for match in matches if any(map(test, match.spans))] for test in tests)
        return next(filter(None, chosen), [])

    def in_other_capitals(self) -> list[Match]:
        """The places that would match but for letter case, as where a contract's title names a party."""
        found = ((flow, self.quotation.find_in_other_capitals(flow.text)) for flow in self._flows)
        return [Match(flow, each) for flow, own in found for each in own if each.fit == "whole"]

    @cached_property
    def _headings(self) -> dict[Placed, str]:
        """Those of every level that each paragraph of the body is under, whether they are styled or only typed."""
        lines, above, headings = lines_of(self._flows[0].paragraphs), list[str](), {}
        for line, depth in zip(lines, depths(lines), strict=True):
            if line.rank and depth is not None:
                above[depth:] = [line.placed.line if line.is_heading or not line.rank.is_of_items else ""]
            headings[line.placed] = PARAGRAPH.join(above)
        return headings

    def _find(self) -> list[Match]:
        matches = (Match(flow, found) for flow in self._flows for found in self.quotation.find(flow.text))
        return [match for match in matches if match.spans]

    def _find_after_labels(self, words: str) -> list[Match]:
        """Each number that is quoted must be that of one of the match's paragraphs."""
        labels = {placed.label for placed in self._paragraphs}
        rest, self._quoted_labels = _without_labels(words, labels.__contains__)
        if not self._quoted_labels:
            return []
        self._is_marked_up, self.quotation = True, Quotation(rest)

        def labels_of(match: Match) -> set[str]:
            return {placed.label for placed, start, _ in match.spans if not placed.text[:start].strip()}

        return [match for match in self._find() if labels_of(match).issuperset(self._quoted_labels)]

    def _nearest(self) -> list[Excerpt]:
        likest = nearest(self._words, [placed.line for placed in self._paragraphs])
        return [Excerpt(self._paragraphs[at].location, words) for at, words in likest]


def places_of(matches: Sequence[Match]) -> Phrase:
    """The first few, each with the words around it."""
    spans = (match.spans[0] for match in matches)
    return excerpts_phrase(Excerpt(placed.location, excerpt(placed.text, start, end)) for placed, start, end in spans)


def _without_labels(words: str, is_label: Callable[[str], bool]) -> tuple[str, list[str]]:
    """The words, less the list number that begins each line or cell, and those numbers."""
    labels = []

    def rest(start: re.Match[str]) -> str:
        for label in filter(is_label, (start[1], start[1].split()[0])):
            labels.append(label)
            return start[0].removeprefix(label).lstrip(" ")
        return start[0]

    return _FIRST_WORD.sub(rest, words), labels


def _names_of(location: Location) -> tuple[str, ...]:
    """Such as "footer", or "table 2, row 3"."""
    return location.part, location._replace(heading="").text.en


def _pieces(flow: Flow) -> Iterator[Placed | str]:
    for at, item in enumerate(flow):
        if at:
            yield PARAGRAPH
        if isinstance(item, Placed):
            yield item
            continue
        for column in item.columns:
            yield CELL
            yield from _pieces(column)
        yield CELL
