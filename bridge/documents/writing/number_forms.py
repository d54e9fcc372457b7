"""How a column's numbers are spelled. A form adds separators and zeros, and never takes a digit away."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from bridge.cells.units import NAMES_MONEY, NAMES_NO_MONEY
from bridge.workbook.looks import Look

_MOST_PADDED_DECIMALS = 6
_MONEY_BESIDE_MONEY = re.compile(
    r"(?i)[合总小]计|实际|差异|逾期|(?<![a-z])(?:total|subtotal|sum|actual|variance|difference|overdue)s?(?![a-z])"
)


@dataclass(frozen=True)
class NumberForm:
    places: int = 0
    is_grouped: bool = True
    is_percent: bool = False

    @property
    def is_unrounded(self) -> bool:
        return self.places > _MOST_PADDED_DECIMALS

    def spell(self, number: Decimal) -> str:
        shown = Decimal(f"{number:f}e2") if self.is_percent else number
        whole, _, fraction = format(shown or shown.copy_abs(), ",f" if self.is_grouped else "f").partition(".")
        fraction = fraction.rstrip("0").ljust(0 if self.is_unrounded else self.places, "0")
        return f"{whole}.{fraction}".removesuffix(".") + "%" * self.is_percent


def forms_of(looks: Sequence[Look]) -> list[NumberForm]:
    """If any sum of money has cents, all show them."""
    amounts = [look for look in looks if not (look.is_percent or NAMES_NO_MONEY.search(look.name))]
    money = [look for look in amounts if NAMES_MONEY.search(look.name)]
    money += [look for look in amounts if money and _MONEY_BESIDE_MONEY.search(look.name)]
    cents = 2 if any(look.has_point for look in money) else 0
    return [NumberForm(max(look.decimals, cents)) if look in money else _form_by_values(look) for look in looks]


def _form_by_values(look: Look) -> NumberForm:
    """A mark of 90 beside one of 87.5 stays 90. A whole number may be a year or an id."""
    if look.is_percent:
        return NumberForm(max(look.decimals - 2, 0), is_percent=True)
    if look.decimals >= 2 or (look.has_point and look.largest >= 1000):
        return NumberForm(max(look.decimals, 2))
    return NumberForm(is_grouped=False)
