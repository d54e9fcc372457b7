"""The invoices in a file, whose data, where it has any, is checked against what its pages show."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pypdfium2 import PdfiumError

from bridge.documents.errors import SecretFile
from bridge.documents.scans.pages import Scans, pages_with_text
from bridge.invoices.checks import cross_checked
from bridge.invoices.data import described_by, invoices_in, parse_xml, tagged_in
from bridge.invoices.errors import NoInvoice, OtherKindOfFile
from bridge.invoices.invoice import Doubt, Invoice
from bridge.invoices.pages import invoices_on
from bridge.job import Job
from bridge.language import Text, size
from bridge.layout.page import Page
from bridge.ofd.drawing import Writing, drawing_of
from bridge.ofd.file import Body, open_ofd
from bridge.ofd.reading import drawings_of, page_of
from bridge.ooxml.xml import MalformedXml
from bridge.passages.errors import Damaged, TooLarge
from bridge.pdf.file import open_pdf
from bridge.signatures import ZIP
from bridge.workspace import kinds
from bridge.workspace.file_status import check_present
from bridge.workspace.folder import Place

MAX_XML_BYTES = 50 * 10**6
_DATA = (".xml", ".xbrl")


@dataclass(frozen=True)
class Contents:
    invoices: list[Invoice]
    other_pages: list[int]
    """Those that are no part of any invoice."""


def read_invoices(file: Place, job: Job) -> Contents:
    if kinds.is_secret(str(file)):
        raise SecretFile(name=file)
    check_present(file.path)
    ending = file.path.suffix.lower()
    if ending == ".xml":
        contents = Contents(_read_xml(file.path), [])
    elif kinds.is_picture(file.path.name):
        contents = _with_data(*invoices_on(pages_with_text(file, job)), [])
    elif ending in (".ofd", ".pdf"):
        with file.path.open("rb") as content:
            start = content.read(len(ZIP))
        contents = (_read_ofd if start == ZIP else _read_pdf)(file, job)
    else:
        raise OtherKindOfFile
    if not contents.invoices:
        raise NoInvoice
    return contents


def _read_xml(path: Path) -> list[Invoice]:
    if (length := path.stat().st_size) > MAX_XML_BYTES:
        raise TooLarge(name=path.name, amount=size(length), limit=size(MAX_XML_BYTES))
    try:
        return invoices_in(parse_xml(path.read_bytes()))
    except MalformedXml as error:
        raise Damaged(name=path.name, reason=Text("it is no whole XML", "不是完整的 XML")) from error


def _read_ofd(file: Place, job: Job) -> Contents:
    shown, others = invoices_on(_ofd_pages(file, job))
    with open_ofd(file.path, file.path.name) as bodies:
        attached = [part.read() for body in bodies for part in body.attachments if part.name.lower().endswith(_DATA)]
        for known in (_tagged(bodies[0]), described_by(bodies[0].properties)):
            if known and known.number and not shown:
                shown, others = [known], []
            elif known and len(shown) == 1 and shown[0].number in ("", known.number):
                shown = [shown[0].completed_by(known)]
    return _with_data(shown, others, attached)


def _read_pdf(file: Place, job: Job) -> Contents:
    shown, others = invoices_on(pages_with_text(file, job))
    attached = []
    with open_pdf(file.path, job) as pdf, suppress(PdfiumError):  # An attachment may be only a name.
        for attachment in map(pdf.get_attachment, range(pdf.count_attachments())):
            if attachment.get_name().lower().endswith(_DATA):
                attached.append(bytes(attachment.get_data()))
    return _with_data(shown, others, attached)


def _with_data(shown: list[Invoice], others: list[int], attached: list[bytes]) -> Contents:
    stated, shown = list(_invoices_in_all(attached)), list(map(cross_checked, shown))
    if not shown:
        return Contents(stated, [])
    by_number = {invoice.number: invoice for invoice in stated}
    # A PDF that was split or merged may still hold the data of an invoice that is no longer on its pages.
    only = stated[0] if len(stated) == len(shown) == 1 else None
    return Contents([_compared(by_number.get(each.number, only), each) for each in shown], others)


def _compared(stated: Invoice | None, shown: Invoice) -> Invoice:
    if not stated:
        return shown
    doubts = (
        Doubt(name, Text(f"the page shows {value}, unlike the file's data", f"票面为 {value}，与文件内的数据不符"))
        for name in stated.differences_from(shown)
        for value in [getattr(shown, name)]
    )
    return replace(stated.completed_by(shown), page=shown.page).doubting(*doubts)


def _invoices_in_all(attached: list[bytes]) -> Iterator[Invoice]:
    for content in attached:
        with suppress(MalformedXml):  # The page still says it all.
            yield from invoices_in(parse_xml(content))


def _tagged(body: Body) -> Invoice | None:
    """Some invoices draw their labels as pictures, so that only the tags say which value is which."""
    if not body.tags:
        return None
    drawn = (each for page in body.pages for each in drawing_of(body, page).objects)
    texts = {each.style.get("ID"): each.text for each in drawn if isinstance(each, Writing)}
    with suppress(MalformedXml):
        return next((each for part in body.tags if (each := tagged_in(part.root, texts)).number), None)
    return None


def _ofd_pages(file: Place, job: Job) -> list[Page]:
    with open_ofd(file.path, file.path.name) as bodies:
        pages = list(map(page_of, drawings_of(bodies, file.path, job)))
    scans = Scans(file, job)
    if any(page.is_scan for page in pages):
        scans.of_ofd()
    return list(scans.filled_in(pages))
