"""The header of a table without rules: which lines it takes, and what it says over each column."""

import re
from collections.abc import Container, Iterator
from functools import reduce
from itertools import combinations, pairwise, product

from bridge.layout.geometry import Fragment, Line, Seam, bounding_box
from bridge.layout.tables.cells import AMOUNTS, kind_of
from bridge.layout.tables.columns import are_in_line, columns_of, overlap, placed
from bridge.layout.tables.grid import LABELLED, Column, Row
from bridge.passages.text import run_on

# A code, a time or an amount, but not a year or a unit such as 1000.
_VALUE = re.compile(r"(?<!\d)(?!(?:19|20)\d\d(?!\d)|1?0+(?!\d))\d{3}|\d:\d\d|(?<![\d.])\d+\.\d\d(?![\d.%])")
_RECORDS_SEEN = 10
_MOST_LINES = 4  # On either side of the fullest.
_WIDEST_SPAN = 6


def headers_in(lines: list[Line], dividers: list[float], known: Container[str]) -> Iterator[range]:
    """A header has words over the figures that follow it. The lines that are `known` belong to no table."""
    kinds = [{kind_of(fragment.text) for fragment in line.fragments} for line in lines]
    figures = AMOUNTS if any(each.intersection(AMOUNTS) for each in kinds) else ("date",)
    records = [at for at, each in enumerate(kinds) if each.intersection(figures) and len(lines[at].fragments) > 1]
    for index, record in enumerate(records):
        start = records[index - 1] + 1 if index else 0
        below = [lines[at] for at in records[index : index + _RECORDS_SEEN]]
        near = below + [lines[at] for at in records[max(0, index - _RECORDS_SEEN) : index] if index > 2]
        found = [
            at for at in range(start, record) if _is_over(lines[at], near, figures) and lines[at].text not in known
        ]
        if found:
            fullest = max(reversed(found), key=lambda at: len(lines[at].fragments))
            if not (index and _is_a_record(lines[fullest], lines[start - 1], lines[fullest - 1])):
                first = _first_line(lines, start, fullest, below[0], dividers)
                yield range(first, _end(lines, found[-1], record, dividers))


def _is_over(line: Line, records: list[Line], kinds: tuple[str, ...]) -> bool:
    first = [each for each in records[:3] if abs(each.box.y - records[0].box.y) < each.box.height * 2.5]
    record, headings = max((each.fragments for each in first), key=len), line.fragments
    if len(headings) < max(2, len(record) / 2) or _VALUE.search(line.text) or _is_labelled(line):
        return False
    if any(abs(each.box.y - line.box.y) < line.box.height * 0.8 for each in records):
        return False  # It is part of that record, in a font that stands higher or lower.
    words = [each.box for below in records for each in below.fragments if kind_of(each.text) not in kinds]
    figures = [each.box for each in record if kind_of(each.text) in kinds]
    words = [box for box in words if not any(are_in_line(box, figure) for figure in figures)]
    free = [each.box for each in headings if not any(abs(each.box.left - box.left) < box.height / 2 for box in words)]
    covered = []
    for at, figure in enumerate(record):
        if kind_of(figure.text) in kinds:
            start = record[at - 1].box.right if at else float("-inf")
            end = record[at + 1].box.left if record[at + 1 :] else figure.box.right + figure.box.height * 8
            is_near = (start < box.x and box.left < figure.box.right + box.height * 3 and box.x < end for box in free)
            covered.append(any(is_near) or any(overlap(box, figure.box) for box in free))
    return sum(covered) > len(covered) / 2


def _is_labelled(line: Line) -> bool:
    return sum(bool(LABELLED.search(fragment.text)) for fragment in line.fragments) >= len(line.fragments) / 2


def _is_a_record(line: Line, record: Line, above: Line) -> bool:
    """One with words for figures, such as "on request", which follows the others in line and without a gap."""
    is_in_line = all(any(overlap(one.box, other.box) for other in record.fragments) for one in line.fragments)
    words = [kind_of(fragment.text) == "text" for fragment in record.fragments]
    is_alike = (
        is_in_line
        and len(line.fragments) <= len(words)
        and (words.count(False) < 2 or line.box.left > record.box.left + line.box.height)
    )
    return is_alike and line.box.top - above.box.bottom < line.box.height * 1.1


def _first_line(lines: list[Line], start: int, fullest: int, record: Line, dividers: list[float]) -> int:
    first, label = fullest, record.fragments[0].box
    while first > max(start, fullest - _MOST_LINES):
        line, below = lines[first - 1], lines[first]
        gap, headings = (below.box.top - line.box.bottom) / below.box.height, lines[fullest].fragments
        if any(line.box.y < y < below.box.y for y in dividers) or _is_labelled(line):
            break
        if line.fragments[1:]:
            is_tier = len(line.fragments) < len(headings) and max(line.box.left, below.box.left) > label.right
            is_part = gap < (1.3 if is_tier else 0.4)
        else:
            is_part = gap < -0.2 or (gap < 0.4 and any(are_in_line(line.box, each.box) for each in headings[1:]))
        if not is_part:
            break
        first -= 1
    return first


def _end(lines: list[Line], last: int, record: int, dividers: list[float]) -> int:
    """At a rule, or at the widest gap before the first record."""
    steps = {at: lines[at].box.y - lines[at - 1].box.y for at in range(last + 1, min(record, last + _MOST_LINES) + 1)}
    height = lines[last].box.height
    ruled = (at for at in steps if any(lines[at - 1].box.y < y < lines[at].box.y for y in dividers))
    wide = (at for at, step in steps.items() if step > min(max(steps.values()) - height * 0.15, height * 1.4))
    return min([*ruled, *wide])


def with_headings_apart(lines: list[Line], body: list[Line]) -> list[Line]:
    """Where two columns nearly touch, so may their headings."""
    if not any(heading.seams or " " in heading.text for line in lines for heading in line.fragments):
        return lines
    gaps = [(one.right, other.left) for one, other in pairwise(columns_of([], body[: _RECORDS_SEEN * 3]))]
    fullest = _fullest(lines)
    return [
        Line([part for each in line.fragments for part in _apart(each, gaps, line is fullest)], line.box)
        for line in lines
    ]


def _apart(heading: Fragment, gaps: list[tuple[float, float]], is_lowest: bool) -> list[Fragment]:
    box = heading.box
    spaces = [Seam(at, heading.x_at(at), heading.x_at(at + 1)) for at, text in enumerate(heading.text) if text == " "]
    for seam, (left, right) in product([*heading.seams, *spaces], gaps):
        is_close = right - left < box.height * 1.2 and abs(seam.right - right) < box.height * 0.7
        is_within = is_lowest and seam in heading.seams and abs(seam.left - left) < box.height
        if box.left < left < right < box.right and (is_close or is_within):
            before, after = heading.cut(Seam(seam.at, left, right) if is_close else seam)
            return [before, *_apart(after, gaps, is_lowest)]
    return [heading]


def _fullest(lines: list[Line]) -> Line:
    return max(reversed(lines), key=lambda line: len(line.fragments))


def headings_of(lines: list[Line]) -> list[Fragment]:
    """One for each column, as far as the header alone tells."""
    fullest = _fullest(lines)
    headings = list(fullest.fragments)
    for line in sorted(lines, key=lambda line: abs(line.box.y - fullest.box.y)):
        for fragment in line.fragments:
            is_beside = fullest.box.y - line.box.y < fragment.box.height * 0.8
            is_outside = not fullest.box.left < fragment.box.x < fullest.box.right
            if (is_beside or is_outside) and not any(overlap(fragment.box, each.box) for each in headings):
                headings.append(fragment)
    return sorted(headings, key=lambda heading: heading.box.left)


def header_row(lines: list[Line], columns: list[Column]) -> Row:
    """A heading over several columns is repeated in each, before their own."""
    fullest = _fullest(lines)
    texts: list[list[str]] = [[] for _ in columns]
    for line in lines:
        is_upper = line.box.y < fullest.box.y and len(line.fragments) < len(fullest.fragments)
        spanning = [each for each in line.fragments if is_upper and _spans(each, line, fullest)]
        for at, cell in placed(
            Line([each for each in line.fragments if each not in spanning], line.box), columns
        ).items():
            texts[at] += [fragment.text for fragment in cell]
        for fragment in spanning:
            for at in _spanned(fragment, line, fullest, columns):
                texts[at].append(fragment.text + " ")
    cells = [" ".join(reduce(run_on, parts).split()) if parts else "" for parts in texts]
    return Row(cells, bounding_box(line.box for line in lines))


def _spans(heading: Fragment, line: Line, below: Line) -> bool:
    """Headings that are the same, such as two years' amounts, can only be told apart by one above them."""
    texts, box = [each.text for each in below.fragments], heading.box
    if not below.box.left < box.x < below.box.right or below.box.y - line.box.y < box.height * 0.8:
        return False
    under = [each for each in below.fragments if overlap(box, each.box)]
    if len(under) != 1:
        return bool(under) or len(set(texts)) < len(texts) or len(line.fragments) > 1
    is_repeated = len(texts) - len(set(texts)) >= 2 and texts.count(under[0].text) > 1
    return is_repeated or not are_in_line(box, under[0].box)


def _spanned(heading: Fragment, line: Line, below: Line, columns: list[Column]) -> range:
    """The columns that it is centred over, or else those from its start to the next heading."""
    box, others = heading.box, [each.box for each in line.fragments if each is not heading]
    spans = [
        (abs((columns[first].left + columns[last].right) / 2 - box.x) + (last - first) * box.height, first, last)
        for first, last in combinations(range(len(columns)), 2)
        if last - first < _WIDEST_SPAN
        and columns[first].left <= box.x <= columns[last].right
        and not any(columns[first].left <= other.x <= columns[last].right for other in others)
    ]
    if spans and not any(abs(each.box.left - box.left) < 1 for each in below.fragments):
        _, first, last = min(spans)
        return range(first, last + 1)
    end = min((other.left for other in others if other.left > box.left), default=float("inf"))
    first = sum(column.right < box.left for column in columns[:-1])
    return range(first, max(first + 1, sum(column.left < end - box.height for column in columns)))
