"""Finding attachments that were sent twice, or may have been replaced by later ones. Merged, both would count."""

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from bridge.disk import digest_of
from bridge.mail.message import CORRECTING
from bridge.workspace.attachment_names import HEADERS, usable_name
from bridge.workspace.folder import Place, comparison_key
from bridge.workspace.kinds import DOCUMENTS, WORKBOOKS

_LONGEST_ORIGIN = 20
_TIME = "%Y-%m-%d %H.%M"
_SAVED = re.compile(r"(?P<stem>.+) \((?P<sender>.+?)(?: (?P<time>\d{4}-\d\d-\d\d \d\d\.\d\d))?\)(?P<number> \(\d+\))?")
_NO_PART_OF_A_TITLE = re.compile(rf"{CORRECTING.pattern}|[版稿]|\(\d\)|[\W_]")


class Resent(NamedTuple):
    earlier: Place
    later: Place
    is_called_a_correction: bool
    """By its name or its subject, and it has the earlier one's title. Otherwise it may be the next day's report."""


class _Delivery(NamedTuple):
    file: Place
    stem: str
    sender: str
    time: str
    mail: str
    subject: str = ""
    speaks_of_correcting: bool = False

    @property
    def title(self) -> str:
        return _NO_PART_OF_A_TITLE.sub("", comparison_key(self.stem))

    @property
    def is_called_a_correction(self) -> bool:
        return bool(CORRECTING.search(f"{self.stem} {self.subject}"))


def find_resent(files: Iterable[Place]) -> list[Resent]:
    """Among attachments, and among files that were saved from mail under the names of `with_origin`."""
    by_sender: dict[str, list[_Delivery]] = defaultdict(list)
    for each in sorted(filter(None, map(_delivery, files)), key=lambda each: (each.time, each.is_called_a_correction)):
        by_sender[each.sender].append(each)
    return [pair for deliveries in by_sender.values() for pair in _of_one_sender(deliveries)]


def find_repeats(files: Iterable[Place]) -> dict[Place, Place]:
    """The attachments that an earlier mail held too, with the same title and bytes, each with that earlier one."""
    alike: dict[tuple[str, int], list[_Delivery]] = defaultdict(list)
    attached = filter(None, (_delivery(file) for file in files if file.is_attachment))
    for each in sorted(attached, key=lambda each: each.time):
        alike[each.title, each.file.path.stat().st_size].append(each)
    repeats, firsts = {}, dict[tuple[str, ...], _Delivery]()
    for each in (each for deliveries in alike.values() if deliveries[1:] for each in deliveries):
        # Two people's workbooks are never the same by chance, but their few lines of text may be.
        sender = "" if each.file.path.suffix.lower() in WORKBOOKS | DOCUMENTS else each.sender
        if (first := firsts.setdefault((each.title, sender, digest_of(each.file.path)), each)).mail != each.mail:
            repeats[each.file] = first.file
    return repeats


def with_origin(stem: str, attachment: Place, *, with_time: bool = False) -> str:
    """Followed by who sent it, or else by the name of its zip."""
    label = attachment.workspace.attachments.label_of(attachment.path)
    origin = usable_name((label.sender or Path(label.source).stem)[:_LONGEST_ORIGIN])
    return f"{stem} ({origin} {_time_sent(attachment)})" if with_time else f"{stem} ({origin})"


def _of_one_sender(deliveries: list[_Delivery]) -> Iterator[Resent]:
    last_by_title: dict[str, _Delivery] = {}
    matched = set()
    for each in deliveries:
        if (earlier := last_by_title.get(each.title)) and earlier.mail != each.mail:
            matched.add(each.mail)
            yield Resent(earlier.file, each.file, each.is_called_a_correction)
        last_by_title[each.title] = each
    for earlier, each in pairwise(deliveries):  # A correction under another title.
        is_unmatched = each.mail != earlier.mail and each.mail not in matched
        if is_unmatched and (each.speaks_of_correcting or each.is_called_a_correction):
            yield Resent(earlier.file, each.file, is_called_a_correction=False)


def _delivery(file: Place) -> _Delivery | None:
    if not file.is_attachment:
        if not (saved := _SAVED.fullmatch(file.path.stem)):
            return None
        sent = saved["time"] + (saved["number"] or "") if saved["time"] else ""
        return _Delivery(file, saved["stem"], saved["sender"], sent, mail=sent)
    label = file.workspace.attachments.label_of(file.path)
    if not label.sender or file.path.name == HEADERS:
        return None
    sent = _time_sent(file)
    return _Delivery(file, file.path.stem, label.sender, sent, label.source, label.subject, label.speaks_of_correcting)


def _time_sent(attachment: Place) -> str:
    sent = attachment.workspace.attachments.label_of(attachment.path).sent or attachment.path.stat().st_mtime
    return time.strftime(_TIME, time.localtime(max(sent, 0)))
