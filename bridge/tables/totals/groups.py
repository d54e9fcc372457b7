"""Groups that only the arithmetic shows, as in a pivot table that was pasted as values."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from bridge.tables.totals.rows import MILLIONTHS, Row, add_up, adds_up, is_same, is_telling

_DEEPEST = 4
_MOST_CHILDREN = 200
_SMALL = 10 * MILLIONTHS  # Small numbers add up to each other by chance.

Family = tuple[Row, Sequence[Row]]


def may_be_grouped(amounts: Sequence[int]) -> bool:
    """Whether the first is the sum of some that follow it, or one is the sum of all before it."""
    sums = list(accumulate(amounts))
    is_first_a_parent = bool(amounts) and abs(amounts[0]) >= _SMALL and 2 * amounts[0] in sums
    return is_first_a_parent or any(
        abs(amount) >= _SMALL and amount == above for amount, above in zip(amounts[1:], sums, strict=False)
    )


def even_groups(rows: Sequence[Row], column: int) -> Iterator[list[Family]]:
    """Each way in which all the rows are parents that are followed by their children, to one depth throughout."""
    for depth in range(2, _DEEPEST + 1):
        families = _families(rows, column, depth)
        # Rows that all hold one amount could be grouped in any way.
        if families and len({row.amounts.get(column) for row in rows}) > 1:
            yield families


def ragged_groups(rows: Sequence[Row], column: int) -> list[Family]:
    """The rows that are the sum of two or more that follow them, whatever the other rows are."""
    families: list[Family] = []
    below: list[Row] = []  # Nearest last, and without the children that a parent has taken.
    for row in reversed(rows):
        sums = accumulate(each.amounts.get(column, 0) for each in reversed(below[-_MOST_CHILDREN:]))
        amount = row.amounts.get(column, 0)
        if size := next((size for size, added in enumerate(sums, 1) if size > 1 and amount == added != 0), 0):
            families.append((row, below[-size:]))
            del below[-size:]
        below.append(row)
    return families


def are_striking(families: Sequence[Family]) -> bool:
    """Whether the groups are too unlikely to be chance, even with no total to confirm them."""
    if any(abs(parent.amounts[parent.main_column]) < _SMALL for parent, _ in families if parent.amounts):
        return False
    if not any(_is_a_real_sum(*family) for family in families):
        return False
    if families[1:]:
        return True
    [(parent, children)] = families
    amounts = set(parent.amounts.values()) - {0}
    return len(children) > 2 and parent.own_fields <= 1 and (len(amounts) > 1 or any(map(is_telling, amounts)))


def _is_a_real_sum(parent: Row, children: Sequence[Row]) -> bool:
    """Rather than a repeat of the rows under it."""
    at = parent.main_column
    return any(child.amounts.get(at) not in (None, 0, parent.amounts[at]) for child in children)


def _families(rows: Sequence[Row], column: int, depth: int) -> list[Family] | None:
    """Each level under a parent adds up to it once."""
    families: list[Family] = []
    start = 0
    while depth > 1 and start < len(rows):
        parent, stop, added = rows[start], start + 1, 0
        wanted = parent.amounts.get(column, 0) * (depth - 1)
        while stop < len(rows) and (
            stop == start + 1 or not is_same(wanted, added) or not rows[stop].amounts.get(column)
        ):
            added, stop = added + rows[stop].amounts.get(column, 0), stop + 1
        under = rows[start + 1 : stop]
        if not (under and is_same(wanted, added)) or (inner := _families(under, column, depth - 1)) is None:
            return None
        if depth == 2 and wanted and not adds_up(parent, add_up(row.amounts for row in under)):
            return None
        families += [(parent, under), *inner]
        start = stop
    return families
