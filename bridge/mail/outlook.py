"""Outlook's mail: numbered properties of the message, its recipients and its attachments (MS-OXPROPS)."""

import locale
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import IntEnum

from compressed_rtf import decompress

from bridge.encoding import decoded
from bridge.mail.message import ADDRESS, Attachment, Body, Mail, shown_time
from bridge.mail.mime import as_mime, html_body, read_mime, read_smime

ANSI, UNICODE, BINARY, OBJECT = 0x1E, 0x1F, 0x102, 0x0D  # Types of value.
NAMED = 0x10000  # Added to the id of a property that each file numbers for itself.
_RECIPIENT_TYPES = {"To": 1, "Cc": 2, "Bcc": 3}
_BY_REFERENCE, _OLE_OBJECT = (2, 3, 4, 7), 6
_CODE_PAGES = {1200: "utf-16-le", 20127: "ascii", 20866: "koi8-r", 20936: "gbk", 28591: "latin-1", 28592: "iso8859-2"}
_CODE_PAGES |= {28605: "iso8859-15", 50220: "iso2022-jp", 51932: "euc-jp", 51949: "euc-kr", 54936: "gb18030"}
# Where a message states no code page, Outlook wrote in that of the Windows of its language.
_BY_LOCALE = {"zh_CN": 936, "zh_SG": 936, "zh": 950, "ja": 932, "ko": 949, "ru": 1251}


class Id(IntEnum):
    CLASS = 0x001A
    SUBJECT = 0x0037
    SENT = 0x0039
    AUTHOR_NAME = 0x0042
    AUTHOR_ADDRESS = 0x0065
    TRANSPORT_HEADERS = 0x007D
    RECIPIENT_TYPE = 0x0C15
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    DISPLAY_BCC = 0x0E02
    DISPLAY_CC = 0x0E03
    DISPLAY_TO = 0x0E04
    DELIVERED = 0x0E06
    BODY = 0x1000
    RTF = 0x1009
    HTML = 0x1013
    NAME = 0x3001
    ADDRESS = 0x3003
    DATA = 0x3701
    SHORT_FILE_NAME = 0x3704
    ATTACH_METHOD = 0x3705
    FILE_NAME = 0x3707
    CONTENT_ID = 0x3712
    SMTP_ADDRESS = 0x39FE
    INTERNET_CODE_PAGE = 0x3FDE
    LOCALE = 0x3FF1
    CODE_PAGE = 0x3FFD
    SENDER_SMTP_ADDRESS = 0x5D01
    AUTHOR_SMTP_ADDRESS = 0x5D02
    WHERE = NAMED + 0x8208
    STARTS = NAMED + 0x820D
    ENDS = NAMED + 0x820E
    REPEATS = NAMED + 0x8232


@dataclass
class Item:
    """A message, a recipient or an attachment, as a .msg or a winmail.dat gives it."""

    values: dict[int, tuple[int, bytes]] = field(default_factory=dict)
    """Each with its type."""
    recipients: list["Item"] = field(default_factory=list)
    attachments: list["Item"] = field(default_factory=list)
    message: "Item | None" = None
    """What an attachment holds, if that is a mail."""

    def data(self, key: Id) -> bytes:
        return self.values.get(key, (BINARY, b""))[1]

    def number(self, key: Id) -> int:
        return int.from_bytes(self.data(key)[:4], "little")

    def text(self, label: str | None, *keys: Id) -> str:
        """Of the first of these that has any."""
        for kind, data in (self.values[key] for key in keys if key in self.values):
            text = data.decode("utf-16-le", "replace") if kind == UNICODE else decoded(data, label)
            if text := text.partition("\0")[0].strip(" "):
                return text
        return ""

    def time(self, key: Id) -> datetime | None:
        """In this PC's time zone, as Outlook shows it."""
        with suppress(OverflowError, OSError, ValueError):
            if ticks := int.from_bytes(self.data(key)[:8], "little"):
                return (datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10)).astimezone()
        return None


def mail_of(item: Item, label: str | None = None) -> Mail:
    """`label` is the character set of the mail to which this one is attached."""
    label = _label_of(item) or label
    received = read_mime(item.text(label, Id.TRANSPORT_HEADERS).encode())
    mail = Mail(_headers(item, label, received), item.time(Id.SENT) or item.time(Id.DELIVERED) or received.date)
    mail.bodies, mail.meeting = _bodies(item, label), _meeting(item, label)
    if "smime" in item.text(label, Id.CLASS).lower() and len(item.attachments) == 1:
        wrapped = item.attachments[0].data(Id.DATA)
        mail.take_contents_of(read_smime(wrapped) if wrapped.startswith(b"\x30") else read_mime(wrapped))
        return mail
    for each in item.attachments:
        name, method = each.text(label, Id.FILE_NAME, Id.NAME, Id.SHORT_FILE_NAME), each.number(Id.ATTACH_METHOD)
        if each.message:
            inner = mail_of(each.message, label)
            mail.attachments.append(
                Attachment(re.sub(r"[/\\]", "_", inner.subject or name or "mail") + ".eml", as_mime(inner))
            )
        elif method in _BY_REFERENCE:
            mail.linked.append(name)
        else:
            content_id = each.text(label, Id.CONTENT_ID).strip("<>")
            mail.attachments.append(Attachment(name, each.data(Id.DATA), content_id, method == _OLE_OBJECT))
    return mail


def _label_of(item: Item) -> str | None:
    language = locale.windows_locale.get(item.number(Id.LOCALE), "")
    by_locale = _BY_LOCALE.get(language) or _BY_LOCALE.get(language[:2])
    return _code_page(item.number(Id.CODE_PAGE) or by_locale or item.number(Id.INTERNET_CODE_PAGE))


def _code_page(number: int) -> str | None:
    return _CODE_PAGES.get(number, f"cp{number}") if number else None


def _headers(item: Item, label: str | None, received: Mail) -> dict[str, str]:
    author = _person(item, label, Id.AUTHOR_NAME, Id.AUTHOR_SMTP_ADDRESS, Id.AUTHOR_ADDRESS)
    sender = _person(item, label, Id.SENDER_NAME, Id.SENDER_SMTP_ADDRESS, Id.SENDER_ADDRESS)
    if not ADDRESS.search(author) and sender.startswith(author):
        author = sender
    headers = {"From": author if ADDRESS.search(author) else received.headers.get("From", author)}
    for (header, kind), shown in zip(
        _RECIPIENT_TYPES.items(), (Id.DISPLAY_TO, Id.DISPLAY_CC, Id.DISPLAY_BCC), strict=True
    ):
        people = (each for each in item.recipients if each.number(Id.RECIPIENT_TYPE) & 0xF == kind)
        names = ", ".join(_person(each, label, Id.NAME, Id.SMTP_ADDRESS, Id.ADDRESS) for each in people)
        headers[header] = names or item.text(label, shown)
    headers["Subject"] = item.text(label, Id.SUBJECT)
    return {name: " ".join(text.split()) for name, text in headers.items() if text}


def _person(item: Item, label: str | None, name_key: Id, *address_keys: Id) -> str:
    """Inside a company, the address is a path in Exchange's directory, which tells a reader nothing."""
    name, addresses = item.text(label, name_key).strip("'"), (item.text(label, key) for key in address_keys)
    address = next((each for each in addresses if "@" in each and not each.startswith("/")), "")
    return f"{name} <{address}>" if name and address and address not in name else name or address


def _bodies(item: Item, label: str | None) -> list[Body]:
    """The richest of the three that it may have."""
    if html := item.data(Id.HTML):
        if item.values[Id.HTML][0] == UNICODE:
            return [Body("html", item.text(label, Id.HTML))]
        return [html_body(html.rstrip(b"\0"), _code_page(item.number(Id.INTERNET_CODE_PAGE)))]
    plain = item.text(label, Id.BODY)
    try:
        rtf: bytes = decompress(item.data(Id.RTF)) if item.data(Id.RTF) else b""
    except Exception as error:  # The library raises no narrower class.
        if not plain:
            raise ValueError(error) from error
        rtf = b""
    if rtf and not (plain and b"\\fromtext" in rtf[:200]):
        return [Body("rtf", rtf.decode("latin-1"))]
    return [Body("plain", plain)] if plain else []


def _meeting(item: Item, label: str | None) -> dict[str, str]:
    starts, ends = item.time(Id.STARTS), item.time(Id.ENDS)
    if not starts or not ends:
        return {}
    meeting = {
        "Starts": shown_time(starts),
        "Ends": shown_time(ends),
        "Repeats": item.text(label, Id.REPEATS),
        "Where": item.text(label, Id.WHERE),
        "Status": "cancelled" if item.text(label, Id.CLASS).endswith(".Canceled") else "",
    }
    return {name: value for name, value in meeting.items() if value}
