"""Parents and parts that the sheet marks: by outline levels, indents, code prefixes, numbering, or 其中."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, takewhile

from bridge.cells.values import as_text
from bridge.tables.layout.row_labels import is_subcode
from bridge.tables.sheet import Structure
from bridge.tables.totals.groups import Family
from bridge.tables.totals.reading import Roles
from bridge.tables.totals.rows import Amounts, Role, Row, add_up, adds_up, agreeing

_NUMBERING = [
    re.compile(style)
    for style in (
        r"[一二三四五六七八九十]+(?:[、.．]|$)",
        r"[(（][一二三四五六七八九十]+[)）]",
        r"\d+(?:[、．]|\.(?!\d)|$)",
        r"[(（]\d+[)）]",
        "",
    )
]
_NAMES_ACCOUNTS = re.compile(r"(?i)科目|account|wbs")
_MOST_PARTS = 12
_LAST_LABEL = 4


@dataclass(frozen=True)
class _Scheme:
    """One kind of mark that may put rows under others."""

    is_under: Callable[[Row, Row], bool]
    implies_parts: bool
    """Whether rows that fall short of the one over them are likely a part of it. Order 1007-1 is no part of 1007."""
    may_run_upwards: bool = False


@dataclass
class Hierarchy:
    roles: Roles = field(default_factory=dict)
    alternatives: list[Roles] = field(default_factory=list)
    """Other readings, for the sheet's own total to choose from."""
    unclear_cells: list[tuple[int, int]] = field(default_factory=list)


def find_hierarchy(rows: Sequence[Row], structure: Structure, headings: Mapping[int, str]) -> Hierarchy:
    """`headings` are those of the columns that hold no amounts."""
    found = Hierarchy()
    _find_parts(rows, structure, found)
    rest = [row for row in rows if row.number not in found.roles]
    tried = (
        (scheme, _families(ordered, scheme))
        for scheme in _schemes(rows, structure, headings)
        for ordered in ([rest, rest[::-1]] if scheme.may_run_upwards else [rest])
    )
    # The marks that the arithmetic bears out most often, or else any that there are.
    best = max(
        tried,
        key=lambda each: (sum(adds_up(*pair) for pair in _with_sums(each[1])), bool(each[1]), each[0].implies_parts),
        default=None,
    )
    if best:
        _judge(*best, found)
    return found


def _find_parts(rows: Sequence[Row], structure: Structure, found: Hierarchy) -> None:
    """Only the first of a list says 其中. Its indent, or an exact sum, shows how far the list goes."""
    for at, row in enumerate(rows):
        if not (at and row.label == "part" and row.amounts and not row.own_texts):
            continue
        whole, column = rows[at - 1], row.main_column
        following = list(takewhile(lambda each: each.label not in ("part", "total"), rows[at + 1 : at + _MOST_PARTS]))
        parts = [row, *_indented_under(whole, following, structure)]
        sums = list(accumulate(each.amounts.get(column, 0) for each in (row, *following)))
        limit = whole.amounts.get(column, 0)
        if not parts[1:] and limit in sums:
            parts += following[: sums.index(limit)]
        found.roles |= _as("part", parts)
        found.alternatives += [
            _as("part", following[:more]) for more, added in enumerate(sums) if more and added <= limit
        ]


def _indented_under(whole: Row, following: Sequence[Row], structure: Structure) -> Iterator[Row]:
    return takewhile(lambda row: _indent(row, structure) > _indent(whole, structure), following)


def _indent(row: Row, structure: Structure) -> int:
    """Of its labels, which stand before its amounts."""
    labels = row.fields.keys() & range(min(row.amounts, default=_LAST_LABEL))
    return sum(indent for at, indent in structure.indents.get(row.number, {}).items() if at in labels)


def _schemes(rows: Sequence[Row], structure: Structure, headings: Mapping[int, str]) -> Iterator[_Scheme]:
    def deeper(level: Callable[[Row], int]) -> Callable[[Row, Row], bool]:
        levels = {row.number: level(row) for row in rows}
        return lambda row, parent: levels[row.number] > levels[parent.number]

    def by_code(at: int) -> Callable[[Row, Row], bool]:
        return lambda row, parent: is_subcode(_text(row, at), _text(parent, at))

    def by_numbering(at: int) -> Callable[[Row, Row], bool]:
        return deeper(lambda row: next(rank for rank, style in enumerate(_NUMBERING) if style.match(_text(row, at))))

    if structure.outline:
        yield _Scheme(deeper(lambda row: structure.outline.get(row.number, 0)), False, may_run_upwards=True)
    if structure.indents:
        yield _Scheme(deeper(lambda row: _indent(row, structure)), True, may_run_upwards=True)
    for at, heading in list(headings.items())[:2]:
        yield _Scheme(by_code(at), bool(_NAMES_ACCOUNTS.search(heading)))
        if any(_NUMBERING[0].match(_text(row, at)) for row in rows[:_MOST_PARTS]):
            yield _Scheme(by_numbering(at), True)


def _text(row: Row, at: int) -> str:
    return as_text(row.fields.get(at, ""))


def _families(rows: Sequence[Row], scheme: _Scheme) -> list[Family]:
    """Each parent with the rows directly under it, outer ones first."""
    families: list[tuple[Row, list[Row]]] = []
    open_families: list[tuple[Row, list[Row]]] = []
    for row in rows:
        is_total = row.is_named_a_total or row.label == "total"
        while open_families and (is_total or not scheme.is_under(row, open_families[-1][0])):
            open_families.pop()
        if open_families:
            open_families[-1][1].append(row)
        if not is_total and row.count == 1:
            families.append((row, []))
            open_families.append(families[-1])
    return [family for family in families if family[1]]


def _with_sums(families: Sequence[Family]) -> list[tuple[Row, Amounts]]:
    """A child that is only a heading counts as the sum of its own children."""
    sums: dict[int, Amounts] = {}
    for parent, children in reversed(families):
        sums[parent.number] = add_up(child.amounts or sums.get(child.number, {}) for child in children)
    return [(parent, sums[parent.number]) for parent, _ in families]


def _judge(scheme: _Scheme, families: Sequence[Family], found: Hierarchy) -> None:
    with_amounts = [
        (parent, children, sums)
        for (parent, children), (_, sums) in zip(families, _with_sums(families), strict=True)
        if any(parent.amounts.values()) and any(sums.values())
    ]
    is_borne_out = any(
        adds_up(parent, sums) and (children[1:] or scheme.implies_parts or scheme.may_run_upwards)
        for parent, children, sums in with_amounts
    )
    all_fall_short = all(_falls_short(parent, sums) for parent, _, sums in with_amounts)
    for parent, children, sums in with_amounts:
        if is_borne_out and adds_up(parent, sums):
            found.roles[parent.number] = "parent"
            unmatched = parent.amounts.keys() - agreeing(parent, sums)
            found.unclear_cells += [(parent.number, at) for at in unmatched if parent.amounts[at] and not sums.get(at)]
            continue
        if not _falls_short(parent, sums):
            found.roles |= _as("doubtful", [parent] if is_borne_out else [])
        elif is_borne_out or (scheme.implies_parts and all_fall_short):
            found.roles |= _as("doubtful", children)
        found.alternatives += [_as("part", children), _as("record", children) | _as("parent", [parent])]


def _falls_short(parent: Row, sums: Amounts) -> bool:
    return abs(sums.get(parent.main_column, 0)) <= abs(parent.amounts[parent.main_column])


def _as(role: Role, rows: Sequence[Row]) -> Roles:
    return {row.number: role for row in rows}
