"""The names that Excel allows a sheet."""

import re
from collections.abc import Iterable
from itertools import count

from bridge.tables.errors import BadSheetName

_NOT_IN_A_NAME = re.compile(r"[\\/?*\[\]:\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_NAME = 31


def check_sheet_name(name: str) -> None:
    if not name.strip() or len(name) > _LONGEST_NAME or _NOT_IN_A_NAME.search(name) or name != name.strip("'"):
        raise BadSheetName(sheet=name)


def legal_sheet_name(title: str, taken: Iterable[str], fallback: str) -> str:
    used = {"history", *map(str.lower, taken)}  # Excel keeps that name for itself.
    plain = " ".join(_NOT_IN_A_NAME.sub(" ", title).split()).strip("' ") or fallback
    endings = (f" ({number})" * (number > 1) for number in count(1))
    names = (_cut(plain, _LONGEST_NAME - len(ending)) + ending for ending in endings)
    return next(name for name in names if name.lower() not in used)


def _cut(text: str, length: int) -> str:
    """As Excel counts, for which an emoji is two characters."""
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore").rstrip("' ")


def is_same_sheet(sheet: str | None, other: str | None) -> bool:
    return (sheet or "").lower() == (other or "").lower()
