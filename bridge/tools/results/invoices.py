"""Sending a model that meets Chinese invoices to the tool that reads them exactly."""

import re
from collections.abc import Iterable

from bridge.notes import Note, note

_SIGNS = (
    re.compile(r"发 ?票 ?号 ?码 ?[:：>]|<EIid>|[<:]InvoiceN(?:umber|o)>|(?i:fp_?hm)"),
    re.compile("价税合计|电子客票|TotalTax-includedAmount|TaxInclusiveTotalAmount|(?i:jshj|hjje)"),
)


def pointer_to_ledger(texts: Iterable[str]) -> list[Note]:
    if not any(all(sign.search(text) for sign in _SIGNS) for text in texts):
        return []
    en = "For Chinese invoices, list_invoices gives exact, checked figures and finds duplicates, with no model."
    return [note("invoices", en, "发票可用“登记发票”直接读取并核对，还能查出重复，无需模型。")]
