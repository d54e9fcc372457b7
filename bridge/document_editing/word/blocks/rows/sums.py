"""The new figures of a table's totals, and of the tax or the discount between them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile

from bridge.document_editing.tables.figures import Figure, FigureForm
from bridge.document_editing.tables.totals import Totals
from bridge.document_editing.word.blocks.rows.records import RecordTable
from bridge.tables.layout.row_labels import OF_A_GROUP, label_of
from bridge.word.blocks.tables import TableRow

_RATE = re.compile(r"(\d+(?:\.\d+)?)\s*[%％]")
_SHARE = re.compile(r"(?i)[%％税]|\b(?:vat|gst|hst|tax)\b")


class Sums:
    """Each new figure is worked out in a way that gives the old one from the old rows."""

    def __init__(self, old: RecordTable, new: RecordTable) -> None:
        self._old, self._new = old, new
        self._figures = {row: list(figures) for row, figures in new.figures.items()}
        self._units = [{("", ""), *(each.unit for each in old.amounts_in(column))} for column in range(old.width)]

    def work_out(self, was: TableRow, row: TableRow, column: int) -> Decimal | None:
        """From the top down, since a figure may depend on those above it."""
        figure = self._old.figures[was][column]
        assert figure
        ways = (self._from_total, self._from_records) if self._old.kinds[was] == "total" else (self._by_rate,)
        number = next((found for way in ways if (found := way(was, row, column, figure)) is not None), None)
        if number is not None or is_derived(self._old, was, figure):
            self._figures[row][column] = None if number is None else replace(figure, number=number)
        return number

    def of_column(self, column: int, old_sum: Decimal) -> Decimal | None:
        """Of all the records, if that is what they came to."""
        old = self._old.amounts_in(column)
        if not old or sum(each.number for each in old) != old_sum or (column == 0 and self._old.is_numbered):
            return None
        numbers = self._numbers(self._new.counted(self._new.body), column, old[0])
        return None if numbers is None else sum(filter(None, numbers), Decimal())

    def _from_records(self, was: TableRow, row: TableRow, column: int, figure: Figure) -> Decimal | None:
        old, is_an_average = self._old, label_of(self._old.label_of(was)) == "statistic"
        for before, now in zip(_scopes(old, was), _scopes(self._new, row), strict=True):
            columns = [self._numbers(now, at, total) for at, total in enumerate(old.figures[was])]
            if not before or columns[column] is None:
                continue
            parts = [part.number for each in before if (part := old.figures[each][column])]
            if not parts and figure.number == len(before):
                return Decimal(len(now))
            # Only figures with decimals or in 万 may have been rounded, and so miss their total.
            if not (is_an_average or figure.places or figure.power) and sum(parts) != figure.number:
                continue
            known = [None if each is None else total for each, total in zip(columns, old.figures[was], strict=True)]
            numbers = list(zip(*(each or [None] * len(now) for each in columns), strict=True))
            totals = Totals([old.figures[each] for each in before], known, numbers)
            number = totals.of(column, is_an_average=is_an_average)
            are_shares = figure.power < 0 and round(sum(parts, Decimal())) == figure.number == 100
            if number is not None and (not are_shares or round(number) == 100):
                return number
        return None

    def _from_total(self, was: TableRow, row: TableRow, column: int, figure: Figure) -> Decimal | None:
        """The total above, with the tax, the discount and the like that stand between the two."""
        before, now = _since_total(self._old, was), _since_total(self._new, row)
        if len(before) < 2 or not now or before[0].element is not now[0].element:
            return None
        old = {each.element: part.number for each in before if (part := self._old.figures[each][column])}
        new = {each.element: part.number for each in now if (part := self._figures[each][column])}
        # Of a charge that is new, nothing shows whether it is added or taken off.
        if before[0].element not in old or any((each.element in old) != (each.element in new) for each in now):
            return None
        for taken_off in (None, *list(old)[1:]):
            signed = ([-number if at is taken_off else number for at, number in side.items()] for side in (old, new))
            old_sum, new_sum = (sum(numbers, Decimal()) for numbers in signed)
            if old_sum == figure.number:
                return new_sum
        return None

    def _by_rate(self, was: TableRow, row: TableRow, column: int, figure: Figure) -> Decimal | None:
        """Such as VAT 20%, of the total above."""
        rate = _RATE.search(" ".join(self._old.texts[was][:column]))
        before, now = _since_total(self._old, was), _since_total(self._new, row)
        if not (rate and before and now):
            return None
        old, new = self._old.figures[before[0]][column], self._figures[now[0]][column]
        share, form = (Decimal(rate[1]) / 100).copy_sign(figure.number), FigureForm([figure], self._old.point)
        is_share = old and form.rounded(old.number * share) == figure.number
        return form.rounded(new.number * share) if is_share and new else None

    def _numbers(self, rows: Sequence[TableRow], column: int, like: Figure | None) -> list[Decimal | None] | None:
        """None if one of them can't be added to the others, such as 1.2万 among yuan, or 10-20."""
        if column in self._old.digit_columns:
            return None
        figures = [self._new.figures[row][column] for row in rows]
        for row, figure in zip(rows, figures, strict=True):
            if not figure and re.search(r"\d", self._new.texts[row][column]):
                return None
            if figure and like and (figure.power != like.power or figure.unit not in self._units[column]):
                return None
        return [figure.number if figure else None for figure in figures]


def is_derived(table: RecordTable, row: TableRow, figure: Figure) -> bool:
    """A total is, and a tax. A charge for shipping is not, nor is a rate."""
    return table.kinds[row] == "total" or (figure.power >= 0 and bool(_SHARE.search(" ".join(table.texts[row]))))


def _scopes(table: RecordTable, total: TableRow) -> Iterator[list[TableRow]]:
    """The records that it may be the total of, the likeliest first: all above it, its group, or those under it."""
    at = table.body.index(total)
    above, below = table.body[:at][::-1], table.body[at + 1 :]
    group_above, group_below = (
        list(takewhile(lambda row: table.kinds[row] != "total", side)) for side in (above, below)
    )
    is_of_group = OF_A_GROUP.search(table.label_of(total))
    scopes = (group_above, group_below, above) if is_of_group else (above, below, group_above)
    return map(table.counted, scopes)


def _since_total(table: RecordTable, row: TableRow) -> list[TableRow]:
    """The total above it and the rows between the two, unless a record is among those."""
    at = table.body.index(row)
    start = at - len(list(takewhile(lambda each: table.kinds[each] == "after total", table.body[:at][::-1])))
    return table.body[start - 1 : at] if start and table.kinds[table.body[start - 1]] == "total" else []
