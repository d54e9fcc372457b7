"""The invoices on a file's pages: one may take many pages, and a page may hold several."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from bridge.invoices.fields import LABELS
from bridge.invoices.forms import Form
from bridge.invoices.invoice import FIGURES, Basis, Invoice
from bridge.invoices.words import Words, rows_of
from bridge.layout.geometry import Box, bounding_box
from bridge.layout.page import Page

_ROOM_FOR_A_TITLE = 5  # Above an invoice's number, in its heights.


def invoices_on(pages: Iterable[Page]) -> tuple[list[Invoice], list[int]]:
    """And the pages that are no part of any."""
    invoices, lists, others = list[Invoice](), list[Invoice](), list[int]()
    for number, page in enumerate(pages, 1):
        forms = [form for form in _forms_on(page) if form.is_invoice or form.is_list]
        is_used = False
        for form in forms:
            read = replace(Invoice.of(Basis.PICTURE if page.is_recognized else Basis.PAGE, *form.read()), page=number)
            last = invoices[-1] if invoices else None
            if form.is_list:
                lists.append(read)
            elif last and _continues(last, read, form):
                invoices[-1] = _joined(last, read)
            elif _is_invoice(read, form):
                invoices.append(read)
            else:
                continue
            is_used = True
        if not is_used and (page.fragments or page.is_scan or page.is_recognized):
            others.append(number)
    numbers = {invoice.number for invoice in invoices}
    others += [each.page for each in lists if each.number not in numbers]
    return [each.with_sums_of_items() for each in _with_lists(invoices, lists)], sorted(set(others))


def _is_invoice(read: Invoice, form: Form) -> bool:
    """An order or a contract has a 价税合计 too, and may speak of invoices."""
    if read.number:
        return any(map(read.has, ("total", "date", "items")))
    return read.has("total") and (form.starts_with_title or read.is_recognized)


def _continues(last: Invoice, read: Invoice, form: Form) -> bool:
    """The same number on a page that is whole again is a second copy."""
    if read.number:
        return read.number == last.number and (form.is_continuation or not last.has("total"))
    return not last.has("total") and last.page == read.page - 1 and not form.title


def _joined(first: Invoice, later: Invoice) -> Invoice:
    """The sums on earlier pages may be their own alone."""
    sums = {name: getattr(later, name) for name in FIGURES if later.has(name)}
    unsure = (first.unsure - sums.keys()) | (later.unsure & {*sums, "items"})
    return replace(first, **sums, items=first.items + later.items, unsure=unsure).completed_by(later)


def _with_lists(invoices: list[Invoice], lists: list[Invoice]) -> list[Invoice]:
    """A list of goods (销货清单) takes the place of the one line that refers to it."""
    by_number: dict[str, list[Invoice]] = {}
    for each in lists:
        by_number.setdefault(each.number, []).append(each)
    for at, invoice in enumerate(invoices):
        own = by_number.pop(invoice.number, [])
        if items := tuple(item for each in own for item in each.items):
            unsure = invoice.unsure | {"items" for each in own if "items" in each.unsure}
            invoices[at] = replace(invoice, items=items, unsure=unsure)
    return invoices


def _forms_on(page: Page) -> Iterator[Form]:
    """Invoices are printed two or four to a sheet, to save paper."""
    words = Words.of(page.fragments)
    if not words.all:
        return
    bands: list[list[Box]] = []
    for box in _numbers_on(words):
        if bands and box.y - bands[-1][0].y < box.height * 8:
            bands[-1].append(box)
        else:
            bands.append([box])
    tops = [_top_of_invoice(band[0], words) for band in bands[1:]]
    for band, (top, bottom) in zip(bands or [[]], pairwise([-math.inf, *tops, math.inf]), strict=True):
        within = words.between(top, bottom)
        box = bounding_box(word.box for word in within)
        across = max(1, len({round((each.left - band[0].left) / box.width * 4) for each in band}))
        for column in range(across):
            own = [
                word for word in within if min(int((word.box.x - box.left) / box.width * across), across - 1) == column
            ]
            if own:
                yield Form(Words(own))


def _top_of_invoice(number: Box, words: Words) -> float:
    """Just above its title. With no title there, the invoice before it may reach as far as its number."""
    rows = rows_of(words.between(number.top - number.height * _ROOM_FOR_A_TITLE, number.bottom))
    titled = (row for row in rows if "发票" in "".join(word.text for word in row))
    return min((word.box.top for row in titled for word in row), default=number.top) - number.height / 2


def _numbers_on(words: Words) -> list[Box]:
    """The labels of invoices' own numbers, which have a date near them, unlike one that a remark quotes."""
    dates = words.labels(LABELS["date"])

    def is_own(number: Box) -> bool:
        """An air itinerary has its date at the foot."""
        return any(abs(date.box.y - number.y) < number.height * 5 or date.text.startswith("填开") for date in dates)

    return [label.box for label in words.labels(LABELS["number"]) if is_own(label.box)]
