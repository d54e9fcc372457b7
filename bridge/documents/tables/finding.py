"""Gathering a document's rows into tables, each with its continuation and the text around it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, filterfalse, islice, pairwise, product, starmap, takewhile

from bridge.cells.dates import lacks_year
from bridge.cells.numerals import read_numeral
from bridge.cells.recognition import kind_of
from bridge.passages.document import Document, Location, Passage
from bridge.passages.text import CONTINUED, UNSURE, cells_of, without_page_number
from bridge.tables.totals.rows import NAMES_A_BALANCE

_PART_NUMBER = re.compile(r"[(（](?:\d\d?(?: ?(?:/|of) ?\d\d?)?|[一二三四五六七八九十])[)）]$|\b\d/\d$")
_ENDS_A_TABLE = re.compile(r"(?i)[合总]\s*计|(?:grand )?total")
_SENTENCE_END = re.compile(r"。|[a-z]{4}\.$")
_NAMES_A_UNIT = re.compile(r"(?i)(?:单位|币种|\bunits?|\bcurrency)\s*[:：]")
_NUMBERED_CAPTION = re.compile(r"(?i)附?表\s*[\d一二三四五六七八九十]|table\s+\w")
_STATES_A_DETAIL = re.compile(r"[:：]\s*\S|\d[.,]\d\d\b|\d{6}|\d\d-\d\d-\d\d|^[(（].*[)）]$")
_OF_A_PAGE = re.compile(r"(?i)(?:\w+ )?(?:carried|brought) forward|page (?:sub)?total|本页[小合]计|过次页|承前页")
_PLAIN_TOTAL = re.compile(r"(?i)(?:total(?: amount)?|合计(?:金额)?) ?[:：]")
_GRAND_TOTAL = re.compile(r"(?i)grand|总计")
_ROWS_COMPARED = 3
_MOST_CAPTIONS = 8
_LONGEST_CAPTION = 120
_MOST_HEADER_ROWS = 5
_MOST_SUMMARY_ROWS = 12
_MOST_LINES_AROUND = 40


@dataclass
class DocumentTable:
    number: int
    above: list[Passage]
    """The text since the table before it."""
    rows: dict[int, list[str]] = field(default_factory=dict)
    """By their numbers, which count on through its continuation."""
    locations: dict[int, Location] = field(default_factory=dict)
    surroundings: list[list[str]] = field(default_factory=list)
    total_lines: list[str] = field(default_factory=list)

    @property
    def first(self) -> Location:
        return next(iter(self.locations.values()))

    @property
    def last(self) -> Location:
        return next(reversed(self.locations.values()))

    @property
    def width(self) -> int:
        return max(map(len, self.rows.values()))

    @property
    def headings(self) -> list[str]:
        """A first guess, by which to tell it from the others."""
        filled = [[cell for cell in row if cell] for row in islice(self.rows.values(), _MOST_HEADER_ROWS)]
        return next((row for row in filled if 2 * len(row) > self.width), filled[0])

    @property
    def captions(self) -> list[str]:
        """The lines just above it, the nearest first, back to a heading or to running text."""
        found: list[str] = []
        for passage in reversed([each for each in self.above if each.location.slide == self.first.slide]):
            text = " ".join(_cells(passage))
            is_prose = len(text) > _LONGEST_CAPTION or _SENTENCE_END.search(text)
            if passage.location.part not in ("", "header", "text box"):
                continue
            if not is_prose or (not found and (text.endswith((":", "：")) or _NAMES_A_UNIT.search(text))):
                found.append(text)
            if is_prose or passage.level:
                break
        return found[:_MOST_CAPTIONS]

    @property
    def title(self) -> str:
        numbered = filter(_NUMBERED_CAPTION.match, self.captions)
        return next(chain(numbered, filterfalse(_STATES_A_DETAIL.search, self.captions)), "")


def may_continue(table: DocumentTable, after: DocumentTable) -> bool:
    """Records that start with no header may belong to the list before, though something set them apart."""
    top, first = (next(iter(each.rows.values())) for each in (table, after))
    if _has_an_amount(top) or not _has_an_amount(first[1:]):
        return False
    last_rows = list(islice(reversed(table.rows.values()), _ROWS_COMPARED))
    return _is_dated(first) and any(map(_is_dated, last_rows))


def _is_dated(row: Sequence[str]) -> bool:
    return any(_kind(cell) == "date" or lacks_year(cell) or re.fullmatch(r"\d\d[-/]\d\d", cell) for cell in row[:2])


def tables_in(document: Document) -> list[DocumentTable]:
    pieces, after = _pieces(document)
    tables: list[DocumentTable] = []
    for piece, below in zip(pieces, [*(each.above for each in pieces[1:]), after], strict=False):
        if piece.first.slide:  # A unit may stand anywhere on the slide.
            own = (each for each in below if each.location.slide == piece.first.slide and not each.location.part)
            piece.above += [each for each in own if _NAMES_A_UNIT.match(each.text.lstrip("(（"))]
        if tables and _continues(tables[-1], piece, below):
            _append(tables[-1], piece)
        else:
            piece.number = len(tables) + 1
            tables.append(piece)
    _add_surroundings(tables, after)
    return tables


def _pieces(document: Document) -> tuple[list[DocumentTable], list[Passage]]:
    """The tables as the reader numbered them, and the text after the last."""
    pieces: dict[int, DocumentTable] = {}
    text: list[Passage] = []
    for passage in document.passages:
        at = passage.location
        if at.part or not at.table or not (cells := cells_of(passage.text)):
            text.append(passage)
            continue
        if piece := pieces.get(at.table):
            piece.surroundings += map(_cells, text)
        else:
            piece = pieces[at.table] = DocumentTable(at.table, text)
        text = []
        if at.row not in piece.rows:  # Or else it is the header again.
            piece.rows[at.row], piece.locations[at.row] = [cell.replace("\\|", "|") for cell in cells], at
    return list(pieces.values()), text


def _continues(table: DocumentTable, piece: DocumentTable, below: Sequence[Passage]) -> bool:
    """Whether it has the same columns, and nothing between the two sets it apart."""
    rows, last = list(piece.rows.values()), table.rows[max(table.rows)]
    repeated = _repeated_rows(table, piece)
    if piece.width != table.width or (table.last.slide and piece.first.slide != table.last.slide + 1):
        return False
    is_next_page_of_a_statement = table.last.page != piece.first.page and NAMES_A_BALANCE.search(table.headings[-1])
    if is_next_page_of_a_statement and rows[repeated:] and _balance_runs_on(last, rows[repeated]):
        return True
    between = [each.text for each in piece.above if not (each.location.part or _OF_A_PAGE.match(each.text))]
    known = {_bare(each.text) for each in table.above[-_MOST_LINES_AROUND:]} | {""}
    if piece.first.slide:
        known |= {_bare(each.text) for each in below if each.location.slide == piece.first.slide}
    announcements = [text for text in between if len(text) <= _LONGEST_CAPTION and CONTINUED.search(text)]
    # Over a page of a report, “continued” may be said of the chapter.
    is_new = any(_bare(text) not in known for text in between if text not in announcements)
    if is_new and not (announcements and piece.first.slide):
        return False
    if not announcements and any(map(_ENDS_A_TABLE.fullmatch, last)):
        return False
    if repeated:  # A slide that is shown again, with a row more or less, is no continuation.
        return repeated < len(table.rows) and not any(map(_has_an_amount, rows[:repeated]))
    # A page may end with its subtotal, and the next may start with what is brought forward.
    ends = product(islice(reversed(table.rows.values()), _ROWS_COMPARED), rows[:_ROWS_COMPARED])
    return any(starmap(_are_alike, ends)) and bool(announcements or _is_no_header(rows[0]))


def _is_no_header(row: Sequence[str]) -> bool:
    return _has_an_amount(row) or any(_kind(cell) not in ("text", "number") for cell in row if cell)


def _balance_runs_on(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether the last figures of two records differ by an amount of the lower one."""
    before, after = (
        [abs(number) for cell in row if cell for number in read_numeral(cell).values()] for row in (upper, lower)
    )
    return bool(before[1:] and after[1:]) and abs(after[-1] - before[-1]) in filter(None, after[:-1])


def _are_alike(upper: Sequence[str], lower: Sequence[str]) -> bool:
    return all(_kind(above) == _kind(cell) for above, cell in zip(upper, lower, strict=False) if above and cell)


def _repeated_rows(table: DocumentTable, piece: DocumentTable) -> int:
    """Of the piece's first rows, how many are the table's own first rows again, with or without its title."""
    head = list(map(_squeezed, islice(table.rows.values(), _MOST_HEADER_ROWS)))
    return len(list(takewhile(head.__contains__, map(_squeezed, piece.rows.values()))))


def _has_an_amount(row: Sequence[str]) -> bool:
    return any(_kind(cell) == "number" and not re.fullmatch(r"(?:19|20)\d\d", cell) for cell in row)


def _append(table: DocumentTable, piece: DocumentTable) -> None:
    numbers = list(piece.rows)[_repeated_rows(table, piece) :]
    shift = max(table.rows) + 1 - min(numbers, default=0)
    table.rows |= {number + shift: piece.rows[number] for number in numbers}
    table.locations |= {number + shift: piece.locations[number] for number in numbers}
    table.surroundings += [*map(_cells, piece.above), *piece.surroundings]


def _add_surroundings(tables: Sequence[DocumentTable], after: Sequence[Passage]) -> None:
    """A statement's summary is often a small table of its own."""
    texts = [*(table.above for table in tables), after]

    def outwards(at: int, step: int) -> Iterator[list[list[str]]]:
        own = tables[at]
        for distance in range(1, 4):
            yield list(map(_cells, texts[at + (step > 0)][::step][:_MOST_LINES_AROUND][::step]))
            at += step
            if distance == 3 or not 0 <= at < len(tables) or not _may_be_a_summary(tables[at]):
                return
            if tables[at].headings == own.headings:
                return
            yield list(tables[at].rows.values())

    for at, table in enumerate(tables):
        table.total_lines = _total_lines(table, texts[at + 1], is_alone=len(tables) == 1)
        table.surroundings += [row for step in (-1, 1) for rows in outwards(at, step) for row in rows]


def _total_lines(table: DocumentTable, after: Sequence[Passage], *, is_alone: bool) -> list[str]:
    """Where its own total would stand, if not in a row: right under it, or over a document's only table."""
    near = (each for each in after if each.location.slide == table.last.slide)
    lines = (" ".join(_cells(each)) for each in near if each.location.part in ("", "text box"))
    below = list(islice(filterfalse(_OF_A_PAGE.match, lines), 1))
    if is_alone:
        return [*below, *filter(_PLAIN_TOTAL.match, table.captions)]
    return list(filterfalse(_GRAND_TOTAL.match, below))


def _may_be_a_summary(table: DocumentTable) -> bool:
    """A list of dated records is none, however short."""
    if len(table.rows) > _MOST_SUMMARY_ROWS:
        return False
    return not any(_is_dated(above[:1]) and _is_dated(row[:1]) for above, row in pairwise(table.rows.values()))


def _cells(passage: Passage) -> list[str]:
    return cells_of(passage.text) or [passage.text]


def _bare(text: str) -> str:
    return re.sub(r"\W", "", _PART_NUMBER.sub("", CONTINUED.sub("", without_page_number(text)))).casefold()


def _squeezed(row: Sequence[str]) -> list[str]:
    return ["".join(cell.split()) for cell in row]


def _kind(cell: str) -> str:
    return kind_of(cell.replace(UNSURE, ""))
