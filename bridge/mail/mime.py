"""Mail as it travels, and as .eml files hold it (RFC 5322 and MIME)."""

import base64
import codecs
import mimetypes
import re
from contextlib import suppress
from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect, InvalidBase64LengthDefect, StartBoundaryNotFoundDefect
from email.header import Header
from email.message import EmailMessage, Message
from email.policy import Compat32
from email.utils import format_datetime, parsedate_to_datetime
from typing import cast

from bridge.encoding import decoded
from bridge.mail.charsets import header_text
from bridge.mail.invitations import meeting_in
from bridge.mail.message import Attachment, Body, Mail

_SHOWN_HEADERS = ("From", "To", "Cc", "Bcc", "Subject")
_BODIES = {"text/plain": "plain", "text/html": "html", "text/rtf": "rtf"}
_SIGNATURES = ("pkcs7-signature", "pgp-signature", "applefile")  # The last is what a Mac notes about a file.
_CHARSET = re.compile(rb"""(?i)charset\s*=\s*(?:3D)?["']?([\w-]+)""")
_SIGNED_DATA, _DATA = bytes.fromhex("06092a864886f70d010702"), bytes.fromhex("06092a864886f70d010701")
_MEETING = "X-Meeting-"


class _RawHeaders(Compat32):
    """The library's own decoding loses bytes that are not what their label says."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return re.sub(r"\r?\n", "", value)


class _Part(Message):
    """An attached mail is left unparsed, so that it is saved byte for byte, and may be in base64 as Foxmail's are."""

    def get_content_type(self) -> str:
        kind = super().get_content_type()
        return "text/plain" if kind in ("message/delivery-status", "message/disposition-notification") else kind

    def get_content_maintype(self) -> str:
        return super().get_content_maintype().replace("message", "application")


def read_mime(data: bytes) -> Mail:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16").encode()
    top = message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), _Part, policy=_RawHeaders())
    label = found[1].decode() if (found := _CHARSET.search(data)) else None
    mail = _contents(top, label)
    for name in _SHOWN_HEADERS:
        if text := ", ".join(header_text(each, label) for each in top.get_all(name, [])):
            mail.headers[name] = text
    for name, value in top.items():
        if name.startswith(_MEETING):
            mail.meeting[name.removeprefix(_MEETING)] = header_text(value, label)
    with suppress(ValueError, OverflowError):
        mail.date = parsedate_to_datetime(re.sub(r"GMT(?=[+-])|(?<=[+-]\d\d):", "", top.get("Date", "")))
    cut = (CloseBoundaryNotFoundDefect, StartBoundaryNotFoundDefect)
    mail.is_cut_short = any(isinstance(defect, cut) for defect in top.defects)
    return mail


def as_mime(mail: Mail) -> bytes:
    """Outlook keeps an attached mail as a part of its own file, so there is no file to take out of that."""
    top = EmailMessage()
    top.make_mixed()
    for body in mail.bodies:
        content = body.text.encode("latin-1" if body.kind == "rtf" else "utf-8")
        top.add_attachment(content, "text", body.kind, disposition="inline", params={"charset": "utf-8"})
    for each in mail.attachments:
        name, content_id = " ".join(each.name.split()), "".join(each.content_id.split())
        cid = f"<{content_id}>" if content_id else None
        top.add_attachment(each.content, "application", "octet-stream", filename=name, cid=cid)
    for name in mail.linked:
        top.add_attachment(b"", "message", "external-body", cte="7bit", filename=" ".join(name.split()))
    if mail.is_encrypted:
        top.add_attachment(b"", "application", "pkcs7-mime")
    top.set_boundary("=_part")  # A random one would make two copies of one mail differ.
    headers = mail.headers | {f"{_MEETING}{label}": value for label, value in mail.meeting.items()}
    lines = [f"{name}: {_encoded(value)}\n" for name, value in headers.items()]
    lines += [f"Date: {format_datetime(mail.date)}\n"] if mail.date else []
    return "".join([*lines, "MIME-Version: 1.0\n"]).encode() + top.as_bytes()


def _encoded(text: str) -> str:
    """Addresses stay as they are, for a mail program to find."""
    pieces = re.split(r"( ?<[!-~]+>,? ?)", " ".join(text.split()))
    return "".join(piece if piece.isascii() else Header(piece, "utf-8").encode() for piece in pieces)


def _contents(part: Message, label: str | None) -> Mail:
    if part.get_content_type() == "multipart/encrypted":
        return Mail(is_encrypted=True)
    if not part.is_multipart():
        return _leaf(part, label)
    mail, inner = Mail(), [_contents(each, label) for each in cast("list[Message]", part.get_payload())]
    versions = [each.bodies for each in inner if any(body.text.strip() for body in each.bodies)]
    for each in inner:
        mail.take_contents_of(each)
    if part.get_content_subtype() == "alternative":  # The richest is what the reader saw, and has the tables.
        versions = sorted(versions, key=lambda bodies: any(body.kind != "plain" for body in bodies))[-1:]
    mail.bodies = [body for bodies in versions for body in bodies]
    return mail


def _leaf(part: Message, label: str | None) -> Mail:
    kind, name, content = part.get_content_type(), _file_name(part, label), _payload(part)
    if kind.endswith(_SIGNATURES):
        return Mail()
    if kind.endswith("pkcs7-mime") or name.lower() == "smime.p7m":
        return read_smime(content)
    if kind == "message/external-body":
        return Mail(linked=[name])
    is_attached = bool(name) or part.get_content_disposition() == "attachment"
    if not is_attached and (kind in _BODIES or kind.startswith("multipart/")):
        return Mail(bodies=[_body(part, content)])
    mail = Mail()
    if kind == "text/calendar" or name.lower().endswith(".ics"):
        with suppress(ValueError, OverflowError, OSError):  # A date that there is not.
            mail.meeting = meeting_in(decoded(content, part.get_content_charset()))
        if mail.meeting and not is_attached:
            return mail
    if kind in ("message/rfc822", "message/global"):
        name = name or _subject_of(content) or "mail"
        name += "" if name.lower().endswith(".eml") else ".eml"
    elif "." not in name and kind != "application/octet-stream":
        name = (name or "attachment") + (mimetypes.guess_extension(kind) or "")
    mail.attachments.append(Attachment(name, content, part.get("Content-ID", "").strip("<> ")))
    return mail


def _payload(part: Message) -> bytes:
    if "Content-Transfer-Encoding" in part:  # With a space after it, the library would not know the name.
        part.replace_header("Content-Transfer-Encoding", part["Content-Transfer-Encoding"].strip(" \t;"))
    content = cast("bytes", part.get_payload(decode=True))
    if any(isinstance(defect, InvalidBase64LengthDefect) for defect in part.defects):
        return base64.b64decode(content[:-1] + b"==")  # The library gives up on text that was cut after one letter.
    return content


def _body(part: Message, content: bytes) -> Body:
    label = part.get_content_charset()
    match part.get_content_subtype():
        case "rtf":
            return Body("rtf", content.decode("latin-1"))
        case "html":
            return html_body(content, label)
    text = decoded(content, label)
    if str(part.get_param("format")).lower() == "flowed":  # A space at the end of a line joins it to the next.
        text = re.sub(r"(?<!^--) \r?\n(?:>+ ?)?", "" if part.get_param("delsp") == "yes" else " ", text, flags=re.M)
    return Body("plain", text)


def html_body(content: bytes, label: str | None) -> Body:
    """Without a label, the page's own is taken."""
    found = None if label else _CHARSET.search(content)
    return Body("html", decoded(content, found[1].decode() if found else label))


def _file_name(part: Message, label: str | None) -> str:
    given = part.get_param("filename", header="Content-Disposition") or part.get_param("name") or ""
    if isinstance(given, tuple):  # RFC 2231, with a character for each byte.
        return header_text(given[2].strip('"'), given[0] or label)
    return header_text(given, label)


def _subject_of(content: bytes) -> str:
    headers = re.split(rb"\r?\n\r?\n", content.lstrip(), maxsplit=1)[0]
    return read_mime(headers).subject.replace("/", "_").replace("\\", "_")


def read_smime(data: bytes) -> Mail:
    """Signed data (RFC 5652) holds the mail in the clear. The signature is not checked."""
    if _SIGNED_DATA not in data[:32] or (at := data.find(_DATA)) < 0:
        return Mail(is_encrypted=True)
    return read_mime(_octets(data, at + len(_DATA))[0])


def _octets(data: bytes, at: int) -> tuple[bytes, int]:
    """The strings in the ASN.1 value at `at`, joined, and where it ends."""
    tag, length, at = data[at], data[at + 1], at + 2
    is_open_ended, is_constructed = length == 0x80, tag & 0x20
    if length > 0x80:
        length, at = int.from_bytes(data[at : at + length - 0x80]), at + length - 0x80
    if not is_constructed:
        return data[at : at + length], at + length
    pieces, end = [], at + length
    while data[at] if is_open_ended else at < end:
        piece, at = _octets(data, at)
        pieces.append(piece)
    return b"".join(pieces), at + 2 if is_open_ended else at
