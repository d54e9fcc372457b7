"""Reading the files out of a mail or a zip."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bridge.language import Text, size
from bridge.workspace import errors, kinds
from bridge.workspace.attachment_names import HEADERS, attached_files, distinct_paths, files_of

if TYPE_CHECKING:
    from bridge.mail.message import Mail

MOST_ZIP_BYTES, MOST_ZIP_FILES = 500 * 10**6, 5000


class InnerFile(NamedTuple):
    name: str
    chunks: Iterable[bytes]
    modified: float


@dataclass(frozen=True)
class Contents:
    files: Sequence[InnerFile]
    size: int
    had_password: bool = False
    mail: "Mail | None" = None
    absent: Sequence[Text] = ()


@contextmanager
def contents_of(source: Path) -> Iterator[Contents]:
    """A zip's files can be read only within the block."""
    if kinds.is_mail(source.name):
        yield _of_mail(source)
        return
    from bridge.workspace import archives

    with io.FileIO(source) as raw, archives.open_zip(raw, source.name) as archive:
        entries = archives.entries(archive, source.name, archives.guess_encoding(archive))
        entries = [entry for entry in entries if not entry.is_folder and not entry.is_link]
        if (held := sum(entry.info.file_size for entry in entries)) > MOST_ZIP_BYTES or len(entries) > MOST_ZIP_FILES:
            raise errors.TooLargeToOpen(path=source.name, size=size(MOST_ZIP_BYTES), files=MOST_ZIP_FILES)
        archives.unlock(archive, source)
        names = distinct_paths(list(entry.parts) for entry in entries)
        files = [
            InnerFile(name, archives.chunks(archive, entry.info, source.name), archives.modified(entry.info))
            for name, entry in zip(names, entries, strict=True)
        ]
        yield Contents(files, held, had_password=bool(archive.pwd))


def _of_mail(source: Path) -> Contents:
    from bridge.mail.reading import read_mail, what_is_absent

    mail = read_mail(source, source.name)
    sent = mail.local_date.timestamp() if mail.local_date else source.stat().st_mtime
    files = [InnerFile(name, [each.content], sent) for name, each in files_of(mail).items()]
    files.append(InnerFile(HEADERS, [_headers_as_csv(mail)], sent))
    return Contents(files, sum(len(each.content) for each in mail.attachments), mail=mail, absent=what_is_absent(mail))


def _headers_as_csv(mail: "Mail") -> bytes:
    attached, sent = attached_files(mail), mail.local_date
    row = {
        "date": f"{sent:%Y-%m-%d %H:%M:%S}" if sent else "",
        "sender_name": mail.sender,
        "sender_email": mail.sender_address,
        "recipients": mail.headers.get("To", ""),
        "cc": mail.headers.get("Cc", ""),
        "subject": mail.subject,
        "attachments": "; ".join(attached),
        "attachment_count": len(attached),
    }
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows([row.keys(), row.values()])
    return text.getvalue().encode("utf-8-sig", "replace")
