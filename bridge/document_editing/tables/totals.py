"""A table's new total row, worked out in the way that its old one was."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import permutations

from bridge.document_editing.tables.figures import Figure

Numbers = Sequence[Decimal | None]
"""A row's, by column, in the units that the table shows."""

_Formula = Callable[[Decimal, Decimal], Decimal]
_OF_TWO_COLUMNS: tuple[_Formula, ...] = (lambda a, b: a / b, lambda a, b: a / b - 1)


class Totals:
    def __init__(
        self, old: Sequence[Sequence[Figure | None]], old_total: Sequence[Figure | None], new: Sequence[Numbers]
    ) -> None:
        self._old, self._old_total, self._new = old, old_total, new

    def of(self, column: int, *, is_an_average: bool) -> Decimal | None:
        """None if the old total can't be explained. Only a row that says so is taken for an average, since an overall
        rate is often close to one by chance."""
        ways = (self._average,) if is_an_average else (self._sum, self._ratio)
        return next((found for way in ways if (found := way(column)) is not None), None)

    def _sum(self, column: int) -> Decimal | None:
        parts, total = self._parts(column), self._old_total[column]
        if not total or any(part.power != total.power for part in parts):
            return None
        if total.power < 0 and round(total.number) != 100:  # Of percentages, only shares add up.
            return None
        # Each of the old figures may have been rounded.
        slack = sum(map(_half_a_step, [*parts, total]))
        is_sum = abs(sum(part.number for part in parts) - total.number) <= slack
        return sum(self._numbers(column), Decimal()) if is_sum else None

    def _average(self, column: int) -> Decimal | None:
        parts, total, numbers = self._parts(column), self._old_total[column], self._numbers(column)
        if not (total and parts and numbers):
            return None
        slack = _half_a_step(total) + max(map(_half_a_step, parts))
        is_average = abs(sum(part.number for part in parts) / Decimal(len(parts)) - total.number) <= slack
        return sum(numbers, Decimal()) / len(numbers) if is_average else None

    def _ratio(self, column: int) -> Decimal | None:
        """Such as sales over target, if that holds in every row, old and new."""
        sums = {at: added for at in range(len(self._old_total)) if at != column and (added := self._sum(at))}
        if not (total := self._old_total[column]):
            return None
        old = [[figure.number if figure else None for figure in row] for row in (*self._old, self._old_total)]
        for a, b in permutations(sums, 2):
            shift = self._power(a) - self._power(b)
            for formula in _OF_TWO_COLUMNS:

                def result(first: Decimal, second: Decimal, formula: _Formula = formula, shift: int = shift) -> Decimal:
                    return formula(first.scaleb(shift), second).scaleb(-self._power(column))

                trios = [(row[a], row[b], row[column]) for row in (*old, *self._new)]
                errors = [abs(result(x, y) - z) for x, y, z in trios if x is not None and y and z is not None]
                if len(errors) > 2 and max(errors) <= 2 * _half_a_step(total):
                    return result(sums[a], sums[b])
        return None

    def _power(self, column: int) -> int:
        return total.power if (total := self._old_total[column]) else 0

    def _parts(self, column: int) -> list[Figure]:
        return [figure for row in self._old if (figure := row[column])]

    def _numbers(self, column: int) -> list[Decimal]:
        return [number for row in self._new if (number := row[column]) is not None]


def _half_a_step(figure: Figure) -> Decimal:
    return Decimal("0.5").scaleb(-figure.places)
