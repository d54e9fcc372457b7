"""Invoices in XML: a fully digital one's (数电票), an older one's, the finance ministry's XBRL, or an export.

These differ in their names far more than in their shape, so one reader knows all the names.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from bridge.invoices.invoice import Basis, Invoice, Texts, air_fare
from bridge.ooxml import xml
from bridge.ooxml.xml import Element

_RAIL, _AIR = "ElectronicInvoiceRailwayETicketNumber", "ElectronicInvoiceAirTransportReceiptNumber"
_LONG_TAX_ID = "TaxpayerIdentificationNumberUnifiedSocialCreditCodeOf"
# The first of a field's names that a file has counts.
_FIELDS = {
    "number": f"InvoiceNumber InvoiceNo NumberOfInvoice {_RAIL} {_AIR} Fphm Fp_hm 发票号码 EIid",
    "code": "InvoiceCode CodeOfInvoice Fpdm Fp_dm Lbdm 发票代码",
    "date": "IssueTime IssueDate DateOfIssue InvoiceDate Kprq 开票日期 RequestTime",
    "buyer": "BuyerName NameOfPurchaser Gfmc Gmfmc Gmf_mc 购买方名称",
    "buyer_tax_id": f"BuyerIdNum BuyerTaxID UnifiedSocialCreditCodeOfPurchaser {_LONG_TAX_ID}Purchaser Gfsh Gmf_nsrsbh",
    "seller": "SellerName NameOfSeller IssueParty Xfmc Xsfmc Xsf_mc 销售方名称",
    "seller_tax_id": f"SellerIdNum SellerTaxID UnifiedSocialCreditCodeOfSeller {_LONG_TAX_ID}Seller Xfsh Xsf_nsrsbh",
    "amount": "TotalAmWithoutTax TaxExclusiveTotalAmount TotalAmountExcludingTax Hjje 合计金额 Je",
    "tax": "TotalTaxAm TaxTotalAmount TotalTaxAmount Hjse 合计税额 TaxAmount VatTaxAmount Se",
    "total": "TotalTax-includedAmount TaxInclusiveTotalAmount TaxIncludedAmountInFigures Jshj 价税合计 TotalAmount",
    "capitals": "TotalTax-includedAmountInChinese TaxIncludedAmountInWords",
    "remark": "Remark Remarks Note Bz 备注",
}
_ITEM_FIELDS = {
    "name": "ItemName Item NameOfTaxableGoodsOrServices Spmc Xmmc Mc",
    "model": "SpecMod Specification Ggxh",
    "unit": "MeaUnits MeasurementDimension UnitOfGoodsOrServices Jldw Dw",
    "quantity": "Quantity QuantityOfGoodsOrServices Xmsl",
    "price": "UnPrice Price UnitPriceOfGoodsOrServices Xmdj Dj",
    "amount": "Amount AmountExcludingTax Xmje Je",
    "rate": "TaxRate TaxScheme Slv",
    "tax": "ComTaxAm TaxAmount Se",
}
_ITEM_NAMES = frozenset(_ITEM_FIELDS["name"].lower().split())
_TITLES = ("labelname", "typeofinvoice", "typeofvoucher", "fpzl")
_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")

Values = Mapping[str, list[str]]
"""The texts of elements and attributes, by their names in lower case."""


def parse_xml(content: bytes) -> Element:
    """Tax programs write GBK as often as UTF-8, and don't always declare the one that they use."""
    for encoding in ("utf-8-sig", "gb18030"):
        with suppress(UnicodeDecodeError):
            return xml.parse(_DECLARATION.sub("", content.decode(encoding)).strip())
    return xml.parse(content)


def invoices_in(root: Element) -> list[Invoice]:
    return [invoice for record in _records(root) if (invoice := _invoice_of(record)).has("total")]


def tagged_in(tags: Element, texts: Mapping[str, str]) -> Invoice:
    """An OFD file's tags have the same names, but refer to the objects on its pages, whose `texts` are by id."""
    values: dict[str, list[str]] = {}
    for element in tags.iter():
        shown = (texts.get((each.text or "").strip(), "") for each in element.iterfind("{*}ObjectRef"))
        if text := "".join(dict.fromkeys(shown)):
            values.setdefault(xml.local_name(element).lower(), []).append(text)
    return Invoice.of(Basis.PAGE, _texts(values, _FIELDS))


def _records(root: Element) -> list[Element]:
    """For each invoice's number, the largest element that holds no other."""
    holders: dict[str, list[Element]] = {}
    for element in root.iter():
        for name, _ in _own_values(element):
            holders.setdefault(name, []).append(element)
    numbers = next((holders[name] for name in ("eiid", *_FIELDS["number"].lower().split()) if name in holders), [])
    chains = [[number, *number.iterancestors()] for number in numbers]
    held = Counter(element for chain in chains for element in chain)
    return [own[-1] for chain in chains if (own := [element for element in chain if held[element] == 1])]


def _invoice_of(record: Element) -> Invoice:
    rows = [element for element in record.iterdescendants() if _is_item(element)]
    within_rows = {element for row in rows for element in row.iter()}
    values = _values(*(element for element in record.iter() if element not in within_rows))
    texts = _texts(values, _FIELDS) | {"title": " ".join(text for name in _TITLES for text in values.get(name, []))}
    items: list[Texts] = [_texts(_values(row, *row), _ITEM_FIELDS) for row in rows]

    def first(name: str) -> str:
        return values.get(name.lower(), [""])[0]

    if first("EIid") in values.get("invoicenumber", []):  # Any other is that of an invoice which it refers to.
        texts["number"] = first("EIid")
    if first(_RAIL):
        texts |= {"title": "铁路电子客票", "total": first("Fare")}
        trip = f"铁路旅客运输 {first('TrainNumber')} {first('DepartureStation')}-{first('DestinationStation')}"
        items = [{"name": trip, "amount": texts["amount"], "rate": first("TaxRate"), "tax": texts["tax"]}]
    elif first(_AIR):
        texts["title"] = "航空运输电子客票行程单"
        if first("Fare"):
            taxed = [first("Fare"), first("FuelSurcharge")]
            untaxed = [first("CivilAviationDevelopmentFund"), first("OtherTaxes")]
            figures, items = air_fare({"rate": first("VatRate"), "tax": texts["tax"] or "0"}, taxed, untaxed)
            texts |= figures
    if any("差额" in text or "扣除额" in text for each in values.values() for text in each):
        texts["title"] += " 差额征税"
    if first("Zfbz").upper() in ("Y", "1", "TRUE", "是"):
        texts["title"] += " 作废"
    invoice = Invoice.of(Basis.DATA, texts, items)
    if invoice.total is None and invoice.amount is not None and invoice.tax is not None:
        return replace(invoice, total=invoice.amount + invoice.tax)  # Exports leave it out.
    return invoice


def _is_item(element: Element) -> bool:
    """Whether an item's name is one of its attributes, or the text of one of its children."""
    names = [*map(str, element.keys()), *(xml.local_name(child) for child in element if (child.text or "").strip())]
    return not _ITEM_NAMES.isdisjoint(map(str.lower, names))


def _texts(values: Values, fields: Mapping[str, str]) -> dict[str, str]:
    return {
        field: next((values[name][0] for name in names.lower().split() if name in values), "")
        for field, names in fields.items()
    }


def _values(*elements: Element) -> Values:
    values: dict[str, list[str]] = {}
    for element in elements:
        for name, text in _own_values(element):
            values.setdefault(name, []).append(text)
    return values


def _own_values(element: Element) -> Iterator[tuple[str, str]]:
    for name, value in ((xml.local_name(element), element.text), *element.items()):
        if (text := " ".join(str(value or "").split())) not in ("", "null"):
            yield str(name).lower(), text
