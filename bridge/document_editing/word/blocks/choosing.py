"""From the words that a step quotes to the paragraphs, the rows or the place that it means."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, pairwise

from bridge.document_editing.word.blocks import errors
from bridge.document_editing.word.edit import WordEdit
from bridge.document_editing.word.finding import Match, Span, places_of
from bridge.errors import Invalid
from bridge.notes import Quote, phrase
from bridge.ooxml.xml import Element
from bridge.passages.quotation_errors import SeveralMatches
from bridge.passages.text import row_of
from bridge.word.blocks.outline import OutlineLine, Rank, closing_lines, first_after_section, lines_of
from bridge.word.blocks.placing import TABLE, Spot, Stretch, blocks_in, container_of, is_deleted
from bridge.word.blocks.tables import rows_of
from bridge.word.house_styles.margins import MARGINS, Margin, Margins
from bridge.word.house_styles.parts import Parts
from bridge.word.markup import W, ancestor
from bridge.word.places import Locations, Placed
from bridge.word.revisions.tracker import runs_in
from bridge.word.stories import Story, WordTable

_HOW = phrase("quote more of the words, or give near", "多引用一些文字，或给出 near")
_ROW_NUMBER = re.compile(r"\d\d?")
_TABLE_BY_NUMBER = re.compile(r"table (\d+)")


@dataclass(frozen=True)
class Rows:
    story: Story
    table: Element
    elements: list[Element]


def only_one(**given: object) -> None:
    if sum(value is not None for value in given.values()) != 1:
        raise errors.NeedsOneOf(names=phrase(", ".join(given), "、".join(given)))


def _rows_in(table: Element) -> list[Element]:
    return [row.element for row in rows_of(table)]


class Chooser:
    """Of the file as it is before a step changes it."""

    def __init__(self, edit: WordEdit, near: str | None = None) -> None:
        self._edit, self._near = edit, near and edit.filled(near)
        self.paragraphs = edit.paragraphs()
        self.locations = Locations(self.paragraphs)
        self._by_element = {element: each for each in self.paragraphs for element in each.paragraph.elements}

    def placed(self, paragraph: Element) -> Placed | None:
        return self._by_element.get(paragraph)

    def paragraphs_in(self, elements: Sequence[Element]) -> list[Placed]:
        found = (self.placed(each) for element in elements for each in element.iter(f"{W}p"))
        return list(dict.fromkeys(filter(None, found)))

    def lines_in(self, container: Element) -> list[OutlineLine]:
        return lines_of(self._by_container.get(container, []))

    def cell_text(self, cell: Element) -> str:
        return " ".join(filter(None, (each.line for each in self.paragraphs_in([cell]))))

    def report_removed(self, elements: Sequence[Element]) -> None:
        """Paragraphs, tables or rows, for the redline."""
        for element, text in self.texts(elements):
            self._edit.changed(self.locations.of(element), text, "")

    def report_added(self, elements: Sequence[Element]) -> None:
        for element, text in self.texts(elements):
            self._edit.changed(self.locations.of(element), "", text)

    def texts(self, elements: Sequence[Element]) -> list[tuple[Element, str]]:
        """Of each paragraph and row."""
        texts: list[tuple[Element, str]] = []
        for element in elements:
            if element.tag == TABLE:
                texts += self.texts(_rows_in(element))
            elif element.tag == f"{W}tr":
                cells = (cell for cell in element.iter(f"{W}tc") if ancestor(cell, "tr") is element)
                texts.append((element, row_of(map(self.cell_text, cells))))
            elif (placed := self.placed(element)) and placed.element is element:
                texts.append((element, placed.line))
        return texts

    def span(self, first: str, last: str | None = None) -> Stretch:
        """Whole paragraphs, and the tables between them."""
        start = self.match(first)
        end = self.match(last, lambda match: _follows(match, start), errors.NotAfterTheStart) if last else start
        return self._between(start.placed, end.spans[-1].placed)

    def whole(self, paragraph: Placed) -> Stretch:
        return self._between(paragraph, paragraph)

    def words(self, words: str, within: Sequence[Element] | None = None, *, is_every: bool = False) -> list[Span]:
        """Just those that are quoted."""
        inside = None if within is None else set(self.paragraphs_in(within))

        def fits(match: Match) -> bool:
            return inside is None or self.placed(_identity(match.placed)) in inside

        if is_every:
            return [span for match in self._matches(words, fits, errors.NotThere, self._near) for span in match.spans]
        return self.match(words, fits, errors.NotThere, key=id).spans

    def section(self, first: str, last: str | None = None) -> Stretch:
        """A heading or a numbered clause with all that is under it, or several of them."""
        start = self.match(first, self._is_in_heading, errors.NotAHeading)
        end = self.match(last, lambda match: _follows(match, start), errors.NotAfterTheStart) if last else start
        blocks = self._between(start.placed, end.placed).blocks
        rest = (
            self._section_of(end.placed).blocks
            if self._is_in_heading(end) and _shown_elements(end.placed)[0] in blocks
            else []
        )
        return Stretch(start.placed.story, list(dict.fromkeys([*blocks, *rest])))

    def rank_of(self, block: Element) -> Rank | None:
        placed = self.placed(block)
        return OutlineLine(placed).rank if placed and placed.text.strip() else None

    def table(self, which: int | str | None) -> Stretch:
        """By its number or by words in it. Without either, the only one."""
        if isinstance(which, str) and (found := _TABLE_BY_NUMBER.fullmatch(which.lower())):
            which = int(found[1])
        if isinstance(which, str) and not which.isdecimal():
            placed = self.match(which, lambda match: self._table_at(match) is not None, key=self._table_at)
            table = self._table_at(placed)
            assert table is not None
            return Stretch(placed.placed.story, [table])
        body = self._edit.file.body
        tables = [block.element for block in body.blocks() if isinstance(block, WordTable)]
        number = int(len(tables) == 1) if which is None else int(which)
        if not 1 <= number <= len(tables):
            raise errors.WhichTable(tables=len(tables))
        return Stretch(body, [tables[number - 1]])

    def rows(self, first: str, last: str | None = None, table: int | str | None = None) -> Rows:
        start = self.match(first, self._is_in(table, first), key=_row_of)
        own = _table_of(start.placed)
        assert own is not None

        def is_later(match: Match) -> bool:
            return _follows(match, start) and _table_of(match.placed) is own

        end = self.match(last, is_later, errors.NotAfterTheStart, _row_of) if last else start
        rows, last_row = _rows_in(own), end.spans[-1].placed.row
        stop = rows.index(last_row) if last_row in rows else rows.index(_row_of(end))
        return Rows(start.placed.story, own, rows[rows.index(_row_of(start)) : stop + 1])

    def every_row(self, words: str, table: int | str | None = None) -> list[Element]:
        return list(
            dict.fromkeys(map(_row_of, self._matches(words, self._is_in(table), errors.NotInATable, self._near)))
        )

    def spot(self, after: str | None, before: str | None, rank: Rank | None = None) -> Spot:
        """`rank` is that of what will stand there. A heading does not come between another and its text."""
        if after and before:
            only_one(after=after, before=before)
        words, is_after = after or before or "end", not before
        if named := self._named(words):
            is_after = {"start": False, "end": True}.get(words, is_after)
            return Spot(named.story, named.blocks[-1 if is_after else 0], is_after)
        match = self.match(words)
        placed = match.spans[-1 if is_after else 0].placed
        is_row = words.lstrip().startswith("|") or len({container_of(each.placed.element) for each in match.spans}) > 1
        if is_row and (table := _table_of(placed)) is not None:
            return Spot(placed.story, table, is_after)
        if is_after and rank and self._is_in_heading(match) and OutlineLine(placed).rank:
            return Spot(placed.story, self._last_before(rank, placed), is_after)
        return Spot(placed.story, self.whole(placed).blocks[-1 if is_after else 0], is_after)

    def before_closing(self, clause: Placed) -> Spot | None:
        """After all that is under a clause, if only signatures and the like follow."""
        section = self._section_of(clause)
        lines, inside = self.lines_in(container_of(section.blocks[0])), set(self.paragraphs_in(section.blocks))
        rest = lines[max(at for at, line in enumerate(lines) if line.placed in inside) + 1 :]
        return Spot(clause.story, section.blocks[-1], True) if rest and rest[0] in closing_lines(lines) else None

    def match(
        self,
        words: str,
        fits: Callable[[Match], bool] | None = None,
        otherwise: type[Invalid] = errors.NotInATable,
        key: Callable[[Match], Hashable] = lambda match: _identity(match.placed),
    ) -> Match:
        """Matches with one `key` count as one. A paragraph that is quoted whole wins, as it has no more to quote, and
        so does a clause's own number over the places that cite it."""
        matches = self._matches(words, fits, otherwise)
        if self._near and len(matches) > 1:  # It may be meant for another of the step's quotations.
            matches = self._edit.search(words).near(matches, self._near) or matches
        whole = [match for match in matches if is_whole(match.spans[0]) or (key is not id and _has_number(match))]
        distinct = list({key(match): match for match in reversed(whole or matches)}.values())[::-1]
        if len(distinct) > 1:
            raise SeveralMatches(words, matches=len(distinct), how=_HOW, places=places_of(distinct))
        return distinct[0]

    def _matches(
        self, words: str, fits: Callable[[Match], bool] | None, otherwise: type[Invalid], near: str | None = None
    ) -> list[Match]:
        found = self._edit.search(words).every(near)
        if not (matches := list(filter(fits, found))):
            raise otherwise(words=Quote(words, "text"), places=places_of(found))
        return [match for match in matches if not match.placed.paragraph.is_in_contents] or matches

    def _named(self, words: str) -> Stretch | None:
        if _TABLE_BY_NUMBER.fullmatch(words):
            return self.table(words)
        if words in ("start", "end"):
            story = self._edit.file.body
        elif margin := next((kind for kind in MARGINS if kind == words), None):
            story = self._margin(margin)
        else:
            return None
        container = next(story.root.iter(f"{W}body"), story.root)
        if not blocks_in(story, container):
            container.insert(0, container.makeelement(f"{W}p"))
        return Stretch(story, blocks_in(story, container))

    def _margin(self, kind: Margin) -> Story:
        """That of ordinary pages. It is added if the document has none."""
        margins = Margins(Parts(self._edit.package, self._edit.file.main))
        roots = [root for pages, root in margins.shown(kind) if pages == "default"]
        self._edit.read_parts()
        if len(roots) != 1:
            raise errors.SeveralMargins(part=kind)
        return next(story for story in self._edit.stories if story.root is roots[0])

    def _between(self, first: Placed, last: Placed) -> Stretch:
        """Where only one end is in a table, all of that table is meant."""
        start, end = (_shown_elements(first)[0], _shown_elements(last)[-1])
        starts, ends = ({container_of(each): each for each in _outward(end)} for end in (start, end))
        container = next(each for each in starts if each in ends)
        if starts[container] is ends[container] and starts[container].tag == TABLE:
            raise errors.AcrossCells
        blocks = blocks_in(first.story, container)
        return Stretch(first.story, blocks[blocks.index(starts[container]) : blocks.index(ends[container]) + 1])

    def _section_of(self, heading: Placed) -> Stretch:
        start = _shown_elements(heading)[0]
        lines, blocks = self.lines_in(container_of(start)), blocks_in(heading.story, container_of(start))
        at = [_identity(line.placed) for line in lines].index(_identity(heading))
        following = first_after_section(lines, at)
        stop = blocks.index(following.placed.paragraph.elements[0]) if following else len(blocks)
        chosen = blocks[blocks.index(start) : stop]
        if following is None or following.rank != lines[at].rank:  # The space before what follows stays.
            while (last := self.placed(chosen[-1])) and not (last.text.strip() or _has_drawing(last)):
                chosen.pop()
        return Stretch(heading.story, chosen)

    def _last_before(self, new: Rank, heading: Placed) -> Element:
        """The block under a heading or an item that a new one of this rank follows."""
        own, blocks = OutlineLine(heading).rank, self._section_of(heading).blocks
        if own is None or new == own or new.order < own.order:
            return blocks[-1]
        if new.is_of_items:
            return self.whole(heading).blocks[-1]
        under = blocks[blocks.index(self.whole(heading).blocks[-1]) :]
        peers = (last for last, block in pairwise(under) if (rank := self.rank_of(block)) and rank.order <= new.order)
        return next(peers, blocks[-1])

    def _is_in_heading(self, match: Match) -> bool:
        return OutlineLine(match.placed).rank is not None and not match.placed.paragraph.is_in_contents

    def _is_in(self, table: int | str | None, words: str = "") -> Callable[[Match], bool]:
        """A small number can only be a row's own, since it may be meant as a count of rows and not as a quantity."""
        wanted = None if table is None else self.table(table).blocks[0]

        def is_in(match: Match) -> bool:
            return match.placed.row is not None and wanted in (None, _table_of(match.placed))

        def is_its_number(match: Match) -> bool:
            cells = _row_of(match).iter(f"{W}tc") if is_in(match) else ()
            return [self.cell_text(cell).rstrip(".、") for cell in cells][:1] == [words]

        if not _ROW_NUMBER.fullmatch(words):
            return is_in
        if not any(map(is_its_number, self._edit.search(words).matches)):
            raise errors.NoRowWithNumber(number=int(words))
        return is_its_number

    def _table_at(self, match: Match) -> Element | None:
        """The table that the words are in, or whose caption or heading they are."""
        if (table := _table_of(match.placed)) is not None:
            return table
        blocks = blocks_in(match.placed.story, container_of(_shown_elements(match.placed)[-1]))
        at = blocks.index(_shown_elements(match.placed)[-1])
        return next((block for block in blocks[at + 1 : at + 2] if block.tag == TABLE), None)

    @cached_property
    def _by_container(self) -> dict[Element, list[Placed]]:
        grouped: dict[Element, list[Placed]] = {}
        for placed in self.paragraphs:
            grouped.setdefault(container_of(placed.paragraph.elements[0]), []).append(placed)
        return grouped


def _shown_elements(placed: Placed) -> list[Element]:
    """Less the deleted paragraphs before it."""
    elements = [each for each in placed.paragraph.elements if each.getparent() is not None]
    return list(dropwhile(is_deleted, elements)) or elements[-1:]


def _identity(placed: Placed) -> Element:
    """The same in every walk of the file. Its last element is not, where a deleted mark stands before a table."""
    return placed.paragraph.elements[0]


def _has_drawing(placed: Placed) -> bool:
    runs = (run for element in placed.paragraph.elements for run in runs_in(element))
    return any(True for run in runs for _ in run.iter(f"{W}drawing", f"{W}pict", f"{W}object"))


def _outward(paragraph: Element) -> list[Element]:
    return [paragraph, *paragraph.iterancestors(TABLE)]


def _table_of(placed: Placed) -> Element | None:
    return None if placed.row is None else ancestor(placed.row, "tbl")


def _row_of(match: Match) -> Element:
    assert match.placed.row is not None
    return match.placed.row


def _follows(match: Match, start: Match) -> bool:
    is_same_text = _identity(match.flow.paragraphs[0]) is _identity(start.flow.paragraphs[0])
    return is_same_text and match.found.start >= start.found.start


def _has_number(match: Match) -> bool:
    """Whether it begins with all of its paragraph's typed number."""
    placed, start, end = match.spans[0]
    typed = OutlineLine(placed).typed
    return typed is not None and not placed.text[:start].strip() and placed.text[start:end].startswith(typed.text)


def is_whole(span: Span) -> bool:
    """Whether it is all of its paragraph, but for a typed number."""
    placed, start, end = span
    typed = OutlineLine(placed).typed
    return not placed.text[typed.end if typed else 0 : start].strip() and not placed.text[end:].strip()
