"""An invoice, and how the texts that a file gives for it become values."""

import datetime
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import IntEnum
from typing import Any, NamedTuple

from bridge.language import Text
from bridge.passages.text import UNSURE

FIGURES = ("amount", "tax", "total")
TAX_IDS = ("buyer_tax_id", "seller_tax_id")
_STATED = ("number", "code", "date", "buyer", "buyer_tax_id", "seller", "seller_tax_id", *FIGURES)
_FEN = Decimal("0.01")
_NUMBER = re.compile(r"(-?)\D*?(-?)(\d{1,15}(?:\.\d+)?|\.\d+)\D*")
_NO_TAX = re.compile(r"\*+|免税|不征税")
_DATE = re.compile(r"((?:19|20)\d\d)\D{0,3}(\d\d?)\D{0,3}(\d\d?)")
# By the title, or else by the last digits of the code. Only a fully digital invoice has a number of 20 digits.
_KINDS = {
    "铁路": Text("railway e-ticket", "铁路电子客票"),
    "航空": Text("air itinerary", "航空电子客票行程单"),
    "机动车销售": Text("vehicle sale invoice", "机动车销售统一发票"),
    r"通行费|;0\d{9}12;": Text("toll invoice", "通行费发票"),
    r"专用.*;\d{20}$": Text("digital special VAT invoice", "数电专票"),
    r"普通.*;\d{20}$": Text("digital ordinary invoice", "数电普票"),
    r"电子专用|;0\d{9}13;": Text("electronic special VAT invoice", "增值税电子专用发票"),
    r"电子普通|;0\d{9}11;": Text("electronic ordinary VAT invoice", "增值税电子普通发票"),
    "专用": Text("special VAT invoice", "增值税专用发票"),
    "普通": Text("ordinary VAT invoice", "增值税普通发票"),
    "": Text("invoice", "发票"),
}

Texts = Mapping[str, str]
"""By the name of the field that each is for."""


class Basis(IntEnum):
    """What an invoice was read from, the most reliable first."""

    DATA = 0
    PAGE = 1
    PICTURE = 2


class Doubt(NamedTuple):
    field: str
    reason: Text


class Item(NamedTuple):
    name: str
    model: str
    unit: str
    quantity: Decimal | None
    price: Decimal | None
    amount: Decimal | None
    rate: str
    """Such as 13%, 免税 or ***."""
    tax: Decimal | None

    @classmethod
    def of(cls, texts: Texts) -> "Item":
        name, model, unit, quantity, price, amount, rate, tax = (texts.get(each, "") for each in cls._fields)
        return cls(name, model, unit, _number(quantity), _number(price), money(amount), _rate(rate), money(tax))


@dataclass(frozen=True)
class Invoice:
    basis: Basis
    number: str = ""
    code: str = ""
    date: datetime.date | None = None
    title: str = ""
    buyer: str = ""
    buyer_tax_id: str = ""
    seller: str = ""
    seller_tax_id: str = ""
    amount: Decimal | None = None
    tax: Decimal | None = None
    total: Decimal | None = None
    capitals: str = ""
    remark: str = ""
    items: tuple[Item, ...] = ()
    page: int = 0
    unsure: frozenset[str] = frozenset()
    """The fields that were read from a picture, and may be misread."""
    doubts: tuple[Doubt, ...] = ()

    @classmethod
    def of(cls, basis: Basis, texts: Texts, items: Sequence[Texts] = ()) -> "Invoice":
        values: dict[str, Any] = {name: text.replace(UNSURE, "").strip() for name, text in texts.items()}
        for name in values.keys() & {"number", "code", *TAX_IDS}:
            values[name] = "".join(values[name].split()).upper()
        values |= {name: money(values.get(name, "")) for name in FIGURES} | {"date": _date(values.get("date", ""))}
        unsure = {name for name in _STATED if UNSURE in texts.get(name, "")}
        unsure |= {"items" for item in items if UNSURE in "".join(item.values())}
        return cls(basis, **values, items=tuple(map(Item.of, items)), unsure=frozenset(unsure))

    @property
    def kind(self) -> Text:
        kind = next(kind for sign, kind in _KINDS.items() if re.search(sign, f"{self.title};{self.code};{self.number}"))
        return Text(f"{kind.en} (red-letter)", f"{kind.zh}（红字）") if (self.total or 0) < 0 else kind

    @property
    def is_recognized(self) -> bool:
        return self.basis is Basis.PICTURE

    @property
    def is_ticket(self) -> bool:
        """A railway ticket shows only its fare, and neither kind of ticket need name a seller or a buyer."""
        return "铁路" in self.title or "航空" in self.title

    def has(self, field: str) -> bool:
        return getattr(self, field) not in ("", None, ())

    def doubting(self, *doubts: Doubt) -> "Invoice":
        return replace(self, doubts=tuple(dict.fromkeys((*self.doubts, *doubts))))

    def completed_by(self, other: "Invoice") -> "Invoice":
        """With what it lacks taken from another reading of the same invoice."""
        lacking = {name for name in (*_STATED, "capitals", "items") if not self.has(name) and other.has(name)}
        values: dict[str, Any] = {name: getattr(other, name) for name in lacking}
        values |= {"title": f"{self.title} {other.title}", "remark": f"{self.remark} {other.remark}"}
        return replace(self, **values, unsure=self.unsure | (other.unsure & lacking))

    def sum_of_items(self, name: str) -> Decimal | None:
        stated = [value for item in self.items if (value := getattr(item, name)) is not None]
        return sum(stated, Decimal(0)) if stated else None

    def with_sums_of_items(self) -> "Invoice":
        """For the amount and the tax, where only its lines state them."""
        sums: dict[str, Any] = {name: self.sum_of_items(name) for name in ("amount", "tax") if not self.has(name)}
        if not self.has("total") or "items" in self.unsure:  # Some of its pages may be missing.
            return self
        return replace(self, **sums)

    def differences_from(self, other: "Invoice") -> list[str]:
        """The fields on which both are sure, and disagree. No check tells a misread name, so a picture's is passed."""
        passed = self.unsure | other.unsure
        passed |= {name for name in TAX_IDS if "*" in getattr(self, name) + getattr(other, name)}
        if self.is_ticket:
            passed |= {"seller"}  # An itinerary prints the agent, and its data names the airline.
        if self.is_recognized or other.is_recognized:
            passed |= {"buyer", "seller"}
        stated = (name for name in _STATED if name not in passed and self.has(name) and other.has(name))
        return [name for name in stated if _comparable(getattr(self, name)) != _comparable(getattr(other, name))]


def money(text: str) -> Decimal | None:
    """What is free of tax shows *** or words in place of a tax of 0."""
    number = Decimal(0) if _NO_TAX.fullmatch(text.strip()) else _number(text)
    return number.quantize(_FEN) if number is not None and number == round(number, 2) else number


def _number(text: str) -> Decimal | None:
    found = _NUMBER.fullmatch(text.replace(",", "").strip())
    return Decimal(f"{found[1] or found[2]}{found[3]}") if found else None


def _rate(text: str) -> str:
    """Data gives 13% as 0.13 or as 13."""
    if (number := _number(text)) is None:
        return text
    return f"{(number * 100 if number < 1 and '%' not in text else number).normalize():f}%"


def _date(text: str) -> datetime.date | None:
    with suppress(ValueError):
        return datetime.date(*map(int, found.groups())) if (found := _DATE.search(text)) else None
    return None


def _comparable(value: object) -> object:
    """A name is the same whichever brackets and spaces it is set with."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", value)) if isinstance(value, str) else value


def air_fare(texts: Texts, taxed: Sequence[str], untaxed: Sequence[str]) -> tuple[Texts, list[Texts]]:
    """The amount and the items of an itinerary, whose fare and fuel surcharge bear tax, and whose levies don't."""
    fare, levies = (sum((money(text) or 0 for text in part), Decimal(0)) for part in (taxed, untaxed))
    mark = UNSURE if UNSURE in "".join([*taxed, *untaxed]) else ""
    items: list[Texts] = [{"name": "航空旅客运输", "amount": f"{fare}", "rate": texts["rate"], "tax": texts["tax"]}]
    if levies:
        items.append({"name": "民航发展基金及其他税费", "amount": f"{levies}", "rate": "不征税", "tax": "0"})
    return {"amount": f"{fare + levies}{mark}", "tax": texts["tax"]}, items
