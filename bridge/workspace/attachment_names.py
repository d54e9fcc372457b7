"""What the files inside a mail or a zip are called, whatever names their senders gave them."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from bridge.language import well_formed

if TYPE_CHECKING:
    from bridge.mail.message import Attachment, Mail

# These two are hidden, so that no pattern takes them for attachments.
BODY_PICTURES = ".pictures"
HEADERS = ".headers.csv"  # One row, so that a query can make a table of a folder of mail.
_LONGEST_STEM_BYTES = 180
_A_PATH = re.compile(r"\\|^(?:[A-Za-z]:|\.\.?)?/")  # Any other slash is a part of the name, as in 2024/25.


def files_of(mail: "Mail") -> dict[str, "Attachment"]:
    """Its attachments, by the names that they have as files."""
    routes = [[HEADERS]]
    for each in mail.attachments:
        name = re.split(r"[/\\]", each.name)[-1] if _A_PATH.search(each.name) else each.name
        routes.append([BODY_PICTURES, name] if mail.is_in_body(each) else [name])
    return dict(zip(distinct_paths(routes)[1:], mail.attachments, strict=True))


def attached_files(mail: "Mail") -> dict[str, "Attachment"]:
    """Without the pictures of its body."""
    return {name: each for name, each in files_of(mail).items() if not mail.is_in_body(each)}


def usable_name(name: str) -> str:
    """A name that every system accepts. Marks that reverse the writing would let an .exe pass for a .pdf."""
    from pathvalidate import sanitize_filename

    shown = "".join(char for char in well_formed(name) if unicodedata.category(char) not in ("Cc", "Cf")).strip(" ")
    stem, ending = found.groups() if (found := re.fullmatch(r"(.+)(\.\w{1,10})", shown)) else (shown, "")
    cut = stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore") + ending
    usable = sanitize_filename(cut.rstrip(". "), replacement_text="_", platform="universal", fs_encoding="utf-8")
    return usable or "attachment"


def distinct_paths(routes: Iterable[list[str]]) -> list[str]:
    """Later files of one name are numbered."""
    paths = [PurePosixPath(*map(usable_name, route)) for route in routes]
    taken = dict.fromkeys((_key(folder) for path in paths for folder in path.parents), 1)
    distinct = []
    for path in paths:
        free = path
        while _key(free) in taken:
            taken[_key(path)] += 1
            free = path.with_stem(f"{path.stem} ({taken[_key(path)]})")
        taken[_key(free)] = 1
        distinct.append(str(free))
    return distinct


def _key(path: PurePosixPath) -> str:
    return unicodedata.normalize("NFKC", str(path)).casefold()
