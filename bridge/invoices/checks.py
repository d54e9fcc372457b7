"""What a clerk checks on an invoice: that it is complete, that it adds up, and that its tax ids can be real."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from bridge.invoices.invoice import FIGURES, TAX_IDS, Doubt, Invoice
from bridge.language import Text

_LEEWAY = Decimal("0.06")  # What the tax system allows between a line's tax and its amount times its rate.
_DIGITS = "零壹贰叁肆伍陆柒捌玖"
_PLACES = {"拾": 10, "佰": 100, "仟": 1000}
_CREDIT_CODE = "0123456789ABCDEFGHJKLMNPQRTUWXY"  # GB 32100
_NUMBER_LENGTHS = (8, 20)
_MISSING = Text("not found", "未找到")
_UNSURE = Text("not certain, so marked [?]", "不能确定，已标 [?]")


def doubts_about(invoice: Invoice) -> Iterator[Doubt]:
    """The gravest first."""
    yield from faults_in_arithmetic(invoice)
    yield from invoice.doubts
    yield from _omissions(invoice)
    yield from (Doubt(name, _UNSURE) for name in sorted(invoice.unsure))
    yield from faults_in_tax_ids(invoice)


def faults_in_arithmetic(invoice: Invoice) -> list[Doubt]:
    return [*_faults_in_sums(invoice), *_faults_in_rates(invoice)]


def cross_checked(invoice: Invoice) -> Invoice:
    """What was read from a picture is sure if the rest of the invoice bears it out, and unsure if it doesn't."""
    if not invoice.is_recognized:
        return invoice
    unsure = {*invoice.unsure, *(fault.field for fault in faults_in_tax_ids(invoice))}
    if any(_faults_in_sums(invoice)):
        unsure.update(FIGURES)
    if len(invoice.number) not in _NUMBER_LENGTHS:
        unsure.add("number")
    return replace(invoice, unsure=frozenset(filter(invoice.has, unsure - _confirmed(invoice))))


def amount_in_capitals(capitals: str) -> Decimal | None:
    """Without its sign."""
    if not re.search("[圆元角分]", capitals):
        return None
    whole, group, digit = Decimal(0), 0, 0
    for character in capitals:
        if character in _DIGITS:
            digit = _DIGITS.index(character)
        elif character in _PLACES:
            group, digit = group + (digit or 1) * _PLACES[character], 0
        elif character == "亿":
            whole, group, digit = (whole + group + digit) * 10**8, 0, 0
        elif unit := {"万": "1e4", "圆": "1", "元": "1", "角": "0.1", "分": "0.01"}.get(character):
            whole, group, digit = whole + (group + digit) * Decimal(unit), 0, 0
    return whole


def has_right_check_character(tax_id: str) -> bool:
    """As a unified social credit code, or as a person's id number (GB 11643)."""
    if re.fullmatch(f"[{_CREDIT_CODE}]{{18}}", tax_id):
        weighted = sum(_CREDIT_CODE.index(character) * 3**at for at, character in enumerate(tax_id[:17]))
        if _CREDIT_CODE[-weighted % 31] == tax_id[17]:
            return True
    if not re.fullmatch(r"[0-9]{17}[0-9X]", tax_id):
        return False
    return sum("0123456789X".index(character) * 2 ** (17 - at) for at, character in enumerate(tax_id)) % 11 == 1


def _omissions(invoice: Invoice) -> Iterator[Doubt]:
    needed = ["number", "date", "total"]
    if not invoice.is_ticket:
        needed += ["buyer", "seller", "seller_tax_id", "amount", "tax"]
        needed += ["code"] if len(invoice.number) == 8 else []
        # A person needs no tax id, but a company can't claim an invoice that lacks its own.
        needed += ["buyer_tax_id"] if invoice.buyer.endswith("公司") or "专用" in invoice.title else []
    yield from (Doubt(name, _MISSING) for name in needed if not invoice.has(name))
    if invoice.number and len(invoice.number) not in _NUMBER_LENGTHS:
        yield Doubt("number", Text("has neither 8 nor 20 digits", "不是 8 位或 20 位"))


def _faults_in_sums(invoice: Invoice) -> Iterator[Doubt]:
    amount, tax, total = invoice.amount, invoice.tax, invoice.total
    if amount is not None and tax is not None and total is not None and amount + tax != total:
        reason = Text(f"amount and tax come to {amount + tax}", f"金额加税额为 {amount + tax}")
        yield Doubt("total", reason)
    if total is not None and (spelled := amount_in_capitals(invoice.capitals)) not in (None, abs(total)):
        yield Doubt("total", Text(f"the capitals (大写) say {spelled:.2f}", f"大写金额为 {spelled:.2f}"))
    for name in ("amount", "tax"):
        if invoice.has(name) and (added := invoice.sum_of_items(name)) not in (None, getattr(invoice, name)):
            yield Doubt(name, Text(f"the lines come to {added}", f"各行合计为 {added}"))


def _faults_in_rates(invoice: Invoice) -> Iterator[Doubt]:
    """Tax on a margin (差额征税), and the reduced rate on letting a home, are not worked out from the amount."""
    if re.search("差额|扣除额", invoice.title + invoice.remark):
        return
    for at, item in enumerate(invoice.items, 1):
        rate = re.fullmatch(r"([\d.]+)%|免税|不征税", item.rate)
        if not rate or item.rate == "1.5%" or item.amount is None or item.tax is None:
            continue
        if abs(item.amount * Decimal(rate[1] or 0) / 100 - item.tax) > _LEEWAY:
            en = f"line {at} has a tax of {item.tax} on {item.amount} at {item.rate}"
            yield Doubt("tax", Text(en, f"第 {at} 行金额 {item.amount}、税率 {item.rate}，税额却为 {item.tax}"))
            return


def faults_in_tax_ids(invoice: Invoice) -> Iterator[Doubt]:
    """Ids from before 2015 have 15, 17 or 20 characters, and no check character. A person's may be partly starred."""
    for name in TAX_IDS:
        tax_id = getattr(invoice, name)
        if "*" in tax_id or len(tax_id) in (0, 15, 20) or (len(tax_id) == 17 and tax_id[0] != "9"):
            continue
        if len(tax_id) != 18:
            yield Doubt(name, Text(f"has {len(tax_id)} characters", f"位数不对（{len(tax_id)} 位）"))
        elif not has_right_check_character(tax_id):
            yield Doubt(name, Text("its check character is wrong", "校验位不符"))


def _confirmed(invoice: Invoice) -> set[str]:
    """Two misreadings hardly ever agree."""
    amount, tax, total = invoice.amount, invoice.tax, invoice.total
    confirmed = {name for name in TAX_IDS if has_right_check_character(getattr(invoice, name))}
    if amount is not None and tax is not None and amount + tax == total:
        confirmed |= set(FIGURES)
    if total is not None and amount_in_capitals(invoice.capitals) == abs(total):
        confirmed.add("total")
    sums = {name for name in ("amount", "tax") if invoice.sum_of_items(name) == getattr(invoice, name)}
    return confirmed | sums | ({"items"} if len(sums) == 2 else set())
