"""What a mail comes to, whichever program saved it."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

# Where mail programs put a file that is too large to send, and the drives from which they share one.
_CLOUD_LINK = re.compile(
    r"(?i)https?://[\w.-]*(?:mail\.qq\.com/(?:cgi-bin/)?ftn|(?:163|126)\.com/(?:large-attachment|fs/)|pan\.baidu\.com/s/"
    r"|sharepoint\.(?:com|cn)/:|1drv\.ms/|(?:drive|docs)\.google\.com/|icloud\.com(?:\.cn)?/attachment|we\.tl/"
    r"|dropbox\.com/s|kdocs\.cn/l/|docs\.qq\.com/|drive\.weixin\.qq\.com/)"
)
CORRECTING = re.compile(
    r"(?i)更正|修正|订正|勘误|修[改订](?:版|后|稿)|已修改|重新?发|更新版|最?新版|最?终[版稿]|以此为准|以这\w{1,2}为准|作废|发错"
    r"|(?<![a-z])(?:correct(?:ed|ion)|revised|amended|updated|final|resen[dt]"
    r"|disregard (?:my|the) (?:previous|earlier|last)|supersedes?|v[2-9])(?![a-z])"
)
"""What people write on a file that replaces one which they sent before."""
ADDRESS = re.compile(r"""[^\s<>()"@]+@[^\s<>()"'@]+(?=>|$)""")
"""At the end of a name. The name itself may have an @ too, as Ann@Sales (London) has."""
_TAG_OR_LINK = re.compile(r"<[^<>]*>|https?://\S+")
_LARGEST_LOGO = 300_000  # Bytes. Phones put photos in the body, and their senders mean them as attachments.


class Body(NamedTuple):
    kind: Literal["plain", "html", "rtf"]
    text: str
    """RTF has a character for each of its bytes, as in Latin-1."""


class Attachment(NamedTuple):
    name: str
    """As the sender gave it, so it may be anything."""
    content: bytes
    content_id: str = ""
    is_embedded: bool = False
    """Whether the mail says outright that it is a part of the body."""


@dataclass
class Mail:
    headers: dict[str, str] = field(default_factory=dict)
    """Those that a reader is shown, decoded: From, To, Cc, Bcc and Subject."""
    date: datetime | None = None
    meeting: dict[str, str] = field(default_factory=dict)
    bodies: list[Body] = field(default_factory=list)
    """In order. Apple Mail breaks the text wherever an attachment stands."""
    attachments: list[Attachment] = field(default_factory=list)
    linked: list[str] = field(default_factory=list)
    """The names of attachments of which the mail holds only an address."""
    is_encrypted: bool = False
    is_cut_short: bool = False

    @property
    def subject(self) -> str:
        return self.headers.get("Subject", "")

    @property
    def local_date(self) -> datetime | None:
        """By this PC's clock, so that mail from several zones can be compared."""
        with suppress(OverflowError, OSError, ValueError):  # Windows knows no time before 1970.
            return self.date and self.date.astimezone()
        return None

    @property
    def sender(self) -> str:
        """The name, or else the address."""
        return self.headers.get("From", "").partition("<")[0].strip(" \"'") or self.sender_address

    @property
    def sender_address(self) -> str:
        return next(reversed(ADDRESS.findall(self.headers.get("From", ""))), "")

    @property
    def links_to_the_cloud(self) -> bool:
        return any(_CLOUD_LINK.search(body.text) for body in self.bodies)

    @property
    def speaks_of_correcting(self) -> bool:
        texts = (_TAG_OR_LINK.sub("", body.text) for body in self.bodies)
        return any(map(CORRECTING.search, (self.subject, *texts)))

    def is_in_body(self, attachment: Attachment) -> bool:
        """Whether it is a logo or the like. Gmail gives real attachments an id too, so the body must refer to it."""
        is_shown = attachment.content_id and any(f"cid:{attachment.content_id}" in body.text for body in self.bodies)
        is_picture = attachment.content.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"BM", b"RIFF"))
        return attachment.is_embedded or bool(is_shown and is_picture and len(attachment.content) <= _LARGEST_LOGO)

    def take_contents_of(self, inner: "Mail") -> None:
        """A signed mail, or one with a winmail.dat, wraps the real one."""
        self.bodies, self.meeting = inner.bodies or self.bodies, inner.meeting or self.meeting
        self.attachments += inner.attachments
        self.linked += inner.linked
        self.is_encrypted |= inner.is_encrypted


def shown_time(moment: datetime) -> str:
    """With its offset from UTC, if that is known."""
    return f"{moment:%Y-%m-%d %H:%M %z}".strip()
