"""Invoices in XML: a fully digital one's (数电票), an older one's, the finance ministry's XBRL, or an export.

These differ in their names far more than in their shape, so one reader knows all the names.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from bridge.invoices.invoice import Basis, Invoice, Texts, air_fare
from bridge.ooxml import xml
from bridge.ooxml.xml import Element

_RAIL, _AIR = "ElectronicInvoiceRailwayETicketNumber", "ElectronicInvoiceAirTransportReceiptNumber"
# With {} for the party. A name also matches a child together with its parent: BuyerName matches Buyer/Name.
_NAME = "{}Name NameOf{} {}Mc {}名称 {}"
_TAX_ID = (
    "{}IdNum {}TaxId {}TaxNo {}TaxNum {}TaxNumber {}TaxCode {}TaxpayerId {}CreditCode UnifiedSocialCreditCodeOf{} "
    "TaxpayerIdentificationNumberUnifiedSocialCreditCodeOf{} {}Sh {}Nsrsbh {}纳税人识别号 {}税号 {}统一社会信用代码"
)
_PARTIES = {"buyer": re.compile("purchaser|购买方|购方|^gmf|^gf"), "seller": re.compile("销售方|销方|^xsf|^xf")}
# The first of a field's names that a file has counts.
_FIELDS = {
    "number": f"InvoiceNumber InvoiceNo InvoiceNum NumberOfInvoice {_RAIL} {_AIR} Fphm 发票号码 发票号 EIid",
    "code": "InvoiceCode CodeOfInvoice Fpdm Lbdm 发票代码",
    "date": "IssueTime IssueDate DateOfIssue InvoiceDate Kprq 开票日期 RequestTime Date 日期",
    "buyer": _NAME.replace("{}", "Buyer"),
    "buyer_tax_id": _TAX_ID.replace("{}", "Buyer"),
    "seller": _NAME.replace("{}", "Seller") + " IssueParty",
    "seller_tax_id": _TAX_ID.replace("{}", "Seller"),
    "amount": "TotalAmWithoutTax TaxExclusiveTotalAmount TotalAmountExcludingTax TotalAmountWithoutTax Hjje 不含税金额 "
    "AmountWithoutTax AmountExcludingTax TaxExclusiveAmount NetAmount Subtotal 合计金额 Je Amount 金额",
    "tax": "TotalTaxAm TaxTotalAmount TotalTaxAmount TotalTax Hjse 合计税额 TaxAmount VatTaxAmount Se Tax 税额",
    "total": "TotalTaxIncludedAmount TaxInclusiveTotalAmount TaxIncludedAmountInFigures Jshj 价税合计 价税合计小写 "
    "TotalAmountWithTax AmountWithTax TotalWithTax TaxInclusiveAmount TaxIncludedAmount AmountIncludingTax GrandTotal",
    "sum": "TotalAmount Total 合计",
    "capitals": "TotalTaxIncludedAmountInChinese TaxIncludedAmountInWords 价税合计大写",
    "remark": "Remark Remarks Note Bz 备注",
}
_ITEM_FIELDS = {
    "name": "ItemName Item GoodsName LineName NameOfTaxableGoodsOrServices Spmc Xmmc Mc 项目名称 商品名称 明细名称",
    "model": "SpecMod Specification Ggxh 规格型号",
    "unit": "MeaUnits MeasurementDimension UnitOfGoodsOrServices Jldw Dw Unit 单位",
    "quantity": "Quantity QuantityOfGoodsOrServices Xmsl 数量",
    "price": "UnPrice UnitPrice Price UnitPriceOfGoodsOrServices Xmdj Dj 单价",
    "amount": "Amount AmountExcludingTax Xmje Je 金额",
    "rate": "TaxRate TaxScheme Slv 税率",
    "tax": "ComTaxAm TaxAmount Se Tax 税额",
}
_ITEM_NAMES = frozenset(_ITEM_FIELDS["name"].lower().split())
_NUMBER_NAMES = tuple(_FIELDS["number"].lower().split())
_TITLES = ("labelname", "typeofinvoice", "typeofvoucher", "fpzl", "invoicetype", "发票类型")
_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")

Values = Mapping[str, list[str]]
"""The texts of elements and attributes, by their names as `_plain` spells them."""


def parse_xml(content: bytes) -> Element:
    """Tax programs write GBK as often as UTF-8, and don't always declare the one that they use."""
    for encoding in ("utf-8-sig", "gb18030"):
        with suppress(UnicodeDecodeError):
            return xml.parse(_DECLARATION.sub("", content.decode(encoding)).strip())
    return xml.parse(content)


def invoices_in(root: Element) -> list[Invoice]:
    return [each for each in map(_invoice_of, _records(root)) if each.has("total") or each.has("amount")]


def tagged_in(tags: Element, texts: Mapping[str, str]) -> Invoice:
    """An OFD file's tags have the same names, but refer to the objects on its pages, whose `texts` are by id."""
    values: dict[str, list[str]] = {}
    for element in tags.iter():
        shown = (texts.get((each.text or "").strip(), "") for each in element.iterfind("{*}ObjectRef"))
        if text := "".join(dict.fromkeys(shown)):
            values.setdefault(_plain(xml.local_name(element)), []).append(text)
    return Invoice.of(Basis.PAGE, _fields_of(values))


def described_by(properties: Mapping[str, str]) -> Invoice:
    """An OFD file's properties repeat much of its invoice."""
    return Invoice.of(Basis.PAGE, _fields_of({_plain(name): [text] for name, text in properties.items()}))


def _records(root: Element) -> list[Element]:
    """For each invoice's number, the largest element that holds no other."""
    holders: dict[str, list[Element]] = {}
    for element in root.iter():
        for name, _ in _own_values(element):
            holders.setdefault(name, []).append(element)
    numbers = next((holders[name] for name in ("eiid", *_NUMBER_NAMES) if name in holders), [])
    chains = [[number, *number.iterancestors()] for number in numbers]
    held = Counter(element for chain in chains for element in chain)
    return [own[-1] for chain in chains if (own := [element for element in chain if held[element] == 1])]


def _invoice_of(record: Element) -> Invoice:
    rows = [element for element in record.iterdescendants() if _is_item(element)]
    within_rows = {element for row in rows for element in row.iter()}
    values = _values(*(element for element in record.iter() if element not in within_rows))
    texts = _fields_of(values) | {"title": " ".join(text for name in _TITLES for text in values.get(name, []))}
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
    return invoice.with_sums_of_items()


def _is_item(element: Element) -> bool:
    """Whether an item's name is one of its attributes, or the text of one of its children."""
    texts = (child for child in element if (child.text or "").strip())
    names = {*_values(*texts), *(_plain(str(name)) for name in element.attrib)}
    return not _ITEM_NAMES.isdisjoint(names) and names.isdisjoint((*_NUMBER_NAMES, "totaltaxam"))


def _fields_of(values: Values) -> dict[str, str]:
    """A plain "total" is before tax if there is another with tax."""
    texts = _texts(values, _FIELDS)
    summed, name = texts.pop("sum"), "amount" if texts["total"] else "total"
    return texts | {name: texts[name] or summed}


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
    """Each under its name, and again with its parent's name before it."""
    own, parent = xml.local_name(element), element.getparent()
    named = [("" if parent is None else xml.local_name(parent), own, element.text)]
    for holder, name, value in (*named, *((own, str(key), str(text)) for key, text in element.items())):
        if (text := " ".join((value or "").split())) not in ("", "null"):
            yield _plain(name), text
            if holder:
                yield _plain(holder) + _plain(name), text


@lru_cache(maxsize=1000)
def _plain(name: str) -> str:
    name = re.sub(r"[\W_]|info(?:rmation)?$|信息$", "", name.lower())
    for party, words in _PARTIES.items():
        name = words.sub(party, name)
    return name
